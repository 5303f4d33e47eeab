#include "formats/callgrind/write_order.h"

#include "model/function_files.h"

struct ordering {
    const quern_profile *profile;
    const uint32_t *ranks, *files;
};

static int compare_chains(const struct ordering *ordering, uint32_t a, uint32_t b)
{
    struct chain left = profile_chain(ordering->profile, a),
                 right = profile_chain(ordering->profile, b);
    for (size_t i = 0; i < MIN(left.count, right.count); i++)
        if (left.names[i] != right.names[i])
            return ORDER(ordering->ranks[left.names[i]], ordering->ranks[right.names[i]]);
    return ORDER(left.count, right.count);
}

static int compare_nodes(const void *a, const void *b, void *context)
{
    const struct ordering *ordering = context;
    const quern_profile *profile = ordering->profile;
    struct node left = profile->nodes.items[*(const uint32_t *)a],
                right = profile->nodes.items[*(const uint32_t *)b];
    struct function ours = profile->functions.items[left.function],
                    theirs = profile->functions.items[right.function];
    const uint32_t keys[][2] = {
        {ours.object, theirs.object},
        {ordering->files[left.function], ordering->files[right.function]},
        {ours.name, theirs.name},
        {ours.file, theirs.file},
        {left.file, right.file},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER(ordering->ranks[keys[i][0]], ordering->ranks[keys[i][1]]);
    if (left.is_inlined != right.is_inlined)
        return ORDER(left.is_inlined, right.is_inlined);
    return left.level != right.level ? ORDER(left.level, right.level)
                                     : compare_chains(ordering, left.chain, right.chain);
}

quern_error *write_order_make(struct write_order *order, const quern_profile *profile,
                              struct arena *arena)
{
    size_t count = profile->nodes.count;
    uint32_t *files;
    *order = (struct write_order){0};
    TRY(pool_ranks(&profile->strings, arena, &order->rank_of_string, &order->string_of_rank));
    TRY(function_files(profile, arena, &files));
    TRY(arena_new(arena, &order->blocks, count));
    TRY(arena_new(arena, &order->members, count));
    TRY(arena_new(arena, &order->block_of_node, count));
    for (uint32_t node = 0; node < count; node++)
        order->members[node] = node;
    struct ordering ordering = {profile, order->rank_of_string, files};
    sort_items(order->members, count, sizeof *order->members, compare_nodes, &ordering);

    for (uint32_t i = 0; i < count; i++) {
        struct node node = profile->nodes.items[order->members[i]];
        if (!i || compare_nodes(&order->members[i - 1], &order->members[i], &ordering))
            order->blocks[order->block_count++] = (struct block){
                .object = order->rank_of_string[profile->functions.items[node.function].object],
                .file = order->rank_of_string[files[node.function]],
                .first_member = i,
                .node = node,
            };
        order->blocks[order->block_count - 1].member_count++;
        order->block_of_node[order->members[i]] = (uint32_t)order->block_count - 1;
    }
    return NULL;
}

static struct position translate(const struct write_order *order, unsigned columns,
                                 struct position position)
{
    return (struct position){
        .address = columns & COLUMN_ADDRESS ? position.address : 0,
        .block = columns & COLUMN_BLOCK ? position.block : 0,
        .file = order->rank_of_string[position.file],
        .line = columns & COLUMN_LINE ? position.line : 0,
    };
}

static quern_error *add_member(const struct write_order *order, const struct graph *graph,
                               const struct node_records *member, unsigned columns,
                               struct node_records *records)
{
    for (size_t i = 0; i < member->self.count; i++) {
        struct record_room room;
        struct self_cost self = node_self(graph, member, i, &room);
        self.position = translate(order, columns, self.position);
        TRY(node_add_self(graph, records, &self));
    }
    for (size_t i = 0; i < member->arcs.count; i++) {
        struct arc arc = node_arc(graph, member, i);
        arc.callee = order->block_of_node[arc.callee];
        arc.site = translate(order, columns, arc.site);
        arc.target = translate(order, columns, arc.target);
        arc.target.file = order->blocks[arc.callee].file;
        TRY(node_add_arc(graph, records, &arc));
    }
    for (size_t i = 0; i < member->jumps.count; i++) {
        struct jump jump = node_jump(graph, member, i);
        jump.target_node = order->block_of_node[jump.target_node];
        jump.site = translate(order, columns, jump.site);
        jump.target = translate(order, columns, jump.target);
        TRY(node_add_jump(graph, records, &jump));
    }
    return NULL;
}

quern_error *write_order_records(const struct write_order *order, const struct graph *graph,
                                 size_t block, unsigned columns, struct node_records *records)
{
    const uint32_t *members = order->members + order->blocks[block].first_member;
    for (size_t i = 0; i < order->blocks[block].member_count; i++)
        TRY(add_member(order, graph, &graph->records.items[members[i]], columns, records));
    return node_records_compact(graph, records);
}
