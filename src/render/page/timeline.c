// The timeline of a report page, whose moments refer to the rows of one of its tables of stacks.
#include "render/page/file.h"
#include "render/page/jobs.h"

/// In numbers, as the other budgets are.
enum { TIMELINE_BUDGET = 1800000, NUMBERS_PER_MOMENT = 4, FEWEST_SLICES = 20 };

struct moment_order {
    const struct moment *moments;
    const uint32_t *view_of_row;
    bool by_row; ///< Within a slice, where that compresses best.
};

static int compare_moments(const void *a, const void *b, void *context)
{
    const struct moment_order *by = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    const struct moment *first = &by->moments[left], *second = &by->moments[right];
    int order = ORDER(by->view_of_row[first->row], by->view_of_row[second->row]);
    order = order ? order : ORDER(first->time, second->time);
    return order ? order : by->by_row ? ORDER(first->row, second->row) : ORDER(left, right);
}

static void write_moments(struct json_writer *json, const struct timeline *timeline, size_t width,
                          const uint32_t *order)
{
    const struct moment *moments = timeline->moments.items;
    size_t count = timeline->moments.count;
    // Spans follow each other and cost what they last, so most of these numbers are 0.
    JSON_INTS(json, "gap", i, count,
              moments[order[i]].time -
                  (i ? moments[order[i - 1]].time + moments[order[i - 1]].length : 0));
    JSON_INTS(json, "length", i, count, moments[order[i]].length);
    JSON_INTS(json, "rowStep", i, count,
              (int64_t)moments[order[i]].row -
                  (i && timeline->slicing.count ? moments[order[i - 1]].row : 0));
    JSON_INTS(json, "calls", i, count, moments[order[i]].calls);
    json_array(json, "excess");
    for (size_t event = 0; event < width; event++)
        JSON_INTS(json, NULL, i, count,
                  cost_row(&timeline->costs, width, order[i])[event] - moments[order[i]].length);
    json_close(json);
}

quern_error *page_write_timeline(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    const struct stacks *stacks = &plan->page.profile->stacks;
    const index_array *table_rows = job->table_rows;
    size_t width = event_count(plan->page.profile),
           most = TIMELINE_BUDGET / (NUMBERS_PER_MOMENT + width);
    SCOPED_ARENA(scratch);
    SCOPED(timeline_free) struct timeline timeline = {0};
    struct row_fate *fates;
    uint32_t *view_of_row, *order;
    TRY(arena_new(&scratch, &fates, stacks->rows.count));
    TRY(arena_new(&scratch, &view_of_row, stacks->rows.count));
    for (size_t row = 0; row < stacks->rows.count; row++) {
        fates[row].row = table_rows->items[row];
        if (fates[row].row != NO_INDEX && plan->view_of)
            view_of_row[fates[row].row] = plan->view_of[stacks->rows.items[row].labels];
    }
    timeline_start_like(&timeline, &stacks->timeline);
    timeline.most_moments = 0;
    TRY(timeline_merge(&timeline, &stacks->timeline, width, fates));
    TRY(timeline_shrink(&timeline, width, most, FEWEST_SLICES));
    if (timeline.moments.count > 3 * most)
        return note(&job->warnings, "the page has no timeline, since the stacks are too many and "
                                    "too different even to sum them by slices of time");
    TRY(arena_new(&scratch, &order, timeline.moments.count));
    for (uint32_t i = 0; i < timeline.moments.count; i++)
        order[i] = i;
    sort_items(
        order, timeline.moments.count, sizeof *order, compare_moments,
        &(struct moment_order){timeline.moments.items, view_of_row, timeline.slicing.count > 0});

    struct json_writer *json = &job->json;
    json_object(json, NULL);
    json_string(json, "table", span_of(job->table_name));
    json_uint(json, "frequency", timeline.frequency);
    json_int(json, "from", timeline.from);
    json_int(json, "to", timeline.to);
    json_int(json, "end", timeline.end);
    json_int(json, "slice", timeline.slicing.length);
    write_moments(json, &timeline, width, order);
    json_close(json);
    return page_add_part(&job->parts, json, "timeline");
}
