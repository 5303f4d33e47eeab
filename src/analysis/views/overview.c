#include "analysis/views/overview.h"

#include "model/threads.h"

static void count_once(bool *is_seen, uint32_t id, size_t *count)
{
    *count += id && !is_seen[id];
    is_seen[id] = true;
}

static quern_error *count_places(struct overview *overview, const quern_profile *profile,
                                 struct arena *arena)
{
    bool *files, *objects;
    TRY(arena_new(arena, &files, pool_count(&profile->strings)));
    TRY(arena_new(arena, &objects, pool_count(&profile->strings)));
    for (size_t i = 0; i < profile->functions.count; i++) {
        if (!function_is_present(profile, i))
            continue;
        overview->functions++;
        count_once(files, profile->functions.items[i].file, &overview->files);
        count_once(objects, profile->functions.items[i].object, &overview->objects);
    }
    for (size_t i = 0; i < profile->nodes.count; i++)
        count_once(files, profile->nodes.items[i].file, &overview->files);
    return NULL;
}

static quern_error *count_threads(struct overview *overview, const quern_profile *profile,
                                  struct arena *arena)
{
    SCOPED(pool_free) struct pool names = {0};
    uint32_t *thread_of;
    TRY(number_threads(profile, &names, arena, &thread_of));
    overview->threads = pool_count(&names) - 1;
    return NULL;
}

quern_error *overview_make(struct overview *overview, const quern_profile *profile)
{
    *overview = (struct overview){.has_exact_stacks = profile_has_exact_stacks(profile)};
    SCOPED_ARENA(scratch);
    TRY(count_places(overview, profile, &scratch));
    TRY(count_threads(overview, profile, &scratch));
    for (size_t i = 0; i < profile->is_bound.count; i++)
        overview->bounded_functions += profile->is_bound.items[i];
    overview->arcs = graph_arc_count(&profile->graph);
    bool *is_seen;
    TRY(arena_new(&scratch, &is_seen, tree_size(&profile->stacks.tree)));
    for (size_t row = 0; row < profile->stacks.rows.count; row++)
        count_once(is_seen, profile->stacks.rows.items[row].stack, &overview->stacks);
    return NULL;
}

bool profile_has_calls(const quern_profile *profile)
{
    for (size_t node = 0; node < graph_node_count(&profile->graph); node++)
        if (profile->graph.records.items[node].arcs.count)
            return true;
    for (uint32_t stack = 1; stack < tree_size(&profile->stacks.tree); stack++)
        if (tree_at(&profile->stacks.tree, stack).parent != TREE_ROOT)
            return true;
    return false;
}

quern_error *profile_has_threads(const quern_profile *profile, bool *has_threads)
{
    SCOPED_ARENA(scratch);
    SCOPED(pool_free) struct pool names = {0};
    uint32_t *thread_of;
    TRY(number_threads(profile, &names, &scratch, &thread_of));
    *has_threads = pool_count(&names) > 2;
    return NULL;
}
