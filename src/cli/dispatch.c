// From the words of a command line to the command that they name.
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"

const struct command *const commands[] = {
    &record_command,  &report_command, &browse_command,   &info_command,
    &calls_command,   &tree_command,   &annotate_command, &flame_command,
    &graph_command,   &html_command,   &diff_command,     &timeline_command,
    &latency_command, &merge_command,  &convert_command,  NULL};

static const struct command *command_named(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (!strcmp((*command)->name, name))
            return *command;
    return NULL;
}

static bool is_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && !S_ISDIR(status.st_mode);
}

/// A first word that is no command is a file for `report`, unless it looks like a slip.
static quern_error *check_not_misspelt(const char *word)
{
    if (strpbrk(word, "./-@") || !access(word, F_OK))
        return NULL;
    struct spelling spelling = {.typed = span_of(word)};
    for (const struct command *const *command = commands; *command; command++)
        spelling_try(&spelling, (*command)->name);
    if (spelling.nearest)
        return error_usage("'%s' is no command and no file; did you mean 'quern %s'?", word,
                           spelling.nearest);
    return error_usage("'%s' is no command and no file; 'quern --help' lists the commands", word);
}

static quern_error *print_version(struct run *run)
{
    TRY(output_open(&run->output, NULL));
    output_format(&run->output, "quern %s\n", quern_version());
    return NULL;
}

static quern_error *run_command(struct run *run, const struct command *command, int count,
                                char **words)
{
    TRY(options_parse(&run->options, command->id, count, words));
    if (run->options.version)
        return print_version(run);
    if (!run->options.help)
        return command->run(run);
    TRY(output_open(&run->output, NULL));
    return print_command_help(command, &run->output);
}

/// The place of the first word that is no option, or `count`.
static int skip_options(int count, char **words)
{
    int place = 1;
    for (int taken; place < count && (taken = words_of_option(words[place]));)
        place += taken;
    return MIN(place, count);
}

static quern_error *dispatch(struct run *run, int count, char **words)
{
    struct span first = span_of(count > 1 ? words[1] : NULL);
    if (span_is(first, "help") || span_is(first, "--help") || span_is(first, "-h") ||
        (count < 2 && !unnamed_input())) {
        const struct command *topic = count > 2 ? command_named(words[2]) : NULL;
        TRY(output_open(&run->output, NULL));
        return topic ? print_command_help(topic, &run->output) : print_help(&run->output);
    }
    // After an option, a file goes before the command of the same name.
    int place = skip_options(count, words);
    if (place < count && command_named(words[place]) && (place == 1 || !is_file(words[place]))) {
        char *name = words[place];
        memmove(words + 2, words + 1, (size_t)(place - 1) * sizeof *words);
        words[1] = name;
        return run_command(run, command_named(name), count - 1, words + 1);
    }
    if (place < count)
        TRY(check_not_misspelt(words[place]));
    words[0] = (char *)report_command.name;
    return run_command(run, &report_command, MAX(count, 1), words);
}

quern_error *run_words(struct run *run, int count, char **words)
{
    TRY(dispatch(run, count, words));
    return run->output.has_target ? output_commit(&run->output) : NULL;
}

quern_error *run_inner(struct run *run, const struct command *command)
{
    TRY(command->run(run));
    return run->output.has_target ? output_commit(&run->output) : NULL;
}
