#include "model/heap_history.h"

#include "model/events.h"

quern_error *heap_change(struct heap_changes *changes, size_t width, uint32_t row,
                         const int64_t *costs)
{
    uint32_t id;
    if (costs_are_zero(costs, width))
        return NULL;
    TRY(set_intern(&changes->rows, &row, &id));
    TRY(array_resize(&changes->costs, changes->rows.count * width));
    return costs_add(cost_row(&changes->costs, width, id), costs, width);
}

quern_error *heap_add_state(struct timeline *timeline, size_t width, struct heap_state state,
                            struct heap_changes *changes)
{
    struct moment moment = {state.time, .state = (uint32_t)timeline->states.count};
    state.starts_input |= !timeline->states.count;
    TRY(array_push(&timeline->states, state));
    for (size_t i = 0; i < changes->rows.count; i++) {
        const int64_t *costs = cost_row(&changes->costs, width, i);
        moment.row = changes->rows.items[i];
        if (costs_are_zero(costs, width))
            continue;
        TRY(array_append_sized(&timeline->costs, costs, width, sizeof *costs));
        TRY(array_push(&timeline->moments, moment));
    }
    heap_changes_free(changes);
    return NULL;
}

void heap_changes_free(struct heap_changes *changes)
{
    set_free(&changes->rows);
    array_free(&changes->costs);
    *changes = (struct heap_changes){0};
}

bool heap_next_input(const struct timeline *timeline, struct state_run *run)
{
    run->first = run->end;
    while (run->end < timeline->states.count &&
           (run->end == run->first || !timeline->states.items[run->end].starts_input))
        run->end++;
    return run->end > run->first;
}

bool heap_is_higher(const struct heap_state *later, const struct heap_state *earlier)
{
    return later->size > earlier->size ||
           (later->size == earlier->size && later->is_marked && !earlier->is_marked);
}

struct heap_choice heap_choose(const struct timeline *timeline, struct state_run run,
                               struct interval ticks, bool needs_stacks)
{
    const struct heap_state *states = timeline->states.items;
    struct heap_choice choice = {NO_INDEX, NO_INDEX};
    for (uint32_t i = run.first; i < run.end && states[i].time < ticks.to; i++) {
        if (states[i].until <= ticks.from || (needs_stacks && states[i].lacks_stacks))
            continue;
        if (choice.highest == NO_INDEX || heap_is_higher(&states[i], &states[choice.highest]))
            choice.highest = i;
        choice.last = i;
    }
    return choice;
}

/// Copies some states of one timeline to another. The changes of the rest go to the next copy.
struct copier {
    struct timeline *into;
    const struct timeline *from;
    size_t width, moment;
    struct heap_changes changes;
    bool starts_input;
};

static void copier_free(struct copier *copier)
{
    heap_changes_free(&copier->changes);
}

static bool has_change_up_to(const struct copier *copier, uint32_t state)
{
    return copier->moment < copier->from->moments.count &&
           copier->from->moments.items[copier->moment].state <= state;
}

static quern_error *copy_state(struct copier *copier, uint32_t state, int64_t time, int64_t until)
{
    const struct timeline *from = copier->from;
    for (; has_change_up_to(copier, state); copier->moment++)
        TRY(heap_change(&copier->changes, copier->width, from->moments.items[copier->moment].row,
                        cost_row(&from->costs, copier->width, copier->moment)));
    struct heap_state copy = from->states.items[state];
    copy.time = time;
    copy.until = until;
    copy.starts_input = copier->starts_input;
    copier->starts_input = false;
    return heap_add_state(copier->into, copier->width, copy, &copier->changes);
}

static int64_t slice_of_state(const struct copier *copier, uint32_t state)
{
    return slice_at(&copier->into->slicing, nanoseconds_of(copier->from->states.items[state].time,
                                                           copier->from->frequency));
}

