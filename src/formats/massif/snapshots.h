// What Massif's snapshots give a profile: the peak, the last tree, and the heap's size over time.
#pragma once

#include "formats/memory/traces.h"
#include "model/heap_history.h"

/// A tree is upside down: the root is no frame, its children allocated, and theirs called them.
struct massif_node {
    uint32_t parent, site;
    int64_t bytes; ///< Less those of its children.
};

struct massif_tree {
    ARRAY(struct massif_node) nodes; ///< The root is the first.
    int64_t bytes;
    bool is_cut; ///< Some bytes lie below the threshold.
};

struct snapshot {
    struct heap_state state;
    struct massif_tree tree;
};

struct row_bytes {
    uint32_t row;
    int64_t bytes;
};

/// Start it with its first member.
struct snapshots {
    struct traces *traces;
    enum memory_event peak_event, last_event;
    struct snapshot peak, last; ///< Of those with a tree in the time that is kept.
    int64_t largest;            ///< Of any in that time.
    int64_t whole_peak_size, whole[MEMORY_EVENTS];
    ARRAY(struct row_bytes) live; ///< What the timeline has so far.
    struct heap_changes changes;
};

/// Sets the events. Call it before the first tree.
MUST_USE quern_error *snapshots_start(struct snapshots *snapshots, bool counts_pages);
MUST_USE quern_error *snapshots_add(struct snapshots *snapshots, const struct snapshot *snapshot);
MUST_USE quern_error *snapshots_finish(struct snapshots *snapshots);
void snapshots_free(struct snapshots *snapshots);

MUST_USE quern_error *massif_add_tree(struct traces *traces, const struct massif_tree *tree,
                                      enum memory_event event);
