#include "analysis/compare/verdict.h"

#include <math.h>

#include "analysis/compare/real_changes.h"
#include "model/events.h"

/// What is left of a lone run's noise once its pace is known.
#define PACED_LONE_NOISE 0.05
enum { MOST_RUNS_TO_ASK_FOR = 200 };

static long double limit_of(const struct change *change, percentage limit)
{
    return change->means[BASE] * (1 + (long double)limit / PERCENT / 100);
}

static struct change paced_change(const struct trial *trial, struct series series,
                                  const long double *paces)
{
    long double base_pace = 0;
    for (size_t run = 0; run < series.counts[BASE]; run++)
        base_pace += paces[run] / series.counts[BASE];
    for (size_t run = 0; run < series.counts[BASE] + series.counts[NEW]; run++)
        trial->costs[run] = series.costs[run] / paces[run] * base_pace;
    struct noise_model model = trial->model;
    model.lone_noise = PACED_LONE_NOISE;
    return change_of((struct series){trial->costs, {series.counts[BASE], series.counts[NEW]}},
                     &model);
}

/// An exact change keeps the outcome that the integers gave.
static void weigh_noise(struct gate *gate, const struct trial *trial, const long double *paces,
                        percentage limit)
{
    struct series series = trial_series(trial, gate->row, METRIC_INCLUSIVE);
    gate->change = change_of(series, &trial->model);
    if (gate->change.is_exact)
        return;
    long double most = limit_of(&gate->change, limit);
    gate->outcome = gate->change.lower > most    ? OUTCOME_REGRESSED
                    : gate->change.upper <= most ? OUTCOME_HELD
                                                 : OUTCOME_INCONCLUSIVE;
    gate->has_paced = paces;
    if (paces)
        gate->paced = paced_change(trial, series, paces);
    // The pace also hides a slowdown of everything, so it never says that the limit held.
    gate->is_decided_by_pace = paces && gate->outcome == OUTCOME_INCONCLUSIVE &&
                               gate->paced.lower > limit_of(&gate->paced, limit) &&
                               gate->change.means[NEW] > most;
    if (gate->is_decided_by_pace)
        gate->outcome = OUTCOME_REGRESSED;
    if (gate->outcome == OUTCOME_INCONCLUSIVE)
        gate->runs_to_settle =
            runs_to_settle(&gate->change, trial->model.sample_cost, most, MOST_RUNS_TO_ASK_FOR);
}

static quern_error *find_paces(struct trial *trial, const struct diff *diff,
                               const struct comparison *comparison, long double **paces)
{
    SCOPED(diff_free) struct diff functions = {0};
    *paces = NULL;
    if (trial->model.sample_cost <= 0)
        return NULL;
    if (diff->rows.count && diff->breakdowns[NEW].kind == BY_FUNCTION)
        return trial_paces(trial, diff, paces);
    TRY(diff_make(&functions, comparison, BY_FUNCTION, diff->event, 1));
    return trial_paces(trial, &functions, paces);
}

static quern_error *weigh_runs(const struct diff *diff, const struct comparison *comparison,
                               struct verdict *verdict)
{
    SCOPED(trial_free) struct trial trial = {0};
    long double *paces;
    TRY(trial_start(&trial, comparison, diff->event));
    for (enum side_id side = BASE; side <= NEW; side++) {
        verdict->runs[side] = trial.counts[side];
        verdict->samples[side] = llroundl(trial.columns[side].samples);
        verdict->is_sampled |= trial.columns[side].is_sampled;
        if (trial.columns[side].has_negatives)
            verdict->gates.count = 0;
    }
    if (!verdict->gates.count)
        return NULL;
    TRY(find_paces(&trial, diff, comparison, &paces));
    for (size_t i = 0; i < verdict->gates.count; i++)
        weigh_noise(&verdict->gates.items[i], &trial, paces, MAX(verdict->limit, 0));
    return NULL;
}

static quern_error *add_gate(struct verdict *verdict, const struct diff *diff,
                             const struct diff_row *row)
{
    struct gate gate = {row};
    for (enum side_id side = BASE; side <= NEW; side++)
        gate.costs[side] = row ? diff_value(diff, row, side, METRIC_INCLUSIVE)
                               : diff->profiles[side]->totals.items[diff->event];
    int128 growth = (int128)gate.costs[NEW] - gate.costs[BASE];
    if (growth * 100 * PERCENT > (int128)magnitude(gate.costs[BASE]) * MAX(verdict->limit, 0))
        gate.outcome = OUTCOME_REGRESSED;
    return array_push(&verdict->gates, gate);
}

static quern_error *add_named_gates(struct verdict *verdict, const struct diff *diff,
                                    const char *const *names, size_t count)
{
    SCOPED(array_free) index_array found = {0};
    for (size_t i = 0; i < count; i++)
        TRY(diff_find(diff, names[i], true, &found));
    for (size_t i = 0; i < found.count; i++)
        TRY(add_gate(verdict, diff, &diff->rows.items[found.items[i]]));
    return NULL;
}

static quern_error *warn_of_gate(const struct gate *gate, struct warnings *warnings)
{
    const struct diff_row *row = gate->row;
    const char *name = row ? diff_row_name(row)->name.data : "the total";
    TRY(warn(warnings, !gate->fails && (!gate->costs[BASE] || !gate->costs[NEW]),
             "%s is 0 on the %s side, so the limit proves nothing", name,
             gate->costs[NEW] ? "base" : "new"));
    return warn(
        warnings,
        row && (diff_row_name(row)->is_bound || (row->sides[BASE] && row->sides[BASE]->is_bound)),
        "the inclusive cost of %s is only an upper bound", name);
}

quern_error *diff_judge(const struct diff *diff, const struct comparison *comparison,
                        const char *const *names, size_t count, struct verdict *verdict,
                        struct warnings *warnings)
{
    const quern_profile *profile = diff->profiles[NEW];
    bool has_limit = verdict->limit >= 0;
    TRY(count ? add_named_gates(verdict, diff, names, count) : add_gate(verdict, diff, NULL));
    if (comparison->runs[NEW])
        TRY(weigh_runs(diff, comparison, verdict));
    else if (has_limit && (sample_counter(profile, diff->event) != NO_INDEX ||
                           event_is_time(profile, diff->event)))
        TRY(note(
            warnings,
            "'%s' varies from run to run, so this verdict may be chance; with several runs a side, "
            "--runs tells a change from noise",
            event_name(profile, diff->event).data));
    for (struct gate *gate = verdict->gates.items;
         gate && gate < verdict->gates.items + verdict->gates.count; gate++) {
        gate->fails = has_limit && gate->outcome == OUTCOME_REGRESSED;
        verdict->fails |= gate->fails;
        verdict->outcome = MAX(verdict->outcome, gate->outcome);
        if (has_limit)
            TRY(warn_of_gate(gate, warnings));
    }
    return NULL;
}

quern_error *judge_total(const struct comparison *comparison, size_t event, struct verdict *verdict)
{
    *verdict = (struct verdict){.limit = -1};
    struct diff no_rows = {{comparison->sides[BASE], comparison->sides[NEW]}, event};
    return diff_judge(&no_rows, comparison, NULL, 0, verdict, NULL);
}

void verdict_free(struct verdict *verdict)
{
    array_free(&verdict->gates);
}
