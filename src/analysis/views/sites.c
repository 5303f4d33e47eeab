#include "analysis/views/sites.h"

#include "base/merge_sort.h"

/// Only counts until there is room.
static void add_site(struct sites *sites, uint64_t address)
{
    if (sites->addresses)
        sites->addresses[sites->count] = address;
    sites->count++;
}

static void add_node(struct sites *sites, const struct graph *graph, size_t node)
{
    const struct node_records *records = &graph->records.items[node];
    if (!sites->addresses) {
        sites->count += (size_t)records->self.count + records->jumps.count + records->arcs.count;
        return;
    }
    for (size_t i = 0; i < records->self.count; i++)
        add_site(sites, node_self_position(graph, records, i).address);
    for (size_t i = 0; i < records->jumps.count; i++)
        add_site(sites, node_jump(graph, records, i).site.address);
    for (size_t i = 0; i < records->arcs.count; i++) {
        uint64_t address = node_arc(graph, records, i).site.address;
        if (address)
            add_site(sites, address);
    }
}

/// Estimated stacks do not know where their calls stand, and have them at address 0.
static void add_sites(const quern_profile *profile, const uint32_t *place_of, struct sites *sites)
{
    for (size_t node = 0; node < profile->nodes.count; node++) {
        uint32_t place = place_of[profile->nodes.items[node].function];
        if (place != NO_INDEX)
            add_node(&sites[place], &profile->graph, node);
    }
    for (size_t i = 0; i < profile->stacks.locations.count; i++) {
        const struct location *location = &profile->stacks.locations.items[i];
        uint32_t place = place_of[location->function];
        uint64_t address = place == NO_INDEX ? 0 : location_position(profile, location).address;
        if (address)
            add_site(&sites[place], address);
    }
}

static bool is_lower(const void *a, const void *b)
{
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

static quern_error *put_in_order(struct sites *sites)
{
    uint64_t *addresses = sites->addresses;
    size_t kept = 0;
    TRY(merge_sort(addresses, sites->count, sizeof *addresses, is_lower));
    for (size_t i = 0; i < sites->count; i++)
        if (!kept || addresses[i] != addresses[kept - 1])
            addresses[kept++] = addresses[i];
    sites->count = kept;
    return NULL;
}

quern_error *sites_of_functions(const quern_profile *profile, const uint32_t *functions,
                                size_t count, struct arena *arena, struct sites **sites)
{
    SCOPED_ARENA(scratch);
    uint32_t *place_of;
    TRY(arena_new_indexes(&scratch, &place_of, profile->functions.count));
    TRY(arena_new(arena, sites, count));
    for (uint32_t i = 0; i < count; i++)
        place_of[functions[i]] = i;
    add_sites(profile, place_of, *sites);
    for (size_t i = 0; i < count; i++) {
        TRY(arena_new(arena, &(*sites)[i].addresses, (*sites)[i].count));
        (*sites)[i].count = 0;
    }
    add_sites(profile, place_of, *sites);
    for (size_t i = 0; i < count; i++)
        TRY(put_in_order(&(*sites)[i]));
    return NULL;
}
