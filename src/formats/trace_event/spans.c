// Pairs the beginnings and ends of spans, and sweeps over each thread to find its stacks.
#include "base/merge_sort.h"
#include "formats/trace_event/trace.h"

/// Spans that overlap without nesting can make a number of stacks that is quadratic in theirs.
enum { FREE_MOVES = 1 << 22, MOVES_PER_EVENT = 16 };

struct begun {
    size_t mark;
    size_t namesake; ///< What `latest` held for its name before.
};

struct covering {
    int64_t end, first_end; ///< The latter among this span and those outside it.
    uint32_t location, stack;
};

struct sweep {
    struct document *document;
    ARRAY(struct begun) begun;
    ARRAY(size_t) latest;     ///< By name: one more than the place in `begun` of its latest open B.
    ARRAY(size_t) early_ends; ///< By name: the E of this instant that wait for a B.
    ARRAY(struct covering) covering;
    uint32_t *locations; ///< By name; NO_INDEX until it is needed.
    uint32_t labels;
    int64_t now;
    uint64_t moves_left, stray_ends, endless;
};

static void sweep_free(struct sweep *sweep)
{
    array_free(&sweep->begun);
    array_free(&sweep->latest);
    array_free(&sweep->early_ends);
    array_free(&sweep->covering);
}

static bool starts_earlier(const void *a, const void *b)
{
    return ((const struct mark *)a)->start < ((const struct mark *)b)->start;
}

static bool lies_outside(const void *a, const void *b)
{
    const struct mark *left = a, *right = b;
    return left->start == right->start ? left->end > right->end : left->start < right->start;
}

static void end_span(struct sweep *sweep, struct mark *marks, const struct mark *end)
{
    size_t place = end->name ? sweep->latest.items[end->name] : sweep->begun.count;
    if (!place) {
        sweep->early_ends.items[end->name]++;
        return;
    }
    struct begun begun = sweep->begun.items[place - 1];
    marks[begun.mark].end = end->start;
    sweep->latest.items[marks[begun.mark].name] = begun.namesake;
    while (sweep->begun.count && marks[array_last(&sweep->begun).mark].end != NO_TIME)
        sweep->begun.count--;
}

/// Some tracers sort by time alone, which can put the E of a span of no length before its B.
static quern_error *begin_span(struct sweep *sweep, struct mark *marks, size_t mark)
{
    uint32_t name = marks[mark].name;
    size_t *early = &sweep->early_ends.items[sweep->early_ends.items[name] ? name : 0];
    if (*early) {
        --*early;
        marks[mark].end = marks[mark].start;
        return NULL;
    }
    TRY(array_push(&sweep->begun, (struct begun){mark, sweep->latest.items[name]}));
    sweep->latest.items[name] = sweep->begun.count;
    return NULL;
}

/// Gives up the early ends among the marks of one instant.
static void end_instant(struct sweep *sweep, const struct mark *marks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sweep->stray_ends += sweep->early_ends.items[marks[i].name];
        sweep->early_ends.items[marks[i].name] = 0;
    }
}

/// Gives every B and X of one thread its end.
static quern_error *pair_marks(struct sweep *sweep, struct mark *marks, size_t count)
{
    int64_t last = NO_TIME;
    TRY(merge_sort(marks, count, sizeof *marks, starts_earlier));
    for (size_t i = 0, instant = 0; i < count; i++) {
        last = MAX(last, MAX(marks[i].start, marks[i].end));
        if (marks[i].phase == 'E')
            end_span(sweep, marks, &marks[i]);
        else if (marks[i].phase == 'B')
            TRY(begin_span(sweep, marks, i));
        if (i + 1 == count || marks[i + 1].start != marks[i].start) {
            end_instant(sweep, marks + instant, i + 1 - instant);
            instant = i + 1;
        }
    }
    sweep->begun.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (marks[i].phase == 'E' || marks[i].end != NO_TIME)
            continue;
        marks[i].end = last;
        marks[i].is_endless = true;
        sweep->latest.items[marks[i].name] = 0;
        sweep->endless++;
    }
    return NULL;
}

static quern_error *cover(struct sweep *sweep, uint32_t location, int64_t end)
{
    struct covering inner = {end, end, location, TREE_ROOT};
    if (sweep->covering.count) {
        inner.first_end = MIN(end, array_last(&sweep->covering).first_end);
        inner.stack = array_last(&sweep->covering).stack;
    }
    TRY(tree_descend(&sweep->document->profile->stacks.tree, &inner.stack, location));
    return array_push(&sweep->covering, inner);
}

static struct row innermost_row(const struct sweep *sweep)
{
    return (struct row){sweep->covering.count ? array_last(&sweep->covering).stack : TREE_ROOT,
                        sweep->labels};
}

