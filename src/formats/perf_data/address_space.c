// A change cuts the treap into what lies below and above the new region, and joins the three.
// Nodes on the way that a snapshot may see are copied.
#include "formats/perf_data/address_space.h"

#include "base/index.h"

struct editor {
    struct regions *regions;
    uint32_t edition;
};

static quern_error *add_region(struct editor editor, struct region region, struct region **added)
{
    TRY(arena_new(&editor.regions->memory, added, 1));
    editor.regions->count++;
    region.edition = editor.edition;
    **added = region;
    return NULL;
}

static quern_error *own(struct editor editor, struct region **region)
{
    return (*region)->edition == editor.edition ? NULL : add_region(editor, **region, region);
}

/// By where regions start.
static quern_error *split(struct editor editor, struct region *region, uint64_t address,
                          struct region **below, struct region **above)
{
    while (region) {
        TRY(own(editor, &region));
        if (region->start < address) {
            *below = region;
            below = &region->above;
            region = *below;
        } else {
            *above = region;
            above = &region->below;
            region = *above;
        }
    }
    *below = *above = NULL;
    return NULL;
}

static quern_error *join(struct editor editor, struct region *below, struct region *above,
                         struct region **joined)
{
    while (below && above) {
        bool below_is_top = below->priority > above->priority;
        TRY(own(editor, below_is_top ? &below : &above));
        *joined = below_is_top ? below : above;
        joined = below_is_top ? &below->above : &above->below;
        *(below_is_top ? &below : &above) = *joined;
    }
    *joined = below ? below : above;
    return NULL;
}

static quern_error *append(struct editor editor, struct region **root, uint64_t start, uint64_t end,
                           const struct mapped_object *mapping)
{
    struct region *added;
    uint32_t priority = hash_words(&editor.regions->count, sizeof editor.regions->count);
    TRY(add_region(editor, (struct region){start, end, mapping, .priority = priority}, &added));
    return join(editor, *root, added, root);
}

quern_error *space_map(struct address_space *space, struct regions *regions, uint64_t start,
                       uint64_t end, const struct mapped_object *mapping)
{
    if (start >= end)
        return NULL;
    if (!space->edition)
        space->edition = ++regions->editions;
    struct editor editor = {regions, space->edition};
    const struct region *last = region_at(space->root, end - 1);
    struct region rest = last ? *last : (struct region){0}, *below, *covered, *above;
    TRY(split(editor, space->root, start, &below, &above));
    TRY(split(editor, above, end, &covered, &above));
    // The cut has made this edge the editor's own.
    for (struct region *edge = below; edge; edge = edge->above)
        edge->end = MIN(edge->end, start);
    TRY(append(editor, &below, start, end, mapping));
    if (rest.end > end)
        TRY(append(editor, &below, end, rest.end, rest.mapping));
    return join(editor, below, above, &space->root);
}
