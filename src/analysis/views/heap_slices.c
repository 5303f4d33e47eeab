// Every figure is a sum over a run of one input's states: for a peak or a snapshot from its first
// state up to the chosen one, and for other events over those in the slice. Totals are differences
// of running sums. Costs by function follow the runs as these move from slice to slice.
#include "analysis/views/heap_slices.h"

#include "model/events.h"
#include "model/heap_history.h"

struct input_cursor {
    struct state_run all;
    uint32_t first;           ///< The earlier states are over.
    struct state_run counted; ///< In `by_function`.
};

struct slicer {
    struct slices *slices;
    const quern_profile *profile;
    const struct timeline *timeline;
    ARRAY(struct input_cursor) inputs;
    size_t *first_moment; ///< By state, like the next.
    int64_t *sums_before;
    int64_t *by_function;
};

static quern_error *sum_states(struct slicer *slicer, struct arena *arena)
{
    const struct timeline *timeline = slicer->timeline;
    size_t width = event_count(slicer->profile), count = timeline->states.count, moment = 0;
    TRY(arena_new(arena, &slicer->first_moment, count + 1));
    TRY(arena_new(arena, &slicer->sums_before, (count + 1) * width));
    for (size_t state = 0; state < count; state++) {
        int64_t *sums = slicer->sums_before + (state + 1) * width;
        memcpy(sums, sums - width, width * sizeof *sums);
        for (; moment < timeline->moments.count && timeline->moments.items[moment].state == state;
             moment++)
            TRY(costs_add(sums, cost_row(&timeline->costs, width, moment), width));
        slicer->first_moment[state + 1] = moment;
    }
    return NULL;
}

/// Adds the states from `from` up to `to`, or takes them away if `to` is the lower.
static quern_error *count_states(struct slicer *slicer, uint32_t from, uint32_t to)
{
    const quern_profile *profile = slicer->profile;
    for (size_t i = slicer->first_moment[MIN(from, to)]; i < slicer->first_moment[MAX(from, to)];
         i++) {
        struct row row = profile->stacks.rows.items[slicer->timeline->moments.items[i].row];
        int64_t cost =
            cost_row(&slicer->timeline->costs, event_count(profile), i)[slicer->slices->event];
        TRY(cost_add(&slicer->by_function[stack_location(profile, row.stack)->function],
                     from < to ? cost : -cost));
    }
    return NULL;
}

static struct heap_choice choose(const struct slicer *slicer, struct input_cursor *input,
                                 struct interval ticks)
{
    const struct heap_state *states = slicer->timeline->states.items;
    bool needs_stacks = slicer->profile->origin.has_filters;
    while (input->first < input->all.end && states[input->first].until <= ticks.from)
        input->first++;
    struct heap_choice choice = heap_choose(
        slicer->timeline, (struct state_run){input->first, input->all.end}, ticks, needs_stacks);
    // Between two snapshots the earlier one is all that is known.
    uint32_t before = input->first;
    if (choice.last != NO_INDEX || before == input->all.end || !states[before].is_snapshot)
        return choice;
    while (before-- > input->all.first)
        if (!needs_stacks || !states[before].lacks_stacks)
            return (struct heap_choice){before, before};
    return choice;
}

static struct state_run states_within(const struct slicer *slicer, const struct input_cursor *input,
                                      struct interval ticks)
{
    const struct heap_state *states = slicer->timeline->states.items;
    struct state_run run = {input->first};
    while (run.first < input->all.end && states[run.first].time < ticks.from)
        run.first++;
    for (run.end = run.first; run.end < input->all.end && states[run.end].time < ticks.to;)
        run.end++;
    return run;
}

/// Clears `*knows_functions` where the chosen state has only its size.
static quern_error *add_input(struct slicer *slicer, struct input_cursor *input,
                              struct heap_choice choice, struct state_run within,
                              struct slice_row *row, bool *knows_functions)
{
    size_t width = event_count(slicer->profile);
    for (size_t event = 0; event < width; event++) {
        enum event_kind kind = event_kind(slicer->profile, event);
        uint32_t state = kind == EVENT_PEAK ? choice.highest : choice.last;
        struct state_run run = {input->all.first, state == NO_INDEX ? input->all.first : state + 1};
        if (kind == EVENT_SUM) {
            run = within;
        } else if (state != NO_INDEX && slicer->timeline->states.items[state].lacks_stacks) {
            TRY(cost_add(&row->self[event], slicer->timeline->states.items[state].size));
            *knows_functions &= event != slicer->slices->event;
            continue;
        }
        TRY(cost_add(&row->self[event], slicer->sums_before[run.end * width + event] -
                                            slicer->sums_before[run.first * width + event]));
        if (event != slicer->slices->event)
            continue;
        TRY(count_states(slicer, input->counted.end, run.end));
        TRY(count_states(slicer, run.first, input->counted.first));
        input->counted = run;
    }
    return NULL;
}

static void find_hottest(const struct slicer *slicer, struct slice_row *row)
{
    for (uint32_t function = 0; function < slicer->profile->functions.count; function++)
        slice_row_offer(row, slicer->profile, function, slicer->by_function[function]);
}

static quern_error *fill_row(struct slicer *slicer, size_t index)
{
    struct slice_row *row = &slicer->slices->tracks.items[0].rows[index];
    struct interval ticks =
        ticks_between((struct interval){row->from, row->to}, slicer->timeline->frequency);
    bool knows_functions = true;
    // Only the end of the recording keeps what lies on it.
    if (index + 1 == slicer->slices->count && row->to >= slicer->timeline->end)
        ticks.to = INT64_MAX;
    for (size_t i = 0; i < slicer->inputs.count; i++) {
        struct input_cursor *input = &slicer->inputs.items[i];
        uint32_t own =
            row->snapshot ? (uint32_t)(row->snapshot - slicer->timeline->states.items) : 0;
        struct heap_choice choice =
            row->snapshot ? (struct heap_choice){own, own} : choose(slicer, input, ticks);
        struct state_run within =
            row->snapshot ? (struct state_run){own, own + 1} : states_within(slicer, input, ticks);
        TRY(add_input(slicer, input, choice, within, row, &knows_functions));
    }
    if (knows_functions)
        find_hottest(slicer, row);
    return NULL;
}

static quern_error *fill_rows(struct slicer *slicer, struct arena *arena)
{
    for (struct state_run run = {0}; heap_next_input(slicer->timeline, &run);)
        TRY(array_push(&slicer->inputs,
                       (struct input_cursor){run, run.first, {run.first, run.first}}));
    TRY(sum_states(slicer, arena));
    TRY(arena_new(arena, &slicer->by_function, slicer->profile->functions.count));
    for (size_t i = 0; i < slicer->slices->count; i++)
        TRY(fill_row(slicer, i));
    return NULL;
}

quern_error *heap_slices_fill(struct slices *slices, const quern_profile *profile)
{
    SCOPED_ARENA(scratch);
    struct slicer slicer = {slices, profile, &profile->stacks.timeline};
    quern_error *error = fill_rows(&slicer, &scratch);
    array_free(&slicer.inputs);
    return error;
}
