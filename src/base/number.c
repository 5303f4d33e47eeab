#include "base/number.h"

#include <endian.h>

#include "base/array.h"

bool span_take_hex(struct span *rest, uint64_t *value)
{
    uint64_t number = 0;
    size_t size = 0;
    for (; size < rest->size; size++) {
        char byte = rest->data[size];
        unsigned letter = (unsigned)((byte | 0x20) - 'a');
        if (!(is_digit(byte) | (letter < 6)))
            break;
        if (number >> 60)
            return false;
        // Bit 6 is set in letters, whose low bits are 9 short of their value.
        number = number << 4 | (unsigned)((byte & 0xf) + 9 * (byte >> 6));
    }
    *value = number;
    *rest = span_from(*rest, size);
    return size > 0;
}

bool span_to_address(struct span text, uint64_t *value)
{
    return span_take(&text, SPAN("0x")) && span_take_hex(&text, value) && !text.size;
}

bool span_take_last_number(struct span *text, const char *opening, const char *closing,
                           uint32_t *number)
{
    struct span rest = *text;
    uint64_t value;
    if (!span_ends_with(rest, span_of(closing)))
        return false;
    size_t end = rest.size -= strlen(closing);
    while (rest.size && is_digit(rest.data[rest.size - 1]))
        rest.size--;
    if (!span_ends_with(rest, span_of(opening)) ||
        !span_to_u64(span_between(span_end(rest), rest.data + end), &value) || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *text = span_first(rest, rest.size - strlen(opening));
    return true;
}

bool span_to_u64(struct span text, uint64_t *value)
{
    return span_take_u64(&text, value) && !text.size;
}

static bool take_exponent(struct span *rest, int64_t *exponent)
{
    *exponent = 0;
    if (!span_take(rest, SPAN("e")) && !span_take(rest, SPAN("E")))
        return true;
    bool negative = span_take(rest, SPAN("-"));
    if (!negative)
        span_take(rest, SPAN("+"));
    struct span digits = span_take_digits(rest);
    for (size_t i = 0; i < digits.size; i++)
        *exponent = MIN(*exponent * 10 + (digits.data[i] - '0'), INT32_MAX);
    *exponent = negative ? -*exponent : *exponent;
    return digits.size > 0;
}

static int digit_at(struct span whole, struct span fraction, size_t place)
{
    if (place < whole.size)
        return whole.data[place] - '0';
    place -= whole.size;
    return fraction.size && place < fraction.size ? fraction.data[place] - '0' : 0;
}

bool span_to_decimal(struct span text, int scale, int128 *value)
{
    uint64_t plain;
    if (scale >= 0 && scale <= 9 && span_to_u64(text, &plain)) {
        *value = (int128)plain * power_of_ten(scale);
        return true;
    }
    struct span whole = span_take_digits(&text);
    struct span fraction = span_take(&text, SPAN(".")) ? span_take_digits(&text) : SPAN("");
    int64_t exponent;
    if (!whole.size || !take_exponent(&text, &exponent) || text.size)
        return false;
    int64_t places = (int64_t)whole.size + exponent + scale;
    // Forty zeros past the last digit make any number but 0 huge.
    places = MIN(places, (int64_t)(whole.size + fraction.size) + 40);
    int128 number = 0;
    for (int64_t place = 0; place < places && number < DECIMAL_HUGE; place++)
        number = number * 10 + digit_at(whole, fraction, (size_t)place);
    number += places >= 0 && digit_at(whole, fraction, (size_t)places) >= 5;
    *value = MIN(number, DECIMAL_HUGE);
    return true;
}

int64_t power_of_ten(int exponent)
{
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

int128 scale_rounded(int64_t a, int64_t b, int64_t c)
{
    int128 size = ((int128)magnitude(a) * magnitude(b) + magnitude(c) / 2) / magnitude(c);
    return (a < 0) ^ (b < 0) ^ (c < 0) ? -size : size;
}

static struct numeral spell(int128 value, int decimals, bool grouped)
{
    struct numeral numeral;
    char *end = numeral.text + sizeof numeral.text, *at = end;
    *--at = '\0';
    unsigned __int128 rest = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
    for (int place = -decimals; rest || place <= 0; place++) {
        if (place == 0 && decimals)
            *--at = '.';
        if (grouped && place > 0 && place % 3 == 0)
            *--at = ',';
        unsigned __int128 tens = rest >> 64 ? rest / 10 : (uint64_t)rest / 10;
        *--at = (char)('0' + (int)(rest - tens * 10));
        rest = tens;
    }
    if (value < 0)
        *--at = '-';
    memmove(numeral.text, at, (size_t)(end - at));
    return numeral;
}

struct numeral numeral_exact(int128 value, int scale)
{
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    return spell(value, scale, false);
}

struct numeral numeral_grouped(int128 value, int decimals)
{
    return spell(value, decimals, true);
}

/// A byte for each digit of a value below 10^8, the first in the lowest. All are worked out at
/// once, by halving twice and a third time.
static uint64_t eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t high = fours * 10486 >> 20 & 0x7f0000007f, twos = high | (fours - high * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

/// Writes eight bytes, of which the first are the digits after `skipped` of them.
static char *put_digits(char *at, uint64_t digits, unsigned skipped)
{
    digits = htole64((digits | 0x3030303030303030) >> 8 * skipped);
    memcpy(at, &digits, sizeof digits);
    return at + sizeof digits - skipped;
}

char *put_u64(char *at, uint64_t value)
{
    enum { EIGHT = 100000000 };
    uint64_t later[2];
    size_t count = 0;
    for (; value >= EIGHT; value /= EIGHT)
        later[count++] = value % EIGHT;
    uint64_t digits = eight_digits(value);
    at = put_digits(at, digits, (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8);
    while (count)
        at = put_digits(at, eight_digits(later[--count]), 0);
    return at;
}

bool span_take_last_decimal(struct span *text, int scale, int128 *value)
{
    size_t start = text->size;
    for (; start && !is_blank(text->data[start - 1]); start--) {
        char byte = text->data[start - 1];
        bool is_exponent =
            (byte | 0x20) == 'e' && start < text->size && !is_digit(text->data[start]);
        if (!is_digit(byte) && byte != '.' && byte != '+' && byte != '-' && !is_exponent)
            return false;
    }
    if (!start || !span_to_decimal(span_from(*text, start), scale, value))
        return false;
    *text = span_first(*text, start);
    while (text->size && is_blank(text->data[text->size - 1]))
        text->size--;
    return true;
}
