// A streaming JSON writer. It places the commas, colons and closing brackets itself:
//
//     struct json_writer json = {output, JSON_SPACED};
//     json_object(&json, NULL);
//     json_array(&json, "costs");
//     json_int(&json, NULL, 12);
//     json_int(&json, NULL, 3);
//     json_finish(&json);                 {"costs": [12, 3]}
//
// Every value takes its key. That is NULL for the outermost value, for an item of an array, and
// after json_key(). Failures are kept in the output.
#pragma once

#include "base/number.h"
#include "io/output.h"

enum json_layout {
    JSON_COMPACT,
    JSON_SPACED, ///< A space follows each comma and colon, and lines are indented by their depth.
};

struct json_writer {
    struct output *output;
    enum json_layout layout;
    unsigned depth;  ///< At most 64. The code that writes sets it, never a profile.
    uint64_t arrays; ///< A bit for each open container, the innermost lowest; set for an array.
    bool needs_comma, needs_break;
};

/// Each opens a container, which takes the values up to its json_close().
void json_object(struct json_writer *json, const char *key);
void json_array(struct json_writer *json, const char *key);
/// Closes the innermost container. After the outermost, the writer is ready for a new document.
void json_close(struct json_writer *json);
/// Closes every container and ends the line.
void json_finish(struct json_writer *json);

/// Puts the next member or item on a new line.
static inline void json_break(struct json_writer *json)
{
    json->needs_break = true;
}

/// Each writes the key of the next value, where that is data and not a fixed word.
void json_key(struct json_writer *json, struct span key);
void json_number_key(struct json_writer *json, uint64_t key);

/// Stray bytes become U+FFFD. The result is safe inside an HTML script element too.
void json_string(struct json_writer *json, const char *key, struct span text);
/// Writes null for empty text.
void json_string_or_null(struct json_writer *json, const char *key, struct span text);
/// A string of hexadecimal digits, for an address, which JavaScript's numbers would round.
void json_hex(struct json_writer *json, const char *key, uint64_t value);
void json_int(struct json_writer *json, const char *key, int64_t value);
void json_uint(struct json_writer *json, const char *key, uint64_t value);
/// value / 10^scale, exactly.
void json_decimal(struct json_writer *json, const char *key, int128 value, int scale);
void json_bool(struct json_writer *json, const char *key, bool value);
void json_null(struct json_writer *json, const char *key);
/// Starts a value that the caller writes to the output itself, as valid JSON.
void json_raw(struct json_writer *json, const char *key);

/// Like json_int() without a key, for each value.
void json_int_items(struct json_writer *json, const int64_t *values, size_t count);

static inline void json_int_item(struct json_writer *json, int64_t value)
{
    json_int_items(json, &value, 1);
}

/// An array of the integer `value` for each `i` below `count`. The values are gathered in blocks,
/// so that their misses of the cache overlap.
#define JSON_INTS(json, key, i, count, value) \
    do { \
        int64_t block_[256]; \
        json_array(json, key); \
        for (size_t i = 0, size_; (size_ = MIN((count) - (i), COUNT_OF(block_)));) { \
            for (size_t at_ = 0; at_ < size_; (i)++) \
                block_[at_++] = (int64_t)(value); \
            json_int_items(json, block_, size_); \
        } \
        json_close(json); \
    } while (0)
