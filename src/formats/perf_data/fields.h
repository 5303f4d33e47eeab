// Takes fields from the front of a record. One beyond its end reads as 0, and is noticed later.
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/span.h"

struct fields {
    struct span rest;
    bool is_cut;
};

static inline quern_error *error_beyond_record(void)
{
    return error_damage("a field lies beyond its record");
}

/// `count` items of `size` bytes.
static inline struct span take_items(struct fields *fields, uint64_t count, size_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > fields->rest.size) {
        *fields = (struct fields){span_first(fields->rest, 0), true};
        return fields->rest;
    }
    struct span items = {fields->rest.data, bytes};
    fields->rest = span_from(fields->rest, bytes);
    return items;
}

static inline uint64_t take_u64(struct fields *fields)
{
    struct span bytes = take_items(fields, 1, sizeof(uint64_t));
    return bytes.size ? load_u64(bytes.data) : 0;
}

static inline uint32_t take_u32(struct fields *fields)
{
    struct span bytes = take_items(fields, 1, sizeof(uint32_t));
    return bytes.size ? load_u32(bytes.data) : 0;
}

static inline struct span before_nul(struct span bytes)
{
    return span_take_until(&bytes, '\0');
}

/// A length, and text that is padded to it.
static inline struct span take_string(struct fields *fields)
{
    return before_nul(take_items(fields, take_u32(fields), 1));
}
