#include "analysis/views/latency.h"

#include "base/digraph.h"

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

static int compare_rows(const void *a, const void *b, void *context)
{
    enum latency_column sort = *(const enum latency_column *)context;
    const int64_t *left = ((const struct latency_row *)a)->values,
                  *right = ((const struct latency_row *)b)->values;
    return sort != LATENCY_ID && left[sort] != right[sort]
               ? ORDER(right[sort], left[sort])
               : ORDER(left[LATENCY_ID], right[LATENCY_ID]);
}

quern_error *latency_make(const quern_profile *profile, enum latency_column sort,
                          latency_rows *rows)
{
    const struct stacks *stacks = &profile->stacks;
    SCOPED_ARENA(scratch);
    uint32_t *location_of;
    struct buckets by_location;
    TRY(arena_new(&scratch, &location_of, stacks->durations.count));
    for (size_t row = 0; row < stacks->durations.count; row++)
        location_of[row] = tree_at(&stacks->tree, stacks->rows.items[row].stack).key;
    TRY(buckets_fill(&by_location, &scratch, stacks->locations.count, location_of,
                     stacks->durations.count));
    for (size_t id = 0; id < stacks->locations.count; id++) {
        struct durations all = {stacks->durations.items,
                                by_location.members + by_location.starts[id],
                                by_location.members + by_location.starts[id + 1]};
        struct location location = stacks->locations.items[id];
        struct latency_row row = {location.function,
                                  .values[LATENCY_ID] = (int64_t)location.address};
        TRY(summarize(all, row.values));
        if (row.values[LATENCY_COUNT])
            TRY(array_push(rows, row));
    }
    sort_items(rows->items, rows->count, sizeof *rows->items, compare_rows, &sort);
    return NULL;
}
