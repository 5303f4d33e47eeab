// Events with the same kind, stack trace, class and thread are summed by their entries in the
// pools, with no name decoded. The sums become samples of the profile once the whole chunk has been
// read.
#include "formats/jfr/samples.h"

#include <inttypes.h>

#include "base/number.h"
#include "formats/jfr/stacks.h"
#include "model/builder.h"
#include "model/events.h"

enum measure { CPU, CPU_TIME, WALL, NATIVE, ALLOCATION, LOCK, MALLOC, MEASURES };

static const struct {
    const char *counter, *weight, *unit;
} measures[MEASURES] = {
    [CPU] = {.counter = "samples"},
    [CPU_TIME] = {.counter = "cputime-samples"},
    [WALL] = {.counter = "wall"},
    [NATIVE] = {.counter = "native-samples"},
    [ALLOCATION] = {"alloc-samples", "alloc-bytes", "bytes"},
    [LOCK] = {"lock-samples", "lock-ns", "nanoseconds"},
    [MALLOC] = {"malloc-samples", "malloc-bytes", "bytes"},
};

static const struct rule {
    enum measure measure;
    enum jfr_role weight, leaf;
} rules[JFR_KINDS] = {
    [JFR_EXECUTION] = {CPU, ROLE_NONE, ROLE_NONE},
    [JFR_CPU_TIME] = {CPU_TIME, ROLE_NONE, ROLE_NONE},
    [JFR_WALL_CLOCK] = {WALL, ROLE_NONE, ROLE_NONE},
    [JFR_NATIVE_METHOD] = {NATIVE, ROLE_NONE, ROLE_NONE},
    [JFR_NEW_TLAB] = {ALLOCATION, ROLE_TLAB_SIZE, ROLE_OBJECT_CLASS},
    [JFR_OUTSIDE_TLAB] = {ALLOCATION, ROLE_ALLOCATION_SIZE, ROLE_OBJECT_CLASS},
    [JFR_ALLOCATION] = {ALLOCATION, ROLE_WEIGHT, ROLE_OBJECT_CLASS},
    [JFR_MONITOR] = {LOCK, ROLE_DURATION, ROLE_MONITOR_CLASS},
    [JFR_PARK] = {LOCK, ROLE_DURATION, ROLE_PARKED_CLASS},
    [JFR_MALLOC] = {MALLOC, ROLE_SIZE, ROLE_NONE},
};

quern_error *jfr_samples_start(struct jfr_samples *samples)
{
    TRY(jfr_pools_have(samples->pools, JFR_FRAME_TYPE, "Kernel", &samples->is_async_profiler));
    if (!samples->is_async_profiler)
        return NULL;
    return jfr_pools_have(samples->pools, JFR_THREAD_STATE, "STATE_DEFAULT",
                          &samples->has_default_state);
}

static quern_error *to_nanoseconds(const struct jfr_samples *samples, int64_t *time)
{
    if (!samples->chunk->ticks_per_second)
        return error_damage("this record has a duration, but its chunk has 0 ticks per second");
    unsigned __int128 exact =
        (unsigned __int128)*time * 1000000000 / samples->chunk->ticks_per_second;
    *time = (int64_t)exact;
    return exact > INT64_MAX ? error_overflow() : NULL;
}

/// A clock that steps back gives a negative duration, which is no cost.
static int64_t amount(const struct jfr_object *event, enum jfr_role role)
{
    int64_t number = jfr_number(event, role);
    return MAX(number, 0);
}

static quern_error *weigh(const struct jfr_samples *samples, const struct jfr_object *event,
                          struct jfr_sum *sum)
{
    enum jfr_kind kind = event->type->kind;
    bool is_batch = kind == JFR_WALL_CLOCK && event->type->by_role[ROLE_SAMPLES];
    sum->count = is_batch ? amount(event, ROLE_SAMPLES) : 1;
    sum->weight = amount(event, rules[kind].weight);
    if (kind == JFR_NEW_TLAB && !sum->weight)
        sum->weight = amount(event, ROLE_ALLOCATION_SIZE);
    return rules[kind].measure == LOCK ? to_nanoseconds(samples, &sum->weight) : NULL;
}

static quern_error *identify(struct jfr_samples *samples, const struct jfr_object *event,
                             struct jfr_sample *sample)
{
    struct jfr_pools *pools = samples->pools;
    enum jfr_kind kind = event->type->kind;
    enum jfr_role thread =
        event->type->by_role[ROLE_SAMPLED_THREAD] ? ROLE_SAMPLED_THREAD : ROLE_EVENT_THREAD;
    *sample = (struct jfr_sample){
        kind, jfr_follow(pools, event, ROLE_STACK_TRACE, JFR_STACK),
        jfr_follow(pools, event, rules[kind].leaf, JFR_CLASS),
        samples->keeps_threads ? jfr_follow(pools, event, thread, JFR_THREAD) : NO_INDEX};
    if (kind != JFR_EXECUTION || !samples->is_async_profiler)
        return NULL;
    struct span state;
    TRY(jfr_entry_name(pools, jfr_follow(pools, event, ROLE_STATE, JFR_THREAD_STATE), &state));
    samples->has_sleepers |= span_is(state, "STATE_SLEEPING");
    if (samples->has_default_state && !span_is(state, "STATE_DEFAULT"))
        sample->kind = JFR_WALL_CLOCK;
    return NULL;
}

