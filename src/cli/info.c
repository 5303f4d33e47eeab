#include "render/data/info.h"
#include "render/text/info.h"

#include "cli/command.h"

static quern_error *run_info(struct run *run)
{
    TRY(open_output(run));
    TRY(run_query(run, (struct needs){DETAIL_FUNCTIONS, .labels = true}));
    struct event_list events;
    TRY(shown_events(run, true, &events));
    if (run->options.json || output_is(run, ".json"))
        return info_write_json(&run->query.profile, events, &run->output);
    TRY(info_print(&run->query.profile, &run->terminal, &run->output));
    return note_filters(run, run->query.event);
}

const struct command info_command = {
    .name = "info",
    .id = INFO,
    .operands = "FILE...",
    .summary = "Check a profile, and show its format and events",
    .description =
        "Reads and checks the whole profile. Then it shows the format, what the profile\n"
        "records and the total of each event. If the file is damaged, it says where and\n"
        "exits with status 1.\n",
    .examples = "  quern info callgrind.out.1234\n"
                "  quern info --json profile.gz\n",
    .run = run_info,
};
