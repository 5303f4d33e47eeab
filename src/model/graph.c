#include "model/graph.h"

#include "base/cache.h"

// The words of a record, with P for a position:
//   self   P                    | costs
//   arc    callee, P, P         | calls, costs
//   jump   target node, P, P    | taken, executed
// P is nothing, or line and file in one word, or address and block before that word.
enum { MAX_POSITION_WORDS = 3, MAX_KEY_WORDS = 1 + 2 * MAX_POSITION_WORDS, FEWEST_PACKED = 4 };
#define CONDITIONAL ((int64_t)1 << 32)

static size_t position_words(const struct graph *graph)
{
    return graph->detail == DETAIL_INSTRUCTIONS ? MAX_POSITION_WORDS
                                                : graph->detail == DETAIL_LINES;
}

static struct record_layout self_layout(const struct graph *graph)
{
    return (struct record_layout){position_words(graph), graph->width};
}

static struct record_layout arc_layout(const struct graph *graph)
{
    return (struct record_layout){1 + 2 * position_words(graph), 1 + graph->width};
}

static struct record_layout jump_layout(const struct graph *graph)
{
    return (struct record_layout){1 + 2 * position_words(graph), 2};
}

static int64_t line_word(uint32_t file, uint32_t line)
{
    return (int64_t)((uint64_t)file << 32 | line);
}

static int64_t *put_position(const struct graph *graph, int64_t *words,
                             const struct position *position)
{
    if (graph->detail == DETAIL_INSTRUCTIONS) {
        *words++ = (int64_t)position->address;
        *words++ = (int64_t)position->block;
    }
    if (graph->detail != DETAIL_FUNCTIONS)
        *words++ = line_word(position->file, position->line);
    return words;
}

static const int64_t *get_position(const struct graph *graph, const int64_t *words,
                                   struct position *position)
{
    *position = (struct position){0};
    if (graph->detail == DETAIL_INSTRUCTIONS) {
        position->address = (uint64_t)*words++;
        position->block = (uint64_t)*words++;
    }
    if (graph->detail != DETAIL_FUNCTIONS) {
        position->file = (uint32_t)((uint64_t)*words >> 32);
        position->line = (uint32_t)*words++;
    }
    return words;
}

quern_error *graph_reach_node(struct graph *graph, uint32_t node)
{
    if (node < graph->records.count)
        return NULL;
    TRY(array_resize(&graph->self, ((size_t)node + 1) * graph->width));
    return array_resize(&graph->records, (size_t)node + 1);
}

quern_error *node_add_self(const struct graph *graph, struct node_records *records,
                           const struct self_cost *self)
{
    if (graph->detail == DETAIL_FUNCTIONS)
        return NULL;
    int64_t key[MAX_KEY_WORDS];
    put_position(graph, key, &self->position);
    return records_put(&records->self, self_layout(graph), key, self->costs);
}

static inline __attribute__((always_inline)) quern_error *
add_lines(struct records *records, struct record_layout layout, struct line_run lines)
{
    for (size_t next = 0; lines.count--; lines.words += lines.stride) {
        int64_t key[MAX_POSITION_WORDS] = {0};
        key[layout.key_words - 1] = line_word(lines.file, (uint32_t)lines.words[0]);
        TRY(records_put_near(records, layout, key, lines.words + 1, &next));
    }
    return NULL;
}

quern_error *node_add_lines(const struct graph *graph, struct node_records *records,
                            struct line_run lines)
{
    // With constants the compiler unrolls the comparison of keys.
    return graph->detail == DETAIL_LINES
               ? add_lines(&records->self, (struct record_layout){1, graph->width}, lines)
               : add_lines(&records->self, (struct record_layout){MAX_POSITION_WORDS, graph->width},
                           lines);
}

static void prefetch_first(const struct records *records, struct record_layout layout)
{
    enum { MOST_BYTES = 1024 };
    if (!records->is_packed)
        prefetch_bytes(records->words, MIN(records_bytes(records, layout), MOST_BYTES), TO_READ);
}

void node_prefetch_self(const struct graph *graph, size_t node)
{
    prefetch_first(&graph->records.items[node].self, self_layout(graph));
    prefetch(graph_self(graph, node));
}

void node_prefetch_arcs(const struct graph *graph, size_t node)
{
    prefetch_first(&graph->records.items[node].arcs, arc_layout(graph));
}

const struct node_records *graph_visit(const struct graph *graph, size_t node)
{
    enum { AHEAD = 6 };
    if (node + AHEAD < graph_node_count(graph))
        node_prefetch_arcs(graph, node + AHEAD);
    return &graph->records.items[node];
}

