// A node may list its children or name its parent, and either may come later in the file. So ids
// are kept as they are, and linked once the table is whole. A node gets its stack when it is first
// asked for, by climbing to the nearest ancestor that has one.
#include "formats/v8/nodes.h"

#include "base/number.h"

void nodes_free(struct node_table *table)
{
    array_free(&table->nodes);
    array_free(&table->children);
    array_free(&table->ticks);
    array_free(&table->node_of_number);
    set_free(&table->ids);
    array_free(&table->node_of_id);
    array_free(&table->path);
    array_free(&table->sums);
}

quern_error *nodes_open(struct document *document, struct node_table *table, uint32_t parent)
{
    struct call_node node = {.parent = parent, .place = pull_place(&document->pull)};
    pull_open(&document->pull, '{');
    return table->nodes.count < NO_INDEX ? pull_push(&document->pull, &table->nodes, node)
                                         : error_no_memory();
}

quern_error *nodes_append(struct node_table *table, const struct node_table *from)
{
    if (table->nodes.count + from->nodes.count >= NO_INDEX ||
        table->ticks.count + from->ticks.count >= NO_INDEX)
        return error_no_memory();
    for (size_t i = 0; i < from->children.count; i++) {
        struct child_link link = from->children.items[i];
        link.parent += (uint32_t)table->nodes.count;
        TRY(array_push(&table->children, link));
    }
    for (size_t i = 0; i < from->nodes.count; i++) {
        TRY(array_push(&table->nodes, from->nodes.items[i]));
        array_last(&table->nodes).first_ticks += (uint32_t)table->ticks.count;
    }
    for (size_t i = 0; i < from->ticks.count; i++)
        TRY(array_push(&table->ticks, from->ticks.items[i]));
    return NULL;
}

static quern_error *index_ids(struct document *document, struct node_table *table)
{
    TRY(array_resize(&table->node_of_number, MIN(2 * table->nodes.count, INT32_MAX)));
    for (uint32_t i = 0; i < table->nodes.count; i++) {
        uint32_t id = table->nodes.items[i].id, place;
        if (!id)
            continue;
        if (nodes_find(table, id) != NO_INDEX)
            return document_damage(document, table->nodes.items[i].place, "two nodes have this id");
        if (id - ID_IS_NUMBER < table->node_of_number.count) {
            table->node_of_number.items[id - ID_IS_NUMBER] = i + 1;
            continue;
        }
        TRY(set_intern(&table->ids, &id, &place));
        TRY(array_push(&table->node_of_id, i));
    }
    return NULL;
}

/// Either node may be NO_INDEX; the other is the one that named it.
static quern_error *adopt(struct document *document, struct node_table *table, uint32_t parent,
                          uint32_t child)
{
    struct call_node *node = &table->nodes.items[child == NO_INDEX ? parent : child];
    if (parent == NO_INDEX || child == NO_INDEX) {
        if (!table->may_lack_nodes)
            return document_damage(document, node->place, "this node names an unknown node id");
        node->is_orphan |= parent == NO_INDEX;
        table->lost++;
        return NULL;
    }
    if (node->parent != NO_INDEX && node->parent != parent)
        return document_damage(document, node->place, "this node has two parents");
    node->parent = parent;
    return NULL;
}

static quern_error *refuse_cycles(struct document *document, const struct node_table *table)
{
    const struct call_node *nodes = table->nodes.items;
    SCOPED_ARENA(scratch);
    uint32_t *reached_from;
    TRY(arena_new_indexes(&scratch, &reached_from, table->nodes.count));
    for (uint32_t i = 0; i < table->nodes.count; i++) {
        uint32_t at = i;
        for (; at != NO_INDEX && reached_from[at] == NO_INDEX; at = nodes[at].parent)
            reached_from[at] = i;
        if (at != NO_INDEX && reached_from[at] == i)
            return document_damage(document, nodes[at].place, "this node is in a cycle");
    }
    return NULL;
}

