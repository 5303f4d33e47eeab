#include "cli/reference/reference.h"

static void write_text(struct output *output, const char *before, const char *text,
                       const char *after)
{
    output_text(output, before);
    write_escaped(output, span_of(text), "\\*_");
    output_text(output, after);
}

static quern_error *write_option(struct output *output, const struct option_row *row)
{
    SCOPED_ARENA(scratch);
    struct span choices;
    TRY(option_choices(row, &scratch, &choices));
    output_char(output, '\n');
    if (row->letter)
        output_format(output, "*-%c*, ", row->letter);
    output_format(output, "*--%s*", row->name);
    if (row->argument)
        write_text(output, " _", row->kind == OPTION_CHOICE ? "NAME" : row->argument, "_");
    write_text(output, "\n\t", row->help, "");
    for (const char *separator = ". One of"; choices.size; separator = ",") {
        struct span choice = span_take_until(&choices, '|');
        output_format(output, "%s *%.*s*", separator, SPAN_ARGS(choice));
    }
    output_text(output, ".\n");
    return NULL;
}

quern_error *write_manual_commands(struct output *output)
{
    output_text(output, "# COMMANDS\n");
    for (const struct command *const *at = commands; *at; at++) {
        const struct command *command = *at;
        output_format(output, "\n## quern %s [OPTIONS] %s\n\n", command->name, command->operands);
        write_text(output, "", command->description, "\n```\n");
        write_escaped(output, span_of(command->examples), "\\");
        output_text(output, "```\n");
        FOR_OPTIONS (row, command->id)
            TRY(row->commands == EVERY_COMMAND ? NULL : write_option(output, row));
    }
    output_text(output, "\n# OPTIONS OF EVERY COMMAND\n");
    FOR_OPTIONS (row, REPORT)
        TRY(row->commands == EVERY_COMMAND ? write_option(output, row) : NULL);
    return NULL;
}
