// For each row, this climbs the old tree to the nearest stack that has been carried over, and
// then makes the missing frames on the way back down. So each frame is looked up once per root.
#include "model/remap.h"

#include "base/digraph.h"
#include "model/builder.h"

/// Where an old stack went. That holds only for the rows under one root.
struct destination {
    uint32_t stack;
    uint32_t root; ///< Plus one, so that 0 is none.
    bool has_lost_frame;
};

struct remapper {
    quern_profile *profile;
    struct stacks *old;
    const struct remap *remap;
    struct arena arena;
    struct destination *destinations; ///< By old stack.
    uint32_t *locations;              ///< By old location, with NO_INDEX until it is needed.
    struct row_fate *row_fates;       ///< By old row, if there is a timeline.
    index_array way;
    bool stays_distinct; ///< No two old stacks can meet, so new ones need no search.
};

static void remapper_free(struct remapper *remapper)
{
    arena_free(&remapper->arena);
    array_free(&remapper->way);
}

static bool has_fate(const struct remap *remap, uint32_t stack, enum stack_fate fate)
{
    return remap->fates && remap->fates[stack] & fate;
}

/// Moves `*stack` inward by the innermost frame of an old stack.
static quern_error *add_frame(struct remapper *remapper, uint32_t old_stack, uint32_t *stack)
{
    struct stacks *stacks = &remapper->profile->stacks;
    uint32_t old = tree_at(&remapper->old->tree, old_stack).key;
    if (has_fate(remapper->remap, old_stack, LOSES_HOST)) {
        struct location alone = remapper->old->locations.items[old];
        alone.is_inlined = false;
        return build_frame(remapper->profile, alone, stack);
    }
    uint32_t *location = &remapper->locations[old];
    if (*location == NO_INDEX && remapper->remap->locations)
        *location = remapper->remap->locations[old];
    else if (*location == NO_INDEX)
        TRY(dense_set_intern(&stacks->locations, &remapper->old->locations.items[old], location));
    return remapper->stays_distinct ? tree_append(&stacks->tree, stack, *location)
                                    : tree_descend(&stacks->tree, stack, *location);
}

static bool is_folded(const struct remapper *remapper, uint32_t old_stack, uint32_t caller)
{
    const struct stacks *old = remapper->old;
    return has_fate(remapper->remap, old_stack, FOLDS_RECURSION) && caller != TREE_ROOT &&
           stack_location(remapper->profile, caller)->function ==
               old->locations.items[tree_at(&old->tree, old_stack).key].function;
}

/// Puts the innermost frame of an old stack in the place of that of `*stack`.
static quern_error *fold_frame(struct remapper *remapper, uint32_t old_stack, uint32_t *stack)
{
    quern_profile *profile = remapper->profile;
    const struct stacks *old = remapper->old;
    const struct location *outer = stack_location(profile, *stack);
    struct location inner = old->locations.items[tree_at(&old->tree, old_stack).key];
    inner.type = outer->type;
    inner.is_inlined &= outer->is_inlined;
    *stack = tree_at(&profile->stacks.tree, *stack).parent;
    return build_frame(profile, inner, stack);
}

/// Turns an old stack into the new one under `root`.
static quern_error *move_stack(struct remapper *remapper, uint32_t root, uint32_t *stack)
{
    struct destination *destinations = remapper->destinations;
    index_array *way = &remapper->way;
    uint32_t old = *stack;
    for (; old != TREE_ROOT && destinations[old].root != root + 1;
         old = tree_at(&remapper->old->tree, old).parent)
        TRY(array_push(way, old));
    *stack = old == TREE_ROOT ? root : destinations[old].stack;
    while (way->count) {
        old = way->items[--way->count];
        bool hides = has_fate(remapper->remap, old, HIDES_FRAME),
             folds = is_folded(remapper, old, *stack);
        if (!hides)
            TRY((folds ? fold_frame : add_frame)(remapper, old, stack));
        destinations[old] = (struct destination){*stack, root + 1, hides || folds};
    }
    return NULL;
}

