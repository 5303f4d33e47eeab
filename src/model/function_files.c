#include "model/function_files.h"

#include "base/number.h"

/// The weight of a node in the choice of its function's file, whatever the order of events.
static int128 node_weight(const quern_profile *profile, size_t node)
{
    int128 weight = 0;
    for (size_t event = 0; event < event_count(profile); event++)
        weight += magnitude(graph_self(&profile->graph, node)[event]);
    return weight;
}

quern_error *function_files(const quern_profile *profile, struct arena *arena, uint32_t **files)
{
    SCOPED_ARENA(scratch);
    int128 *heaviest;
    TRY(arena_new(arena, files, profile->functions.count));
    TRY(arena_new(&scratch, &heaviest, profile->functions.count));
    for (size_t function = 0; function < profile->functions.count; function++)
        (*files)[function] = profile->functions.items[function].file;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        struct node node = profile->nodes.items[i];
        if (profile->functions.items[node.function].file || !node.file)
            continue;
        uint32_t *file = &(*files)[node.function];
        int128 weight = node_weight(profile, i), *record = &heaviest[node.function];
        if (!*file || weight > *record ||
            (weight == *record && profile_compare_text(profile, node.file, *file) < 0)) {
            *file = node.file;
            *record = weight;
        }
    }
    for (size_t i = 0; i < profile->stacks.locations.count; i++) {
        const struct location *location = &profile->stacks.locations.items[i];
        uint32_t *file = &(*files)[location->function], own = location_own_file(profile, location);
        if (!*file || (own && profile_compare_text(profile, own, *file) < 0))
            *file = own;
    }
    return NULL;
}