quern_error *node_add_arc(const struct graph *graph, struct node_records *records,
                          const struct arc *arc)
{
    int64_t key[MAX_KEY_WORDS] = {arc->callee}, *values;
    put_position(graph, put_position(graph, key + 1, &arc->site), &arc->target);
    TRY(records_slot(&records->arcs, arc_layout(graph), key, &values));
    TRY(cost_add(values, arc->calls));
    return costs_add(values + 1, arc->costs, graph->width);
}

quern_error *node_add_jump(const struct graph *graph, struct node_records *records,
                           const struct jump *jump)
{
    if (graph->detail != DETAIL_INSTRUCTIONS)
        return NULL;
    int64_t key[MAX_KEY_WORDS] = {jump->target_node | (jump->is_conditional ? CONDITIONAL : 0)};
    put_position(graph, put_position(graph, key + 1, &jump->site), &jump->target);
    return records_put(&records->jumps, jump_layout(graph), key,
                       (int64_t[]){jump->taken, jump->executed});
}

quern_error *node_records_add(const struct graph *graph, struct node_records *into,
                              const struct node_records *from)
{
    TRY(records_add(&into->self, self_layout(graph), &from->self));
    TRY(records_add(&into->arcs, arc_layout(graph), &from->arcs));
    return records_add(&into->jumps, jump_layout(graph), &from->jumps);
}

quern_error *node_records_drain(const struct graph *graph, struct node_records *into,
                                struct node_records *from)
{
    if (!from->self.count && !from->arcs.count && !from->jumps.count)
        return NULL;
    TRY(node_records_compact(graph, from));
    struct record_layout layout = self_layout(graph);
    if (graph->detail == DETAIL_INSTRUCTIONS && !into->self.count &&
        from->self.count >= FEWEST_PACKED && node_self_position(graph, from, 0).address &&
        layout.key_words + layout.value_words <= MOST_PACKED_WORDS) {
        TRY(records_pack(&into->self, layout, &from->self));
        from->self.count = 0;
    }
    TRY(node_records_add(graph, into, from));
    from->self.count = from->arcs.count = from->jumps.count = 0;
    from->self.sorted = from->arcs.sorted = from->jumps.sorted = 0;
    return NULL;
}

quern_error *node_records_compact(const struct graph *graph, struct node_records *records)
{
    TRY(records_compact(&records->self, self_layout(graph)));
    TRY(records_compact(&records->arcs, arc_layout(graph)));
    return records_compact(&records->jumps, jump_layout(graph));
}

void node_records_free(struct node_records *records)
{
    records_free(&records->self);
    records_free(&records->arcs);
    records_free(&records->jumps);
}

struct self_cost node_self(const struct graph *graph, const struct node_records *records,
                           size_t index, struct record_room *room)
{
    struct self_cost self;
    self.costs = get_position(graph, record_get(&records->self, self_layout(graph), index, room),
                              &self.position);
    return self;
}

struct position node_self_position(const struct graph *graph, const struct node_records *records,
                                   size_t index)
{
    struct record_layout layout = self_layout(graph);
    struct position position;
    int64_t key[MAX_KEY_WORDS] = {0};
    if (records->self.is_packed)
        packed_record_get(&records->self, layout, index, layout.key_words, key);
    get_position(graph, records->self.is_packed ? key : record_at(&records->self, layout, index),
                 &position);
    return position;
}

bool node_is_one_line(const struct graph *graph, const struct node_records *records)
{
    return records_share_word(&records->self, self_layout(graph), position_words(graph) - 1);
}

struct arc node_arc(const struct graph *graph, const struct node_records *records, size_t index)
{
    const int64_t *words = record_at(&records->arcs, arc_layout(graph), index);
    struct arc arc;
    arc.callee = (uint32_t)words[0];
    words = get_position(graph, get_position(graph, words + 1, &arc.site), &arc.target);
    arc.calls = words[0];
    arc.costs = words + 1;
    return arc;
}

uint32_t node_callee(const struct graph *graph, const struct node_records *records, size_t index)
{
    return (uint32_t)*record_at(&records->arcs, arc_layout(graph), index);
}

struct jump node_jump(const struct graph *graph, const struct node_records *records, size_t index)
{
    const int64_t *words = record_at(&records->jumps, jump_layout(graph), index);
    struct jump jump = {.target_node = (uint32_t)words[0],
                        .is_conditional = words[0] & CONDITIONAL};
    words = get_position(graph, get_position(graph, words + 1, &jump.site), &jump.target);
    jump.taken = words[0];
    jump.executed = words[1];
    return jump;
}

struct renumbering {
    const uint32_t *nodes, *files;
    size_t position_words;
};

