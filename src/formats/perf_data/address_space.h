// What a process has mapped where. A snapshot costs nothing and never changes, so samples can be
// unwound on other threads while later mappings arrive, and a fork copies nothing.
#pragma once

#include "base/arena.h"

struct mapped_object;

/// A node of a treap, which is ordered by address.
struct region {
    uint64_t start, end;
    const struct mapped_object *mapping;
    struct region *below, *above;
    uint32_t priority;
    uint32_t edition; ///< Only nodes of a space's own edition may change.
};

struct address_space {
    struct region *root;
    uint32_t edition; ///< 0 once a snapshot shares its nodes.
};

/// What the spaces of one recording share.
struct regions {
    struct arena memory;
    uint32_t editions, count;
};

/// Replaces whatever lay from `start` to just before `end`.
MUST_USE quern_error *space_map(struct address_space *space, struct regions *regions,
                                uint64_t start, uint64_t end, const struct mapped_object *mapping);

static inline struct region *space_snapshot(struct address_space *space)
{
    space->edition = 0;
    return space->root;
}

static inline const struct region *region_at(const struct region *region, uint64_t address)
{
    while (region && (address < region->start || address >= region->end))
        region = address < region->start ? region->below : region->above;
    return region;
}
