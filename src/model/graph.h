// The graph shape: per node, self costs by position, arcs and jumps.
#pragma once

#include "model/records.h"

/// How much of each position a reader keeps.
enum detail { DETAIL_FUNCTIONS, DETAIL_LINES, DETAIL_INSTRUCTIONS };

struct position {
    uint64_t address, block; ///< Of the instruction and of its basic block.
    uint32_t file, line;     ///< 0 means none.
};

enum column { COLUMN_ADDRESS = 1, COLUMN_BLOCK = 2, COLUMN_LINE = 4 };

struct self_cost {
    struct position position;
    const int64_t *costs;
};

struct arc {
    uint32_t callee; ///< A node.
    struct position site, target;
    int64_t calls;
    const int64_t *costs; ///< Inclusive.
};

struct jump {
    uint32_t target_node;
    bool is_conditional;
    struct position site, target;
    int64_t taken, executed;
};

/// What a node holds. Once the graph is compact, arcs to one callee lie side by side.
struct node_records {
    struct records self, arcs, jumps;
};

struct graph {
    enum detail detail;
    size_t width; ///< Costs per row.
    ARRAY(struct node_records) records;
    cost_array self; ///< A row per node, at any detail.
};

static inline size_t graph_node_count(const struct graph *graph)
{
    return graph->records.count;
}

size_t graph_arc_count(const struct graph *graph);

static inline int64_t *graph_self(const struct graph *graph, size_t node)
{
    return cost_row(&graph->self, graph->width, node);
}

/// A node's records, in a walk over the arcs of all nodes in order. It fetches later ones ahead.
const struct node_records *graph_visit(const struct graph *graph, size_t node);
void node_prefetch_arcs(const struct graph *graph, size_t node);

/// Makes sure that nodes up to `node` exist.
MUST_USE quern_error *graph_reach_node(struct graph *graph, uint32_t node);

/// These add to any records laid out as the graph's, and drop what its detail leaves out.
/// The node's row in `graph->self` is the caller's to keep up.
MUST_USE quern_error *node_add_self(const struct graph *graph, struct node_records *records,
                                    const struct self_cost *self);
/// The costs of `count` lines of one file. Each is a line's number and then its costs, and starts
/// `stride` words after the last.
struct line_run {
    uint32_t file;
    const int64_t *words;
    size_t count, stride;
};
/// Faster for a node that has most of these lines already. Its self costs are not packed.
MUST_USE quern_error *node_add_lines(const struct graph *graph, struct node_records *records,
                                     struct line_run lines);
/// Fetches a node's first self costs into the cache.
void node_prefetch_self(const struct graph *graph, size_t node);
MUST_USE quern_error *node_add_arc(const struct graph *graph, struct node_records *records,
                                   const struct arc *arc);
MUST_USE quern_error *node_add_jump(const struct graph *graph, struct node_records *records,
                                    const struct jump *jump);
MUST_USE quern_error *node_records_add(const struct graph *graph, struct node_records *into,
                                       const struct node_records *from);
/// Adds all of `from` and empties it, keeping its memory for reuse.
MUST_USE quern_error *node_records_drain(const struct graph *graph, struct node_records *into,
                                         struct node_records *from);
MUST_USE quern_error *node_records_compact(const struct graph *graph, struct node_records *records);
void node_records_free(struct node_records *records);
size_t node_records_bytes(const struct graph *graph, const struct node_records *records);
/// About what it takes in memory. This visits every node.
size_t graph_bytes(const struct graph *graph);

/// Its costs may lie in `room`.
struct self_cost node_self(const struct graph *graph, const struct node_records *records,
                           size_t index, struct record_room *room);
struct position node_self_position(const struct graph *graph, const struct node_records *records,
                                   size_t index);
/// Whether its self costs are known to lie on one line, as without debug information, and none to
/// be negative.
bool node_is_one_line(const struct graph *graph, const struct node_records *records);
struct arc node_arc(const struct graph *graph, const struct node_records *records, size_t index);
struct jump node_jump(const struct graph *graph, const struct node_records *records, size_t index);
/// The callee of an arc, for walks that need no more.
uint32_t node_callee(const struct graph *graph, const struct node_records *records, size_t index);

/// Moves each node n of `from` into node node_map[n], and drops it if that is NO_INDEX, along
/// with arcs and jumps to it. Files become file_map[file], unless that is NULL.
MUST_USE quern_error *graph_move(struct graph *into, struct graph *from, const uint32_t *node_map,
                                 const uint32_t *file_map);
MUST_USE quern_error *graph_compact(struct graph *graph);
/// Sets one event's cost on every arc to 0.
void graph_clear_arc_costs(struct graph *graph, size_t event);
MUST_USE quern_error *graph_rewrite_costs(struct graph *graph, const struct cost_rewrite *rewrite);
void graph_free(struct graph *graph);
