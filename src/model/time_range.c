#include "model/time_range.h"

#include "model/timeline.h"

#define WHOLE ((int64_t)100 * PERCENT)

/// A name comes before any that it ends in.
static const struct unit {
    const char *name;
    int scale, factor;
} units[] = {{"ns", 0, 1}, {"us", 3, 1}, {"µs", 3, 1}, {"ms", 6, 1},
             {"s", 9, 1},  {"m", 10, 6}, {"%", 9, 1}};

/// Minutes are scaled further than they need, so that the rounding comes last.
static bool scale_to_unit(struct span number, const struct unit *unit, int64_t *value)
{
    enum { SPARE_DIGITS = 9 };
    int spare = unit->factor > 1 ? SPARE_DIGITS : 0;
    int128 scaled, step = power_of_ten(spare);
    if (!span_to_decimal(number, unit->scale + spare, &scaled))
        return false;
    scaled = (scaled * unit->factor + step / 2) / step;
    *value = (int64_t)MIN(scaled, INT64_MAX);
    return true;
}

static bool parse_edge(struct span text, struct time_edge *edge)
{
    *edge = (struct time_edge){EDGE_OPEN};
    if (!text.size)
        return true;
    bool is_from_end = span_take(&text, SPAN("-"));
    edge->kind = is_from_end ? EDGE_BEFORE_END : EDGE_AFTER_START;
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (!span_ends_with(text, span_of(unit->name)))
            continue;
        text.size -= strlen(unit->name);
        if (!scale_to_unit(text, unit, &edge->value))
            return false;
        if (unit->name[0] != '%')
            return true;
        *edge = (struct time_edge){EDGE_SHARE, is_from_end ? WHOLE - edge->value : edge->value};
        return edge->value >= 0 && edge->value <= WHOLE;
    }
    return span_is(text, "0");
}

bool time_length_parse(struct span text, int64_t *nanoseconds)
{
    struct time_edge edge;
    bool is_length = parse_edge(text, &edge) && edge.kind == EDGE_AFTER_START;
    *nanoseconds = edge.value;
    return is_length;
}

quern_error *time_ranges_add(time_ranges *ranges, const char *option, const char *text)
{
    struct span whole = span_of(text);
    const char *dots = span_search(whole, SPAN(".."));
    struct time_range range = {.text = text};
    if (!dots || !parse_edge(span_trim(span_between(text, dots)), &range.from) ||
        !parse_edge(span_trim(span_between(dots + 2, span_end(whole))), &range.to))
        return error_usage("%s takes FROM..TO, such as 2s.., ..-500ms or 25%%..75%%, not '%s'; an "
                           "end is in ns, us, ms, s or m, or is 0%% to 100%%",
                           option, text);
    int order = ORDER(range.from.value, range.to.value);
    if (range.from.kind == range.to.kind && order == (range.to.kind == EDGE_BEFORE_END ? -1 : 1))
        return error_usage("%s %s ends before it starts", option, text);
    return array_push(ranges, range);
}

bool time_ranges_have(const time_ranges *ranges, enum edge_kind kind)
{
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->items[i].from.kind == kind || ranges->items[i].to.kind == kind)
            return true;
    return false;
}

static int64_t resolve_edge(struct time_edge edge, int64_t length, uint64_t frequency)
{
    int128 before_end = (int128)edge.value * frequency / NANOSECONDS_PER_SECOND;
    switch (edge.kind) {
    case EDGE_AFTER_START:
        return ticks_of(edge.value, frequency);
    case EDGE_BEFORE_END:
        return (int64_t)MAX(length - before_end, 0);
    case EDGE_SHARE:
        return (int64_t)scale_rounded(length, edge.value, WHOLE);
    default:
        return 0;
    }
}

static bool is_open_end(struct time_edge edge)
{
    return edge.kind == EDGE_OPEN || (edge.kind == EDGE_BEFORE_END && !edge.value) ||
           (edge.kind == EDGE_SHARE && edge.value == WHOLE);
}

static int compare_intervals(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(((const struct interval *)a)->from, ((const struct interval *)b)->from);
}

quern_error *time_ranges_resolve(const time_ranges *ranges, int64_t length, uint64_t frequency,
                                 intervals *resolved)
{
    SCOPED(array_free) intervals all = {0};
    for (size_t i = 0; i < ranges->count; i++) {
        struct time_range range = ranges->items[i];
        struct interval interval = {
            resolve_edge(range.from, length, frequency),
            is_open_end(range.to) ? INT64_MAX : resolve_edge(range.to, length, frequency)};
        if (interval.from < interval.to)
            TRY(array_push(&all, interval));
    }
    sort_items(all.items, all.count, sizeof *all.items, compare_intervals, NULL);
    for (size_t i = 0; i < all.count; i++) {
        if (resolved->count && all.items[i].from <= array_last(resolved).to)
            array_last(resolved).to = MAX(array_last(resolved).to, all.items[i].to);
        else
            TRY(array_push(resolved, all.items[i]));
    }
    return NULL;
}

struct numeral time_edge_text(int64_t nanoseconds)
{
    static const char *const names[] = {"ns", "us", "ms", "s"};
    int unit = nanoseconds ? 0 : 3;
    while (unit < 3 && nanoseconds >= power_of_ten(3 * unit + 3))
        unit++;
    struct numeral text = numeral_exact(nanoseconds, 3 * unit);
    memcpy(text.text + strlen(text.text), names[unit], strlen(names[unit]) + 1);
    return text;
}

quern_error *interval_text(struct interval nanoseconds, struct arena *arena, struct span *text)
{
    return arena_format(arena, text, "%s..%s", time_edge_text(nanoseconds.from).text,
                        nanoseconds.to == INT64_MAX ? "" : time_edge_text(nanoseconds.to).text);
}
