// The commands convert and merge, which differ only in the format they write by default.
#include "cli/command.h"
#include "query/save.h"

static quern_error *save(struct run *run, const struct format *format, bool is_merge)
{
    struct save_settings settings = {format, run->options.frame_types, run->options.threads,
                                     .keeps_sides = is_merge};
    TRY(note_filters(run, run->query.event));
    return query_save(&run->query, &settings, &run->output);
}

static quern_error *convert_to(struct run *run, const struct format *format, bool is_merge)
{
    struct needs needs = needs_of_format(format);
    TRY(open_output(run));
    TRY(prepare_output(&run->output, format));
    TRY(run_query(run, run->options.time_order ? needs_in_time_order(needs) : needs));
    return save(run, format, is_merge);
}

static quern_error *check_time_order(const struct run *run)
{
    const struct format *format = asked_format(run);
    return run->options.time_order && !(format && format->writes_time_order)
               ? error_usage("--time-order goes only with --to speedscope")
               : NULL;
}

static quern_error *run_convert(struct run *run)
{
    TRY(check_time_order(run));
    run->may_replace_profile = true;
    const struct format *format = asked_format(run);
    return format ? convert_to(run, format, false)
                  : error_usage(
                        "name the format to write with --to; 'quern convert --help' lists them");
}

static quern_error *run_merge(struct run *run)
{
    TRY(check_time_order(run));
    run->may_replace_profile = true;
    if (asked_format(run))
        return convert_to(run, asked_format(run), true);
    TRY(open_output(run));
    TRY(run_query(run, (struct needs){DETAIL_INSTRUCTIONS, .labels = true, .mappings = true}));
    const struct format *format;
    TRY(format_of_sum(&run->query.profile, &format));
    return save(run, format, true);
}

const struct command convert_command = {
    .name = "convert",
    .id = CONVERT,
    .operands = "FILE...",
    .summary = "Write profiles in another format",
    .description =
        "Adds up the inputs, and writes them in the format that --to or the output's\n"
        "extension names. It warns if that format cannot hold all that the inputs have.\n",
    .examples = "  quern convert --to folded xdebug.out.gz\n"
                "  quern convert --to trace -o trace.json perf.data\n"
                "  quern convert --to cachegrind -o lines.out callgrind.out.1234\n",
    .run = run_convert,
};

const struct command merge_command = {
    .name = "merge",
    .id = MERGE,
    .operands = "FILE...",
    .summary = "Add up profiles into one file",
    .description =
        "Adds up profiles, as cg_merge does, and keeps calls, jumps and addresses. The\n"
        "output has the inputs' format, unless --to or its extension names another. The\n"
        "order of the inputs does not affect the costs, and the output may be one of\n"
        "them.\n",
    .examples = "  quern merge -o all.out cachegrind.out.*\n"
                "  quern merge -o all.out.zst @ranks.txt\n"
                "  quern merge --mod-filename 's,/build-[0-9]+/,/build/,' a.out b.out\n",
    .run = run_merge,
};