static quern_error *add_sum(struct jfr_sum *total, struct jfr_sum sum)
{
    TRY(cost_add(&total->count, sum.count));
    return cost_add(&total->weight, sum.weight);
}

static int128 time_of(const struct jfr_chunk *chunk, int128 ticks)
{
    int128 scaled = (ticks - chunk->start_ticks) * NANOSECONDS_PER_SECOND;
    if (chunk->ticks_per_second == NANOSECONDS_PER_SECOND)
        return chunk->start + ticks - chunk->start_ticks;
    return chunk->start + scaled / chunk->ticks_per_second - (scaled % chunk->ticks_per_second < 0);
}

static quern_error *add_at(struct jfr_samples *samples, uint32_t key, struct jfr_sum sum,
                           int128 ticks)
{
    struct clock *clock = samples->clock;
    struct jfr_sums *sums = &samples->sums.items[key];
    int128 time = time_of(samples->chunk, ticks);
    if (!clock_keeps(clock, time))
        return add_sum(&sums->dropped, sum);
    if (clock_keeps_timeline(clock)) {
        TRY(array_push(&samples->moments,
                       (struct jfr_moment){clock_offset(clock, time), sum, key}));
        TRY(input_check_held(samples->pools->reading->input, array_bytes(&samples->moments)));
    }
    return add_sum(&sums->kept, sum);
}

/// The samples of a batch lie evenly along its span.
static quern_error *add_timed(struct jfr_samples *samples, const struct jfr_object *event,
                              uint32_t key, struct jfr_sum sum)
{
    enum { LARGEST_BATCH = 1000 };
    int64_t first = jfr_number(event, ROLE_START_TIME),
            span = sum.count > 1 ? amount(event, ROLE_TIME_SPAN) : 0;
    bool has_time = samples->chunk->ticks_per_second && event->type->by_role[ROLE_START_TIME];
    if (!has_time || (span && sum.count > LARGEST_BATCH)) {
        TRY(clock_stop(samples->clock,
                       has_time ? "this batch has more than 1,000 samples to place in time"
                                : "this record has no time"));
        return add_sum(&samples->sums.items[key].kept, sum);
    }
    if (!span)
        return add_at(samples, key, sum, first);
    for (int64_t i = 0; i < sum.count; i++)
        TRY(add_at(samples, key, (struct jfr_sum){1}, first + (int128)i * span / (sum.count - 1)));
    return NULL;
}

quern_error *jfr_samples_add(struct jfr_samples *samples, uint64_t class_id,
                             struct jfr_cursor payload)
{
    const struct jfr_metadata *metadata = &samples->pools->metadata;
    uint32_t type = set_find(&metadata->ids, &class_id), id;
    if (type == NO_INDEX || metadata->types.items[type].kind < JFR_EXECUTION)
        return NULL;
    struct jfr_object event;
    struct jfr_sample sample;
    struct jfr_sum sum;
    jfr_take_object(metadata, &payload, type, &event);
    TRY(jfr_check(&payload));
    if (event.type->kind == JFR_LOST_SAMPLES) {
        int64_t lost = amount(&event, ROLE_LOST_SAMPLES);
        return cost_add(&samples->lost, MAX(lost, 1));
    }
    TRY(identify(samples, &event, &sample));
    TRY(weigh(samples, &event, &sum));
    samples->has_tlab_events |= sample.kind == JFR_NEW_TLAB || sample.kind == JFR_OUTSIDE_TLAB;
    TRY(set_intern(&samples->keys, &sample, &id));
    if (id == samples->sums.count)
        TRY(array_push(&samples->sums, (struct jfr_sums){.row = NO_INDEX}));
    return clock_is_wanted(samples->clock) ? add_timed(samples, &event, id, sum)
                                           : add_sum(&samples->sums.items[id].kept, sum);
}

/// Where a measure goes in the profile.
struct columns {
    bool are_known;
    uint32_t counter, weight;
};

static quern_error *find_columns(quern_profile *profile, enum measure measure,
                                 struct columns *columns)
{
    *columns = (struct columns){.are_known = true, .weight = NO_INDEX};
    TRY(event_intern(profile, span_of(measures[measure].counter), "count", &columns->counter));
    if (!measures[measure].weight)
        return NULL;
    TRY(event_intern(profile, span_of(measures[measure].weight), measures[measure].unit,
                     &columns->weight));
    struct event *events = profile->events.items;
    events[columns->weight].counted_by = events[columns->counter].name;
    return NULL;
}

