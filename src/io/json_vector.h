// The fast paths of the JSON reader, for what nearly all of a profile consists of: short keys and
// strings without escapes, and numbers without exponents. Each takes a whole token or leaves the
// reader as it was, and then the portable code in json_reader.c decides.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "io/json_reader.h"

/// A step looks at up to LOOK_AHEAD bytes, and `key` and `text` always have room for LONGEST_COPY.
enum { VECTOR_SIZE = 16, LONGEST_COPY = 192, LOOK_AHEAD = LONGEST_COPY + 2 * VECTOR_SIZE };
enum { MOST_PLAIN_DIGITS = 18, NANOSECOND_DIGITS = 9 };

static inline bool can_look_ahead(const struct pull *pull)
{
    return pull->end - pull->at >= pull->look_ahead;
}

/// Moves the reader to the end of a token, unless that is NULL.
static inline bool pull_move_to(struct pull *pull, const char *end)
{
    if (end)
        pull->at = end;
    return end;
}

/// A bit for each of VECTOR_SIZE bytes that is a quote, a backslash or a line feed.
static inline unsigned string_stops(const char *at)
{
#ifdef __SSE2__
    __m128i bytes = _mm_loadu_si128((const void *)at);
    return (unsigned)_mm_movemask_epi8(
        _mm_or_si128(_mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                  _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))));
#else
    unsigned stops = 0;
    for (int i = 0; i < VECTOR_SIZE; i++)
        stops |= (unsigned)(at[i] == '"' || at[i] == '\\' || at[i] == '\n') << i;
    return stops;
#endif
}

/// Copies the string that starts at `at`, and returns its end, or NULL if it is not plain.
static inline const char *copy_plain_string(const char *at, byte_array *into)
{
    char *copy = into->items;
    if (*at++ != '"')
        return NULL;
    for (size_t size = 0; size < LONGEST_COPY; size += VECTOR_SIZE) {
        unsigned stops = string_stops(at + size);
        memcpy(copy + size, at + size, VECTOR_SIZE);
        if (stops) {
            into->count = size += (size_t)__builtin_ctz(stops);
            return at[size] == '"' ? at + size + 1 : NULL;
        }
    }
    return NULL;
}

/// From the opening brace or the last value, to the next value if that is not null.
static inline bool take_plain_key(struct pull *pull)
{
    const char *at = pull->at;
    if (!can_look_ahead(pull) || (pull->position == AFTER_VALUE && *at++ != ','))
        return false;
    if (*at == ' ')
        at++;
    if (!(at = copy_plain_string(at, &pull->key)) || *at++ != ':')
        return false;
    if (*at == ' ')
        at++;
    if (*at <= ' ' || *at == 'n')
        return false;
    pull->at = at;
    pull->position = AFTER_VALUE;
    return true;
}

static inline bool take_plain_string(struct pull *pull)
{
    return can_look_ahead(pull) && pull_move_to(pull, copy_plain_string(pull->at, &pull->text));
}

static inline const char *add_digits(const char *at, int most, uint64_t *number)
{
    uint64_t sum = *number;
    for (const char *end = at + most; is_digit(*at) && at < end; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *number = sum;
    return at;
}

static inline bool ends_value(char byte)
{
    return byte == ',' || byte == '}' || byte == ']' || byte == '\n';
}

// The next four return the end of the value at `at`, or NULL if it is not plain.

static inline const char *plain_string(const char *at, struct span *text)
{
    if (*at++ != '"')
        return NULL;
    for (size_t size = 0; size < LONGEST_COPY; size += VECTOR_SIZE) {
        unsigned stops = string_stops(at + size);
        if (stops) {
            *text = (struct span){at, size + (size_t)__builtin_ctz(stops)};
            return at[text->size] == '"' ? span_end(*text) + 1 : NULL;
        }
    }
    return NULL;
}

/// A whole number of 0 or more. More digits may follow.
static inline const char *plain_digits(const char *at, int most, uint64_t *number)
{
    *number = 0;
    if (!is_digit(*at))
        return NULL;
    return *at == '0' ? at + 1 : add_digits(at, most, number);
}

static inline const char *plain_small_number(const char *at, uint32_t *value)
{
    uint64_t number;
    const char *end = plain_digits(at, SMALL_NUMBER_DIGITS, &number);
    if (!end || !ends_value(*end))
        return NULL;
    *value = (uint32_t)number;
    return end;
}

/// A number of 0 or more that needs no rounding. `scale` is from 0 to 9.
static inline const char *plain_number(const char *at, int scale, int64_t *value)
{
    static const int64_t powers[NANOSECOND_DIGITS + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    uint64_t whole, fraction = 0;
    int64_t scaled;
    const char *end = plain_digits(at, MOST_PLAIN_DIGITS, &whole);
    if (!end || scale < 0 || scale > NANOSECOND_DIGITS)
        return NULL;
    if (*end == '.' && is_digit(end[1])) {
        const char *start = end + 1;
        end = add_digits(start, scale, &fraction);
        fraction *= (uint64_t)powers[scale - (end - start)];
    }
    if (!ends_value(*end) || __builtin_mul_overflow(whole, powers[scale], &scaled) ||
        __builtin_add_overflow(scaled, fraction, &scaled))
        return NULL;
    *value = scaled;
    return end;
}

/// Puts a plain number in `text`, as it is written.
static inline bool take_plain_word(struct pull *pull)
{
    uint64_t unused;
    const char *end =
        can_look_ahead(pull) ? plain_digits(pull->at, MOST_PLAIN_DIGITS, &unused) : NULL;
    if (end && *end == '.' && is_digit(end[1]))
        end = add_digits(end + 1, MOST_PLAIN_DIGITS, &unused);
    if (!end || !ends_value(*end))
        return false;
    memcpy(pull->text.items, pull->at, 3 * VECTOR_SIZE);
    pull->text.count = (size_t)(end - pull->at);
    pull->at = end;
    return true;
}
