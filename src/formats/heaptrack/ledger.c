// The heap may reach a new peak with every allocation, so what is live cannot be copied each time.
// Instead each peak gets a number, and before a kind's live count changes it is saved, unless it
// has been under that number. A kind that was not saved under the last number still has its count.
#include "formats/heaptrack/ledger.h"

enum { MILLISECONDS_PER_SECOND = 1000 };

struct saved_count {
    int64_t count;
    uint64_t number;
};

struct block_kind {
    int64_t size, live;
    struct saved_count at_peak;
    int64_t at_end, allocations, temporaries; ///< Of the time that is kept.
    uint32_t trace;
};

struct kind_in_period {
    struct saved_count at_peak;
    int64_t live, allocations, temporaries; ///< As the timeline has them so far.
    uint32_t row;                           ///< Plus one.
    bool has_changed;
};

static void observe(struct high_mark *mark, int64_t size)
{
    if (size > mark->size)
        *mark = (struct high_mark){size, mark->number + 1};
}

static int64_t count_at(struct high_mark mark, struct saved_count saved, int64_t live)
{
    return saved.number == mark.number ? saved.count : live;
}

static void save(struct high_mark mark, struct saved_count *saved, int64_t live)
{
    *saved = (struct saved_count){count_at(mark, *saved, live), mark.number};
}

static void start_period(struct ledger *ledger)
{
    ledger->period_start = ledger->time;
    ledger->period_peak.size = -1;
    observe(&ledger->period_peak, ledger->size);
    observe(&ledger->peak, ledger->size);
}

quern_error *ledger_start(struct ledger *ledger, struct traces *traces)
{
    struct clock *clock = traces->reading->clock;
    *ledger = (struct ledger){traces, clock, .last_allocated = NO_INDEX, .peak.size = -1};
    TRY(traces_add_events(traces, HEAPTRACK_EVENTS));
    TRY(clock_begin_heap(clock, MILLISECONDS_PER_SECOND, AXIS_TIME));
    clock_reach(clock, 0);
    ledger->has_history = clock_keeps_timeline(clock);
    ledger->is_kept = clock_keeps(clock, 0);
    if (ledger->is_kept)
        start_period(ledger);
    return NULL;
}

quern_error *ledger_add_kind(struct ledger *ledger, int64_t size, uint32_t trace)
{
    TRY(array_push(&ledger->kinds, (struct block_kind){size, .trace = trace}));
    if (ledger->has_history)
        TRY(array_push(&ledger->in_period, (struct kind_in_period){0}));
    return traces_check_held(ledger->traces,
                             array_bytes(&ledger->kinds) + array_bytes(&ledger->in_period));
}

static quern_error *prepare_change(struct ledger *ledger, uint32_t id)
{
    struct block_kind *kind = &ledger->kinds.items[id];
    save(ledger->peak, &kind->at_peak, kind->live);
    if (!ledger->has_history)
        return NULL;
    struct kind_in_period *recent = &ledger->in_period.items[id];
    save(ledger->period_peak, &recent->at_peak, kind->live);
    if (recent->has_changed)
        return NULL;
    recent->has_changed = true;
    return array_push(&ledger->changed, id);
}

quern_error *ledger_allocate(struct ledger *ledger, uint32_t id)
{
    struct block_kind *kind = &ledger->kinds.items[id];
    int64_t *whole = ledger->whole;
    // No other sum of bytes is higher, so none needs a check.
    TRY(cost_add(&whole[ALLOC_BYTES], kind->size));
    TRY(prepare_change(ledger, id));
    whole[ALLOC_COUNT]++;
    kind->live++;
    ledger->size += kind->size;
    ledger->count++;
    ledger->last_allocated = id;
    if (ledger->size > whole[PEAK_BYTES]) {
        whole[PEAK_BYTES] = ledger->size;
        whole[PEAK_COUNT] = ledger->count;
    }
    if (ledger->is_kept) {
        kind->allocations++;
        observe(&ledger->peak, ledger->size);
        observe(&ledger->period_peak, ledger->size);
    }
    return NULL;
}

quern_error *ledger_release(struct ledger *ledger, uint32_t id)
{
    struct block_kind *kind = &ledger->kinds.items[id];
    bool is_temporary = ledger->last_allocated == id;
    if (!kind->live)
        return error_damage("no such block is live");
    TRY(prepare_change(ledger, id));
    kind->live--;
    kind->temporaries += is_temporary && ledger->is_kept;
    ledger->whole[TEMPORARY_COUNT] += is_temporary;
    ledger->size -= kind->size;
    ledger->count--;
    ledger->last_allocated = NO_INDEX;
    return NULL;
}

static void set_blocks(int64_t *costs, enum memory_event bytes, const struct block_kind *kind,
                       int64_t count)
{
    costs[bytes] = count * kind->size;
    costs[bytes + 1] = count;
}

