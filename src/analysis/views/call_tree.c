// A box is a group of cursors into the stacks. Its children are found by moving each cursor one
// frame on, and grouping them again, so nothing below the least width is ever looked at.
#include "analysis/views/call_tree.h"

#include "base/digraph.h"

struct cursor {
    uint32_t node;
    uint32_t leaf; ///< Going outward: whose self cost it carries. Going inward: 0.
};

struct group {
    struct box box;
    uint32_t key, first_cursor, cursor_count;
};

struct builder {
    struct call_tree *tree;
    const quern_profile *profile;
    const struct stack_tree *stacks;
    const struct stack_node *nodes;
    const struct call_tree_settings *settings;
    int64_t least_width;
    struct arena arena;
    struct buckets next; ///< By node: its children; reversed, the leaves under a leading frame.
    uint32_t *group_of_key;
    ARRAY(struct cursor) cursors, moved;
    ARRAY(struct group) waiting;
};

static void builder_free(struct builder *builder)
{
    arena_free(&builder->arena);
    array_free(&builder->cursors);
    array_free(&builder->moved);
    array_free(&builder->waiting);
}

static int tier_of(enum frame_type type)
{
    return type == FRAME_INLINED       ? TIER_INLINED
           : type == FRAME_C1          ? TIER_C1
           : type == FRAME_INTERPRETED ? TIER_INTERPRETED
                                       : -1;
}

static uint32_t key_of(const struct stack_node *node)
{
    return node->function * FRAME_TYPES + (tier_of(node->type) < 0 ? node->type : FRAME_JIT);
}

static bool is_outside(const struct builder *builder, uint32_t node)
{
    return !node || builder->nodes[node].type == FRAME_LEADING;
}

static quern_error *link_nodes(struct builder *builder)
{
    const struct stack_tree *stacks = builder->stacks;
    size_t count = stacks->nodes.count;
    bool reverse = builder->settings->reverse;
    SCOPED_ARENA(scratch);
    uint32_t *above;
    TRY(arena_new_indexes(&scratch, &above, count));
    for (uint32_t node = 1; node < count; node++) {
        uint32_t parent = builder->nodes[node].parent;
        above[node] = !reverse || is_outside(builder, parent) ? parent : above[parent];
    }
    for (uint32_t node = 1; node < count; node++) {
        bool is_leaf = reverse && !is_outside(builder, node);
        if (!(is_leaf ? stack_self(stacks, node) : stack_total(stacks, node)).width)
            above[node] = NO_INDEX;
    }
    return buckets_fill(&builder->next, &builder->arena, count, above, count);
}

/// Fills `moved`, and adds to the box's self what ends in it.
static quern_error *move_cursors(struct builder *builder, struct group *group)
{
    builder->moved.count = 0;
    for (uint32_t i = 0; i < group->cursor_count; i++) {
        struct cursor cursor = builder->cursors.items[group->first_cursor + i];
        const struct stack_node *node = &builder->nodes[cursor.node];
        if (cursor.leaf && !is_outside(builder, node->parent)) {
            TRY(array_push(&builder->moved, (struct cursor){node->parent, cursor.leaf}));
            continue;
        }
        TRY(weights_add(&group->box.self,
                        stack_self(builder->stacks, cursor.leaf ? cursor.leaf : cursor.node)));
        for (uint32_t j = builder->next.starts[cursor.node];
             !cursor.leaf && j < builder->next.starts[cursor.node + 1]; j++) {
            uint32_t next = builder->next.members[j];
            TRY(array_push(&builder->moved, (struct cursor){next, builder->settings->reverse &&
                                                                          !is_outside(builder, next)
                                                                      ? next
                                                                      : 0}));
        }
    }
    return NULL;
}

static quern_error *group_moved(struct builder *builder, uint32_t depth)
{
    // Backward, since the stacks of a sorted file then give groups that are in order.
    for (size_t i = builder->moved.count; i--;) {
        struct cursor cursor = builder->moved.items[i];
        const struct stack_node *node = &builder->nodes[cursor.node];
        uint32_t key = key_of(node);
        if (builder->group_of_key[key] == NO_INDEX) {
            builder->group_of_key[key] = (uint32_t)builder->waiting.count;
            TRY(array_push(&builder->waiting, (struct group){{depth, node->function,
                                                              (enum frame_type)(key % FRAME_TYPES)},
                                                             key}));
        }
        struct group *group = &builder->waiting.items[builder->group_of_key[key]];
        struct weights weights = cursor.leaf ? stack_self(builder->stacks, cursor.leaf)
                                             : stack_total(builder->stacks, cursor.node);
        group->cursor_count++;
        TRY(weights_add(&group->box.total, weights));
        TRY(cost_add(&group->box.calls, cost_or_zero(&builder->stacks->calls,
                                                     cursor.leaf ? cursor.leaf : cursor.node)));
        if (tier_of(node->type) >= 0)
            TRY(cost_add(&group->box.tiers[tier_of(node->type)], weights.cost));
    }
    return NULL;
}

