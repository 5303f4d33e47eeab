// Iterative proportional fitting. A sweep scales the stacks that hold each function in turn to its
// target, and then each group back to its total. The stacks at hand can seldom meet all targets,
// and full steps would then go round in circles. So the steps shrink, and settle on a compromise.
//
// Stacks that hold the same fitted functions in the same order are one class, and in preorder the
// classes of a function are a few runs. The shares of one class and group are one cell, and a
// group of one cell cannot change.
#include "analysis/estimate/fit.h"

#include <math.h>

#include "base/digraph.h"

enum { FEWEST_SWEEPS = 40, MOST_SWEEPS = 300, LARGEST_STEP = 2 };
/// How many numbers all sweeps may touch, beyond the fewest.
enum { WORK_BUDGET = 45000000 };
/// The power to which steps are raised in the end.
#define LAST_DAMPING 0.05

struct cell_key {
    uint32_t class, group;
};

struct run {
    uint32_t start, end;
};

struct fitted {
    double wanted; ///< Of the cells that can change.
    bool is_bound;
};

struct solver {
    struct fit *fit;
    struct arena arena;
    struct tree classes; ///< Keyed by the place in `fitted`.
    uint32_t *class_of;  ///< By stack.
    struct run *runs;    ///< By class: its subtree, in preorder.
    struct fitted *fitted;
    size_t fitted_count;
    struct buckets classes_of; ///< By fitted function: those that it starts.

    SET(struct cell_key) cells;
    uint32_t *cell_of;       ///< By share.
    double *guesses;         ///< By cell.
    struct buckets by_group; ///< The cells of the groups that have several.
    uint32_t *places;        ///< By member of `by_group`: its class, in preorder.
    double *weights, *best;  ///< Likewise.
    double *masses, *scaled; ///< By class, in preorder.
    double total;            ///< Of the cells that can change.
};

static void solver_free(struct solver *solver)
{
    arena_free(&solver->arena);
    tree_free(&solver->classes);
    set_free(&solver->cells);
}

static int compare_targets(const void *a, const void *b, void *context)
{
    const struct fit *fit = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(fit->targets.items[right].inclusive, fit->targets.items[left].inclusive);
    return order ? order : ORDER(left, right);
}

