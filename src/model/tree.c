#include "model/tree.h"

enum { FEW_KEYS = 1 << 14 };

quern_error *tree_search(struct tree *tree, uint32_t *node, uint32_t key)
{
    struct tree_node branch = {*node, key};
    TRY(set_intern(&tree->branches, &branch, node));
    // With few keys the guesses would mostly be wrong.
    if (key >= MAX(tree->guesses.count, FEW_KEYS) && key / 2 < tree->branches.count)
        TRY(array_resize(&tree->guesses, (size_t)key + 256));
    if (key < tree->guesses.count)
        tree->guesses.items[key] = *node;
    return NULL;
}

quern_error *tree_graft(struct tree *into, const struct tree *from, const uint32_t *key_map,
                        struct arena *arena, uint32_t **node_map)
{
    TRY(arena_new(arena, node_map, tree_size(from)));
    uint32_t *map = *node_map;
    for (uint32_t node = 1; node < tree_size(from); node++) {
        struct tree_node branch = tree_at(from, node);
        map[node] = map[branch.parent];
        if (key_map[branch.key] != NO_INDEX)
            TRY(tree_descend(into, &map[node], key_map[branch.key]));
    }
    return NULL;
}

quern_error *tree_follow(struct tree *tree, tree_trail *trail, const uint32_t *keys, size_t count,
                         uint32_t *node)
{
    size_t depth = 0;
    while (depth < MIN(count, trail->count) && trail->items[depth].key == keys[depth])
        depth++;
    TRY(array_reserve(trail, count));
    uint32_t reached = depth ? trail->items[depth - 1].node : TREE_ROOT;
    for (trail->count = depth; depth < count; depth++) {
        TRY(tree_descend(tree, &reached, keys[depth]));
        trail->items[trail->count++] = (struct tree_step){keys[depth], reached};
    }
    *node = reached;
    return NULL;
}

void tree_free(struct tree *tree)
{
    set_free(&tree->branches);
    array_free(&tree->guesses);
}

quern_error *tree_preorder(const struct tree *tree, struct arena *arena, struct preorder *preorder)
{
    uint32_t size = (uint32_t)tree_size(tree), *order, *ends;
    TRY(arena_new(arena, &order, size));
    TRY(arena_new(arena, &ends, size));
    *preorder = (struct preorder){order, ends};
    // `ends` first counts descendants. Once a node has its place, it holds the next free place in
    // the node's range, and so at last the end of that.
    for (uint32_t node = size; --node;)
        ends[tree_at(tree, node).parent] += ends[node] + 1;
    ends[TREE_ROOT] = 1;
    for (uint32_t node = 1; node < size; node++) {
        uint32_t *next_free = &ends[tree_at(tree, node).parent], place = *next_free;
        *next_free += ends[node] + 1;
        order[place] = node;
        ends[node] = place + 1;
    }
    return NULL;
}

quern_error *tree_find_nested(const struct tree *tree, const uint32_t *group_of, size_t group_count,
                              struct arena *arena, bool **is_nested)
{
    SCOPED_ARENA(scratch);
    struct preorder preorder;
    uint32_t *covered_until;
    TRY(arena_new(arena, is_nested, tree_size(tree)));
    TRY(tree_preorder(tree, &scratch, &preorder));
    TRY(arena_new(&scratch, &covered_until, group_count));
    for (uint32_t place = 1, size = (uint32_t)tree_size(tree); place < size; place++) {
        uint32_t node = preorder.nodes[place], group = group_of[node];
        if (group == NO_INDEX)
            continue;
        (*is_nested)[node] = place < covered_until[group];
        covered_until[group] = MAX(covered_until[group], preorder.ends[node]);
    }
    return NULL;
}

quern_error *tree_walk_start(struct tree_walk *walk, const struct tree *tree, struct arena *arena)
{
    *walk = (struct tree_walk){.node = TREE_ROOT, .is_entering = true, .tree = tree};
    TRY(arena_new(arena, &walk->first_child, tree_size(tree)));
    TRY(arena_new(arena, &walk->next_sibling, tree_size(tree)));
    for (uint32_t node = (uint32_t)tree_size(tree) - 1; node != TREE_ROOT; node--) {
        uint32_t *first = &walk->first_child[tree_at(tree, node).parent];
        walk->next_sibling[node] = *first;
        *first = node;
    }
    return NULL;
}

quern_error *tree_walk_sort(struct tree_walk *walk,
                            int (*compare)(const void *, const void *, void *), const void *context)
{
    SCOPED(array_free) index_array children = {0};
    for (size_t node = 0; node < tree_size(walk->tree); node++) {
        for (uint32_t child = walk->first_child[node]; child; child = walk->next_sibling[child])
            TRY(array_push(&children, child));
        sort_items(children.items, children.count, sizeof *children.items, compare, context);
        for (walk->first_child[node] = 0; children.count;) {
            uint32_t child = children.items[--children.count];
            walk->next_sibling[child] = walk->first_child[node];
            walk->first_child[node] = child;
        }
    }
    return NULL;
}

int tree_compare_keys(const void *a, const void *b, void *tree)
{
    return ORDER(tree_at(tree, *(const uint32_t *)a).key, tree_at(tree, *(const uint32_t *)b).key);
}
