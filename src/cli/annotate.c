#include "render/text/annotate.h"

#include "analysis/transform/reshape.h"
#include "cli/command.h"
#include "model/events.h"
#include "render/quantity.h"
#include "render/text/heading.h"

enum { DEFAULT_FUNCTIONS = 5, DEFAULT_CONTEXT = 3 };

static quern_error *choose_hottest(struct run *run, uint32_t event, index_array *functions,
                                   size_t *left_out)
{
    const struct options *options = &run->options;
    struct report_settings settings = {
        .sort = {&event, 1},
        .threshold = MAX(options->threshold, 0),
        .top = count_or(options->top, options->threshold == NOT_GIVEN ? DEFAULT_FUNCTIONS : 0),
    };
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, &run->query.profile, &settings));
    for (size_t i = 0; i < report.breakdown.rows.count; i++) {
        const struct breakdown_row *row = &report.breakdown.rows.items[i];
        if (row->self[event] && i < report.shown_rows)
            TRY(array_push(functions, row->function));
        *left_out += row->self[event] && i >= report.shown_rows;
    }
    return NULL;
}

static quern_error *print_functions(struct run *run, struct annotation *annotation,
                                    const index_array *functions)
{
    struct buckets nodes;
    TRY(nodes_by_function(&run->query.profile, &run->arena, &nodes));
    for (size_t i = 0; i < functions->count; i++) {
        SCOPED(listing_free) struct listing listing = {0};
        TRY(listing_make(&listing, annotation->calls, &nodes, functions->items[i],
                         run->options.instructions));
        output_text(&run->output, i ? "\n\n" : "");
        TRY(run->options.instructions ? annotate_instructions(annotation, &listing)
                                      : annotate_lines(annotation, &listing));
        annotation->has_bound |= call_graph_row(annotation->calls, functions->items[i])->is_bound;
    }
    return NULL;
}

static quern_error *run_annotate(struct run *run)
{
    const struct options *options = &run->options;
    quern_profile *profile = &run->query.profile;
    SCOPED(sources_free) struct sources sources = {0};
    TRY(open_output(run));
    TRY(source_search_of(run, &sources.search));
    TRY(run_query(run, (struct needs){options->instructions ? DETAIL_INSTRUCTIONS : DETAIL_LINES,
                                      .one_event = true}));
    if (options->instructions && !(profile->origin.columns_in_any & COLUMN_ADDRESS))
        return error_at(error_new("the profile has no addresses; record it with --dump-instr=yes "
                                  "--collect-jumps=yes, or read perf.data itself"),
                        "%s", profile_text(profile, profile->origin.first_input).data);

    SCOPED(call_graph_free) struct call_graph calls = {0};
    SCOPED(array_free) index_array functions = {0};
    uint32_t event = run->query.event;
    size_t left_out = 0;

    TRY(call_graph_make(&calls, profile));
    TRY(profile_to_graph(profile));
    for (size_t i = 0; i < options->functions.count; i++)
        TRY(call_graph_find(&calls, options->functions.items[i], event, &functions));
    if (!functions.count)
        TRY(choose_hottest(run, event, &functions, &left_out));

    struct annotation annotation = {&calls,
                                    event,
                                    count_or(options->context, DEFAULT_CONTEXT),
                                    {profile, &sources, &profile->warnings, &option_hints},
                                    &run->terminal,
                                    &run->output};
    TRY(print_heading(profile, (struct event_list){&event, 1}, &run->terminal, &run->output));
    TRY(print_functions(run, &annotation, &functions));
    TRY(note_withheld(annotation.finder));
    output_char(&run->output, '\n');
    print_paragraph(
        &run->output, &run->terminal, COLOR_DIM, "A line has its self cost, and a row with → %s.",
        event_has_inclusive(profile, event) ? "the inclusive cost of a call" : "is a call");
    print_mark_legend(profile, annotation.has_bound, &run->terminal, &run->output);
    if (left_out)
        print_paragraph(&run->output, &run->terminal, COLOR_DIM,
                        "Left out: %s function%s. --function NAME or --top N shows others.",
                        count_text((int64_t)left_out).text, plural(left_out));
    return NULL;
}

const struct command annotate_command = {
    .name = "annotate",
    .id = ANNOTATE,
    .operands = "FILE...",
    .summary = "Show the cost of each source line or instruction",
    .description = "Shows the source of the hottest functions, or of those that --function names,\n"
                   "with the cost of each line and of each call.\n",
    .examples = "  quern annotate callgrind.out.1234\n"
                "  quern annotate --inline perf.data\n"
                "  quern annotate --function parse --source-map /build=$HOME/src profile.gz\n"
                "  quern annotate --instructions --top 1 callgrind.out.1234\n",
    .run = run_annotate,
};
