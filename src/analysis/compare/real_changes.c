#include "analysis/compare/real_changes.h"

#include "model/events.h"

/// What a lone run of a sampled or a timed event is taken to deviate by, as a logarithm.
#define LONE_NOISE 0.25
/// In samples: a row with fewer in all runs is not tested, and one with a lower mean sets no pace.
enum { FEWEST_TESTED = 10, FEWEST_STEADY = 20 };
enum { FEWEST_PACEMAKERS = 3 };

static size_t run_count(const struct trial *trial)
{
    return trial->counts[BASE] + trial->counts[NEW];
}

static long double sum_of(struct series series)
{
    long double sum = 0;
    for (size_t run = 0; run < series.counts[BASE] + series.counts[NEW]; run++)
        sum += series.costs[run];
    return sum;
}

quern_error *trial_start(struct trial *trial, const struct comparison *comparison, size_t event)
{
    const quern_profile *profile = comparison->sides[NEW];
    for (enum side_id side = BASE; side <= NEW; side++) {
        TRY(run_column_make(&trial->columns[side], comparison->runs[side], profile, event,
                            &trial->arena));
        trial->counts[side] = comparison->runs[side]->list.count;
    }
    TRY(arena_new(&trial->arena, &trial->costs, run_count(trial)));
    long double samples = trial->columns[BASE].samples + trial->columns[NEW].samples;
    bool is_sampled = trial->columns[BASE].is_sampled || trial->columns[NEW].is_sampled;
    trial->model.sample_cost =
        samples > 0 ? (double)(sum_of(trial_series(trial, NULL, METRIC_SELF)) / samples)
                    : is_sampled;
    trial->model.lone_noise =
        trial->model.sample_cost > 0 || event_is_time(profile, event) ? LONE_NOISE : 0;
    noise_set_level(&trial->model, USUAL_ALPHA, run_count(trial));
    return NULL;
}

void trial_free(struct trial *trial)
{
    arena_free(&trial->arena);
}

struct series trial_series(const struct trial *trial, const struct diff_row *row,
                           enum metric metric)
{
    for (enum side_id side = BASE; side <= NEW; side++)
        run_column_read(&trial->columns[side], row ? row->test->keys[side] : KEY_OF_TOTAL,
                        metric == METRIC_INCLUSIVE,
                        trial->costs + (side == NEW ? trial->counts[BASE] : 0));
    return (struct series){trial->costs, {trial->counts[BASE], trial->counts[NEW]}};
}

static bool has_negatives(const struct trial *trial)
{
    return trial->columns[BASE].has_negatives || trial->columns[NEW].has_negatives;
}

static quern_error *test_rows(struct diff *diff, const struct comparison *comparison,
                              const struct trial *trial)
{
    struct row_test *tests;
    TRY(arena_new(&diff->arena, &tests, diff->rows.count));
    for (size_t i = 0; i < diff->rows.count; i++) {
        struct diff_row *row = &diff->rows.items[i];
        row->test = &tests[i];
        for (enum side_id side = BASE; side <= NEW; side++) {
            tests[i].keys[side] = NO_INDEX;
            if (row->sides[side])
                TRY(runs_find(comparison->runs[side], comparison->sides[side],
                              diff->breakdowns[NEW].kind, row->sides[side], &tests[i].keys[side]));
        }
        long double sum = sum_of(trial_series(trial, row, METRIC_SELF));
        tests[i].is_tested = sum > 0 && sum >= FEWEST_TESTED * trial->model.sample_cost;
        diff->tested += tests[i].is_tested;
    }
    // Among many rows some would differ by chance, so they share the chance of one mistake.
    struct noise_model model = trial->model;
    noise_set_level(&model, USUAL_ALPHA / (double)MAX(diff->tested, 1), run_count(trial));
    for (size_t i = 0; i < diff->rows.count; i++) {
        tests[i].change = change_of(trial_series(trial, &diff->rows.items[i], METRIC_SELF), &model);
        tests[i].is_significant = tests[i].is_tested && change_is_real(&tests[i].change);
    }
    return NULL;
}

quern_error *diff_test_rows(struct diff *diff, const struct comparison *comparison)
{
    SCOPED(trial_free) struct trial trial = {0};
    TRY(trial_start(&trial, comparison, diff->event));
    if (has_negatives(&trial))
        return error_new(
            "'%s' has negative costs, so its runs cannot be compared; leave out --runs",
            event_name(comparison->sides[NEW], diff->event).data);
    return test_rows(diff, comparison, &trial);
}

static bool is_steady(const struct trial *trial, const struct diff_row *row)
{
    const long double *means = row->test->change.means;
    if (row->test->is_significant ||
        MIN(means[BASE], means[NEW]) < FEWEST_STEADY * trial->model.sample_cost)
        return false;
    struct series series = trial_series(trial, row, METRIC_SELF);
    for (size_t run = 0; run < run_count(trial); run++)
        if (series.costs[run] <= 0)
            return false;
    return true;
}

static int compare_ratios(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(*(const long double *)a, *(const long double *)b);
}

quern_error *trial_paces(struct trial *trial, const struct diff *functions, long double **paces)
{
    SCOPED(array_free) index_array steady = {0};
    size_t runs = run_count(trial);
    long double *ratios;
    *paces = NULL;
    for (uint32_t i = 0; trial->model.sample_cost > 0 && i < functions->rows.count; i++)
        if (is_steady(trial, &functions->rows.items[i]))
            TRY(array_push(&steady, i));
    if (steady.count < FEWEST_PACEMAKERS)
        return NULL;
    TRY(arena_new(&trial->arena, &ratios, runs * steady.count));
    TRY(arena_new(&trial->arena, paces, runs));
    for (size_t i = 0; i < steady.count; i++) {
        struct series series =
            trial_series(trial, &functions->rows.items[steady.items[i]], METRIC_SELF);
        long double mean = sum_of(series) / runs;
        for (size_t run = 0; run < runs; run++)
            ratios[run * steady.count + i] = series.costs[run] / mean;
    }
    for (size_t run = 0; run < runs; run++, ratios += steady.count) {
        sort_items(ratios, steady.count, sizeof *ratios, compare_ratios, NULL);
        (*paces)[run] = (ratios[(steady.count - 1) / 2] + ratios[steady.count / 2]) / 2;
    }
    return NULL;
}

quern_error *real_changes_make(const struct comparison *comparison, size_t event,
                               struct arena *arena, int8_t **signs)
{
    SCOPED(trial_free) struct trial trial = {0};
    SCOPED(diff_free) struct diff diff = {0};
    *signs = NULL;
    if (!comparison->runs[NEW])
        return NULL;
    TRY(trial_start(&trial, comparison, event));
    TRY(arena_new(arena, signs, comparison->sides[NEW]->functions.count));
    if (has_negatives(&trial))
        return NULL;
    TRY(diff_pair(&diff, comparison, BY_FUNCTION));
    TRY(test_rows(&diff, comparison, &trial));
    for (size_t i = 0; i < diff.rows.count; i++) {
        const struct diff_row *row = &diff.rows.items[i];
        if (row->test->is_significant)
            (*signs)[diff_row_function(comparison, row)] =
                (int8_t)ORDER(row->test->change.means[NEW], row->test->change.means[BASE]);
    }
    return NULL;
}
