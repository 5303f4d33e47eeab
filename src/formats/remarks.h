// What a sum knows of itself beyond what Callgrind or pprof can say. A remark is a line of words,
// which each format keeps where other readers skip it. docs/formats.md lists them.
#pragma once

#include "io/output.h"
#include "model/profile.h"

enum remark_home { IN_CALLGRIND = 1, IN_PPROF = 2 };

/// A word that can hold any bytes: blanks, controls and '%' become "%XX", and nothing becomes "%".
void remark_put_word(struct output *output, struct span text);
/// Sets `*is_sound` to false, and `*id` to 0, if no such word comes next.
MUST_USE quern_error *remark_take_word(quern_profile *profile, struct span *rest, uint32_t *id,
                                       bool *is_sound);

/// A line for each remark that the format needs, after `prefix`.
void remarks_write(const quern_profile *profile, enum remark_home home, const char *prefix,
                   struct output *output);

/// Applies one to a profile that has all events of the file, in the file's order. One that is
/// unknown is passed over, since a later release may have written it. Any error is damage, or a
/// lack of memory.
MUST_USE quern_error *remark_read(quern_profile *profile, struct span line);
