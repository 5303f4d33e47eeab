#include "render/text/tree.h"

#include "render/quantity.h"
#include "render/text/cost_cells.h"
#include "render/text/heading.h"

/// Deeper rows lose their leftmost guides, or a deep tree would take quadratic room.
enum { MOST_GUIDES = 40, FEWEST_GUIDES = 4 };
/// On a terminal, the guides leave so many columns to the costs and the name.
enum { RESERVED_COLUMNS = 64 };

/// For each box, whether a sibling follows it.
static void find_followed(const struct call_tree *tree, bool *is_open, bool *is_followed)
{
    for (size_t i = tree->boxes.count; i--;) {
        uint32_t depth = tree->boxes.items[i].depth;
        is_followed[i] = is_open[depth];
        is_open[depth] = true;
        is_open[depth + 1] = false;
    }
}

struct guides {
    ARRAY(bool) continues; ///< By level of indentation: a branch is still open there.
    uint32_t *level_at;    ///< By depth.
    size_t most;
    byte_array text;
};

static void guides_free(struct guides *guides)
{
    array_free(&guides->continues);
    array_free(&guides->text);
}

/// An only child stands right under its parent, so that a chain of calls takes no width.
static quern_error *draw_guides(struct guides *guides, uint32_t depth, bool is_first,
                                bool is_followed)
{
    bool is_only = is_first && !is_followed;
    guides->continues.count = guides->level_at[depth - 1];
    size_t levels = guides->continues.count;
    guides->text.count = 0;
    TRY(bytes_append(&guides->text, levels > guides->most ? SPAN("… ") : SPAN("")));
    for (size_t level = levels - MIN(levels, guides->most); level < levels; level++)
        TRY(bytes_append(&guides->text, guides->continues.items[level] ? SPAN("│ ") : SPAN("  ")));
    if (!is_only) {
        TRY(bytes_append(&guides->text, is_followed ? SPAN("├ ") : SPAN("└ ")));
        TRY(array_push(&guides->continues, is_followed));
    }
    guides->level_at[depth] = (uint32_t)guides->continues.count;
    return NULL;
}

static void add_costs(struct table *table, const struct tree_view *view,
                      const struct cost_style *style, struct weights weights)
{
    cost_cells(table, style,
               (struct shown_cost){{weights.base, weights.cost}, .is_estimate = view->is_estimate});
}

static quern_error *add_rows(struct table *table, const struct tree_view *view,
                             const struct cost_style *styles, size_t width)
{
    const struct call_tree *tree = &view->tree;
    size_t room = width ? (width - MIN(width, RESERVED_COLUMNS)) / 2 : MOST_GUIDES;
    SCOPED(guides_free) struct guides guides = {.most = MAX(MIN(room, MOST_GUIDES), FEWEST_GUIDES)};
    bool *is_open, *is_followed;
    TRY(arena_new(&table->text, &is_open, (size_t)tree->depth + 2));
    TRY(arena_new(&table->text, &is_followed, tree->boxes.count));
    TRY(arena_new(&table->text, &guides.level_at, (size_t)tree->depth + 1));
    find_followed(tree, is_open, is_followed);
    for (size_t i = 1; i < tree->boxes.count; i++) {
        const struct box *box = &tree->boxes.items[i];
        TRY(draw_guides(&guides, box->depth, box[-1].depth < box->depth, is_followed[i]));
        add_costs(table, view, &styles[METRIC_INCLUSIVE], box->total);
        if (!view->settings.reverse)
            add_costs(table, view, &styles[METRIC_SELF], box->self);
        table_cell(table, COLOR_PLAIN, "%s",
                   tree_has_calls(view) ? count_text(box->calls).text : "");
        table_inlined(table, !box->tiers[TIER_INLINED]                     ? INLINED_NEVER
                             : box->tiers[TIER_INLINED] == box->total.cost ? INLINED_ALWAYS
                                                                           : INLINED_PARTLY);
        table_function(table, COLOR_NAME, bytes_span(&guides.text),
                       function_name(view->comparison->sides[NEW], box->function));
    }
    return NULL;
}

static void print_left_out(int64_t branches, const struct call_tree_settings *settings,
                           const struct terminal *terminal, struct output *output)
{
    const char *threshold = terminal->hints.threshold, *depth = terminal->hints.depth;
    print_paragraph(output, terminal, COLOR_DIM, "Left out: %s branch%s below %s%s%s%s%s.",
                    count_text(branches).text, branches == 1 ? "" : "es",
                    hint_between("", threshold, " ").text,
                    numeral_exact(settings->min_share, 9).text, threshold ? "" : "%",
                    settings->max_depth ? " or past " : "",
                    !settings->max_depth ? ""
                    : depth              ? depth
                                         : "the depth limit");
}

quern_error *tree_print(const struct tree_view *view, const struct terminal *terminal,
                        struct output *output)
{
    const struct call_tree_settings *settings = &view->settings;
    struct cost_style styles[] = {cost_style_of(view->comparison, view->event),
                                  cost_style_of(view->comparison, view->event)};
    styles[METRIC_SELF].omits_base = styles[METRIC_INCLUSIVE].omits_base = is_cramped(terminal);
    styles[METRIC_SELF].omits_shares = is_cramped(terminal) && view->comparison->sides[BASE];
    SCOPED_TABLE(table);
    cost_columns(&table, &styles[METRIC_INCLUSIVE], settings->reverse ? "Self" : "Inclusive");
    if (!settings->reverse)
        cost_columns(&table, &styles[METRIC_SELF], "Self");
    table_column(&table, ALIGN_RIGHT, "Calls");
    table_column(&table, ALIGN_LEFT, "Inlined");
    table_column(&table, ALIGN_CODE, "%s",
                 settings->reverse ? "Function, and its callers" : "Function");
    TRY(add_rows(&table, view, styles, terminal->width));
    TRY(print_compared_heading(view->comparison, (struct event_list){&view->event, 1}, terminal,
                               output));
    TRY(table_print(&table, terminal, output));

    int64_t hidden = 0;
    for (size_t i = 0; i < view->tree.boxes.count; i++)
        hidden += view->tree.boxes.items[i].hidden_children;
    output_char(output, '\n');
    print_paragraph(output, terminal, COLOR_DIM,
                    "A row that is not indented further is the only %s shown for the row above.",
                    settings->reverse ? "caller" : "callee");
    if (hidden)
        print_left_out(hidden, settings, terminal, output);
    print_share_legend(view->comparison, terminal, output);
    if (view->is_estimate)
        print_paragraph(output, terminal, COLOR_DIM, ESTIMATE_LEGEND);
    return NULL;
}
