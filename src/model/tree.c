#include "model/tree.h"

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

void tree_free(struct tree *tree)
{
    set_free(&tree->branches);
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
