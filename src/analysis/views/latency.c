#include "analysis/views/latency.h"

#include "base/digraph.h"
#include "model/events.h"

/// The durations of one function's calls, which lie in several rows.
struct durations {
    const cost_array *of_row;
    const uint32_t *rows, *end;
};

/// The value that sorting would put at `rank`, found a byte at a time. None is above `largest`.
static int64_t select_rank(struct durations all, size_t rank, uint64_t largest)
{
    uint64_t prefix = 0;
    for (int shift = (63 - __builtin_clzll(largest | 1)) / 8 * 8; shift >= 0; shift -= 8) {
        size_t counts[257] = {0}, byte = 0;
        for (const uint32_t *row = all.rows; row < all.end; row++) {
            const cost_array *values = &all.of_row[*row];
            for (size_t i = 0; i < values->count; i++) {
                uint64_t digit = ((uint64_t)values->items[i] ^ prefix) >> shift;
                counts[MIN(digit, 256)]++;
            }
        }
        for (; rank >= counts[byte]; byte++)
            rank -= counts[byte];
        prefix |= (uint64_t)byte << shift;
    }
    return (int64_t)prefix;
}

/// As llvm-xray account ranks them: no interpolation, and the upper of two middle values.
static quern_error *summarize(struct durations all, int64_t *values)
{
    size_t count = 0;
    values[LATENCY_MIN] = INT64_MAX;
    for (const uint32_t *row = all.rows; row < all.end; row++) {
        const cost_array *durations = &all.of_row[*row];
        count += durations->count;
        for (size_t i = 0; i < durations->count; i++) {
            values[LATENCY_MIN] = MIN(values[LATENCY_MIN], durations->items[i]);
            values[LATENCY_MAX] = MAX(values[LATENCY_MAX], durations->items[i]);
            TRY(cost_add(&values[LATENCY_SUM], durations->items[i]));
        }
    }
    values[LATENCY_COUNT] = (int64_t)count;
    if (!count)
        return NULL;
    values[LATENCY_MEDIAN] = select_rank(all, count / 2, (uint64_t)values[LATENCY_MAX]);
    values[LATENCY_P90] = select_rank(all, count * 9 / 10, (uint64_t)values[LATENCY_MAX]);
    values[LATENCY_P99] = select_rank(all, count * 99 / 100, (uint64_t)values[LATENCY_MAX]);
    return NULL;
}

struct row_order {
    const quern_profile *profile;
    enum latency_column sort;
};

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct row_order *by = context;
    const int64_t *left = ((const struct latency_row *)a)->values,
                  *right = ((const struct latency_row *)b)->values;
    if (by->sort != LATENCY_ID && left[by->sort] != right[by->sort])
        return ORDER(right[by->sort], left[by->sort]);
    return left[LATENCY_ID] != right[LATENCY_ID]
               ? ORDER(left[LATENCY_ID], right[LATENCY_ID])
               : function_compare(by->profile, ((const struct latency_row *)a)->function,
                                  ((const struct latency_row *)b)->function);
}

struct callee {
    uint64_t function, id;
};

uint32_t latency_event(const quern_profile *profile)
{
    for (uint32_t event = 0; event < event_count(profile); event++)
        if (unit_nanoseconds(event_unit(profile, event)))
            return event;
    return 0;
}

quern_error *latency_make(const quern_profile *profile, enum latency_column sort,
                          latency_rows *rows)
{
    const struct stacks *stacks = &profile->stacks;
    SCOPED_ARENA(scratch);
    SCOPED_SET(struct callee) callees = {0};
    uint32_t *callee_of;
    struct buckets by_callee;
    TRY(arena_new(&scratch, &callee_of, stacks->durations.count));
    for (size_t row = 0; row < stacks->durations.count; row++) {
        const struct location *location = stack_location(profile, stacks->rows.items[row].stack);
        struct callee callee = {location->function, location->address};
        TRY(set_intern(&callees, &callee, &callee_of[row]));
    }
    TRY(buckets_fill(&by_callee, &scratch, callees.count, callee_of, stacks->durations.count));
    for (size_t i = 0; i < callees.count; i++) {
        struct durations all = {stacks->durations.items, by_callee.members + by_callee.starts[i],
                                by_callee.members + by_callee.starts[i + 1]};
        struct latency_row row = {(uint32_t)callees.items[i].function,
                                  .values[LATENCY_ID] = (int64_t)callees.items[i].id};
        TRY(summarize(all, row.values));
        if (row.values[LATENCY_COUNT])
            TRY(array_push(rows, row));
    }
    sort_items(rows->items, rows->count, sizeof *rows->items, compare_rows,
               &(struct row_order){profile, sort});
    return NULL;
}
