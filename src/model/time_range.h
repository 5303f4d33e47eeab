// A range of time as a user writes it, and what it means for one input.
#pragma once

#include "base/arena.h"
#include "base/number.h"

enum edge_kind { EDGE_OPEN, EDGE_AFTER_START, EDGE_BEFORE_END, EDGE_SHARE };

struct time_edge {
    enum edge_kind kind;
    int64_t value; ///< Nanoseconds, or a percentage.
};

struct time_range {
    struct time_edge from, to;
    const char *text; ///< Borrowed.
};

/// It means their union.
typedef ARRAY(struct time_range) time_ranges;

/// Takes "FROM..TO". Messages call it the value of `option`.
MUST_USE quern_error *time_ranges_add(time_ranges *ranges, const char *option, const char *text);
/// Takes a length of time with its unit, such as "1.5s".
bool time_length_parse(struct span text, int64_t *nanoseconds);
bool time_ranges_have(const time_ranges *ranges, enum edge_kind kind);

/// In ticks since the start: `from` is in it, and `to` is not. An open end is INT64_MAX.
struct interval {
    int64_t from, to;
};

typedef ARRAY(struct interval) intervals;

/// Gives intervals that are in order, and neither touch nor are empty. `length` is in ticks.
MUST_USE quern_error *time_ranges_resolve(const time_ranges *ranges, int64_t length,
                                          uint64_t frequency, intervals *resolved);

/// Exact, and as time_ranges_add() takes it: "1.25s", "300ms".
struct numeral time_edge_text(int64_t nanoseconds);
/// Likewise for both ends, of which the second may be open: "1.5s..2s".
MUST_USE quern_error *interval_text(struct interval nanoseconds, struct arena *arena,
                                    struct span *text);
