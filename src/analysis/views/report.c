#include "analysis/views/report.h"

static int64_t ranking_cost(const struct report_settings *settings, const struct breakdown_row *row,
                            uint32_t event)
{
    return (settings->by_inclusive && row->inclusive ? row->inclusive : row->self)[event];
}

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct report_settings *settings = context;
    const struct breakdown_row *left = a, *right = b;
    for (size_t i = 0; i < settings->sort.count; i++) {
        uint32_t event = settings->sort.events[i];
        int order = ORDER(magnitude(ranking_cost(settings, right, event)),
                          magnitude(ranking_cost(settings, left, event)));
        if (order)
            return order;
    }
    // Among equals, callers come before what they call.
    uint32_t event = settings->sort.events[0];
    int order = 0;
    if (settings->by_inclusive)
        order = ORDER(magnitude(left->self[event]), magnitude(right->self[event]));
    else if (left->inclusive)
        order = ORDER(magnitude(right->inclusive[event]), magnitude(left->inclusive[event]));
    return order ? order : breakdown_row_compare(left, right);
}

quern_error *report_make(struct report *report, const quern_profile *profile,
                         const struct report_settings *settings)
{
    *report = (struct report){.profile = profile, .settings = *settings};
    TRY(breakdown_make(&report->breakdown, profile, settings->by));
    struct breakdown_row *rows = report->breakdown.rows.items;
    size_t count = report->breakdown.rows.count,
           limit = settings->top ? MIN(settings->top, count) : count;
    sort_first_items(rows, count, limit, sizeof *rows, compare_rows, settings);

    uint32_t event = settings->sort.events[0];
    while (report->shown_rows < limit &&
           reaches_share(ranking_cost(settings, &rows[report->shown_rows], event),
                         profile->totals.items[event], settings->threshold))
        report->shown_rows++;
    for (size_t i = report->shown_rows; i < count; i++)
        TRY(cost_add(&report->self_left_out, rows[i].self[event]));
    return settings->finds_largest_stack && profile->shape == SHAPE_STACKS
               ? largest_stack_find(&report->largest_stack, profile, event)
               : NULL;
}

void report_free(struct report *report)
{
    breakdown_free(&report->breakdown);
    array_free(&report->largest_stack.functions);
}