quern_error *nodes_link(struct document *document, struct node_table *table)
{
    TRY(index_ids(document, table));
    for (size_t i = 0; i < table->children.count; i++) {
        struct child_link link = table->children.items[i];
        TRY(adopt(document, table, link.parent, nodes_find(table, link.child_id)));
    }
    for (uint32_t i = 0; i < table->nodes.count; i++)
        if (table->nodes.items[i].parent_id)
            TRY(adopt(document, table, nodes_find(table, table->nodes.items[i].parent_id), i));
    return refuse_cycles(document, table);
}

static quern_error *descend(struct document *document, struct function function, uint32_t line,
                            uint32_t *stack)
{
    uint32_t location;
    TRY(document_location(document, function, line, &location));
    return tree_descend(&document->profile->stacks.tree, stack, location);
}

static quern_error *unknown_stack(struct document *document, uint32_t *stack)
{
    struct function function = {0};
    TRY(build_text(document->profile, SPAN("[unknown]"), &function.name));
    *stack = TREE_ROOT;
    return descend(document, function, 0, stack);
}

static bool is_hidden(const struct call_node *node)
{
    return node->is_root && node->parent == NO_INDEX && !node->is_orphan;
}

quern_error *nodes_stack(struct document *document, struct node_table *table, uint32_t node,
                         uint32_t *stack)
{
    if (node == NO_INDEX)
        return unknown_stack(document, stack);
    struct call_node *nodes = table->nodes.items;
    while (node != NO_INDEX && !nodes[node].stack) {
        TRY(array_push(&table->path, node));
        node = nodes[node].parent;
        if (node != NO_INDEX && is_hidden(&nodes[node]))
            node = NO_INDEX;
    }
    *stack = node == NO_INDEX ? TREE_ROOT : nodes[node].stack;
    while (table->path.count) {
        struct call_node *inner = &nodes[table->path.items[--table->path.count]];
        if (inner->is_orphan && inner->parent == NO_INDEX)
            TRY(unknown_stack(document, stack));
        TRY(descend(document, inner->function, inner->line, stack));
        inner->stack = *stack;
    }
    return NULL;
}

quern_error *nodes_add_costs(struct document *document, struct node_table *table, uint32_t node,
                             uint32_t labels, const int64_t costs[MEASURES])
{
    struct row row = {.labels = labels};
    if (costs_are_zero(costs, MEASURES))
        return NULL;
    TRY(nodes_stack(document, table, node, &row.stack));
    if (node != NO_INDEX && table->nodes.items[node].ticks_count)
        return costs_add(table->nodes.items[node].held, costs, MEASURES);
    return document_add_costs(document, row, costs);
}

/// Rounds the running sum, not each share, so that the shares add up.
static quern_error *share_among_lines(struct document *document, const struct call_node *node,
                                      const struct line_ticks *lines, uint32_t labels)
{
    uint32_t caller = tree_at(&document->profile->stacks.tree, node->stack).parent;
    int64_t all_ticks = 0, ticks_so_far = 0, given[MEASURES] = {0};
    for (size_t i = 0; i < node->ticks_count; i++)
        TRY(cost_add(&all_ticks, lines[i].ticks));
    for (size_t i = 0; i < node->ticks_count; i++) {
        int64_t share[MEASURES];
        ticks_so_far += lines[i].ticks;
        for (int measure = 0; measure < MEASURES; measure++) {
            share[measure] = (int64_t)scale_rounded(node->held[measure], ticks_so_far, all_ticks) -
                             given[measure];
            given[measure] += share[measure];
        }
        struct row row = {caller, labels};
        TRY(descend(document, node->function, lines[i].line ? lines[i].line : node->line,
                    &row.stack));
        TRY(document_add_costs(document, row, share));
    }
    return NULL;
}

quern_error *nodes_share_costs(struct document *document, struct node_table *table, uint32_t labels)
{
    for (size_t i = 0; i < table->nodes.count; i++) {
        const struct call_node *node = &table->nodes.items[i];
        if (!costs_are_zero(node->held, MEASURES))
            TRY(share_among_lines(document, node, table->ticks.items + node->first_ticks, labels));
    }
    return NULL;
}
