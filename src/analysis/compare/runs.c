#include "analysis/compare/runs.h"

#include "base/number.h"
#include "model/events.h"

uint32_t sample_counter(const quern_profile *profile, size_t event)
{
    const struct event *events = profile->events.items;
    uint32_t counter = event_find(profile, profile_text(profile, events[event].counted_by));
    if (events[event].counted_by && counter != NO_INDEX)
        return counter;
    for (size_t weight = 0; weight < event_count(profile); weight++)
        if (events[weight].counted_by == events[event].name)
            return (uint32_t)event;
    // JFR's wall-clock samples have no weight. perf counts the samples of all its events together.
    return span_is(event_name(profile, event), "wall") && !event_is_time(profile, event)
               ? (uint32_t)event
               : event_find(profile, SPAN("samples"));
}

bool event_is_time(const quern_profile *profile, size_t event)
{
    struct span unit = event_unit(profile, event);
    return unit_nanoseconds(unit) || profile->events.items[event].frequency ||
           span_is(unit, "ticks");
}

static long double nanoseconds_or_one(const quern_profile *profile, size_t event)
{
    return MAX(unit_nanoseconds(event_unit(profile, event)), 1);
}

/// A function's own file counts, since the one that its row shows may differ from run to run.
static quern_error *make_key(byte_array *key, const quern_profile *profile, enum breakdown_kind by,
                             const struct breakdown_row *row)
{
    struct span own_file =
        row->function == NO_INDEX
            ? SPAN("")
            : profile_text(profile, profile->functions.items[row->function].file);
    const struct span parts[] = {row->name, own_file, row->object,
                                 by == BY_FUNCTION ? SPAN("") : row->file};
    const size_t numbers[] = {by, row->line, parts[0].size, parts[1].size, parts[2].size};
    key->count = 0;
    TRY(bytes_append(key, (struct span){(const char *)numbers, sizeof numbers}));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        TRY(bytes_append(key, parts[i]));
    return NULL;
}

static quern_error *add_row(struct run_costs *run, uint32_t key, const int64_t *self,
                            const int64_t *inclusive)
{
    size_t width = run->events.count;
    TRY(array_resize(&run->costs, MAX(run->costs.count, ((size_t)key + 1) * 2 * width)));
    int64_t *costs = cost_row(&run->costs, 2 * width, key);
    TRY(costs_add(costs, self, width));
    if (inclusive)
        TRY(costs_add(costs + width, inclusive, width));
    for (size_t event = 0; event < width; event++)
        run->events.items[event].has_negatives |= costs[event] < 0 || costs[width + event] < 0;
    return NULL;
}

static quern_error *add_rows(struct runs *runs, const quern_profile *profile,
                             enum breakdown_kind by)
{
    SCOPED(breakdown_free) struct breakdown breakdown = {0};
    SCOPED(array_free) byte_array text = {0};
    TRY(breakdown_make(&breakdown, profile, by));
    for (size_t i = 0; i < breakdown.rows.count; i++) {
        const struct breakdown_row *row = &breakdown.rows.items[i];
        uint32_t key;
        TRY(make_key(&text, profile, by, row));
        TRY(pool_intern(&runs->keys, bytes_span(&text), &key));
        TRY(add_row(&array_last(&runs->list), key, row->self, row->inclusive));
    }
    return NULL;
}

static void drop_runs(struct runs *runs, size_t first)
{
    for (; runs->list.count > first; runs->list.count--) {
        array_free(&array_last(&runs->list).events);
        array_free(&array_last(&runs->list).costs);
    }
}

quern_error *runs_add(struct runs *runs, size_t index, const quern_profile *profile)
{
    drop_runs(runs, index);
    TRY(array_push(&runs->list, (struct run_costs){0}));
    struct run_costs *run = &array_last(&runs->list);
    for (size_t event = 0; event < event_count(profile); event++) {
        uint32_t counter = sample_counter(profile, event);
        struct run_event described = {.unit = nanoseconds_or_one(profile, event) /
                                              power_of_ten(profile->events.items[event].scale)};
        TRY(pool_intern(&runs->names, event_name(profile, event), &described.name));
        if (counter != NO_INDEX)
            TRY(pool_intern(&runs->names, event_name(profile, counter), &described.counter));
        TRY(array_push(&run->events, described));
    }
    TRY(add_row(run, KEY_OF_TOTAL, profile->totals.items, profile->totals.items));
    TRY(add_rows(runs, profile, BY_FUNCTION));
    return runs->by == BY_FUNCTION ? NULL : add_rows(runs, profile, runs->by);
}

void runs_free(struct runs *runs)
{
    drop_runs(runs, 0);
    array_free(&runs->list);
    pool_free(&runs->names);
    pool_free(&runs->keys);
}

quern_error *runs_find(const struct runs *runs, const quern_profile *profile,
                       enum breakdown_kind by, const struct breakdown_row *row, uint32_t *key)
{
    SCOPED(array_free) byte_array text = {0};
    TRY(make_key(&text, profile, by, row));
    *key = pool_find(&runs->keys, bytes_span(&text));
    return NULL;
}

static uint32_t find_event(const struct run_costs *run, uint32_t name)
{
    for (uint32_t event = 0; event < run->events.count; event++)
        if (run->events.items[event].name == name)
            return event;
    return NO_INDEX;
}

quern_error *run_column_make(struct run_column *column, const struct runs *runs,
                             const quern_profile *profile, size_t event, struct arena *arena)
{
    uint32_t name = pool_find(&runs->names, event_name(profile, event));
    *column = (struct run_column){runs};
    TRY(arena_new(arena, &column->sources, runs->list.count));
    for (size_t i = 0; i < runs->list.count; i++) {
        const struct run_costs *run = &runs->list.items[i];
        uint32_t own = column->sources[i].event = find_event(run, name);
        if (own == NO_INDEX)
            continue;
        struct run_event described = run->events.items[own];
        column->sources[i].factor = described.unit / nanoseconds_or_one(profile, event);
        column->has_negatives |= described.has_negatives;
        uint32_t counter = described.counter ? find_event(run, described.counter) : NO_INDEX;
        column->is_sampled |= counter != NO_INDEX;
        if (counter != NO_INDEX)
            column->samples += run->costs.items[counter] * run->events.items[counter].unit;
    }
    return NULL;
}

void run_column_read(const struct run_column *column, uint32_t key, bool is_inclusive,
                     long double *costs)
{
    for (size_t i = 0; i < column->runs->list.count; i++) {
        const struct run_costs *run = &column->runs->list.items[i];
        struct run_source source = column->sources[i];
        size_t at = ((size_t)key * 2 + is_inclusive) * run->events.count + source.event;
        costs[i] = source.event != NO_INDEX && at < run->costs.count
                       ? run->costs.items[at] * source.factor
                       : 0;
    }
}
