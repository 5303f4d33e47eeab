#include "api/save.h"
#include "cli/command.h"

/// By --to, or else by the output's name; NULL if neither says.
static const struct format *asked_format(const struct run *run)
{
    if (run->options.to)
        return format_named(run->options.to);
    for (size_t i = 0; i < format_count; i++)
        if (formats[i].extension && output_is(run, formats[i].extension))
            return &formats[i];
    return NULL;
}

static quern_error *run_convert(struct run *run)
{
    const struct format *format = asked_format(run);
    if (!format)
        return error_usage("name the format to write with --to; 'quern convert --help' lists them");
    TRY(open_output(run));
    TRY(load_operands(run, (struct needs){format->written_detail, format->writes_labels}));
    uint32_t event;
    TRY(chosen_event(run, &event));
    return save_profile(&run->profile, format,
                        &(struct write_settings){event, run->options.frame_types}, &run->output);
}

const struct command convert_command = {
    .name = "convert",
    .id = CONVERT,
    .operands = "FILE...",
    .summary = "The same, in another format",
    .description = "Writes the sum of the inputs in the format of --to, or in the one that the\n"
                   "output's name ends in. A warning says what that format cannot hold.\n",
    .examples = "  quern convert --to folded xdebug.out.gz\n",
    .run = run_convert,
};
