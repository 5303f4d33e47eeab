#include "render/data/calls.h"
#include "render/text/calls.h"

#include "cli/command.h"

enum { DEFAULT_ROWS = 20 };

static quern_error *run_calls(struct run *run)
{
    if (!run->options.operands.count)
        return error_usage("name a function, and then the profile: quern calls NAME FILE...");
    const char *name = take_operand(&run->options);
    enum table_format format;
    TRY(open_table_output(run, AS_JSON | AS_MARKDOWN, &format));
    bool is_json = format == AS_JSON;
    TRY(run_query(run, (struct needs){DETAIL_FUNCTIONS, .one_event = !is_json}));

    SCOPED(compared_calls_free) struct compared_calls calls = {0};
    SCOPED(array_free) index_array functions = {0};
    struct calls_view view = {&calls, &functions,
                              .top = count_or(run->options.top, is_json ? 0 : DEFAULT_ROWS)};
    view.event = run->query.event;
    TRY(shown_events(run, is_json, &view.shown));
    TRY(compared_calls_make(&calls, &run->query.comparison));
    TRY(compared_find(&calls, name, view.event, &functions));
    return is_json ? calls_write_json(&view, &run->output)
                   : calls_print(&view, &run->terminal, &run->output);
}

const struct command calls_command = {
    .name = "calls",
    .id = CALLS,
    .operands = "NAME FILE...",
    .summary = "Show a function's callers and callees",
    .description = "Shows a function with its callers above it and its callees below it. NAME is\n"
                   "the function's name, with or without its scopes and parameters, or a part\n"
                   "of it that only one function has.\n",
    .examples = "  quern calls malloc callgrind.out.1234\n"
                "  quern calls --base before.out parse after.out\n"
                "  quern calls --json Parser::parse profile.gz\n",
    .run = run_calls,
};
