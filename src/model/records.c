// A list has a sorted part and an unsorted tail. A key that equals the last one, or that a binary
// search finds in the sorted part, is added in place. Another is inserted if few records have to
// move, and else appended. So keys that come in order are never searched for or sorted. When the
// list is full it is sorted and its repeats are added up, and it grows only if it is still half
// full.
#include "model/records.h"

#include <stdlib.h>

static size_t record_size(struct record_layout layout)
{
    return (layout.key_words + layout.value_words) * sizeof(int64_t);
}

static inline int compare_keys(const int64_t *a, const int64_t *b, size_t words)
{
    for (size_t i = 0; i < words; i++)
        if (a[i] != b[i])
            return (uint64_t)a[i] < (uint64_t)b[i] ? -1 : 1;
    return 0;
}

static quern_error *set_capacity(struct records *records, struct record_layout layout,
                                 size_t capacity)
{
    int64_t *words =
        capacity <= UINT32_MAX ? realloc(records->words, capacity * record_size(layout)) : NULL;
    if (!words)
        return error_no_memory();
    records->words = words;
    records->capacity = (uint32_t)capacity;
    return NULL;
}

/// Returns whether the sorted part has the key. `*place` is where it is or belongs.
static bool find_sorted(const struct records *records, struct record_layout layout,
                        const int64_t *key, size_t *place)
{
    size_t low = 0, high = records->sorted;
    while (low < high) {
        *place = (low + high) / 2;
        int order = compare_keys(key, record_at(records, layout, *place), layout.key_words);
        if (!order)
            return true;
        if (order < 0)
            high = *place;
        else
            low = *place + 1;
    }
    *place = low;
    return false;
}

/// Adds a record of zeros, at `place` if that keeps the list sorted at little cost.
static int64_t *add_record(struct records *records, struct record_layout layout, const int64_t *key,
                           size_t place)
{
    enum { MOST_MOVED_BYTES = 512 };
    size_t moved = (records->count - place) * record_size(layout);
    bool stays_sorted = records->sorted == records->count && moved <= MOST_MOVED_BYTES;
    int64_t *record = record_at(records, layout, stays_sorted ? place : records->count);
    if (stays_sorted && moved)
        memmove(record_at(records, layout, place + 1), record, moved);
    records->sorted += stays_sorted;
    records->count++;
    for (size_t i = 0; i < layout.key_words; i++)
        record[i] = key[i];
    memset(record + layout.key_words, 0, layout.value_words * sizeof *record);
    return record;
}

/// Repeats are added up before the list grows, so that memory follows what is distinct.
static quern_error *make_room(struct records *records, struct record_layout layout)
{
    TRY(records_unpack(records, layout));
    if (records->count >= 64)
        TRY(records_compact(records, layout));
    if (records->count < records->capacity / 2)
        return NULL;
    return set_capacity(records, layout, MAX((size_t)records->capacity * 2, 4));
}

quern_error *records_slot(struct records *records, struct record_layout layout, const int64_t *key,
                          int64_t **values)
{
    if (records->count == records->capacity)
        TRY(make_room(records, layout));
    int64_t *record = records->count ? record_at(records, layout, records->count - 1) : NULL;
    int order = record ? compare_keys(key, record, layout.key_words) : 1;
    bool keeps_order = order > 0 && records->sorted == records->count;
    size_t place = records->count;
    if (order)
        record = !keeps_order && find_sorted(records, layout, key, &place)
                     ? record_at(records, layout, place)
                     : add_record(records, layout, key, place);
    *values = record + layout.key_words;
    return NULL;
}

quern_error *records_put(struct records *records, struct record_layout layout, const int64_t *key,
                         const int64_t *values)
{
    size_t count = records->count;
    if (count < records->capacity && records->sorted == count &&
        (!count ||
         compare_keys(key, record_at(records, layout, count - 1), layout.key_words) > 0)) {
        int64_t *record = record_at(records, layout, count);
        memcpy(mempcpy(record, key, layout.key_words * sizeof *key), values,
               layout.value_words * sizeof *values);
        records->sorted = ++records->count;
        return NULL;
    }
    int64_t *sums;
    TRY(records_slot(records, layout, key, &sums));
    return costs_add(sums, values, layout.value_words);
}