static quern_error *move_row(struct remapper *remapper, size_t index)
{
    const struct remap *remap = remapper->remap;
    struct stacks *old = remapper->old;
    struct row row = old->rows.items[index];
    struct sample sample = {
        .stack = row.stack,
        .labels = remap->labels ? remap->labels[row.labels] : row.labels,
        .costs = cost_row(&old->costs, event_count(remapper->profile), index),
    };
    struct row_fate unused, *fate = remapper->row_fates ? &remapper->row_fates[index] : &unused;
    fate->row = NO_INDEX;
    if (sample.labels == NO_INDEX || has_fate(remap, row.stack, DROPS_ROWS) ||
        (remap->keeps_row && !remap->keeps_row[index]))
        return NULL;
    TRY(move_stack(remapper, remap->roots ? remap->roots[row.labels] : TREE_ROOT, &sample.stack));
    if (sample.stack == TREE_ROOT)
        return NULL;

    SCOPED(array_free) cost_array copy = {0};
    fate->loses_calls = remapper->destinations[row.stack].has_lost_frame;
    if (!fate->loses_calls) {
        sample.calls = old->calls.items[index];
        sample.durations = index < old->durations.count ? &old->durations.items[index] : NULL;
    }
    if (sample.durations && old->is_borrowed) {
        TRY(array_append(&copy, sample.durations));
        sample.durations = &copy;
    }
    return build_sample(remapper->profile, &sample, &fate->row);
}

static quern_error *order_by_root(struct remapper *remapper, uint32_t **order)
{
    const struct stacks *old = remapper->old;
    uint32_t *roots;
    struct buckets rows;
    TRY(arena_new(&remapper->arena, &roots, old->rows.count));
    for (size_t i = 0; i < old->rows.count; i++)
        roots[i] = remapper->remap->roots[old->rows.items[i].labels];
    TRY(buckets_fill(&rows, &remapper->arena, tree_size(&remapper->profile->stacks.tree), roots,
                     old->rows.count));
    *order = rows.members;
    return NULL;
}

quern_error *stacks_remap(quern_profile *profile, struct stacks *old, const struct remap *remap)
{
    SCOPED(remapper_free) struct remapper remapper = {profile, old, remap};
    remapper.stays_distinct =
        tree_size(&profile->stacks.tree) == 1 && !remap->locations && !remap->fates;
    uint32_t *order = NULL;
    TRY(arena_new(&remapper.arena, &remapper.destinations, tree_size(&old->tree)));
    TRY(arena_new_indexes(&remapper.arena, &remapper.locations, old->locations.count));
    if (remap->roots)
        TRY(order_by_root(&remapper, &order));
    struct timeline *timeline = &profile->stacks.timeline;
    if (!remap->adds)
        timeline_start_like(timeline, &old->timeline);
    if (old->timeline.exists)
        TRY(arena_new(&remapper.arena, &remapper.row_fates, old->rows.count));
    for (size_t i = 0; i < old->rows.count; i++)
        TRY(move_row(&remapper, order ? order[i] : i));
    return timeline_merge(timeline, &old->timeline, event_count(profile), remapper.row_fates);
}

quern_error *stacks_drop_labels(quern_profile *profile)
{
    SCOPED_ARENA(scratch);
    uint32_t *no_labels;
    TRY(arena_new(&scratch, &no_labels, pool_count(&profile->label_sets)));
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    TRY(array_append(&profile->stacks.locations, &old.locations));
    TRY(array_append(&profile->stacks.tree.branches, &old.tree.branches));
    return stacks_remap(profile, &old, &(struct remap){.labels = no_labels});
}

quern_error *stacks_drop_unused(quern_profile *profile)
{
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    TRY(stacks_remap(profile, &old, &(struct remap){0}));
    return profile_mark_absent(profile);
}