quern_error *heap_add_sliced(struct timeline *into, const struct timeline *from, size_t width)
{
    SCOPED(copier_free) struct copier copier = {into, from, width};
    const struct heap_state *states = from->states.items;
    for (struct state_run input = {0}; heap_next_input(from, &input);) {
        copier.starts_input = true;
        for (struct state_run run = {input.first}; run.first < input.end; run.first = run.end) {
            run.end = run.first + 1;
            while (run.end < input.end && !states[run.first].is_snapshot &&
                   slice_of_state(&copier, run.end) == slice_of_state(&copier, run.first))
                run.end++;
            uint32_t highest =
                         heap_choose(from, run, (struct interval){0, INT64_MAX}, false).highest,
                     last = run.end - 1;
            int64_t time = states[run.first].time;
            if (highest < last)
                TRY(copy_state(&copier, highest, time, time + 1));
            TRY(copy_state(&copier, last, time, states[last].until));
        }
    }
    return NULL;
}

/// What was allocated before a time does not count in it, but what is still live does.
static quern_error *take_earlier_changes(struct copier *copier, const quern_profile *profile,
                                         int64_t time, uint32_t last_state)
{
    const struct timeline *from = copier->from;
    bool is_sum[MAX_EVENTS] = {0};
    int64_t live[MAX_EVENTS];
    for (size_t event = 0; event < copier->width; event++)
        is_sum[event] = event_kind(profile, event) == EVENT_SUM;
    for (; has_change_up_to(copier, last_state) && from->moments.items[copier->moment].time < time;
         copier->moment++) {
        const int64_t *costs = cost_row(&from->costs, copier->width, copier->moment);
        for (size_t event = 0; event < copier->width; event++)
            live[event] = is_sum[event] ? 0 : costs[event];
        TRY(heap_change(&copier->changes, copier->width, from->moments.items[copier->moment].row,
                        live));
    }
    return NULL;
}

quern_error *heap_add_range(struct timeline *into, const struct timeline *from,
                            const quern_profile *profile, struct interval nanoseconds)
{
    SCOPED(copier_free) struct copier copier = {into, from, event_count(profile)};
    struct interval ticks = ticks_between(nanoseconds, from->frequency);
    into->from = MAX(into->from, nanoseconds.from);
    into->to = MIN(into->to, nanoseconds.to);
    for (struct state_run run = {0}; heap_next_input(from, &run);) {
        copier.starts_input = true;
        TRY(take_earlier_changes(&copier, profile, ticks.from, run.end - 1));
        for (uint32_t i = run.first; i < run.end && from->states.items[i].time < ticks.to; i++)
            if (from->states.items[i].until > ticks.from)
                TRY(copy_state(&copier, i, MAX(from->states.items[i].time, ticks.from),
                               MIN(from->states.items[i].until, ticks.to)));
        heap_changes_free(&copier.changes);
        while (has_change_up_to(&copier, run.end - 1))
            copier.moment++;
    }
    return NULL;
}

quern_error *heap_sum_rows(const struct timeline *timeline, const quern_profile *profile,
                           cost_array *costs)
{
    size_t width = event_count(profile);
    for (size_t event = 0; event < width; event++) {
        enum event_kind kind = event_kind(profile, event);
        size_t i = 0;
        for (struct state_run run = {0}; heap_next_input(timeline, &run);) {
            struct heap_choice choice =
                heap_choose(timeline, run, (struct interval){0, INT64_MAX}, true);
            uint32_t last = kind == EVENT_PEAK ? choice.highest : choice.last;
            for (; i < timeline->moments.count && timeline->moments.items[i].state < run.end; i++)
                if (last != NO_INDEX && timeline->moments.items[i].state <= last)
                    TRY(cost_add(&cost_row(costs, width, timeline->moments.items[i].row)[event],
                                 cost_row(&timeline->costs, width, i)[event]));
        }
    }
    return NULL;
}
