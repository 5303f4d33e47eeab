// A prefix tree of 32-bit keys. Node 0 is the root, and a parent precedes its children.
#pragma once

#include "base/arena.h"
#include "base/index.h"

enum { TREE_ROOT = 0 };

struct tree_node {
    uint32_t parent, key;
};

/// A zeroed tree holds only its root.
struct tree {
    SET(struct tree_node) branches; ///< Branch i is node i + 1.
    /// By key, if there are many: the branch that a search last found for it. Unlike a slot of the
    /// index, it lies near those of related keys, and can be fetched before the parent is known.
    index_array guesses;
};

static inline size_t tree_size(const struct tree *tree)
{
    return tree->branches.count + 1;
}

/// `node` is not the root.
static inline struct tree_node tree_at(const struct tree *tree, uint32_t node)
{
    return tree->branches.items[node - 1];
}

/// The slow part of tree_descend(). It leaves the branch in `*node`.
MUST_USE quern_error *tree_search(struct tree *tree, uint32_t *node, uint32_t key);

static inline bool tree_has_branch(const struct tree *tree, uint32_t branch, uint32_t parent,
                                   uint32_t key)
{
    return branch < tree->branches.count && tree->branches.items[branch].parent == parent &&
           tree->branches.items[branch].key == key;
}

/// Moves `*node` to its child with `key`, which is made if it is new. A child that was made right
/// after its parent is found by that, and needs no place in the index. In deep stacks most are.
MUST_USE static inline quern_error *tree_descend(struct tree *tree, uint32_t *node, uint32_t key)
{
    if (key < tree->guesses.count && tree_has_branch(tree, tree->guesses.items[key], *node, key))
        *node = tree->guesses.items[key];
    else if (*node == tree->branches.count && *node < INT32_MAX)
        TRY(array_push(&tree->branches, (struct tree_node){*node, key}));
    else if (!tree_has_branch(tree, *node, *node, key))
        TRY(tree_search(tree, node, key));
    ++*node;
    return NULL;
}

/// Likewise for a child that is known to be new, which saves the search.
MUST_USE static inline quern_error *tree_append(struct tree *tree, uint32_t *node, uint32_t key)
{
    if (tree->branches.index.slots)
        return tree_descend(tree, node, key);
    TRY(array_push(&tree->branches, (struct tree_node){*node, key}));
    *node = (uint32_t)tree->branches.count;
    return NULL;
}

struct tree_step {
    uint32_t key, node;
};

/// The keys of the last path that was followed, each with the node it led to.
typedef ARRAY(struct tree_step) tree_trail;

/// Descends from the root by `keys`. What they have in common with the trail costs no lookup.
MUST_USE quern_error *tree_follow(struct tree *tree, tree_trail *trail, const uint32_t *keys,
                                  size_t count, uint32_t *node);

/// Adds every path of `from`, with key_map[key] for each key; NO_INDEX leaves that step out.
/// `*node_map` tells where each node went.
MUST_USE quern_error *tree_graft(struct tree *into, const struct tree *from,
                                 const uint32_t *key_map, struct arena *arena, uint32_t **node_map);
void tree_free(struct tree *tree);

/// The order in which a walk enters the nodes. In it a subtree is a range.
struct preorder {
    const uint32_t *nodes; ///< By place.
    const uint32_t *ends;  ///< By node: the place after its subtree.
};

/// Faster than a walk, which waits for memory at every step.
MUST_USE quern_error *tree_preorder(const struct tree *tree, struct arena *arena,
                                    struct preorder *preorder);

/// For each node, whether an ancestor is in its group. The root, and NO_INDEX, are in none.
MUST_USE quern_error *tree_find_nested(const struct tree *tree, const uint32_t *group_of,
                                       size_t group_count, struct arena *arena, bool **is_nested);

/// A depth-first walk that enters and leaves every node but the root.
struct tree_walk {
    uint32_t node;
    bool is_entering;
    const struct tree *tree;
    uint32_t *first_child, *next_sibling; ///< 0 for none.
};

MUST_USE quern_error *tree_walk_start(struct tree_walk *walk, const struct tree *tree,
                                      struct arena *arena);

/// Orders the children of every node. `compare` gets pointers to two siblings' numbers.
MUST_USE quern_error *tree_walk_sort(struct tree_walk *walk,
                                     int (*compare)(const void *, const void *, void *),
                                     const void *context);

/// Such a function, whose context is the tree.
int tree_compare_keys(const void *a, const void *b, void *tree);

static inline bool tree_walk_next(struct tree_walk *walk)
{
    uint32_t next = (walk->is_entering ? walk->first_child : walk->next_sibling)[walk->node];
    if (next)
        walk->node = next;
    else if (!walk->is_entering)
        walk->node = tree_at(walk->tree, walk->node).parent;
    walk->is_entering = next != 0;
    return walk->node != TREE_ROOT;
}