/// Renumbers the keys of a list in place. They lead with a node if `has_node`.
static void renumber(struct records *records, struct record_layout layout, bool has_node,
                     const struct renumbering *map)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < records->count; i++) {
        int64_t *key = record_at(records, layout, i);
        if (has_node) {
            uint32_t node = map->nodes[(uint32_t)key[0]];
            if (node == NO_INDEX)
                continue;
            key[0] = (key[0] & CONDITIONAL) | node;
        }
        for (size_t end = layout.key_words; map->files && end > has_node;
             end -= map->position_words) {
            uint64_t place = (uint64_t)key[end - 1];
            key[end - 1] = line_word(map->files[place >> 32], (uint32_t)place);
        }
        if (kept++ != i)
            memcpy(record_at(records, layout, kept - 1), key,
                   (layout.key_words + layout.value_words) * sizeof *key);
    }
    records->count = kept;
    records_keys_changed(records, layout);
}

quern_error *graph_move(struct graph *into, struct graph *from, const uint32_t *node_map,
                        const uint32_t *file_map)
{
    struct renumbering map = {node_map, file_map, position_words(into)};
    bool keeps_numbers = !file_map;
    for (size_t node = 0; node < graph_node_count(from); node++)
        keeps_numbers &= node_map[node] == node;
    if (keeps_numbers && !graph_node_count(into) && into->width == from->width) {
        struct graph empty = *into;
        *into = *from;
        *from = empty;
        return NULL;
    }
    for (size_t node = 0; node < graph_node_count(from); node++) {
        if (node_map[node] == NO_INDEX)
            continue;
        TRY(graph_reach_node(into, node_map[node]));
        TRY(costs_add(graph_self(into, node_map[node]), graph_self(from, node), into->width));
        struct node_records *source = &from->records.items[node],
                            *records = &into->records.items[node_map[node]];
        if (file_map) {
            TRY(records_unpack(&source->self, self_layout(into)));
            renumber(&source->self, self_layout(into), false, &map);
        }
        if (!keeps_numbers) {
            renumber(&source->arcs, arc_layout(into), true, &map);
            renumber(&source->jumps, jump_layout(into), true, &map);
        }
        TRY(records_move(&records->self, self_layout(into), &source->self));
        TRY(records_move(&records->arcs, arc_layout(into), &source->arcs));
        TRY(records_move(&records->jumps, jump_layout(into), &source->jumps));
    }
    return NULL;
}

size_t graph_arc_count(const struct graph *graph)
{
    size_t count = 0;
    for (size_t node = 0; node < graph_node_count(graph); node++)
        count += graph->records.items[node].arcs.count;
    return count;
}

quern_error *graph_compact(struct graph *graph)
{
    for (size_t node = 0; node < graph_node_count(graph); node++)
        TRY(node_records_compact(graph, &graph->records.items[node]));
    return NULL;
}

void graph_clear_arc_costs(struct graph *graph, size_t event)
{
    struct record_layout layout = arc_layout(graph);
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        const struct records *arcs = &graph->records.items[node].arcs;
        for (size_t i = 0; i < arcs->count; i++) {
            int64_t *costs = record_at(arcs, layout, i) + layout.key_words + 1;
            costs[event] = 0;
        }
    }
}

static quern_error *rewrite_records(struct records *records, size_t lead,
                                    const struct cost_rewrite *rewrite)
{
    if (!records->count) {
        records_free(records);
        return NULL;
    }
    records->capacity = records->count;
    return costs_rewrite(&records->words, records->count, lead, rewrite);
}

quern_error *graph_rewrite_costs(struct graph *graph, const struct cost_rewrite *rewrite)
{
    for (size_t node = 0; node < graph_node_count(graph); node++) {
        struct node_records *records = &graph->records.items[node];
        TRY(records_unpack(&records->self, self_layout(graph)));
        TRY(rewrite_records(&records->self, self_layout(graph).key_words, rewrite));
        TRY(rewrite_records(&records->arcs, arc_layout(graph).key_words + 1, rewrite));
    }
    graph->width = rewrite->new_width;
    return cost_table_rewrite(&graph->self, graph_node_count(graph), rewrite);
}

void graph_free(struct graph *graph)
{
    for (size_t node = 0; node < graph_node_count(graph); node++)
        node_records_free(&graph->records.items[node]);
    array_free(&graph->records);
    array_free(&graph->self);
}

size_t node_records_bytes(const struct graph *graph, const struct node_records *records)
{
    return records_bytes(&records->self, self_layout(graph)) +
           records_bytes(&records->arcs, arc_layout(graph)) +
           records_bytes(&records->jumps, jump_layout(graph));
}

size_t graph_bytes(const struct graph *graph)
{
    size_t bytes = array_bytes(&graph->records) + array_bytes(&graph->self);
    for (size_t node = 0; node < graph->records.count; node++)
        bytes += node_records_bytes(graph, &graph->records.items[node]);
    return bytes;
}
