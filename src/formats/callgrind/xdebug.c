// Xdebug writes one block per call, when it returns. So a block with k calls is the parent of
// the last k blocks that have no parent yet.
#include "formats/callgrind/reader.h"
#include "model/builder.h"

static quern_error *add_entry(struct reader *reader, struct xdebug_entry entry)
{
    struct xdebug *xdebug = &reader->xdebug;
    if (xdebug->entries.count >= INT32_MAX)
        return error_new("there are more than 2^31 calls; profile a shorter run");
    if (!xdebug->has_open_block)
        TRY(array_push(&xdebug->blocks,
                       (struct xdebug_block){reader->place.node, (uint32_t)xdebug->entries.count}));
    xdebug->has_open_block = true;
    return array_push(&xdebug->entries, entry);
}

quern_error *xdebug_add_self(struct reader *reader, struct position position, const int64_t *costs)
{
    cost_array *table = &reader->xdebug.costs;
    size_t width = reader->graph.width, row = table->count / width;
    if (reader->xdebug.is_broken)
        return NULL;
    TRY(array_resize(table, table->count + width));
    memcpy(cost_row(table, width, row), costs, width * sizeof *costs);
    return add_entry(reader,
                     (struct xdebug_entry){position.file, position.line, NO_INDEX, (uint32_t)row});
}

quern_error *xdebug_add_call(struct reader *reader, struct position site, uint32_t callee)
{
    return reader->xdebug.is_broken
               ? NULL
               : add_entry(reader, (struct xdebug_entry){site.file, site.line, callee, 0});
}

quern_error *xdebug_close_block(struct reader *reader)
{
    struct xdebug *xdebug = &reader->xdebug;
    if (!xdebug->has_open_block)
        return NULL;
    xdebug->has_open_block = false;
    const struct raw_node *nodes = reader->nodes.items;
    for (size_t i = xdebug->entries.count; i-- > array_last(&xdebug->blocks).first_entry;) {
        struct xdebug_entry *entry = &xdebug->entries.items[i];
        if (entry->callee == NO_INDEX)
            continue;
        if (xdebug->unclaimed.count == xdebug->run_start ||
            nodes[xdebug->blocks.items[array_last(&xdebug->unclaimed)].node].name !=
                nodes[entry->callee].name) {
            xdebug_free(xdebug);
            xdebug->is_broken = true;
            return NULL;
        }
        entry->callee = xdebug->unclaimed.items[--xdebug->unclaimed.count];
    }
    return array_push(&xdebug->unclaimed, (uint32_t)xdebug->blocks.count - 1);
}

/// `parents` holds the stack that each block was called from, and gains those of its children.
static quern_error *add_block(struct reader *reader, size_t block, uint32_t function,
                              uint32_t *parents)
{
    quern_profile *profile = reader->profile;
    const struct xdebug *xdebug = &reader->xdebug;
    size_t first = xdebug->blocks.items[block].first_entry;
    size_t end = block + 1 < xdebug->blocks.count ? xdebug->blocks.items[block + 1].first_entry
                                                  : xdebug->entries.count;
    for (size_t i = first; i < end; i++) {
        struct xdebug_entry entry = xdebug->entries.items[i];
        struct sample sample = {parents[block], .calls = i == first && parents[block] != TREE_ROOT};
        TRY(build_frame(
            profile,
            (struct location){.function = function, .file = entry.file, .line = entry.line},
            &sample.stack));
        if (entry.callee == NO_INDEX)
            sample.costs = cost_row(&xdebug->costs, event_count(profile), entry.costs);
        else
            parents[entry.callee] = sample.stack;
        if (sample.costs || sample.calls)
            TRY(build_sample(profile, &sample, NULL));
    }
    return NULL;
}

quern_error *xdebug_build_stacks(struct reader *reader)
{
    SCOPED_ARENA(scratch);
    uint32_t *parents, *functions;
    TRY(arena_new(&scratch, &parents, reader->xdebug.blocks.count));
    TRY(arena_new_indexes(&scratch, &functions, reader->nodes.count));
    reader->profile->shape = SHAPE_STACKS;
    // A parent follows its children in the file.
    for (size_t block = reader->xdebug.blocks.count; block--;) {
        uint32_t node = reader->xdebug.blocks.items[block].node;
        if (functions[node] == NO_INDEX)
            TRY(reader_function(reader, node, (struct split_name){0}, &functions[node]));
        TRY(add_block(reader, block, functions[node], parents));
    }
    return NULL;
}

quern_error *xdebug_warn_of_fibers(struct reader *reader)
{
    static const char *const switches[] = {"php::Fiber->start", "php::Fiber->resume",
                                           "php::Fiber->throw", "php::Fiber::suspend"};
    bool has_fibers = false;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        has_fibers |= pool_find(&reader->names, span_of(switches[i])) != NO_INDEX;
    return warn(&reader->profile->warnings, has_fibers,
                "%s: the total is too high, since Xdebug charges time in and around a Fiber also "
                "to Fiber->start, ->resume or ::suspend",
                reader->reading->input->name);
}

void xdebug_free(struct xdebug *xdebug)
{
    array_free(&xdebug->blocks);
    array_free(&xdebug->entries);
    array_free(&xdebug->costs);
    array_free(&xdebug->unclaimed);
    *xdebug = (struct xdebug){0};
}
