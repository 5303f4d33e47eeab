#include <unistd.h>

#include "cli/command.h"
#include "render/page/report.h"

static quern_error *run_html(struct run *run)
{
    const struct options *options = &run->options;
    bool compares = options_compare(options);
    SCOPED(sources_free) struct sources sources = {0};
    if (options->opens_browser && (!options->output || !strcmp(options->output, "-")))
        return error_usage("--open needs a file; name one, as in -o report.html");
    if (!options->output && isatty(STDOUT_FILENO))
        return error_usage("name the page, as in -o report.html");
    TRY(open_output(run));
    TRY(source_search_of(run, &sources.search));
    TRY(run_query(
        run, (struct needs){
                 compares ? DETAIL_LINES : DETAIL_INSTRUCTIONS, .labels = !compares, .sides = true,
                 .timeline = compares || options->no_timeline ? TIMELINE_NONE : TIMELINE_IF_ANY}));
    struct report_page_settings settings = {
        .event = run->query.event,
        .sources = options->no_source ? NULL : &sources,
        .title = options->title,
        .workers = count_or(options->jobs, 0),
        .hints = option_hints,
    };

    TRY(report_page_write(&run->query.comparison, &settings, &run->query.profile.warnings,
                          &run->output));
    TRY(output_commit(&run->output));
    output_discard(&run->output);
    return options->opens_browser ? open_in_browser(options->output, &run->query.profile.warnings)
                                  : NULL;
}

const struct command html_command = {
    .name = "html",
    .id = HTML,
    .operands = "FILE...",
    .summary = "Write one HTML page with every view",
    .description =
        "Writes one HTML file that works offline. It shows the functions, a flame graph,\n"
        "the call tree, callers and callees, a call graph, source and instructions.\n"
        "Unless you give --no-source, the file contains source lines of the hottest\n"
        "functions.\n",
    .examples = "  quern html -o report.html --open callgrind.out.1234\n"
                "  quern html -o change.html --base before.pb.gz after.pb.gz\n",
    .run = run_html,
};
