#include "render/data/tree.h"
#include "render/text/tree.h"

#include "analysis/estimate/unfold.h"
#include "analysis/transform/reshape.h"
#include "cli/command.h"

static quern_error *make_tree(struct run *run, struct tree_view *view)
{
    struct query *query = &run->query;
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    // That way the tree has call counts.
    if (query->profile.origin.has_full_chains)
        TRY(profile_to_stacks(&query->profile));
    TRY(stack_tree_make(&stacks, &query->comparison, &(struct stack_selection){query->event}));
    if (query->profile.shape == SHAPE_GRAPH || query->base.shape == SHAPE_GRAPH)
        TRY(warn_of_estimate(&query->profile.warnings, &query->profile));
    view->event = query->event;
    view->is_estimate = stacks.is_estimate;
    return call_tree_make(&view->tree, &query->profile, &stacks, &view->settings);
}

static void view_free(struct tree_view *view)
{
    call_tree_free(&view->tree);
}

static quern_error *run_tree(struct run *run)
{
    const struct options *options = &run->options;
    enum table_format format;
    SCOPED(view_free) struct tree_view view = {&run->query.comparison};
    view.settings = (struct call_tree_settings){
        .reverse = options->reverse,
        .left_heavy = true,
        .min_share = options->threshold == NOT_GIVEN ? PERCENT : options->threshold,
        .max_depth = count_or(options->depth, 0),
        .size_hint = option_hints.fewer_boxes,
    };
    TRY(open_table_output(run, AS_JSON | AS_MARKDOWN, &format));
    TRY(run_query(run, (struct needs){DETAIL_FUNCTIONS, .one_event = true, .stacks = true}));
    TRY(make_tree(run, &view));
    if (format != AS_JSON)
        return tree_print(&view, &run->terminal, &run->output);
    tree_write_json(&view, &run->output);
    return note_filters(run, view.event);
}

const struct command tree_command = {
    .name = "tree",
    .id = TREE,
    .operands = "FILE...",
    .summary = "Print the call tree",
    .description = "Prints the call tree with the hottest branch first. It is the text form of a\n"
                   "flame graph.\n",
    .examples = "  quern tree out.folded\n"
                "  quern tree --base a.folded --markdown b.folded\n"
                "  quern tree --reverse --depth 3 --threshold 2 profile.gz\n",
    .run = run_tree,
};
