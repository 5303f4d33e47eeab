#include "render/data/report.h"
#include "render/text/report.h"

#include "cli/command.h"
#include "model/events.h"

enum { DEFAULT_ROWS = 30, DEFAULT_HEAP_ROWS = 15 };

static quern_error *choose_events(struct run *run, bool is_table, struct report_settings *settings)
{
    const struct options *options = &run->options;
    TRY(shown_events(run, !is_table, &settings->shown));
    if (options->sort)
        TRY(named_events(run, options->sort, &settings->sort));
    else if (options->show && !options->event)
        settings->sort = settings->shown;
    else
        settings->sort = (struct event_list){&run->query.event, 1};
    if (is_table && options->sort && !options->event && !options->show)
        settings->shown = settings->sort;
    return NULL;
}

static quern_error *print_table(struct run *run, const struct report *report)
{
    TRY(report_print(report, &run->terminal, &run->output));
    if (run->output.target.is_terminal && !run->terminal.is_markdown && !run->gives_no_hint &&
        report->shown_rows && !run->options.quiet)
        print_paragraph(&run->output, &run->terminal, COLOR_DIM,
                        "'quern browse' leads from these rows to their callers and their source.");
    return NULL;
}

static quern_error *run_report(struct run *run)
{
    const struct options *options = &run->options;
    enum table_format format;
    TRY(open_table_output(run, AS_JSON | AS_CSV | AS_MARKDOWN, &format));
    bool is_table = format == AS_TEXT || format == AS_MARKDOWN;
    struct report_settings settings = {
        .by = (enum breakdown_kind)options->by,
        .by_inclusive = options->inclusive,
        .threshold = MAX(options->threshold, 0),
        .top = (size_t)MAX(options->top, 0),
    };
    bool is_usual = options->top == NOT_GIVEN && options->threshold == NOT_GIVEN;
    if (is_table && is_usual)
        settings.top = DEFAULT_ROWS;
    if (options->inclusive && settings.by == BY_LINE)
        return error_usage(
            "a line has no inclusive cost, so --inclusive does not go with --by line");

    struct needs needs = {
        .detail = settings.by == BY_LINE ? DETAIL_LINES : DETAIL_FUNCTIONS,
        .files = settings.by == BY_FILE,
        .labels = settings.by == BY_THREAD,
        .one_event = is_table && !options->show && !options->sort,
    };
    TRY(run_query(run, needs));
    if (settings.by == BY_THREAD && pool_count(&run->query.profile.label_sets) == 1)
        TRY(note(
            &run->query.profile.warnings,
            "the profile does not tell threads apart; Callgrind does with --separate-threads=yes"));
    TRY(choose_events(run, is_table, &settings));
    if (is_table && is_usual && profile_is_of_heap(&run->query.profile)) {
        settings.top = DEFAULT_HEAP_ROWS;
        settings.finds_largest_stack = settings.by == BY_FUNCTION;
    }
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, &run->query.profile, &settings));
    if (is_table)
        return print_table(run, &report);
    TRY(note_filters(run, settings.sort.events[0]));
    if (format == AS_CSV) {
        TRY(note_self_only_events(&run->query.profile));
        return report_write_csv(&report, &run->output);
    }
    report_write_json(&report, &run->output);
    return NULL;
}

const struct command report_command = {
    .name = "report",
    .id = REPORT,
    .operands = "FILE...",
    .summary = "List the hottest functions",
    .description =
        "Lists the hottest functions with their calls, their self cost (that of their\n"
        "own code) and their inclusive cost (with all that they call). Recursion counts\n"
        "nothing twice. A bound is marked with ≤ or ≥, and an estimate with ~.\n",
    .examples = "  quern report callgrind.out.1234\n"
                "  quern report --inclusive --top 10 callgrind.out.*\n"
                "  quern report --by line --event D1mr cachegrind.out.1234\n"
                "  quern report --json @profiles.txt\n",
    .run = run_report,
};