quern_error *records_add(struct records *into, struct record_layout layout,
                         const struct records *from)
{
    if (!from->count)
        return NULL;
    if (!into->count && from->is_packed) {
        size_t size = records_bytes(from, layout);
        void *copy = malloc(size);
        if (!copy)
            return error_no_memory();
        records_free(into);
        *into = *from;
        into->packed = memcpy(copy, from->packed, size);
        return NULL;
    }
    if (!into->count) {
        if (into->capacity < from->count)
            TRY(set_capacity(into, layout, from->count));
        memcpy(into->words, from->words, from->count * record_size(layout));
        into->count = from->count;
        into->sorted = from->sorted;
        return NULL;
    }
    if (into->is_packed)
        TRY(records_unpack(into, layout));
    for (size_t i = 0, next = 0; i < from->count; i++) {
        struct record_room room;
        const int64_t *record = record_get(from, layout, i, &room);
        TRY(records_put_near(into, layout, record, record + layout.key_words, &next));
    }
    return NULL;
}

quern_error *records_move(struct records *into, struct record_layout layout, struct records *from)
{
    if (into->words) {
        TRY(records_add(into, layout, from));
        free(from->words);
    } else {
        *into = *from;
    }
    *from = (struct records){0};
    return NULL;
}

void records_keys_changed(struct records *records, struct record_layout layout)
{
    uint32_t sorted = MIN(records->count, 1);
    while (sorted < records->count &&
           compare_keys(record_at(records, layout, sorted - 1), record_at(records, layout, sorted),
                        layout.key_words) < 0)
        sorted++;
    records->sorted = sorted;
}

/// Merges the runs [0, middle) and [middle, end) of `from`.
static void merge_runs(const int64_t **into, const int64_t **from, size_t middle, size_t end,
                       size_t key_words)
{
    for (size_t left = 0, right = middle, out = 0; out < end; out++) {
        bool take_left = right == end ||
                         (left < middle && compare_keys(from[left], from[right], key_words) <= 0);
        into[out] = from[take_left ? left++ : right++];
    }
}

static size_t run_end(const int64_t **order, size_t start, size_t count, size_t key_words)
{
    size_t end = MIN(start + 1, count);
    while (end < count && compare_keys(order[end - 1], order[end], key_words) <= 0)
        end++;
    return end;
}

/// A natural merge sort, since profilers write long sorted runs. Returns `order` or `spare`.
static const int64_t **sort_pointers(const int64_t **order, const int64_t **spare, size_t count,
                                     size_t key_words)
{
    for (size_t runs = 2; runs > 1;) {
        runs = 0;
        for (size_t start = 0, end; start < count; start = end, runs++) {
            size_t middle = run_end(order, start, count, key_words);
            end = run_end(order, middle, count, key_words);
            merge_runs(spare + start, order + start, middle - start, end - start, key_words);
        }
        const int64_t **merged = spare;
        spare = order;
        order = merged;
    }
    return order;
}

quern_error *records_compact(struct records *records, struct record_layout layout)
{
    size_t count = records->count, size = record_size(layout);
    if (records->sorted == count)
        return NULL;
    // One block for a copy of the records and two arrays of pointers into it.
    char *block = malloc(count * (size + 2 * sizeof(int64_t *)));
    if (!block)
        return error_no_memory();
    memcpy(block, records->words, count * size);
    const int64_t **order = (const int64_t **)(block + count * size);
    for (size_t i = 0; i < count; i++)
        order[i] = (const int64_t *)(block + i * size);
    order = sort_pointers(order, order + count, count, layout.key_words);

    quern_error *error = NULL;
    int64_t *last = NULL;
    records->count = 0;
    for (size_t i = 0; i < count && !error; i++) {
        if (last && !compare_keys(last, order[i], layout.key_words))
            error =
                costs_add(last + layout.key_words, order[i] + layout.key_words, layout.value_words);
        else
            last = memcpy(record_at(records, layout, records->count++), order[i], size);
    }
    records->sorted = records->count;
    free(block);
    return error;
}

void records_free(struct records *records)
{
    free(records->words);
    *records = (struct records){0};
}
