#include "render/text/annotate.h"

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

static quern_error *print_functions(struct run *run, struct compared_calls *calls,
                                    struct code_finder finder, const index_array *functions,
                                    bool *has_bound)
{
    size_t context = count_or(run->options.context, DEFAULT_CONTEXT);
    struct code_settings settings = {finder, run->options.instructions, run->query.event, context,
                                     context};
    struct cost_style costs = cost_style_of(&run->query.comparison, run->query.event);
    for (size_t i = 0; i < functions->count; i++) {
        SCOPED(code_rows_free) struct code_rows rows = {0};
        struct code_style style = {calls, functions->items[i], &costs, 1, settings.by_instruction};
        TRY(code_rows_make(&rows, calls, style.function, settings));
        output_text(&run->output, i ? "\n\n" : "");
        TRY(annotate_print(&rows, &style, &run->terminal, &run->output, has_bound));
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

    SCOPED(compared_calls_free) struct compared_calls calls = {0};
    SCOPED(array_free) index_array functions = {0};
    uint32_t event = run->query.event;
    size_t left_out = 0;

    TRY(compared_calls_make(&calls, &run->query.comparison));
    for (size_t i = 0; i < options->functions.count; i++)
        TRY(call_graph_find(&calls.graphs[NEW], options->functions.items[i], event, &functions));
    if (!functions.count)
        TRY(choose_hottest(run, event, &functions, &left_out));

    struct code_finder finder = {profile, &sources, &profile->warnings, &option_hints};
    bool has_bound = false;
    TRY(print_heading(profile, (struct event_list){&event, 1}, &run->terminal, &run->output));
    TRY(print_functions(run, &calls, finder, &functions, &has_bound));
    TRY(note_withheld(finder));
    output_char(&run->output, '\n');
    print_paragraph(
        &run->output, &run->terminal, COLOR_DIM, "A line has its self cost, and a row with → %s.",
        event_has_inclusive(profile, event) ? "the inclusive cost of a call" : "is a call");
    print_mark_legend(profile, has_bound, &run->terminal, &run->output);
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
