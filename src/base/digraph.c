#include "base/digraph.h"

#include "base/cache.h"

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
struct step {
    uint32_t vertex, next_edge, end;
    uint32_t lowest; ///< The earliest visit that it reaches among the open vertices.
};

struct search {
    const struct buckets *graph;
    uint32_t *visit_number; ///< 0 before the visit, and NO_INDEX once its component is known.
    uint32_t *component_of, *open;
    struct step *path;
    uint32_t visits, components, path_size, open_count;
};

static void enter(struct search *search, uint32_t vertex)
{
    const struct buckets *graph = search->graph;
    struct step step = {vertex, graph->starts[vertex], graph->starts[vertex + 1], ++search->visits};
    search->visit_number[vertex] = step.lowest;
    search->open[search->open_count++] = vertex;
    search->path[search->path_size++] = step;
    for (uint32_t edge = step.next_edge; edge < step.end; edge++) {
        prefetch(&search->visit_number[graph->members[edge]]);
        prefetch(&graph->members[graph->starts[graph->members[edge]]]);
    }
}

static void leave(struct search *search)
{
    struct step step = search->path[--search->path_size];
    if (step.lowest != search->visit_number[step.vertex]) {
        uint32_t *parent_lowest = &search->path[search->path_size - 1].lowest;
        *parent_lowest = MIN(*parent_lowest, step.lowest);
        return;
    }
    for (uint32_t member = NO_INDEX; member != step.vertex;) {
        member = search->open[--search->open_count];
        search->visit_number[member] = NO_INDEX;
        search->component_of[member] = search->components;
    }
    search->components++;
}

static void explore(struct search *search, uint32_t root)
{
    enter(search, root);
    while (search->path_size) {
        struct step *step = &search->path[search->path_size - 1];
        if (step->next_edge == step->end) {
            leave(search);
            continue;
        }
        uint32_t target = search->graph->members[step->next_edge++];
        if (search->visit_number[target])
            step->lowest = MIN(step->lowest, search->visit_number[target]);
        else
            enter(search, target);
    }
}

quern_error *strong_components(const struct buckets *graph, struct arena *arena,
                               uint32_t **component_of, size_t *component_count)
{
    SCOPED_ARENA(scratch);
    struct search search = {.graph = graph};
    TRY(arena_new(arena, &search.component_of, graph->count));
    TRY(arena_new(&scratch, &search.visit_number, graph->count));
    TRY(arena_new(&scratch, &search.path, graph->count));
    TRY(arena_new(&scratch, &search.open, graph->count));
    for (uint32_t vertex = 0; vertex < graph->count; vertex++)
        if (!search.visit_number[vertex])
            explore(&search, vertex);
    *component_of = search.component_of;
    *component_count = search.components;
    return NULL;
}
