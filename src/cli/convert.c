// The commands convert and merge, which differ only in the format they write by default.
#include "cli/command.h"
#include "model/events.h"
#include "query/save.h"

/// By --to, or else by the output's name; NULL if neither says.
static const struct format *asked_format(const struct run *run)
{
    if (run->options.to)
        return format_named(run->options.to);
    for (size_t i = 0; i < format_count; i++)
        for (size_t j = 0; j < COUNT_OF(formats[i].extensions); j++)
            if (formats[i].extensions[j] && output_is(run, formats[i].extensions[j]))
                return &formats[i];
    return NULL;
}

static quern_error *save(struct run *run, const struct format *format, bool is_merge)
{
    uint32_t event;
    TRY(chosen_event(run, &event));
    TRY(note_filters(run, event));
    bool has_two_columns = is_merge && holds_comparison(run) && !strcmp(format->name, "folded");
    quern_profile *profile = &run->profile;
    bool drops_events = format->writes_one_event && !has_two_columns &&
                        (events_stored(profile) > 1 || profile->origin.unread_events);
    TRY(warn(&profile->warnings, drops_events && !run->options.event,
             "%s holds one event, so all but '%s' are left out; --event chooses another",
             format->name, event_name(profile, event).data));
    if (run->options.event || (format->writes_one_event && !has_two_columns)) {
        TRY(events_keep_one(&run->profile, event));
        event = 0;
    }
    return save_profile(&run->profile, format,
                        &(struct write_settings){event, run->options.frame_types, has_two_columns,
                                                 run->options.threads},
                        &run->output);
}

static quern_error *convert_to(struct run *run, const struct format *format, bool is_merge)
{
    TRY(open_output(run));
    TRY(load_operands(run, (struct needs){format->written_detail, format->writes_labels,
                                          format->writes_one_event,
                                          format->written_shape == SHAPE_STACKS}));
    return save(run, format, is_merge);
}

static quern_error *run_convert(struct run *run)
{
    const struct format *format = asked_format(run);
    return format ? convert_to(run, format, false)
                  : error_usage(
                        "name the format to write with --to; 'quern convert --help' lists them");
}

static quern_error *run_merge(struct run *run)
{
    if (asked_format(run))
        return convert_to(run, asked_format(run), true);
    TRY(open_output(run));
    TRY(load_operands(run, (struct needs){DETAIL_INSTRUCTIONS, .labels = true}));
    const char *name = run->profile.origin.format;
    if (!name)
        return error_usage("the inputs have different formats; name the one to write with --to");
    const struct format *format = format_named(name);
    if (format->merges_as)
        format = format_named(format->merges_as);
    if (!format->write)
        return error_usage(
            "quern does not write the format %s; name another with --to, such as pprof", name);
    return save(run, format, true);
}

const struct command convert_command = {
    .name = "convert",
    .id = CONVERT,
    .operands = "FILE...",
    .summary = "The same, in another format",
    .description = "Writes the sum of the inputs in the format of --to, or in the one that the\n"
                   "output's name ends in. A warning says what that format cannot hold.\n",
    .examples = "  quern convert --to folded xdebug.out.gz\n"
                "  quern convert --to cachegrind -o lines.out callgrind.out.1234\n",
    .run = run_convert,
};

const struct command merge_command = {
    .name = "merge",
    .id = MERGE,
    .operands = "FILE...",
    .summary = "The sum, in the inputs' format",
    .description = "Adds profiles up, as cg_merge does, and keeps calls, jumps and addresses.\n"
                   "Order and grouping do not matter. The output may be one of the inputs.\n",
    .examples = "  quern merge -o all.out cachegrind.out.*\n"
                "  quern merge -o all.out.zst @ranks.txt\n"
                "  quern merge --mod-filename 's,/build-[0-9]+/,/build/,' a.out b.out\n",
    .run = run_merge,
};
