#include "analysis/views/slice_sums.h"

#include "base/digraph.h"

struct summer {
    struct slice_sums *sums;
    const quern_profile *profile;
    size_t width;
    struct arena arena;
    // By stack.
    uint32_t *function_of;
    bool *is_nested, *is_active;
    int64_t *totals;
    index_array active; ///< The stacks that have a cost in this slice, each after its parent.
    int64_t *costs;     ///< A row for the sums' timeline.
};

static void summer_free(struct summer *summer)
{
    arena_free(&summer->arena);
    array_free(&summer->active);
}

/// Adds `costs` as the function's self costs, or with `column` its inclusive ones.
static quern_error *add(struct summer *summer, struct thread_function_key key, struct moment moment,
                        size_t column, const int64_t *costs)
{
    memset(summer->costs, 0, 2 * summer->width * sizeof *costs);
    memcpy(summer->costs + column, costs, summer->width * sizeof *costs);
    TRY(set_intern(&summer->sums->rows, &key, &moment.row));
    return timeline_add(&summer->sums->timeline, 2 * summer->width, moment, summer->costs);
}

static quern_error *activate(struct summer *summer, uint32_t stack)
{
    index_array *active = &summer->active;
    size_t first = active->count;
    for (; stack != TREE_ROOT && !summer->is_active[stack];
         stack = tree_at(&summer->profile->stacks.tree, stack).parent) {
        summer->is_active[stack] = true;
        TRY(array_push(active, stack));
    }
    for (size_t end = active->count; first + 1 < end; first++, end--) {
        uint32_t held = active->items[first];
        active->items[first] = active->items[end - 1];
        active->items[end - 1] = held;
    }
    return NULL;
}

/// For the moments of one thread in one slice.
static quern_error *add_group(struct summer *summer, uint32_t thread, const uint32_t *moments,
                              size_t count)
{
    const struct stacks *stacks = &summer->profile->stacks;
    size_t width = summer->width;
    struct moment moment = {0};
    for (size_t i = 0; i < count; i++) {
        const int64_t *costs = cost_row(&stacks->timeline.costs, width, moments[i]);
        moment = stacks->timeline.moments.items[moments[i]];
        uint32_t stack = stacks->rows.items[moment.row].stack;
        TRY(add(summer, (struct thread_function_key){summer->function_of[stack], thread}, moment, 0,
                costs));
        TRY(activate(summer, stack));
        TRY(costs_add(summer->totals + stack * width, costs, width));
    }
    while (summer->active.count) {
        uint32_t stack = summer->active.items[--summer->active.count],
                 parent = tree_at(&stacks->tree, stack).parent;
        int64_t *total = summer->totals + stack * width;
        if (!summer->is_nested[stack])
            TRY(add(summer, (struct thread_function_key){summer->function_of[stack], thread},
                    (struct moment){moment.time}, width, total));
        if (parent != TREE_ROOT)
            TRY(costs_add(summer->totals + parent * width, total, width));
        memset(total, 0, width * sizeof *total);
        summer->is_active[stack] = false;
    }
    return NULL;
}

static quern_error *prepare(struct summer *summer)
{
    const struct tree *tree = &summer->profile->stacks.tree;
    struct arena *arena = &summer->arena;
    TRY(arena_new(arena, &summer->function_of, tree_size(tree)));
    TRY(arena_new(arena, &summer->is_active, tree_size(tree)));
    TRY(arena_new(arena, &summer->totals, tree_size(tree) * summer->width));
    TRY(arena_new(arena, &summer->costs, 2 * summer->width));
    for (uint32_t stack = 1; stack < tree_size(tree); stack++)
        summer->function_of[stack] = stack_location(summer->profile, stack)->function;
    return tree_find_nested(tree, summer->function_of, summer->profile->functions.count, arena,
                            &summer->is_nested);
}

struct group {
    int64_t time, thread;
};

quern_error *slice_sums_make(struct slice_sums *sums, const quern_profile *profile,
                             const uint32_t *thread_of)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    SCOPED(summer_free) struct summer summer = {sums, profile, event_count(profile)};
    SCOPED_SET(struct group) groups = {0};
    uint32_t *group_of;
    struct buckets by_group;
    timeline_start_like(&sums->timeline, timeline);
    sums->timeline.most_moments = 0;
    TRY(prepare(&summer));
    TRY(arena_new(&summer.arena, &group_of, timeline->moments.count));
    for (size_t i = 0; i < timeline->moments.count; i++) {
        struct moment moment = timeline->moments.items[i];
        struct group group = {
            moment.time, thread_of ? thread_of[profile->stacks.rows.items[moment.row].labels] : 0};
        TRY(set_intern(&groups, &group, &group_of[i]));
    }
    TRY(buckets_fill(&by_group, &summer.arena, groups.count, group_of, timeline->moments.count));
    for (size_t i = 0; i < groups.count; i++)
        TRY(add_group(&summer, (uint32_t)groups.items[i].thread,
                      by_group.members + by_group.starts[i],
                      by_group.starts[i + 1] - by_group.starts[i]));
    return NULL;
}

void slice_sums_free(struct slice_sums *sums)
{
    set_free(&sums->rows);
    timeline_free(&sums->timeline);
}
