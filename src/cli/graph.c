#include "cli/command.h"
#include "render/graph/dot.h"
#include "render/text/report.h"

static quern_error *list_functions(struct run *run, uint32_t event)
{
    struct event_list one = {&event, 1};
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, &run->query.profile,
                    &(struct report_settings){.by_inclusive = true, .shown = one, .sort = one}));
    return report_print(&report, &run->terminal, &run->output);
}

static struct prune_settings settings_for(const struct options *options, uint32_t event,
                                          const index_array *focus)
{
    struct prune_settings settings = prune_defaults(event, focus);
    // Whoever names a threshold gets all that reaches it.
    if (options->threshold != NOT_GIVEN && !focus->count) {
        settings.threshold = options->threshold;
        settings.max_nodes = 0;
    }
    settings.thins_edges &= options->threshold == NOT_GIVEN && options->edge_threshold == NOT_GIVEN;
    settings.edge_threshold = MAX(options->edge_threshold, 0);
    settings.max_nodes = count_or(options->max_nodes, settings.max_nodes);
    settings.depth = count_or(options->depth, settings.depth);
    return settings;
}

static quern_error *run_graph(struct run *run)
{
    const struct options *options = &run->options;
    if (options->depth != NOT_GIVEN && !options->functions.count)
        return error_usage("--depth needs a --focus-function");
    if (options->list_functions && dot_picture_type(options->output))
        return error_usage("--list-functions writes text, not a picture");
    TRY(open_output(run));
    TRY(run_query(run, needs_of_call_graph()));
    uint32_t event = run->query.event;
    if (options->list_functions)
        return list_functions(run, event);

    SCOPED(call_graph_free) struct call_graph whole = {0};
    SCOPED(array_free) index_array focus = {0};
    TRY(call_graph_make(&whole, &run->query.profile));
    for (size_t i = 0; i < options->functions.count; i++)
        TRY(call_graph_find(&whole, options->functions.items[i], event, &focus));
    struct prune_settings settings = settings_for(options, event, &focus);
    SCOPED(pruned_graph_free) struct pruned_graph pruned = {0};
    TRY(pruned_graph_make(&pruned, &whole, &settings));
    struct span omissions;
    TRY(dot_omissions(&pruned, &option_hints, &run->arena, &omissions));
    if (pruned.over_limit)
        TRY(note_sentence(run, omissions));
    return dot_write_as_named(&pruned, options->output, &option_hints, &run->output);
}

const struct command graph_command = {
    .name = "graph",
    .id = GRAPH,
    .operands = "FILE...",
    .summary = "Draw a call graph, as DOT, SVG, PNG or PDF",
    .description = "Draws the hottest functions and the calls between them. Colour and line width\n"
                   "show the cost. The output is in Graphviz's DOT language. If the name of the\n"
                   "output ends in .svg, .png or .pdf, quern runs Graphviz's dot to make that\n"
                   "picture.\n",
    .examples = "  quern graph -o calls.svg callgrind.out.1234\n"
                "  quern graph --threshold=5 --dot-file=calls.dot callgrind.out.1234\n"
                "  quern graph --focus-function=malloc --depth 2 -o malloc.png profile.gz\n",
    .run = run_graph,
};