/// The last comes first, since groups are taken from the end.
static int compare_groups(const void *a, const void *b, void *context)
{
    const struct builder *builder = context;
    const struct box *left = &((const struct group *)b)->box,
                     *right = &((const struct group *)a)->box;
    if (builder->settings->left_heavy && left->total.width != right->total.width)
        return ORDER(right->total.width, left->total.width);
    int order = function_compare(builder->profile, left->function, right->function);
    return order ? order : ORDER(left->type, right->type);
}

/// Orders the new groups from `first` on, drops the narrow ones and stores the others' cursors.
static quern_error *place_groups(struct builder *builder, size_t first, const struct group *parent)
{
    struct group *groups = builder->waiting.items;
    size_t sorted = first + 1;
    while (sorted < builder->waiting.count &&
           compare_groups(&groups[sorted - 1], &groups[sorted], builder) < 0)
        sorted++;
    if (sorted < builder->waiting.count)
        sort_items(groups + first, builder->waiting.count - first, sizeof *groups, compare_groups,
                   builder);
    int64_t end = parent->box.start + parent->box.total.width;
    size_t kept = first, cursors = parent->first_cursor;
    for (size_t i = first; i < builder->waiting.count; i++) {
        struct group group = groups[i];
        group.box.start = end -= group.box.total.width;
        bool is_shown =
            group.box.total.width >= builder->least_width &&
            (!builder->settings->max_depth || group.box.depth <= builder->settings->max_depth);
        builder->group_of_key[group.key] = is_shown ? (uint32_t)kept : NO_INDEX;
        array_last(&builder->tree->boxes).hidden_children += !is_shown;
        if (is_shown) {
            group.first_cursor = (uint32_t)cursors;
            cursors += group.cursor_count;
            group.cursor_count = 0;
            groups[kept++] = group;
        } else {
            builder->tree->hidden_boxes++;
            builder->tree->hidden_width += group.box.total.width;
        }
    }
    builder->waiting.count = kept;
    TRY(array_reserve(&builder->cursors, cursors));
    for (size_t i = 0; i < builder->moved.count; i++) {
        uint32_t group =
            builder->group_of_key[key_of(&builder->nodes[builder->moved.items[i].node])];
        if (group != NO_INDEX)
            builder->cursors.items[groups[group].first_cursor + groups[group].cursor_count++] =
                builder->moved.items[i];
    }
    for (size_t i = first; i < kept; i++)
        builder->group_of_key[groups[i].key] = NO_INDEX;
    return NULL;
}

/// async-profiler's rule for the colour of a box that holds several tiers.
static enum frame_type shown_type(const struct box *box)
{
    if (box->type != FRAME_JIT || box->total.cost <= 0)
        return box->type;
    if ((int128)box->tiers[TIER_INLINED] * 3 >= box->total.cost)
        return FRAME_INLINED;
    if ((int128)box->tiers[TIER_C1] * 2 >= box->total.cost)
        return FRAME_C1;
    return (int128)box->tiers[TIER_INTERPRETED] * 2 >= box->total.cost ? FRAME_INTERPRETED
                                                                       : FRAME_JIT;
}

enum { MOST_REVERSED_BOXES = 2000000 };

quern_error *call_tree_make(struct call_tree *tree, const quern_profile *profile,
                            const struct stack_tree *stacks,
                            const struct call_tree_settings *settings)
{
    SCOPED(builder_free)
    struct builder builder = {tree, profile, stacks, stacks->nodes.items, settings};
    struct weights total = stack_total(stacks, 0);
    TRY(link_nodes(&builder));
    TRY(arena_new_indexes(&builder.arena, &builder.group_of_key,
                          profile->functions.count * FRAME_TYPES));
    int128 whole = (int128)100 * PERCENT;
    int128 least_width = ((int128)total.width * settings->min_share + whole - 1) / whole;
    builder.least_width = (int64_t)MIN(least_width, INT64_MAX);
    // Room that is never written to costs nothing, and growing would.
    TRY(array_reserve(&tree->boxes, MIN(stacks->nodes.count, 1 << 16)));
    TRY(array_push(&builder.cursors, (struct cursor){0}));
    TRY(array_push(&builder.waiting, (struct group){{0, NO_INDEX, FRAME_LEADING, .total = total},
                                                    .cursor_count = 1}));
    while (builder.waiting.count) {
        struct group group = builder.waiting.items[--builder.waiting.count];
        size_t first = builder.waiting.count;
        TRY(move_cursors(&builder, &group));
        group.box.type = shown_type(&group.box);
        tree->depth = MAX(tree->depth, group.box.depth);
        // Only a reversed tree can have more boxes than its stacks have frames.
        if (tree->boxes.count > MAX(stacks->nodes.count, MOST_REVERSED_BOXES))
            return error_new("the reversed stacks have more than %d frames%s%s",
                             MOST_REVERSED_BOXES, settings->size_hint ? "; " : "",
                             settings->size_hint ? settings->size_hint : "");
        TRY(array_push(&tree->boxes, group.box));
        if (!builder.moved.count)
            continue;
        TRY(group_moved(&builder, group.box.depth + 1));
        TRY(place_groups(&builder, first, &group));
    }
    return NULL;
}

void call_tree_free(struct call_tree *tree)
{
    array_free(&tree->boxes);
}
