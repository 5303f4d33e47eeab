// The timeline of a report page. Its moments refer to the rows of one of the page's tables of
// stacks. Where those are cut, or too many even for sums by slice, there are also sums by function.
#include "analysis/views/slice_sums.h"
#include "model/events.h"
#include "render/page/file.h"
#include "render/page/jobs.h"

/// Single moments always fit, since a clock keeps no more of them.
enum { MOST_MOMENTS = 600000, MOST_FUNCTION_SUMS = 300000, FEWEST_SLICES = 40 };
enum { MOST_ASYNC_SPANS = 100000 };

static int compare_moments(const void *a, const void *b, void *context)
{
    const struct timeline *timeline = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    if (timeline->is_of_heap)
        return ORDER(left, right);
    const struct moment *first = &timeline->moments.items[left],
                        *second = &timeline->moments.items[right];
    if (first->input != second->input)
        return ORDER(first->input, second->input);
    if (first->time != second->time)
        return ORDER(first->time, second->time);
    return timeline->slicing.count ? ORDER(first->row, second->row) : ORDER(left, right);
}

/// By thread, input and time, which most are in already.
static quern_error *order_moments(const struct page_plan *plan, const struct timeline *timeline,
                                  const uint32_t *view_of_row, struct arena *arena,
                                  uint32_t **order)
{
    uint32_t *views;
    struct buckets by_view;
    TRY(arena_new(arena, &views, timeline->moments.count));
    for (size_t i = 0; i < timeline->moments.count; i++)
        views[i] = view_of_row[timeline->moments.items[i].row];
    TRY(buckets_fill(&by_view, arena, plan->threads.count + 1, views, timeline->moments.count));
    for (size_t view = 0; view < by_view.count; view++) {
        uint32_t *first = by_view.members + by_view.starts[view];
        size_t count = by_view.starts[view + 1] - by_view.starts[view], sorted = 1;
        while (sorted < count &&
               compare_moments(first + sorted - 1, first + sorted, (void *)timeline) < 0)
            sorted++;
        if (sorted < count)
            sort_items(first, count, sizeof *first, compare_moments, timeline);
    }
    *order = by_view.members;
    return NULL;
}

static int compare_lengths(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct async_span *left = a, *right = b;
    int order = ORDER(right->to - right->from, left->to - left->from);
    return order                       ? order
           : left->from != right->from ? ORDER(left->from, right->from)
                                       : ORDER(left->name, right->name);
}

static int compare_starts(const void *a, const void *b, void *unused)
{
    int order = ORDER(((const struct async_span *)a)->from, ((const struct async_span *)b)->from);
    return order ? order : compare_lengths(a, b, unused);
}

static quern_error *write_async_spans(const quern_profile *profile, struct json_writer *json)
{
    SCOPED_ARRAY(struct async_span) spans = {0};
    SCOPED_SET(uint32_t) names = {0};
    TRY(array_append(&spans, &profile->stacks.timeline.async_spans));
    size_t count = MIN(spans.count, MOST_ASYNC_SPANS);
    if (!count)
        return NULL;
    sort_first_items(spans.items, spans.count, count, sizeof *spans.items, compare_lengths, NULL);
    sort_items(spans.items, count, sizeof *spans.items, compare_starts, NULL);
    for (size_t i = 0; i < count; i++) {
        uint32_t name = spans.items[i].name;
        TRY(set_intern(&names, &name, &spans.items[i].name));
    }
    json_object(json, "async");
    json_uint(json, "leftOut", spans.count - count);
    JSON_INTS(json, "name", i, count, spans.items[i].name);
    JSON_INTS(json, "from", i, count, spans.items[i].from);
    JSON_INTS(json, "to", i, count, spans.items[i].to);
    json_array(json, "names");
    for (size_t i = 0; i < names.count; i++)
        json_string(json, NULL, profile_text(profile, names.items[i]));
    json_close(json);
    json_close(json);
    return NULL;
}

static void write_heap(const quern_profile *profile, const struct timeline *timeline,
                       struct json_writer *json)
{
    const struct heap_state *states = timeline->states.items;
    size_t count = timeline->states.count;
    json_object(json, "heap");
    json_string(json, "unit", span_of(time_axis_unit(timeline->axis)));
    JSON_INTS(json, "kind", i, event_count(profile), event_kind(profile, (size_t)i));
    JSON_INTS(json, "stateStep", i, timeline->moments.count,
              timeline->moments.items[i].state - (i ? timeline->moments.items[i - 1].state : 0));
    JSON_INTS(json, "time", i, count, states[i].time);
    JSON_INTS(json, "length", i, count, states[i].until - states[i].time);
    JSON_INTS(json, "size", i, count, states[i].size);
    JSON_INTS(json, "startsInput", i, count, states[i].starts_input);
    JSON_INTS(json, "isSnapshot", i, count, states[i].is_snapshot);
    JSON_INTS(json, "lacksStacks", i, count, states[i].lacks_stacks);
    JSON_INTS(json, "isMarked", i, count, states[i].is_marked);
    json_bool(json, "isFiltered", profile->origin.has_filters);
    json_close(json);
}

