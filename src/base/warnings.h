// Warnings and notes, kept until the caller shows them: one per cause, with a count.
#pragma once

#include "base/arena.h"

struct warning {
    const char *cause;   ///< The format string, which tells causes apart.
    const char *message; ///< About the first occurrence.
    uint64_t count;
    bool is_note; ///< A hint that implies no fault.
};

struct warnings {
    struct arena text;
    ARRAY(struct warning) list;
};

/// Counts `times` occurrences; with 0 it does nothing.
MUST_USE PRINTF_LIKE(3, 4) quern_error *warn(struct warnings *warnings, uint64_t times,
                                             const char *format, ...);
MUST_USE PRINTF_LIKE(2, 3) quern_error *note(struct warnings *warnings, const char *format, ...);
MUST_USE quern_error *warnings_add(struct warnings *into, const struct warnings *from);
void warnings_free(struct warnings *warnings);

/// How many there are, not counting notes.
size_t warnings_count(const struct warnings *warnings);
