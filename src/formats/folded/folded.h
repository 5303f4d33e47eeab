// Folded stacks: "main;parse;read 12", one line per stack.
#pragma once

#include "formats/format.h"

/// The letter of each frame type's "_[x]" suffix, or a space where it has none.
#define FRAME_SUFFIX_LETTERS " jik01w    "

#define FOLDED_EVENT "samples"
/// The first of two columns.
#define FOLDED_BASE_EVENT "baseline"

extern const struct format_hooks folded_hooks;

/// Almost any text passes, so this is the last guess.
bool folded_detect(struct input *input);
MUST_USE quern_error *folded_read(const struct reading *reading);
/// By the events alone, so that it holds for such a file in another format too.
bool folded_holds_comparison(const quern_profile *profile);

MUST_USE quern_error *folded_write(quern_profile *profile, const struct write_settings *settings,
                                   struct output *output);
