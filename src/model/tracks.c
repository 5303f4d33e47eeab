#include "model/tracks.h"

#include "base/digraph.h"
#include "model/events.h"
#include "model/threads.h"

/// For a thread with one sample of an event that is no time.
enum { LONE_SAMPLE_NANOSECONDS = 1000000 };

struct tracer {
    struct tracks *tracks;
    const quern_profile *profile;
    size_t event;
    int64_t unit; ///< Of the event in nanoseconds, or 0.
    struct arena arena;
    struct pool threads, keys; ///< The latter has a key for each track.
    uint32_t *depths;          ///< By stack.
    ARRAY(size_t) open;        ///< The spans of the frames that are running, the outermost first.
    index_array way;
    cost_array distances;
    int64_t now;
    bool has_estimates;
};

static void tracer_free(struct tracer *tracer)
{
    arena_free(&tracer->arena);
    pool_free(&tracer->threads);
    pool_free(&tracer->keys);
    array_free(&tracer->open);
    array_free(&tracer->way);
    array_free(&tracer->distances);
}

/// A thread that has an id keeps its track when it changes its name. The idle task has the id 0 on
/// every CPU.
static quern_error *find_track(struct tracer *tracer, uint32_t labels, uint32_t input, uint32_t *id)
{
    struct tracks *tracks = tracer->tracks;
    struct track track = {0};
    struct span key, cpu = SPAN("");
    uint32_t thread;
    TRY(label_text(tracer->profile, labels, LABEL_PROCESS_ID, &tracks->arena, &track.process));
    TRY(label_text(tracer->profile, labels, LABEL_THREAD_ID, &tracks->arena, &track.thread));
    TRY(label_text(tracer->profile, labels, LABEL_THREAD_NAME, &tracks->arena, &track.name));
    if (span_is(track.thread, "0"))
        TRY(label_text(tracer->profile, labels, LABEL_CPU, &tracer->arena, &cpu));
    TRY(arena_format(&tracer->arena, &key, "%s/%s/%s", track.process.data, track.thread.data,
                     track.thread.size ? "" : track.name.data));
    size_t known_threads = pool_count(&tracer->threads);
    TRY(pool_intern(&tracer->threads, key, &thread));
    TRY(arena_format(&tracer->arena, &key, "%u/%u/%s", input, thread, cpu.data));
    TRY(pool_intern(&tracer->keys, key, id));
    track.repeats_ids =
        --*id < tracks->list.count ? tracks->list.items[*id].repeats_ids : thread < known_threads;
    TRY(array_resize(&tracks->list, pool_count(&tracer->keys) - 1));
    tracks->list.items[*id] = track;
    return NULL;
}

static int64_t cost_of(const struct tracer *tracer, size_t moment)
{
    return cost_row(&tracer->profile->stacks.timeline.costs, event_count(tracer->profile),
                    moment)[tracer->event];
}

static int compare_times(const void *a, const void *b, void *context)
{
    const struct moment *moments = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(moments[left].time, moments[right].time);
    return order ? order : ORDER(left, right);
}

/// Those of one input follow each other.
static size_t end_of_input(const struct timeline *timeline, size_t first)
{
    size_t end = first;
    while (end < timeline->moments.count &&
           timeline->moments.items[end].input == timeline->moments.items[first].input)
        end++;
    return end;
}

/// Gives a track to the moments that have a cost, and to those that only begin a span if the
/// input's spans are of the event. `track_of_labels` may hold tracks of earlier inputs.
static quern_error *assign_tracks(struct tracer *tracer, size_t first, size_t end,
                                  uint32_t *track_of_labels, uint32_t *track_of)
{
    const struct stacks *stacks = &tracer->profile->stacks;
    const struct moment *moments = stacks->timeline.moments.items;
    size_t first_track = tracer->tracks->list.count;
    bool has_spans = false;
    for (size_t i = first; i < end && !has_spans; i++)
        has_spans = moments[i].length && cost_of(tracer, i) > 0;
    for (size_t i = first; i < end; i++) {
        uint32_t labels = stacks->rows.items[moments[i].row].labels;
        if (cost_of(tracer, i) <= 0 && !(has_spans && moments[i].calls && !moments[i].length))
            continue;
        if (track_of_labels[labels] == NO_INDEX || track_of_labels[labels] < first_track)
            TRY(find_track(tracer, labels, moments[i].input, &track_of_labels[labels]));
        track_of[i] = track_of_labels[labels];
    }
    return NULL;
}

static quern_error *group_moments(struct tracer *tracer, struct buckets *groups)
{
    const struct timeline *timeline = &tracer->profile->stacks.timeline;
    SCOPED_ARENA(scratch);
    uint32_t *track_of_labels, *track_of;
    TRY(arena_new_indexes(&scratch, &track_of_labels, pool_count(&tracer->profile->label_sets)));
    TRY(arena_new_indexes(&scratch, &track_of, timeline->moments.count));
    for (size_t first = 0, end; first < timeline->moments.count; first = end) {
        end = end_of_input(timeline, first);
        TRY(assign_tracks(tracer, first, end, track_of_labels, track_of));
    }
    for (size_t i = 0; i < timeline->moments.count; i++)
        track_of[i] = MIN(track_of[i], (uint32_t)tracer->tracks->list.count);
    return buckets_fill(groups, &tracer->arena, tracer->tracks->list.count + 1, track_of,
                        timeline->moments.count);
}

