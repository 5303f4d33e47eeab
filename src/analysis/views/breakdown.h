// A profile's cost, broken down by function, line, file, object or thread.
#pragma once

#include "model/inlined.h"

enum breakdown_kind { BY_FUNCTION, BY_LINE, BY_FILE, BY_OBJECT, BY_THREAD };
#define BREAKDOWN_NAMES "function|line|file|object|thread"

/// Of a row for costs without a file, an object or a thread.
#define UNKNOWN_NAME SPAN("???")

/// Text is empty where it is unknown or does not apply.
struct breakdown_row {
    struct span name, file, object;
    uint32_t line;
    uint32_t function;               ///< By function and by line; else NO_INDEX.
    const int64_t *self, *inclusive; ///< A cost per event. A line has no inclusive cost.
    int64_t calls;
    bool is_bound;   ///< The inclusive costs are not exact.
    uint8_t inlined; ///< An enum inlined; only by function.
};

/// The rows are in no particular order. They live as long as the profile is unchanged.
struct breakdown {
    enum breakdown_kind kind;
    bool is_of_part; ///< A time range or filters have left out some of the profile.
    ARRAY(struct breakdown_row) rows;
    /// Only by function, and until the rows are sorted. An absent function has NO_INDEX.
    uint32_t *row_of_function;
    struct arena arena;
};

/// BY_LINE needs a profile with lines, and BY_THREAD one with labels.
MUST_USE quern_error *breakdown_make(struct breakdown *breakdown, const quern_profile *profile,
                                     enum breakdown_kind kind);
/// By function, without any costs.
MUST_USE quern_error *breakdown_name_functions(struct breakdown *breakdown,
                                               const quern_profile *profile);
void breakdown_free(struct breakdown *breakdown);

/// By name, file, line and object: the order that breaks ties.
int breakdown_row_compare(const struct breakdown_row *a, const struct breakdown_row *b);
