#include "cli/command.h"
#include "render/data/slices.h"
#include "render/text/slices.h"

enum { DEFAULT_THREADS = 8 };

static quern_error *run_timeline(struct run *run)
{
    const struct options *options = &run->options;
    const quern_profile *profile = &run->query.profile;
    enum table_format format;
    if (!options->slices || options->slices > MOST_SLICES)
        return error_usage("--slices takes a number from 1 to %d", MOST_SLICES);
    TRY(open_table_output(run, AS_JSON | AS_CSV, &format));
    TRY(run_query(run, (struct needs){DETAIL_FUNCTIONS, .timeline = TIMELINE_SLICED,
                                      .slices = count_or(options->slices, 0)}));
    SCOPED(slices_free) struct slices slices = {0};
    if (has_snapshots(profile) && options->slices == NOT_GIVEN)
        TRY(slices_of_snapshots(&slices, profile, run->query.event));
    else
        TRY(slices_make(&slices, profile, run->query.event, options->threads,
                        count_or(options->top, format == AS_TEXT ? DEFAULT_THREADS : 0)));
    if (format == AS_TEXT)
        return slices_print(profile, &slices, &run->terminal, &run->output);
    struct event_list events;
    TRY(shown_events(run, true, &events));
    (format == AS_JSON ? slices_write_json : slices_write_csv)(profile, &slices, events,
                                                               &run->output);
    return note_filters(run, run->query.event);
}

const struct command timeline_command = {
    .name = "timeline",
    .id = TIMELINE,
    .operands = "FILE...",
    .summary = "Show what ran when",
    .description =
        "Cuts the time of a recording into slices, and shows the cost of each as a bar,\n"
        "with its hottest function. A slice's range can be given to --time as it stands.\n"
        "With --threads, each thread has slices of its own. For heaptrack and Massif it\n"
        "shows the size of the heap.\n",
    .examples = "  quern timeline perf.data\n"
                "  quern timeline --threads --time 2s..3s --slices 10 app.jfr\n",
    .run = run_timeline,
};
