// A table of call tree nodes that refer to each other by id, and the stacks they stand for.
#pragma once

#include "formats/json_document.h"

struct call_node {
    uint32_t id, parent_id; ///< 0 if absent.
    uint32_t parent;        ///< An index, or NO_INDEX.
    uint32_t line, column;
    uint32_t stack;                    ///< TREE_ROOT until it is asked for.
    uint32_t first_ticks, ticks_count; ///< Its part of the table's `ticks`.
    struct function function;
    bool is_root;   ///< V8's "(root)", which is no frame of its children's stacks.
    bool is_orphan; ///< Its parent was lost.
    int64_t hits, bytes;
    int64_t held[MEASURES]; ///< Self costs that wait to be shared among its lines.
    struct place place;
};

/// How often a node was found on a line, which counts from 1.
struct line_ticks {
    uint32_t line;
    int64_t ticks;
};

struct child_link {
    uint32_t parent, child_id;
};

struct node_table {
    ARRAY(struct call_node) nodes;
    ARRAY(struct child_link) children;
    ARRAY(struct line_ticks) ticks;
    index_array node_of_number; ///< Plus one, for the ids that are small numbers, as V8's are.
    SET(uint32_t) ids;          ///< The others.
    index_array node_of_id;     ///< Parallel to `ids`.
    index_array path;
    cost_array sums; ///< Room for add_timed_samples(), which each thread of a trace calls.
    bool is_whole;
    bool may_lack_nodes; ///< Traces lose chunks.
    uint64_t lost;       ///< References to nodes that it lacks.
};

void nodes_free(struct node_table *table);
/// Adds a node that starts here, and enters its object.
MUST_USE quern_error *nodes_open(struct document *document, struct node_table *table,
                                 uint32_t parent);
/// Adds the nodes of `from`, which is not linked yet.
MUST_USE quern_error *nodes_append(struct node_table *table, const struct node_table *from);
/// Finds each node's parent, and refuses what is no forest.
MUST_USE quern_error *nodes_link(struct document *document, struct node_table *table);
/// NO_INDEX for an unknown id.
static inline uint32_t nodes_find(const struct node_table *table, uint32_t id)
{
    if (id - ID_IS_NUMBER < table->node_of_number.count)
        return table->node_of_number.items[id - ID_IS_NUMBER] - 1;
    uint32_t found = set_find(&table->ids, &id);
    return found == NO_INDEX ? NO_INDEX : table->node_of_id.items[found];
}
/// The stack that ends in a node; "[unknown]" for NO_INDEX.
MUST_USE quern_error *nodes_stack(struct document *document, struct node_table *table,
                                  uint32_t node, uint32_t *stack);

/// Adds self costs to a node, which may be NO_INDEX. Call nodes_share_costs() after the last.
MUST_USE quern_error *nodes_add_costs(struct document *document, struct node_table *table,
                                      uint32_t node, uint32_t labels,
                                      const int64_t costs[MEASURES]);
/// Divides the self costs of each node that has ticks among its lines, keeping their sums.
MUST_USE quern_error *nodes_share_costs(struct document *document, struct node_table *table,
                                        uint32_t labels);
