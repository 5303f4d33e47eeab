#include "render/quantity.h"

#include "model/events.h"

struct ladder {
    int64_t step;
    const char *units[6]; ///< From the smallest; NULL after the last.
};

static const struct ladder time_units = {1000, {"ns", "µs", "ms", "s"}};
static const struct ladder byte_units = {1024, {"B", "KiB", "MiB", "GiB", "TiB"}};

static int128 absolute(int128 value)
{
    return value < 0 ? -value : value;
}

/// `divisor` is above 0.
static int128 divide_rounded(int128 value, int128 divisor)
{
    int128 size = (absolute(value) + divisor / 2) / divisor;
    return value < 0 ? -size : size;
}

static struct numeral with_suffix(struct numeral number, const char *separator, const char *suffix)
{
    stpcpy(stpcpy(strchr(number.text, 0), separator), suffix);
    return number;
}

/// numerator / denominator to three significant digits, or whole if it has more.
static struct numeral three_digits(int128 numerator, int128 denominator)
{
    int decimals = 2;
    while (decimals &&
           absolute(divide_rounded(numerator * power_of_ten(decimals), denominator)) >= 1000)
        decimals--;
    return numeral_grouped(divide_rounded(numerator * power_of_ten(decimals), denominator),
                           decimals);
}

/// numerator / denominator is in the ladder's smallest unit.
static struct numeral climb(const struct ladder *ladder, int128 numerator, int128 denominator)
{
    size_t rung = 0;
    for (; ladder->units[rung + 1] &&
           absolute(divide_rounded(numerator, denominator)) >= ladder->step;
         rung++)
        denominator *= ladder->step;
    bool is_whole = !rung && numerator % denominator == 0;
    struct numeral number = is_whole ? numeral_grouped(numerator / denominator, 0)
                                     : three_digits(numerator, denominator);
    return numerator ? with_suffix(number, " ", ladder->units[rung]) : number;
}

static bool is_in_bytes(const quern_profile *profile, size_t event)
{
    return span_is(event_unit(profile, event), "bytes");
}

bool event_has_unit(const quern_profile *profile, size_t event)
{
    return profile->events.items[event].frequency || unit_nanoseconds(event_unit(profile, event)) ||
           is_in_bytes(profile, event);
}

struct numeral cost_per_call_text(const quern_profile *profile, size_t event, int64_t cost,
                                  int64_t calls)
{
    const struct event *described = &profile->events.items[event];
    int128 denominator =
        (int128)power_of_ten(described->scale) * MAX(described->divisor, 1) * calls;
    int64_t nanoseconds = unit_nanoseconds(event_unit(profile, event));
    if (described->frequency)
        return climb(&time_units,
                     divide_rounded((int128)cost * 1000000000 * 1000, described->frequency),
                     denominator * 1000);
    if (nanoseconds)
        return climb(&time_units, (int128)cost * nanoseconds, denominator);
    if (is_in_bytes(profile, event))
        return climb(&byte_units, cost, denominator);
    return cost % denominator ? three_digits(cost, denominator)
                              : numeral_grouped(cost / denominator, 0);
}

struct numeral cost_text(const quern_profile *profile, size_t event, int64_t cost)
{
    if (event_has_unit(profile, event) || profile->events.items[event].divisor > 1)
        return cost_per_call_text(profile, event, cost, 1);
    return numeral_grouped(cost, profile->events.items[event].scale);
}

struct numeral cost_exact(const quern_profile *profile, size_t event, int64_t cost)
{
    enum { DECIMALS_OF_MEAN = 6 };
    const struct event *described = &profile->events.items[event];
    if (described->divisor <= 1)
        return numeral_exact(cost, described->scale);
    return numeral_exact(scale_rounded(cost, power_of_ten(DECIMALS_OF_MEAN), described->divisor),
                         described->scale + DECIMALS_OF_MEAN);
}

struct numeral share_text(int64_t part, int64_t whole)
{
    if (!whole)
        return (struct numeral){"-"};
    return with_suffix(numeral_grouped(divide_rounded((int128)part * 10000, magnitude(whole)), 2),
                       "", "%");
}

static struct numeral with_sign(int64_t before, int64_t after, struct numeral size)
{
    return with_suffix((struct numeral){""},
                       after > before   ? "+"
                       : after < before ? "-"
                                        : "",
                       size.text);
}

struct numeral change_text(const quern_profile *profile, size_t event, int64_t before,
                           int64_t after)
{
    int128 size = absolute((int128)after - before);
    return with_sign(before, after,
                     size <= INT64_MAX ? cost_text(profile, event, (int64_t)size)
                                       : numeral_grouped(size, profile->events.items[event].scale));
}

struct numeral growth_text(int64_t before, int64_t after, int64_t whole)
{
    if (!whole)
        return (struct numeral){"-"};
    int128 hundredths = divide_rounded(absolute((int128)after - before) * 10000, magnitude(whole));
    return with_sign(before, after, with_suffix(numeral_grouped(hundredths, 2), "", "%"));
}

struct numeral count_text(int64_t count)
{
    return numeral_grouped(count, 0);
}

struct numeral bytes_text(int64_t bytes)
{
    return climb(&byte_units, bytes, 1);
}

struct numeral duration_text(int64_t nanoseconds)
{
    return climb(&time_units, nanoseconds, 1);
}