/// Gives the innermost span the time up to `time`.
static quern_error *charge(struct sweep *sweep, int64_t time, bool begins)
{
    int64_t since = sweep->now;
    sweep->now = time;
    return document_add_span(sweep->document, innermost_row(sweep), MEASURE_TIME, since, time,
                             begins);
}

/// Removes the spans that end now. An inner span that goes on gets a shorter stack.
static quern_error *uncover(struct sweep *sweep)
{
    size_t count = sweep->covering.count;
    while (sweep->covering.count && array_last(&sweep->covering).first_end == sweep->now)
        sweep->covering.count--;
    for (size_t i = sweep->covering.count; i < count; i++) {
        struct covering span = sweep->covering.items[i];
        if (span.end == sweep->now)
            continue;
        if (!sweep->moves_left--)
            return error_new("spans that overlap without nesting change level more than %d times, "
                             "plus %d for each event; give such spans threads of their own",
                             FREE_MOVES, MOVES_PER_EVENT);
        TRY(cover(sweep, span.location, span.end));
    }
    return NULL;
}

static quern_error *advance(struct sweep *sweep, int64_t time)
{
    while (sweep->covering.count && array_last(&sweep->covering).first_end <= time) {
        TRY(charge(sweep, array_last(&sweep->covering).first_end, false));
        TRY(uncover(sweep));
    }
    return charge(sweep, time, false);
}

static quern_error *add_thread(struct sweep *sweep, struct mark *marks, size_t count)
{
    TRY(merge_sort(marks, count, sizeof *marks, lies_outside));
    for (size_t i = 0; i < count; i++) {
        if (marks[i].phase == 'E')
            continue;
        uint32_t *location = &sweep->locations[marks[i].name];
        if (*location == NO_INDEX)
            TRY(document_location(sweep->document, (struct function){.name = marks[i].name}, 0,
                                  location));
        TRY(advance(sweep, marks[i].start));
        TRY(cover(sweep, *location, marks[i].end));
        TRY(charge(sweep, marks[i].start, true));
        if (!marks[i].is_endless)
            TRY(document_add_duration(sweep->document, innermost_row(sweep), marks[i].start,
                                      marks[i].end));
    }
    return advance(sweep, INT64_MAX);
}

static quern_error *begin_clock(struct clock *clock, const struct trace *trace)
{
    int64_t start = INT64_MAX;
    for (size_t thread = 0; thread < trace->threads.count && clock_is_wanted(clock); thread++) {
        const struct mark *marks = trace->threads.items[thread].marks.items;
        for (size_t i = 0; i < trace->threads.items[thread].marks.count; i++) {
            if (marks[i].phase == 'E')
                continue;
            start = MIN(start, marks[i].start);
            clock_reach(clock, marks[i].end);
        }
    }
    return clock_begin(clock, start, NANOSECONDS_PER_SECOND);
}

quern_error *trace_build_spans(struct document *document, struct trace *trace)
{
    quern_profile *profile = document->profile;
    struct trace_thread *threads = trace->threads.items;
    SCOPED_ARENA(scratch);
    SCOPED(sweep_free) struct sweep sweep = {.document = document, .moves_left = FREE_MOVES};
    document->has[MEASURE_TIME] = document->has_spans = profile->origin.counts_calls = true;
    TRY(document_add_events(document));
    TRY(array_resize(&sweep.latest, pool_count(&profile->strings)));
    TRY(array_resize(&sweep.early_ends, pool_count(&profile->strings)));
    TRY(arena_new_indexes(&scratch, &sweep.locations, pool_count(&profile->strings)));
    for (size_t i = 0; i < trace->threads.count; i++) {
        sweep.moves_left += MOVES_PER_EVENT * threads[i].marks.count;
        TRY(pair_marks(&sweep, threads[i].marks.items, threads[i].marks.count));
    }
    TRY(begin_clock(document->reading->clock, trace));
    for (uint32_t i = 0; i < trace->threads.count; i++) {
        if (!threads[i].marks.count)
            continue;
        TRY(trace_labels(document, trace, i, &sweep.labels));
        TRY(add_thread(&sweep, threads[i].marks.items, threads[i].marks.count));
        array_free(&threads[i].marks);
    }
    const char *name = document->reading->input->name;
    TRY(trace_keep_async(document, trace));
    if (trace->has_async_spans && !profile->stacks.timeline.async_spans.count)
        TRY(note(&profile->warnings,
                 "%s: its async spans were skipped, since they belong to no stack", name));
    TRY(warn(&profile->warnings, sweep.stray_ends, "%s: skipped the end of a span that never began",
             name));
    return warn(&profile->warnings, sweep.endless,
                "%s: a span has no end, so it lasts as long as its thread", name);
}