/// `costs` has room for two, and has to last as long as the sample.
static struct sample sample_of(const struct jfr_sums *sums, struct jfr_sum sum, int64_t *costs)
{
    costs[0] = sum.count;
    costs[1] = sum.weight;
    return (struct sample){
        .costs = costs, .events = sums->events, .event_count = sums->events[1] == NO_INDEX ? 1 : 2};
}

static quern_error *commit_one(struct jfr_stacks *stacks, struct clock *clock,
                               struct jfr_sample sample, struct jfr_sums *sums)
{
    int64_t costs[2];
    struct sample built = sample_of(sums, sums->dropped, costs);
    if (sums->dropped.count)
        TRY(clock_drop(clock, &built));
    if (sums->dropped.count && !sums->kept.count)
        return NULL;
    built = sample_of(sums, sums->kept, costs);
    TRY(jfr_build_stack(stacks, sample.trace, sample.leaf, &built.stack));
    TRY(jfr_build_labels(stacks, sample.thread, &built.labels));
    return build_sample(stacks->profile, &built, &sums->row);
}

static quern_error *note_moments(const struct jfr_samples *samples)
{
    for (size_t i = 0; i < samples->moments.count; i++) {
        struct jfr_moment moment = samples->moments.items[i];
        const struct jfr_sums *sums = &samples->sums.items[moment.key];
        int64_t costs[2];
        struct sample sample = sample_of(sums, moment.sum, costs);
        if (sums->row != NO_INDEX)
            TRY(clock_note(samples->clock, &sample, (struct moment){moment.offset, 0, sums->row}));
    }
    return NULL;
}

static enum measure measure_of(const struct jfr_samples *samples, enum jfr_kind kind)
{
    // async-profiler 2 writes both sorts of sample alike, but no CPU sample finds a thread asleep.
    bool is_wall = kind == JFR_EXECUTION && samples->has_sleepers && !samples->has_default_state;
    return is_wall ? WALL : rules[kind].measure;
}

quern_error *jfr_samples_commit(struct jfr_samples *samples, quern_profile *profile)
{
    SCOPED(jfr_stacks_free)
    struct jfr_stacks stacks = {samples->pools, profile,
                                .is_async_profiler = samples->is_async_profiler};
    struct columns columns[MEASURES] = {0};
    for (size_t i = 0; i < samples->sums.count; i++) {
        struct jfr_sample sample = samples->keys.items[i];
        enum measure measure = measure_of(samples, sample.kind);
        // The TLAB events describe the same allocations.
        if (sample.kind == JFR_ALLOCATION && samples->has_tlab_events)
            continue;
        if (!columns[measure].are_known)
            TRY(find_columns(profile, measure, &columns[measure]));
        struct jfr_sums *sums = &samples->sums.items[i];
        sums->events[0] = columns[measure].counter;
        sums->events[1] = columns[measure].weight;
        TRY(commit_one(&stacks, samples->clock, sample, sums));
    }
    return note_moments(samples);
}

void jfr_samples_free(struct jfr_samples *samples)
{
    set_free(&samples->keys);
    array_free(&samples->sums);
    array_free(&samples->moments);
}

quern_error *jfr_order_events(quern_profile *profile)
{
    uint32_t sources[2 * MEASURES];
    size_t count = 0;
    for (size_t i = 0; i < MEASURES; i++) {
        uint32_t counter = event_find(profile, span_of(measures[i].counter));
        if (counter == NO_INDEX)
            continue;
        if (measures[i].weight)
            sources[count++] = event_find(profile, span_of(measures[i].weight));
        sources[count++] = counter;
    }
    TRY(events_arrange(profile, sources, count));
    profile->default_event = 0;
    return NULL;
}

#define LOST_SAMPLES "%s: the JVM lost %" PRId64 " of %" PRId64 " CPU-time samples"

quern_error *jfr_report_lost(const struct reading *reading, int64_t lost)
{
    // Even a sound recording loses a few, which gets only a note.
    enum { SAMPLES_PER_HARMFUL_LOSS = 10 };
    quern_profile *profile = reading->profile;
    uint32_t event = event_find(profile, span_of(measures[CPU_TIME].counter));
    TRY(profile_sum_totals(profile));
    int64_t all = event == NO_INDEX ? 0 : profile->totals.items[event];
    // So far these are what a time range has dropped.
    if (event != NO_INDEX && profile->unfiltered_totals.count)
        TRY(cost_add(&all, profile->unfiltered_totals.items[event]));
    TRY(cost_add(&all, lost));
    return (int128)lost * SAMPLES_PER_HARMFUL_LOSS >= all
               ? warn(&profile->warnings, 1, LOST_SAMPLES, reading->input->name, lost, all)
               : note(&profile->warnings, LOST_SAMPLES, reading->input->name, lost, all);
}
