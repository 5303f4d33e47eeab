#include "base/digraph.h"

quern_error *buckets_fill(struct buckets *buckets, struct arena *arena, size_t bucket_count,
                          const uint32_t *keys, size_t item_count)
{
    // A counting sort. Counts go two places to the right of their key, so the running sum leaves a
    // bucket's start one place to the right, and filling the bucket moves that on to the next
    // start.
    uint32_t *starts, *members;
    TRY(arena_new(arena, &starts, bucket_count + 2));
    TRY(arena_new(arena, &members, item_count));
    for (size_t i = 0; i < item_count; i++)
        if (keys[i] != NO_INDEX)
            starts[keys[i] + 2]++;
    for (size_t key = 2; key < bucket_count + 2; key++)
        starts[key] += starts[key - 1];
    for (uint32_t i = 0; i < item_count; i++)
        if (keys[i] != NO_INDEX)
            members[starts[keys[i] + 1]++] = i;
    *buckets = (struct buckets){bucket_count, starts, members};
    return NULL;
}

// Tarjan's algorithm, with the path held in an array.
struct search {
    const struct buckets *graph;
    uint32_t *component_of, *visit_number, *lowest, *next_edge, *path, *open;
    uint32_t visits, components, path_size, open_count;
};

static void enter(struct search *search, uint32_t vertex)
{
    search->visit_number[vertex] = search->lowest[vertex] = ++search->visits;
    search->next_edge[vertex] = search->graph->starts[vertex];
    search->path[search->path_size++] = search->open[search->open_count++] = vertex;
}

static void leave(struct search *search, uint32_t vertex)
{
    if (--search->path_size) {
        uint32_t *parent_lowest = &search->lowest[search->path[search->path_size - 1]];
        *parent_lowest = MIN(*parent_lowest, search->lowest[vertex]);
    }
    if (search->lowest[vertex] != search->visit_number[vertex])
        return;
    while (search->component_of[vertex] == NO_INDEX)
        search->component_of[search->open[--search->open_count]] = search->components;
    search->components++;
}

static void explore(struct search *search, uint32_t root)
{
    enter(search, root);
    while (search->path_size) {
        uint32_t vertex = search->path[search->path_size - 1];
        if (search->next_edge[vertex] == search->graph->starts[vertex + 1]) {
            leave(search, vertex);
            continue;
        }
        uint32_t target = search->graph->members[search->next_edge[vertex]++];
        if (!search->visit_number[target])
            enter(search, target);
        else if (search->component_of[target] == NO_INDEX)
            search->lowest[vertex] = MIN(search->lowest[vertex], search->visit_number[target]);
    }
}

quern_error *strong_components(const struct buckets *graph, struct arena *arena,
                               uint32_t **component_of, size_t *component_count)
{
    SCOPED_ARENA(scratch);
    struct search search = {.graph = graph};
    TRY(arena_new_indexes(arena, &search.component_of, graph->count));
    TRY(arena_new(&scratch, &search.visit_number, graph->count));
    TRY(arena_new(&scratch, &search.lowest, graph->count));
    TRY(arena_new(&scratch, &search.next_edge, graph->count));
    TRY(arena_new(&scratch, &search.path, graph->count));
    TRY(arena_new(&scratch, &search.open, graph->count));
    for (uint32_t vertex = 0; vertex < graph->count; vertex++)
        if (!search.visit_number[vertex])
            explore(&search, vertex);
    *component_of = search.component_of;
    *component_count = search.components;
    return NULL;
}
