#include "analysis/lookup.h"
#include "cli/command.h"
#include "render/dot.h"
#include "render/report.h"

enum { DEFAULT_NODES = 40 };

static quern_error *list_functions(struct run *run, uint32_t event)
{
    struct event_list one = {&event, 1};
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, &run->profile,
                    &(struct report_settings){.by_inclusive = true, .shown = one, .sort = one}));
    return report_print(&report, &run->terminal, &run->output);
}

static quern_error *choose_picture(const struct run *run, const char **type)
{
    static const char *const extensions[] = {".svg", ".png", ".pdf"};
    *type = NULL;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (output_is(run, extensions[i]))
            *type = extensions[i] + 1;
    return *type && run->options.list_functions
               ? error_usage("--list-functions writes text, not a picture")
               : NULL;
}

static quern_error *run_graph(struct run *run)
{
    const struct options *options = &run->options;
    if (options->depth != NOT_GIVEN && !options->functions.count)
        return error_usage("--depth needs a --focus-function");
    const char *picture;
    uint32_t event;
    TRY(choose_picture(run, &picture));
    TRY(open_output(run));
    TRY(load_operands(run, (struct needs){DETAIL_FUNCTIONS, .one_event = true}));
    TRY(chosen_event(run, &event));
    if (options->list_functions)
        return list_functions(run, event);

    SCOPED(call_graph_free) struct call_graph whole = {0};
    SCOPED(array_free) index_array focus = {0};
    TRY(call_graph_make(&whole, &run->profile));
    for (size_t i = 0; i < options->functions.count; i++)
        TRY(lookup_function(&whole.functions, span_of(options->functions.items[i]), event, &focus));
    // Whoever names a threshold gets all that reaches it.
    bool is_automatic = options->threshold == NOT_GIVEN || focus.count;
    struct prune_settings settings = {
        .event = event,
        .threshold = focus.count                       ? 0
                     : options->threshold == NOT_GIVEN ? PERCENT
                                                       : options->threshold,
        .edge_threshold = MAX(options->edge_threshold, 0),
        .max_nodes = count_or(options->max_nodes, is_automatic ? DEFAULT_NODES : 0),
        .thins_edges = is_automatic && !focus.count && options->edge_threshold == NOT_GIVEN,
        .focus = focus.items,
        .focus_count = focus.count,
        .depth = count_or(options->depth, 1),
    };
    SCOPED(pruned_graph_free) struct pruned_graph pruned = {0};
    TRY(pruned_graph_make(&pruned, &whole, &settings));
    struct span omissions;
    TRY(dot_omissions(&pruned, &run->arena, &omissions));
    if (pruned.over_limit)
        TRY(note(&run->profile.warnings, "l%s", omissions.data + 1));
    return picture ? dot_draw(&pruned, picture, options->output, &run->output)
                   : dot_write(&pruned, &run->output);
}

const struct command graph_command = {
    .name = "graph",
    .id = GRAPH,
    .operands = "FILE...",
    .summary = "A call graph, as DOT or as a picture",
    .description = "Draws the functions that matter, with colour and width by cost. The output is\n"
                   "DOT. For a name that ends in .svg, .png or .pdf it runs Graphviz's dot.\n",
    .examples = "  quern graph -o calls.svg callgrind.out.1234\n"
                "  quern graph --threshold=5 --dot-file=calls.dot callgrind.out.1234\n"
                "  quern graph --focus-function=malloc --depth 2 -o malloc.png profile.gz\n",
    .run = run_graph,
};
