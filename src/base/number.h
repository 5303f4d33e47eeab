// Numbers to and from text, exactly: nothing passes through a double or the locale.
#pragma once

#include <stdint.h>

#include "base/span.h"

typedef __int128 int128;

/// Each moves past the number, and fails if there is none or it needs more than 64 bits.
bool span_take_hex(struct span *rest, uint64_t *value);
static inline bool span_take_u64(struct span *rest, uint64_t *value)
{
    uint64_t number = 0;
    size_t size = 0;
    for (; size < rest->size && is_digit(rest->data[size]); size++) {
        uint64_t digit = (uint64_t)(rest->data[size] - '0');
        if (size >= 19 && number > (UINT64_MAX - digit) / 10)
            return false;
        number = number * 10 + digit;
    }
    *value = number;
    *rest = span_from(*rest, size);
    return size > 0;
}

/// Takes a number as for span_to_decimal(), and the blanks before it, off the end of `*text`.
bool span_take_last_decimal(struct span *text, int scale, int128 *value);

/// The whole of `text` as decimal digits.
bool span_to_u64(struct span text, uint64_t *value);

/// The whole of `text` as "0x" and hexadecimal digits.
bool span_to_address(struct span text, uint64_t *value);
/// Takes `opening`, a number that fits 32 bits and `closing` off the end of `*text`, if all are
/// there.
bool span_take_last_number(struct span *text, const char *opening, const char *closing,
                           uint32_t *number);

/// The whole of `text`, as `digits[.digits][e[+|-]digits]`, times 10^scale, rounded half up.
/// Results too large for any cost come out as DECIMAL_HUGE.
bool span_to_decimal(struct span text, int scale, int128 *value);
#define DECIMAL_HUGE ((int128)1 << 100)

/// `exponent` is 0 to 18.
int64_t power_of_ten(int exponent);

/// a * b / c, rounded half away from zero. `c` is not 0.
int128 scale_rounded(int64_t a, int64_t b, int64_t c);

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static inline uint64_t difference(int64_t a, int64_t b)
{
    return a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
}

/// A percentage in billionths of a percent, as options give it.
typedef int64_t percentage;
enum { PERCENT = 1000000000 };

/// Whether |part| is at least `share` of |whole|.
static inline bool reaches_share(int64_t part, int64_t whole, percentage share)
{
    return (int128)magnitude(part) * 100 * PERCENT >= (int128)magnitude(whole) * share;
}

/// Short text, returned by value.
struct numeral {
    char text[72];
};

/// value / 10^scale as the shortest exact decimal: "1.75", "3".
struct numeral numeral_exact(int128 value, int scale);
/// value / 10^decimals with all its decimals and commas between thousands: "1,234.50".
struct numeral numeral_grouped(int128 value, int decimals);

/// Writes decimal digits, at most 20, and returns their end. It overwrites at least 8 bytes.
char *put_u64(char *at, uint64_t value);