static int compare_costs(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static quern_error *median_distance(struct tracer *tracer, const uint32_t *order, size_t count,
                                    int64_t *median)
{
    const struct timeline *timeline = &tracer->profile->stacks.timeline;
    cost_array *distances = &tracer->distances;
    distances->count = 0;
    for (size_t i = 1; i < count; i++) {
        int64_t distance =
            timeline->moments.items[order[i]].time - timeline->moments.items[order[i - 1]].time;
        if (distance)
            TRY(array_push(distances, distance));
    }
    sort_items(distances->items, distances->count, sizeof(int64_t), compare_costs, NULL);
    *median = distances->count
                  ? nanoseconds_of(distances->items[distances->count / 2], timeline->frequency)
                  : LONE_SAMPLE_NANOSECONDS;
    return NULL;
}

static void close_down_to(struct tracer *tracer, size_t depth)
{
    while (tracer->open.count > depth)
        tracer->tracks->spans.items[tracer->open.items[--tracer->open.count]].end = tracer->now;
}

static bool is_open(const struct tracer *tracer, uint32_t stack)
{
    uint32_t depth = tracer->depths[stack];
    return depth <= tracer->open.count &&
           tracer->tracks->spans.items[tracer->open.items[depth - 1]].stack == stack;
}

/// Makes `stack` the one that is running. With `begins` its innermost frame starts anew.
static quern_error *enter(struct tracer *tracer, uint32_t track, uint32_t stack, bool begins)
{
    for (; stack != TREE_ROOT && (begins || !is_open(tracer, stack)); begins = false) {
        TRY(array_push(&tracer->way, stack));
        stack = tree_at(&tracer->profile->stacks.tree, stack).parent;
    }
    close_down_to(tracer, tracer->depths[stack]);
    while (tracer->way.count) {
        struct track_span span = {tracer->now, 0, tracer->way.items[--tracer->way.count], track};
        TRY(array_push(&tracer->open, tracer->tracks->spans.count));
        TRY(array_push(&tracer->tracks->spans, span));
    }
    return NULL;
}

static int128 length_of(struct tracer *tracer, uint32_t index, int64_t usual)
{
    const struct timeline *timeline = &tracer->profile->stacks.timeline;
    struct moment moment = timeline->moments.items[index];
    if (moment.length || !cost_of(tracer, index))
        return nanoseconds_of(moment.time + moment.length, timeline->frequency) -
               nanoseconds_of(moment.time, timeline->frequency);
    int scale = tracer->profile->events.items[tracer->event].scale;
    tracer->has_estimates |= !tracer->unit;
    return tracer->unit ? scale_rounded(cost_of(tracer, index), tracer->unit, power_of_ten(scale))
                        : usual;
}

static quern_error *trace_track(struct tracer *tracer, uint32_t track, uint32_t *order,
                                size_t count)
{
    const struct stacks *stacks = &tracer->profile->stacks;
    const struct timeline *timeline = &stacks->timeline;
    int64_t usual = 0;
    sort_items(order, count, sizeof *order, compare_times, timeline->moments.items);
    if (!tracer->unit && !tracer->profile->events.items[tracer->event].frequency)
        TRY(median_distance(tracer, order, count, &usual));
    tracer->now = 0;
    tracer->tracks->list.items[track].first_span = tracer->tracks->spans.count;
    for (size_t i = 0; i < count; i++) {
        struct moment moment = timeline->moments.items[order[i]];
        int64_t start = nanoseconds_of(moment.time, timeline->frequency);
        if (start > tracer->now)
            close_down_to(tracer, 0);
        tracer->now = MAX(tracer->now, start);
        TRY(enter(tracer, track, stacks->rows.items[moment.row].stack, moment.calls));
        int128 end = tracer->now + length_of(tracer, order[i], usual);
        if (end > INT64_MAX)
            return error_overflow();
        tracer->now = (int64_t)end;
    }
    close_down_to(tracer, 0);
    tracer->tracks->list.items[track].end_span = tracer->tracks->spans.count;
    return NULL;
}

quern_error *tracks_make(struct tracks *tracks, quern_profile *profile, size_t event)
{
    const struct tree *tree = &profile->stacks.tree;
    SCOPED(tracer_free)
    struct tracer tracer = {tracks, profile, event, unit_nanoseconds(event_unit(profile, event))};
    struct buckets groups;
    TRY(arena_new(&tracer.arena, &tracer.depths, tree_size(tree)));
    for (uint32_t stack = 1; stack < tree_size(tree); stack++)
        tracer.depths[stack] = tracer.depths[tree_at(tree, stack).parent] + 1;
    TRY(group_moments(&tracer, &groups));
    for (uint32_t track = 0; track < tracks->list.count; track++)
        TRY(trace_track(&tracer, track, groups.members + groups.starts[track],
                        groups.starts[track + 1] - groups.starts[track]));
    return warn(&profile->warnings, tracer.has_estimates,
                "'%s' is no time, so the times are an estimate: each sample lasts the median "
                "distance between those of its thread",
                event_name(profile, event).data);
}

void tracks_free(struct tracks *tracks)
{
    array_free(&tracks->list);
    array_free(&tracks->spans);
    arena_free(&tracks->arena);
}
