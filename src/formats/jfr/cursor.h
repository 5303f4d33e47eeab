// A place in a record. After a problem every read gives 0, so one check serves many reads.
#pragma once

#include "base/array.h"

struct jfr_cursor {
    const char *at, *end;
    const char *problem; ///< The first one, or NULL.
};

static inline uint64_t jfr_fail(struct jfr_cursor *cursor, const char *problem)
{
    if (!cursor->problem)
        cursor->problem = problem;
    cursor->at = cursor->end;
    return 0;
}

MUST_USE static inline quern_error *jfr_check(const struct jfr_cursor *cursor)
{
    return cursor->problem ? error_damage("%s", cursor->problem) : NULL;
}

static inline size_t jfr_left(const struct jfr_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

static inline uint64_t jfr_run_out(struct jfr_cursor *cursor)
{
    return jfr_fail(cursor, "a value runs past the end of this record");
}

static inline void jfr_skip(struct jfr_cursor *cursor, size_t size)
{
    if (size > jfr_left(cursor))
        jfr_run_out(cursor);
    else
        cursor->at += size;
}

static inline uint64_t jfr_byte(struct jfr_cursor *cursor)
{
    return cursor->at < cursor->end ? (uint8_t)*cursor->at++ : jfr_run_out(cursor);
}

/// Unlike in protobuf, a ninth byte gives all of its bits and is the last.
static inline uint64_t jfr_varint(struct jfr_cursor *cursor)
{
    uint64_t value = 0;
    const char *at = cursor->at;
    for (unsigned shift = 0; at < cursor->end; shift += 7) {
        uint64_t byte = (uint8_t)*at++;
        if (byte < 0x80 || shift == 56) {
            cursor->at = at;
            return value | byte << shift;
        }
        value |= (byte & 0x7f) << shift;
    }
    return jfr_run_out(cursor);
}

/// A count of things that take a byte or more each.
static inline size_t jfr_count(struct jfr_cursor *cursor)
{
    uint64_t count = jfr_varint(cursor);
    return count <= jfr_left(cursor)
               ? count
               : jfr_fail(cursor, "a count is more than this record has room for");
}
