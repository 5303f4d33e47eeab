// A command with its options, written so that a shell reads it back.
#pragma once

#include "cli/command.h"

/// In quotes where it needs them. Nothing in it can act on a terminal.
void write_word(struct output *output, const char *word);
/// Writes those of the options that `command` has and that are set, then `first`, unless that is
/// NULL, and the operands.
void write_command_line(struct output *output, const struct command *command,
                        const struct options *options, const char *first);