/// Brings the timeline's view of a kind up to `live` blocks, and all of its heap calls.
static quern_error *add_change(struct ledger *ledger, uint32_t id, int64_t live)
{
    const struct block_kind *kind = &ledger->kinds.items[id];
    struct kind_in_period *recent = &ledger->in_period.items[id];
    int64_t costs[MEMORY_EVENTS] = {[TEMPORARY_COUNT] = kind->temporaries - recent->temporaries},
            picked[MEMORY_EVENTS];
    set_blocks(costs, PEAK_BYTES, kind, live - recent->live);
    set_blocks(costs, LEAKED_BYTES, kind, live - recent->live);
    set_blocks(costs, ALLOC_BYTES, kind, kind->allocations - recent->allocations);
    recent->live = live;
    recent->allocations = kind->allocations;
    recent->temporaries = kind->temporaries;
    if (costs_are_zero(costs, MEMORY_EVENTS))
        return NULL;
    if (!recent->row) {
        TRY(traces_find_row(ledger->traces, kind->trace, &recent->row));
        recent->row++;
    }
    memory_pick_costs(HEAPTRACK_EVENTS, costs, picked);
    return heap_change(&ledger->changes, event_count(ledger->clock->profile), recent->row - 1,
                       picked);
}

static quern_error *end_period(struct ledger *ledger, int64_t until)
{
    struct timeline *timeline = &ledger->clock->profile->stacks.timeline;
    size_t width = event_count(ledger->clock->profile);
    struct heap_state highest = {ledger->period_start, ledger->period_start + 1,
                                 ledger->period_peak.size};
    for (size_t i = 0; i < ledger->changed.count; i++) {
        uint32_t id = ledger->changed.items[i];
        TRY(add_change(ledger, id,
                       count_at(ledger->period_peak, ledger->in_period.items[id].at_peak,
                                ledger->kinds.items[id].live)));
    }
    TRY(heap_add_state(timeline, width, highest, &ledger->changes));
    for (size_t i = 0; i < ledger->changed.count; i++) {
        uint32_t id = ledger->changed.items[i];
        ledger->in_period.items[id].has_changed = false;
        TRY(add_change(ledger, id, ledger->kinds.items[id].live));
    }
    ledger->changed.count = 0;
    if (!ledger->changes.rows.count)
        array_last(&timeline->states).until = until;
    else
        TRY(heap_add_state(timeline, width,
                           (struct heap_state){ledger->period_start, until, ledger->size},
                           &ledger->changes));
    return timeline_keep_within_limit(timeline, width);
}

static quern_error *leave_kept_time(struct ledger *ledger, int64_t until)
{
    for (size_t i = 0; i < ledger->kinds.count; i++)
        ledger->kinds.items[i].at_end = ledger->kinds.items[i].live;
    return ledger->has_history ? end_period(ledger, until) : NULL;
}

static bool is_in_period(const struct ledger *ledger, int64_t time)
{
    const struct timeline *timeline = &ledger->clock->profile->stacks.timeline;
    const struct slicing *slicing = &timeline->slicing;
    return !ledger->has_history ||
           (slicing->count &&
            slice_at(slicing, nanoseconds_of(time, timeline->frequency)) ==
                slice_at(slicing, nanoseconds_of(ledger->period_start, timeline->frequency)));
}

static quern_error *move_to(struct ledger *ledger, int64_t time)
{
    bool was_kept = ledger->is_kept;
    ledger->is_kept = clock_keeps(ledger->clock, time);
    ledger->time = time;
    if (was_kept && !ledger->is_kept)
        return leave_kept_time(ledger, time);
    if (!ledger->is_kept || (was_kept && is_in_period(ledger, time)))
        return NULL;
    if (was_kept)
        TRY(end_period(ledger, time));
    start_period(ledger);
    return NULL;
}

quern_error *ledger_advance(struct ledger *ledger, int64_t time)
{
    clock_reach(ledger->clock, time);
    // A range may begin or end between two records.
    for (int64_t length; ledger->time < time;) {
        clock_next_part(ledger->clock, ledger->time, time, &length);
        TRY(move_to(ledger, ledger->time + length));
    }
    return NULL;
}

quern_error *ledger_finish(struct ledger *ledger)
{
    if (ledger->is_kept)
        TRY(leave_kept_time(ledger, ledger->time + 1));
    for (size_t i = 0; i < ledger->kinds.count && ledger->peak.number; i++) {
        const struct block_kind *kind = &ledger->kinds.items[i];
        int64_t costs[MEMORY_EVENTS] = {[TEMPORARY_COUNT] = kind->temporaries};
        set_blocks(costs, PEAK_BYTES, kind, count_at(ledger->peak, kind->at_peak, kind->live));
        set_blocks(costs, ALLOC_BYTES, kind, kind->allocations);
        set_blocks(costs, LEAKED_BYTES, kind, kind->at_end);
        TRY(traces_add_costs(ledger->traces, kind->trace, costs));
    }
    ledger->whole[LEAKED_BYTES] = ledger->size;
    ledger->whole[LEAKED_COUNT] = ledger->count;
    return traces_finish(ledger->traces, ledger->whole);
}

void ledger_free(struct ledger *ledger)
{
    array_free(&ledger->kinds);
    array_free(&ledger->in_period);
    array_free(&ledger->changed);
    heap_changes_free(&ledger->changes);
}
