#include "cli/command.h"

enum { HELP_COLUMN = 27, HELP_WIDTH = 80 };

/// Writes words from HELP_COLUMN on, given that `column` columns of the line are taken.
static void print_wrapped(struct output *output, size_t column, struct span text)
{
    bool starts_line = true;
    for (struct span word; (word = span_take_word(&text)).size; starts_line = false) {
        if (starts_line ? column + 2 > HELP_COLUMN : column + 1 + word.size > HELP_WIDTH) {
            output_char(output, '\n');
            column = 0;
        }
        size_t blanks = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        output_repeat(output, " ", blanks);
        output_span(output, word);
        column += blanks + word.size;
    }
    output_char(output, '\n');
}

static quern_error *print_option(const struct option_row *row, struct output *output)
{
    SCOPED_ARENA(scratch);
    struct span usage, choices, help = span_of(row->help);
    bool has_long_choices = row->kind == OPTION_CHOICE && strlen(row->argument) > HELP_WIDTH / 2;
    const char letter[] = {'-', row->letter, ',', 0};
    TRY(arena_format(&scratch, &usage, "  %-3s --%s%s%s", row->letter ? letter : "", row->name,
                     row->argument ? " " : "",
                     has_long_choices ? "NAME"
                     : row->argument  ? row->argument
                                      : ""));
    TRY(option_choices(row, &scratch, &choices));
    for (const char *separator = ":";
         (row->kind != OPTION_CHOICE || has_long_choices) && choices.size; separator = ",") {
        struct span choice = span_take_until(&choices, '|');
        TRY(arena_format(&scratch, &help, "%s%s %.*s", help.data, separator, SPAN_ARGS(choice)));
    }
    output_span(output, usage);
    print_wrapped(output, usage.size, help);
    return NULL;
}

static quern_error *print_options(unsigned command, bool are_common, struct output *output)
{
    const char *title = are_common ? "\nOptions of every command:\n" : "\nOptions:\n";
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        if (option_applies(row, command) && (row->commands == EVERY_COMMAND) == are_common) {
            output_text(output, title);
            title = "";
            TRY(print_option(row, output));
        }
    }
    return NULL;
}

quern_error *print_command_help(const struct command *command, struct output *output)
{
    output_format(output, "Usage: quern %s [OPTIONS] %s\n\n%s", command->name, command->operands,
                  command->description);
    output_format(output, "\nExamples:\n%s", command->examples);
    TRY(print_options(command->id, false, output));
    return print_options(command->id, true, output);
}

quern_error *print_help(struct output *output)
{
    output_text(output,
                "Usage: quern COMMAND [OPTIONS] FILE...\n"
                "       quern FILE...        the same as quern report\n\n"
                "quern reads the files that profilers write and shows where the cost is.\n"
                "Files may be compressed, and several files are added up. \"-\" is standard\n"
                "input, and @LIST stands for the paths in the file LIST, one per line.\n"
                "With no file and nothing piped in, quern reads ./perf.data.\n\n"
                "Commands:\n");
    for (const struct command *const *command = commands; *command; command++)
        output_format(output, "  %-10s%s\n", (*command)->name, (*command)->summary);
    output_text(output, "\n'quern COMMAND --help' shows a command's options and examples.\n"
                        "'quern --version' shows the version.\n");
    return NULL;
}
