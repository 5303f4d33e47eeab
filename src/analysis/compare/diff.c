#include "analysis/compare/diff.h"

#include "analysis/compare/matching.h"
#include "analysis/compare/real_changes.h"
#include "analysis/views/lookup.h"

int64_t diff_value(const struct diff *diff, const struct diff_row *row, enum side_id side,
                   enum metric metric)
{
    const struct breakdown_row *found = row->sides[side];
    if (!found || !diff_has_metric(diff, metric))
        return 0;
    return metric == METRIC_CALLS
               ? found->calls
               : (metric == METRIC_SELF ? found->self : found->inclusive)[diff->event];
}

uint32_t diff_row_function(const struct comparison *comparison, const struct diff_row *row)
{
    uint32_t function = diff_row_name(row)->function;
    return function == NO_INDEX
               ? NO_INDEX
               : comparison_function(comparison, row->sides[NEW] ? NEW : BASE, function);
}

quern_error *diff_find(const struct diff *diff, const char *name, bool is_strict, index_array *rows)
{
    SCOPED(breakdown_free) struct breakdown both = {.is_of_part = diff->breakdowns[NEW].is_of_part};
    for (size_t i = 0; i < diff->rows.count; i++)
        TRY(array_push(&both.rows, *diff_row_name(&diff->rows.items[i])));
    return (is_strict ? lookup_sole_function : lookup_function)(&both, span_of(name), diff->event,
                                                                rows);
}

bool diff_is_inexact(const struct diff *diff, const struct diff_row *row, enum metric metric)
{
    bool is_inexact = false;
    for (int side = BASE; side <= NEW; side++)
        is_inexact |=
            row->sides[side] && (diff->profiles[side]->origin.is_estimate ||
                                 (metric == METRIC_INCLUSIVE && row->sides[side]->is_bound));
    return is_inexact;
}

bool diff_has_metric(const struct diff *diff, enum metric metric)
{
    if (diff->breakdowns[NEW].kind == BY_LINE)
        return metric == METRIC_SELF;
    const quern_profile *base = diff->profiles[BASE];
    return metric != METRIC_CALLS ||
           ((!base || base->origin.counts_calls) && diff->profiles[NEW]->origin.counts_calls);
}

static uint64_t movement(const struct diff *diff, const struct diff_row *row, enum metric metric)
{
    return difference(diff_value(diff, row, BASE, metric), diff_value(diff, row, NEW, metric));
}

static bool is_significant(const struct diff_row *row)
{
    return row->test && row->test->is_significant;
}

struct row_order {
    const struct diff *diff;
    enum metric first;
};

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct row_order *by = context;
    if (by->first == METRIC_COUNT)
        return breakdown_row_compare(diff_row_name(a), diff_row_name(b));
    int order = ORDER(is_significant(b), is_significant(a));
    if (!order)
        order = ORDER(movement(by->diff, b, by->first), movement(by->diff, a, by->first));
    // Among equals, callers come before what they call, as in a report.
    if (!order && by->first == METRIC_INCLUSIVE)
        order = ORDER(movement(by->diff, a, METRIC_SELF), movement(by->diff, b, METRIC_SELF));
    for (enum metric metric = 0; !order && metric < METRIC_COUNT; metric++)
        order = ORDER(movement(by->diff, b, metric), movement(by->diff, a, metric));
    return order ? order : breakdown_row_compare(diff_row_name(a), diff_row_name(b));
}

void diff_sort(struct diff *diff, enum metric first, size_t wanted)
{
    for (size_t i = 0; i < diff->rows.count; i++)
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            diff->largest[metric] =
                MAX(diff->largest[metric], movement(diff, &diff->rows.items[i], metric));
    sort_first_items(diff->rows.items, diff->rows.count,
                     wanted ? MIN(wanted, diff->rows.count) : diff->rows.count,
                     sizeof(struct diff_row), compare_rows, &(struct row_order){diff, first});
}

/// For each row of the base, its partner on the new side or NO_INDEX.
static quern_error *find_partners(const struct diff *diff, const struct comparison *comparison,
                                  struct arena *arena, uint32_t **rows)
{
    const struct breakdown *before = &diff->breakdowns[BASE], *after = &diff->breakdowns[NEW];
    if (after->kind != BY_FUNCTION)
        return match_rows(before, after, arena, rows);
    TRY(arena_new(arena, rows, before->rows.count));
    for (size_t i = 0; i < before->rows.count; i++) {
        struct partner partner = comparison->partners[before->rows.items[i].function];
        (*rows)[i] = partner.is_matched ? after->row_of_function[partner.function] : NO_INDEX;
    }
    return NULL;
}

quern_error *diff_pair(struct diff *diff, const struct comparison *comparison,
                       enum breakdown_kind by)
{
    const quern_profile *base = comparison->sides[BASE], *now = comparison->sides[NEW];
    *diff = (struct diff){{base, now}, now->default_event, comparison->is_normalized};
    const struct breakdown *before = &diff->breakdowns[BASE], *after = &diff->breakdowns[NEW];
    SCOPED_ARENA(scratch);
    uint32_t *partners;
    if (base)
        TRY(breakdown_make(&diff->breakdowns[BASE], base, by));
    TRY(breakdown_make(&diff->breakdowns[NEW], now, by));
    TRY(find_partners(diff, comparison, &scratch, &partners));
    for (size_t i = 0; i < after->rows.count; i++)
        TRY(array_push(&diff->rows, (struct diff_row){{NULL, &after->rows.items[i]}}));
    for (size_t i = 0; i < before->rows.count; i++) {
        if (partners[i] == NO_INDEX)
            TRY(array_push(&diff->rows, (struct diff_row){{&before->rows.items[i], NULL}}));
        else
            diff->rows.items[partners[i]].sides[BASE] = &before->rows.items[i];
    }
    return NULL;
}

quern_error *diff_make(struct diff *diff, const struct comparison *comparison,
                       enum breakdown_kind by, size_t event, size_t wanted)
{
    TRY(diff_pair(diff, comparison, by));
    diff->event = event;
    diff->has_runs = comparison->runs[NEW];
    if (diff->has_runs)
        TRY(diff_test_rows(diff, comparison));
    for (const struct diff_row *row = diff->rows.items;
         row && row < diff->rows.items + diff->rows.count; row++)
        diff->changed += row->test ? is_significant(row)
                                   : movement(diff, row, METRIC_SELF) ||
                                         movement(diff, row, METRIC_INCLUSIVE) ||
                                         movement(diff, row, METRIC_CALLS);
    diff_sort(diff, METRIC_SELF, wanted);
    return NULL;
}

void diff_free(struct diff *diff)
{
    breakdown_free(&diff->breakdowns[BASE]);
    breakdown_free(&diff->breakdowns[NEW]);
    array_free(&diff->rows);
    arena_free(&diff->arena);
}
