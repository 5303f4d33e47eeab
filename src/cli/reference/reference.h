// A program of the build, which describes the command line to man and to the shells.
#pragma once

#include "cli/command.h"

/// Goes through the rows of a command's options.
#define FOR_OPTIONS(row, command_id) \
    for (const struct option_row *(row) = option_rows; (row) < option_rows + option_row_count; \
         (row)++) \
        if (option_applies(row, command_id))

/// Puts a backslash before each byte that is in `special`.
void write_escaped(struct output *output, struct span text, const char *special);

/// Writes the sections on commands and options, in scdoc's language.
MUST_USE quern_error *write_manual_commands(struct output *output);
MUST_USE quern_error *write_bash(struct output *output);
MUST_USE quern_error *write_zsh(struct output *output);
MUST_USE quern_error *write_fish(struct output *output);