static quern_error *choose_functions(struct solver *solver, uint32_t **place_of)
{
    const struct fit *fit = solver->fit;
    size_t count = fit->targets.count;
    uint32_t *order;
    TRY(arena_new(&solver->arena, &order, count));
    TRY(arena_new_indexes(&solver->arena, place_of, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    solver->fitted_count = MIN(count, fit->most_functions);
    sort_first_items(order, count, solver->fitted_count, sizeof *order, compare_targets, fit);
    TRY(arena_new(&solver->arena, &solver->fitted, solver->fitted_count));
    for (uint32_t i = 0; i < solver->fitted_count; i++) {
        struct fit_target target = fit->targets.items[order[i]];
        solver->fitted[i] = (struct fitted){(double)target.inclusive, target.is_bound};
        (*place_of)[order[i]] = i;
    }
    return NULL;
}

static quern_error *find_classes(struct solver *solver)
{
    const struct tree *stacks = &solver->fit->stacks;
    uint32_t *place_of, *fitted_at;
    bool *is_nested;
    TRY(choose_functions(solver, &place_of));
    TRY(arena_new_indexes(&solver->arena, &fitted_at, tree_size(stacks)));
    TRY(arena_new(&solver->arena, &solver->class_of, tree_size(stacks)));
    for (uint32_t stack = 1; stack < tree_size(stacks); stack++)
        fitted_at[stack] = place_of[tree_at(stacks, stack).key];
    TRY(tree_find_nested(stacks, fitted_at, solver->fitted_count, &solver->arena, &is_nested));
    for (uint32_t stack = 1; stack < tree_size(stacks); stack++) {
        solver->class_of[stack] = solver->class_of[tree_at(stacks, stack).parent];
        if (fitted_at[stack] != NO_INDEX && !is_nested[stack])
            TRY(tree_descend(&solver->classes, &solver->class_of[stack], fitted_at[stack]));
    }
    return NULL;
}

static struct cell_key cell_key_of(const struct solver *solver, size_t place)
{
    const struct fit_share *share = &solver->fit->shares.items[place];
    return (struct cell_key){solver->class_of[share->stack], share->group};
}

static quern_error *find_cells(struct solver *solver)
{
    const struct fit *fit = solver->fit;
    TRY(arena_new(&solver->arena, &solver->cell_of, fit->shares.count));
    TRY(arena_new(&solver->arena, &solver->guesses, fit->shares.count));
    for (size_t i = 0; i < fit->shares.count; i++) {
        struct cell_key key = cell_key_of(solver, i),
                        later =
                            cell_key_of(solver, MIN(i + PREFETCH_DISTANCE, fit->shares.count - 1));
        set_prefetch(&solver->cells, &later);
        TRY(set_intern(&solver->cells, &key, &solver->cell_of[i]));
        solver->guesses[solver->cell_of[i]] += fit->shares.items[i].guess;
    }
    return NULL;
}

/// Takes the groups of one cell off the targets. Classes that hold no other get no place.
static quern_error *set_aside_fixed(struct solver *solver)
{
    const struct fit *fit = solver->fit;
    size_t class_count = tree_size(&solver->classes);
    uint32_t *sizes, *groups, *functions;
    double *fixed;
    TRY(arena_new(&solver->arena, &sizes, fit->group_totals.count));
    TRY(arena_new_indexes(&solver->arena, &groups, solver->cells.count));
    TRY(arena_new_indexes(&solver->arena, &functions, class_count));
    TRY(arena_new(&solver->arena, &fixed, class_count));
    TRY(arena_new(&solver->arena, &solver->runs, class_count));
    for (size_t cell = 0; cell < solver->cells.count; cell++)
        sizes[solver->cells.items[cell].group]++;
    // For now a run starts at 1 if its class has a place, and ends at the size of its subtree.
    struct run *runs = solver->runs;
    for (size_t cell = 0; cell < solver->cells.count; cell++) {
        struct cell_key key = solver->cells.items[cell];
        if (sizes[key.group] > 1 && fit->group_totals.items[key.group]) {
            groups[cell] = key.group;
            runs[key.class] = (struct run){1, 1};
        } else {
            fixed[key.class] += (double)fit->group_totals.items[key.group];
        }
    }
    for (uint32_t class = (uint32_t)class_count; --class;) {
        struct tree_node node = tree_at(&solver->classes, class);
        fixed[node.parent] += fixed[class];
        runs[node.parent].end += runs[class].end;
        solver->fitted[node.key].wanted -= fixed[class];
        functions[class] = runs[class].end ? node.key : NO_INDEX;
    }
    TRY(buckets_fill(&solver->by_group, &solver->arena, fit->group_totals.count, groups,
                     solver->cells.count));
    return buckets_fill(&solver->classes_of, &solver->arena, solver->fitted_count, functions,
                        class_count);
}

static quern_error *place_classes(struct solver *solver)
{
    size_t class_count = tree_size(&solver->classes),
           count = solver->by_group.starts[solver->by_group.count];
    struct run *runs = solver->runs;
    uint32_t *next;
    TRY(arena_new(&solver->arena, &next, class_count));
    next[TREE_ROOT] = runs[TREE_ROOT].start;
    runs[TREE_ROOT].start = 0;
    for (uint32_t class = 1; class < class_count; class ++) {
        uint32_t *start = &next[tree_at(&solver->classes, class).parent];
        next[class] = *start + runs[class].start;
        runs[class] = (struct run){*start, *start + runs[class].end};
        *start = runs[class].end;
    }
    TRY(arena_new(&solver->arena, &solver->masses, runs[TREE_ROOT].end));
    TRY(arena_new(&solver->arena, &solver->scaled, (size_t)runs[TREE_ROOT].end + 1));
    TRY(arena_new(&solver->arena, &solver->places, count));
    TRY(arena_new(&solver->arena, &solver->weights, count));
    TRY(arena_new(&solver->arena, &solver->best, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t cell = solver->by_group.members[i];
        solver->places[i] = runs[solver->cells.items[cell].class].start;
        solver->weights[i] = solver->guesses[cell];
    }
    return NULL;
}

/// Multiplies each cell by its class's item of `scaled`, and brings each group to its total.
static void scale_groups(struct solver *solver)
{
    const uint32_t *starts = solver->by_group.starts, *places = solver->places;
    double *weights = solver->weights;
    memset(solver->masses, 0, solver->runs[TREE_ROOT].end * sizeof *solver->masses);
    solver->total = 0;
    for (size_t group = 0; group < solver->by_group.count; group++) {
        if (starts[group] == starts[group + 1])
            continue;
        double sum = 0, total = (double)solver->fit->group_totals.items[group];
        // No weight may reach 0, from which there is no way back.
        for (size_t i = starts[group]; i < starts[group + 1]; i++)
            sum += weights[i] = weights[i] * solver->scaled[places[i]] + 1e-30;
        double factor = total / sum;
        for (size_t i = starts[group]; i < starts[group + 1]; i++)
            solver->masses[places[i]] += weights[i] *= factor;
        solver->total += total;
    }
}

/// Uses `scaled` for running sums.
static double worst_error(struct solver *solver)
{
    double *sums = solver->scaled, worst = 0;
    sums[0] = 0;
    for (size_t i = 0; i < solver->runs[TREE_ROOT].end; i++)
        sums[i + 1] = sums[i] + solver->masses[i];
    for (size_t i = 0; i < solver->fitted_count; i++) {
        double error = -solver->fitted[i].wanted;
        for (size_t j = solver->classes_of.starts[i]; j < solver->classes_of.starts[i + 1]; j++) {
            struct run run = solver->runs[solver->classes_of.members[j]];
            error += sums[run.end] - sums[run.start];
        }
        if (solver->classes_of.starts[i] < solver->classes_of.starts[i + 1])
            worst = MAX(worst, solver->fitted[i].is_bound ? error : fabs(error));
    }
    return worst;
}

static double sum_of(const double *numbers, struct run run)
{
    double sums[4] = {0};
    size_t at = run.start;
    for (; at + COUNT_OF(sums) <= run.end; at += COUNT_OF(sums))
        for (size_t lane = 0; lane < COUNT_OF(sums); lane++)
            sums[lane] += numbers[at + lane];
    for (; at < run.end; at++)
        sums[0] += numbers[at];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Leaves in `scaled` the factor of each class.
static void scale_functions(struct solver *solver, double damping)
{
    const struct buckets *classes = &solver->classes_of;
    size_t count = solver->runs[TREE_ROOT].end;
    double *scaled = solver->scaled, total = solver->total;
    memcpy(scaled, solver->masses, count * sizeof *scaled);
    for (size_t i = 0; i < solver->fitted_count; i++) {
        const struct fitted *function = &solver->fitted[i];
        double mass = 0;
        for (size_t j = classes->starts[i]; j < classes->starts[i + 1]; j++)
            mass += sum_of(scaled, solver->runs[classes->members[j]]);
        double share = mass / total, wanted = function->wanted / solver->total;
        if (share <= 0 || share >= 1 - 1e-9 || (function->is_bound && share <= wanted))
            continue;
        // The odds, since the total grows with the function's stacks.
        double step = wanted <= 0   ? 0
                      : wanted >= 1 ? INFINITY
                                    : wanted * (1 - share) / (share * (1 - wanted));
        step = MAX(MIN(pow(step, damping), LARGEST_STEP), 1.0 / LARGEST_STEP);
        total += mass * (step - 1);
        for (size_t j = classes->starts[i]; j < classes->starts[i + 1]; j++) {
            struct run run = solver->runs[classes->members[j]];
            for (size_t at = run.start; at < run.end; at++)
                scaled[at] *= step;
        }
    }
    for (size_t at = 0; at < count; at++)
        scaled[at] *= solver->total / total / solver->masses[at];
}

static void solve(struct solver *solver)
{
    size_t count = solver->by_group.starts[solver->by_group.count];
    double work = 4 * (double)count, least_error = INFINITY;
    for (size_t j = 0; j < solver->classes_of.starts[solver->fitted_count]; j++) {
        struct run run = solver->runs[solver->classes_of.members[j]];
        work += 8 + run.end - run.start;
    }
    size_t sweeps = (size_t)MIN(MAX(WORK_BUDGET / work, FEWEST_SWEEPS), MOST_SWEEPS);
    for (size_t at = 0; at < solver->runs[TREE_ROOT].end; at++)
        solver->scaled[at] = 1;
    for (size_t sweep = 0;; sweep++) {
        scale_groups(solver);
        double error = worst_error(solver);
        if (error < least_error) {
            least_error = error;
            memcpy(solver->best, solver->weights, count * sizeof *solver->best);
        }
        if (sweep == sweeps || error <= solver->fit->tolerance)
            return;
        scale_functions(solver, MAX(1 - 2 * (double)sweep / (double)sweeps, LAST_DAMPING));
    }
}

struct rounding {
    double sum, done;
    int64_t given;
    uint32_t last_share;
};

/// Each share gets the rounded running sum of its group, less that of the share before.
static quern_error *round_shares(struct solver *solver)
{
    struct fit *fit = solver->fit;
    double *factors;
    struct rounding *groups;
    TRY(arena_new(&solver->arena, &factors, solver->cells.count));
    TRY(arena_new(&solver->arena, &groups, fit->group_totals.count));
    for (size_t cell = 0; cell < solver->cells.count; cell++)
        factors[cell] = 1;
    for (size_t i = 0; i < solver->by_group.starts[solver->by_group.count]; i++)
        factors[solver->by_group.members[i]] =
            solver->best[i] / solver->guesses[solver->by_group.members[i]];
    for (uint32_t i = 0; i < fit->shares.count; i++) {
        struct fit_share *share = &fit->shares.items[i];
        groups[share->group].sum += share->guess *= factors[solver->cell_of[i]];
        groups[share->group].last_share = i;
    }
    for (size_t i = 0; i < fit->shares.count; i++) {
        struct fit_share *share = &fit->shares.items[i];
        struct rounding *group = &groups[share->group];
        int64_t total = fit->group_totals.items[share->group];
        group->done += share->guess;
        double reached = group->done / group->sum * (double)total + 0.5;
        int64_t given =
            i == group->last_share || !(reached < (double)total) ? total : (int64_t)reached;
        share->cost = MAX(given - group->given, 0);
        group->given += share->cost;
    }
    return NULL;
}

quern_error *fit_run(struct fit *fit)
{
    SCOPED(solver_free) struct solver solver = {fit};
    TRY(find_classes(&solver));
    TRY(find_cells(&solver));
    TRY(set_aside_fixed(&solver));
    TRY(place_classes(&solver));
    if (solver.runs[TREE_ROOT].end)
        solve(&solver);
    return round_shares(&solver);
}

void fit_free(struct fit *fit)
{
    tree_free(&fit->stacks);
    array_free(&fit->shares);
    array_free(&fit->group_totals);
    array_free(&fit->targets);
}
