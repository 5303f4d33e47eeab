#include "render/text/tree.h"

#include <inttypes.h>

#include "render/quantity.h"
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

static quern_error *add_rows(struct table *table, const quern_profile *profile, uint32_t event,
                             const struct call_tree *tree, bool shows_self, const char *mark,
                             size_t width)
{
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
        table_cost(table, profile, event, box->total.cost, mark);
        if (shows_self)
            table_cost(table, profile, event, box->self.cost, mark);
        else
            table_skip(table, 2);
        table_cell(table, COLOR_PLAIN, "%s",
                   shows_self && profile->origin.counts_calls && profile->shape == SHAPE_STACKS
                       ? count_text(box->calls).text
                       : "");
        table_inlined(table, !box->tiers[TIER_INLINED]                     ? INLINED_NEVER
                             : box->tiers[TIER_INLINED] == box->total.cost ? INLINED_ALWAYS
                                                                           : INLINED_PARTLY);
        table_function(table, COLOR_NAME, bytes_span(&guides.text),
                       function_name(profile, box->function));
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

quern_error *tree_print(const quern_profile *profile, uint32_t event,
                        const struct stack_tree *stacks, const struct call_tree_settings *settings,
                        const struct terminal *terminal, struct output *output)
{
    SCOPED(call_tree_free) struct call_tree tree = {0};
    SCOPED_TABLE(table);
    TRY(call_tree_make(&tree, profile, stacks, settings));
    const char *const titles[] = {settings->reverse ? "Self" : "Inclusive", "%", "Self", "%",
                                  "Calls"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        table_column(&table, ALIGN_RIGHT, "%s", titles[i]);
    table_column(&table, ALIGN_LEFT, "Inlined");
    table_column(&table, ALIGN_CODE, "%s",
                 settings->reverse ? "Function, and its callers" : "Function");
    TRY(add_rows(&table, profile, event, &tree, !settings->reverse, stacks->is_estimate ? "~" : "",
                 terminal->width));
    TRY(print_heading(profile, (struct event_list){&event, 1}, terminal, output));
    TRY(table_print(&table, terminal, output));

    int64_t hidden = 0;
    for (size_t i = 0; i < tree.boxes.count; i++)
        hidden += tree.boxes.items[i].hidden_children;
    output_char(output, '\n');
    print_paragraph(output, terminal, COLOR_DIM,
                    "A row that is not indented further is the only %s shown for the row above.",
                    settings->reverse ? "caller" : "callee");
    if (hidden)
        print_left_out(hidden, settings, terminal, output);
    if (stacks->is_estimate)
        print_paragraph(output, terminal, COLOR_DIM, ESTIMATE_LEGEND);
    return NULL;
}