static quern_error *write_moments(struct page_job *job, const struct timeline *timeline,
                                  size_t width, const uint32_t *view_of_row)
{
    const quern_profile *profile = job->plan->page.profile;
    struct json_writer *json = &job->json;
    const struct moment *moments = timeline->moments.items;
    size_t count = timeline->moments.count;
    SCOPED_ARENA(scratch);
    uint32_t *order;
    TRY(order_moments(job->plan, timeline, view_of_row, &scratch, &order));
    TRY(write_async_spans(profile, json));
    if (timeline->is_of_heap)
        write_heap(profile, timeline, json);
    json_uint(json, "frequency", timeline->frequency);
    json_int(json, "from", timeline->from);
    json_int(json, "to", timeline->to);
    json_int(json, "end", timeline->end);
    json_string(json, "ranges", profile_text(profile, profile->origin.time_ranges));
    json_int(json, "slice", timeline->slicing.length);
    // Spans follow each other and cost what they last, so most of these numbers are 0.
    JSON_INTS(json, "gap", i, count,
              moments[order[i]].time -
                  (i ? moments[order[i - 1]].time + moments[order[i - 1]].length : 0));
    JSON_INTS(json, "length", i, count, moments[order[i]].length);
    JSON_INTS(json, "rowStep", i, count,
              (int64_t)moments[order[i]].row -
                  (i && timeline->slicing.count ? moments[order[i - 1]].row : 0));
    JSON_INTS(json, "calls", i, count, moments[order[i]].calls);
    JSON_INTS(json, "input", i, profile->origin.inputs > 1 ? count : 0, moments[order[i]].input);
    json_array(json, "excess");
    for (size_t column = 0; column < width; column++)
        JSON_INTS(json, NULL, i, count,
                  cost_row(&timeline->costs, width, order[i])[column] - moments[order[i]].length);
    json_close(json);
    json_close(json);
    return NULL;
}

static quern_error *write_function_sums(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    size_t width = 2 * event_count(plan->page.profile);
    SCOPED(slice_sums_free) struct slice_sums sums = {0};
    SCOPED(array_free) index_array views = {0};
    TRY(slice_sums_make(&sums, plan->page.profile, plan->view_of));
    TRY(timeline_shrink(&sums.timeline, width, MOST_FUNCTION_SUMS, 2));
    for (size_t row = 0; row < sums.rows.count; row++)
        TRY(array_push(&views, sums.rows.items[row].thread));
    json_object(&job->json, NULL);
    json_object(&job->json, "rows");
    JSON_INTS(&job->json, "function", i, views.count,
              plan->page.page_id[sums.rows.items[i].function]);
    JSON_INTS(&job->json, "thread", i, views.count, views.items[i]);
    json_close(&job->json);
    TRY(write_moments(job, &sums.timeline, width, views.items));
    return page_add_part(&job->parts, &job->json, "sums");
}

/// Leaves `timeline` without existence if it does not fit.
static quern_error *refer_to_table(const struct page_job *job, const index_array *table_rows,
                                   struct timeline *timeline, uint32_t *view_of_row)
{
    const struct page_plan *plan = job->plan;
    const struct stacks *stacks = &plan->page.profile->stacks;
    size_t width = event_count(plan->page.profile);
    SCOPED_ARENA(scratch);
    struct row_fate *fates;
    TRY(arena_new(&scratch, &fates, stacks->rows.count));
    for (size_t row = 0; row < stacks->rows.count; row++) {
        uint32_t own = fates[row].row = table_rows->items[row];
        if (own != NO_INDEX && own >= MOST_MOMENTS && stacks->timeline.slicing.count)
            return NULL;
        if (own != NO_INDEX && plan->view_of)
            view_of_row[own] = plan->view_of[stacks->rows.items[row].labels];
    }
    timeline_start_like(timeline, &stacks->timeline);
    timeline->most_moments = 0;
    TRY(timeline_merge(timeline, &stacks->timeline, width, fates));
    TRY(timeline_shrink(timeline, width, MOST_MOMENTS, FEWEST_SLICES));
    if (timeline->moments.count > MOST_MOMENTS)
        timeline_free(timeline);
    return NULL;
}

static quern_error *write_stack_rows(struct page_job *job)
{
    const struct page_rows *rows = job->rows;
    SCOPED(array_free) index_array stack_rows = {0};
    for (size_t i = 0; i < rows->positions.count; i++) {
        size_t row = rows->positions.items[i];
        if (row == NO_INDEX)
            continue;
        TRY(array_resize(&stack_rows, MAX(stack_rows.count, row + 1)));
        stack_rows.items[row] = rows->stacks.items[i];
    }
    JSON_INTS(&job->json, "stackRows", i, stack_rows.count, stack_rows.items[i]);
    return NULL;
}

quern_error *page_write_timeline(struct page_job *job)
{
    const quern_profile *profile = job->plan->page.profile;
    SCOPED_ARENA(scratch);
    SCOPED(timeline_free) struct timeline timeline = {0};
    uint32_t *view_of_row;
    TRY(arena_new(&scratch, &view_of_row, profile->stacks.rows.count));
    bool has_positions = job->rows->positions.count && !profile->stacks.timeline.lacks_lines;
    TRY(refer_to_table(job, has_positions ? &job->rows->positions : &job->rows->stacks, &timeline,
                       view_of_row));
    // Sums by slice would not give the peak of a range.
    bool has_sums = !profile->stacks.timeline.is_of_heap;
    if (!timeline.exists)
        return has_sums ? write_function_sums(job) : NULL;
    json_object(&job->json, NULL);
    if (has_positions)
        TRY(write_stack_rows(job));
    TRY(write_moments(job, &timeline, event_count(profile), view_of_row));
    TRY(page_add_part(&job->parts, &job->json, "timeline"));
    return has_sums && job->rows->are_cut && timeline.slicing.count ? write_function_sums(job)
                                                                    : NULL;
}
