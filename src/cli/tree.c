#include "render/text/tree.h"

#include "analysis/estimate/unfold.h"
#include "analysis/transform/reshape.h"
#include "cli/command.h"

static quern_error *run_tree(struct run *run)
{
    const struct options *options = &run->options;
    quern_profile *profile = &run->query.profile;
    struct call_tree_settings settings = {
        .reverse = options->reverse,
        .left_heavy = true,
        .min_share = options->threshold == NOT_GIVEN ? PERCENT : options->threshold,
        .max_depth = count_or(options->depth, 0),
        .size_hint = option_hints.fewer_boxes,
    };
    TRY(open_output(run));
    TRY(run_query(run, (struct needs){DETAIL_FUNCTIONS, .one_event = true, .stacks = true}));
    uint32_t event = run->query.event;
    // That way the tree has call counts.
    if (profile->origin.has_full_chains)
        TRY(profile_to_stacks(profile));
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    TRY(stack_tree_make(&stacks, &run->query.comparison, &(struct stack_selection){event}));
    if (profile->shape == SHAPE_GRAPH)
        TRY(warn_of_estimate(&profile->warnings));
    return tree_print(profile, event, &stacks, &settings, &run->terminal, &run->output);
}

const struct command tree_command = {
    .name = "tree",
    .id = TREE,
    .operands = "FILE...",
    .summary = "Print the call tree",
    .description = "Prints the call tree with the hottest branch first. It is the text form of a\n"
                   "flame graph.\n",
    .examples = "  quern tree out.folded\n"
                "  quern tree --reverse --depth 3 --threshold 2 profile.gz\n",
    .run = run_tree,
};
