#include "cli/reference/reference.h"

static bool takes(const struct option_row *row, const char *argument)
{
    return row->argument && !strcmp(row->argument, argument);
}

/// With blanks between them.
static quern_error *write_choices(struct output *output, const struct option_row *row)
{
    SCOPED_ARENA(scratch);
    struct span choices;
    TRY(option_choices(row, &scratch, &choices));
    for (size_t i = 0; i < choices.size; i++)
        output_char(output, choices.data[i] == '|' ? ' ' : choices.data[i]);
    return NULL;
}

static void write_command_names(struct output *output, const char *separator)
{
    for (const struct command *const *command = commands; *command; command++)
        output_format(output, "%s%s", command == commands ? "" : separator, (*command)->name);
}

static quern_error *write_bash_command(struct output *output, const struct command *command)
{
    output_format(output, "    %s)\n        options='", command->name);
    FOR_OPTIONS (row, command->id)
        output_format(output, "--%s ", row->name);
    output_text(output, "'\n        case $option in\n");
    FOR_OPTIONS (row, command->id) {
        if (!row->argument || takes(row, "FILE") || takes(row, "DIR"))
            continue;
        output_format(output, "        --%s) files=false choices='", row->name);
        TRY(write_choices(output, row));
        output_text(output, "' ;;\n");
    }
    output_text(output, "        esac ;;\n");
    return NULL;
}

quern_error *write_bash(struct output *output)
{
    output_text(output,
                "# shellcheck shell=bash\n"
                "_quern() {\n"
                "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "    local command=report options='' choices='' files=true\n"
                "    [[ $word != = ]] || word=''\n"
                "    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "    case ${COMP_WORDS[1]} in ");
    write_command_names(output, " | ");
    output_text(output, ") command=${COMP_WORDS[1]} ;; esac\n    ((COMP_CWORD > 1)) || choices='");
    write_command_names(output, " ");
    output_text(output, "'\n    case $command in\n");
    for (const struct command *const *command = commands; *command; command++)
        TRY(write_bash_command(output, *command));
    output_text(output, "    esac\n"
                        "    [[ $word != -* ]] || choices=$options\n"
                        "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
                        "    $files || compopt +o default 2>/dev/null\n"
                        "    return 0\n"
                        "}\n"
                        "complete -o default -F _quern quern\n");
    return NULL;
}

static quern_error *write_zsh_option(struct output *output, const struct option_row *row,
                                     bool by_letter)
{
    output_text(output, row->kind == OPTION_LIST ? " \\\n        \"*" : " \\\n        \"");
    if (by_letter)
        output_format(output, "-%c%s[", row->letter, row->argument ? "+" : "");
    else
        output_format(output, "--%s%s[", row->name, row->argument ? "=" : "");
    write_escaped(output, span_of(row->help), "[]\"$`");
    output_char(output, ']');
    if (takes(row, "FILE") || takes(row, "DIR")) {
        output_text(output, takes(row, "FILE") ? ":file:_files" : ":folder:_files -/");
    } else if (row->argument) {
        output_format(output, ":%s:(", row->name);
        TRY(write_choices(output, row));
        output_char(output, ')');
    }
    output_char(output, '"');
    return NULL;
}

quern_error *write_zsh(struct output *output)
{
    output_text(output, "#compdef quern\nlocal command=report\nlocal -a commands=(\n");
    for (const struct command *const *command = commands; *command; command++)
        output_format(output, "    \"%s:%s\"\n", (*command)->name, (*command)->summary);
    output_text(output, ")\n"
                        "if ((CURRENT == 2)); then\n"
                        "    _describe command commands && return\n"
                        "elif [[ $words[2] == (");
    write_command_names(output, "|");
    output_text(output, ") ]]; then\n"
                        "    command=$words[2]\n    shift words\n    ((CURRENT--))\n"
                        "fi\ncase $command in\n");
    for (const struct command *const *command = commands; *command; command++) {
        output_format(output, "%s)\n    _arguments -s -S '*:profile:_files'", (*command)->name);
        FOR_OPTIONS (row, (*command)->id) {
            TRY(write_zsh_option(output, row, false));
            TRY(row->letter ? write_zsh_option(output, row, true) : NULL);
        }
        output_text(output, " ;;\n");
    }
    output_text(output, "esac\n");
    return NULL;
}

static quern_error *write_fish_option(struct output *output, const struct command *command,
                                      const struct option_row *row)
{
    output_format(output, "complete -c quern -n '__quern_is %s' -l %s", command->name, row->name);
    if (row->letter)
        output_format(output, " -s %c", row->letter);
    if (takes(row, "FILE") || takes(row, "DIR")) {
        output_text(output, " -r");
    } else if (row->argument) {
        output_text(output, " -x -a '");
        TRY(write_choices(output, row));
        output_char(output, '\'');
    }
    output_text(output, " -d '");
    write_escaped(output, span_of(row->help), "'\\");
    output_text(output, "'\n");
    return NULL;
}

quern_error *write_fish(struct output *output)
{
    output_text(output, "function __quern_is\n"
                        "    set -l word (commandline -opc)[2]\n"
                        "    contains -- \"$word\" ");
    write_command_names(output, " ");
    output_text(output, "; or set word report\n    test $word = $argv[1]\nend\n");
    for (const struct command *const *command = commands; *command; command++) {
        output_format(output, "complete -c quern -n __fish_use_subcommand -a %s -d \"%s\"\n",
                      (*command)->name, (*command)->summary);
        FOR_OPTIONS (row, (*command)->id)
            TRY(write_fish_option(output, *command, row));
    }
    return NULL;
}
