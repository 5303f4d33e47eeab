// A profile in the runtime's layout, with threads and paths in order of their ids.
#include "base/number.h"
#include "formats/xray/xray.h"
#include "model/events.h"

struct totals {
    int64_t calls, inclusive;
    uint64_t bytes; ///< Of its record and of those below it.
    uint32_t depth;
};

struct writer {
    struct output *output;
    struct arena arena;
    SET(uint64_t) threads;
    struct tree tree; ///< Keyed by thread, and then by id.
    ARRAY(struct totals) totals;
    index_array ids;
};

static void writer_free(struct writer *writer)
{
    arena_free(&writer->arena);
    set_free(&writer->threads);
    tree_free(&writer->tree);
    array_free(&writer->totals);
    array_free(&writer->ids);
}

static quern_error *refuse_without_ids(void)
{
    return error_new("xray-profile holds XRay's function ids, which not all of this profile has; "
                     "choose another format");
}

static uint64_t thread_id(const quern_profile *profile, uint32_t labels)
{
    struct label_set set = profile_labels(profile, labels);
    uint64_t id = 0;
    for (size_t i = 0; i < set.count; i++)
        if (span_is(profile_text(profile, set.labels[i].key), LABEL_THREAD_ID))
            span_to_u64(profile_text(profile, set.labels[i].text), &id);
    return id;
}

static quern_error *add_row(struct writer *writer, const quern_profile *profile,
                            const struct write_settings *settings, size_t index)
{
    struct row row = profile->stacks.rows.items[index];
    uint64_t thread = settings->by_thread ? thread_id(profile, row.labels) : 0;
    uint32_t node = TREE_ROOT, key;
    for (uint32_t stack = row.stack; stack != TREE_ROOT;
         stack = tree_at(&profile->stacks.tree, stack).parent) {
        const struct location *location = stack_location(profile, stack);
        if (location->type == FRAME_LEADING)
            break;
        if (location->symbol || !location->address || location->address > UINT32_MAX)
            return refuse_without_ids();
        TRY(array_push(&writer->ids, (uint32_t)location->address));
    }
    TRY(set_intern(&writer->threads, &thread, &key));
    TRY(tree_descend(&writer->tree, &node, key));
    while (writer->ids.count)
        TRY(tree_descend(&writer->tree, &node, writer->ids.items[--writer->ids.count]));
    TRY(array_resize(&writer->totals, tree_size(&writer->tree)));
    if (row_costs(profile, index)[settings->event] < 0)
        return error_new("xray-profile cannot hold negative costs");
    TRY(cost_add(&writer->totals.items[node].calls, profile->stacks.calls.items[index]));
    return cost_add(&writer->totals.items[node].inclusive,
                    row_costs(profile, index)[settings->event]);
}

static quern_error *sum_up(struct writer *writer)
{
    struct totals *totals = writer->totals.items;
    for (uint32_t node = 1; node < tree_size(&writer->tree); node++)
        totals[node].depth = totals[tree_at(&writer->tree, node).parent].depth + 1;
    for (uint32_t node = (uint32_t)tree_size(&writer->tree); --node;) {
        struct totals *own = &totals[node], *parent = &totals[tree_at(&writer->tree, node).parent];
        own->bytes += own->depth == 1 ? XRAY_BLOCK_HEADER_SIZE
                                      : XRAY_ID_SIZE * (uint64_t)own->depth + XRAY_COUNTERS_SIZE;
        if (own->bytes > UINT32_MAX)
            return error_new("a thread's paths take more than the 4 GiB that a block of "
                             "xray-profile holds; choose another format");
        parent->bytes += own->bytes;
        TRY(cost_add(&parent->inclusive, own->inclusive));
    }
    return NULL;
}

static int compare_nodes(const void *a, const void *b, void *context)
{
    const struct writer *writer = context;
    struct tree_node left = tree_at(&writer->tree, *(const uint32_t *)a),
                     right = tree_at(&writer->tree, *(const uint32_t *)b);
    if (left.parent == TREE_ROOT)
        return ORDER(writer->threads.items[left.key], writer->threads.items[right.key]);
    return ORDER(left.key, right.key);
}

static void write_integer(struct output *output, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        output_char(output, (char)(value >> 8 * i));
}

static void write_node(const struct writer *writer, uint32_t node, uint32_t *blocks)
{
    const struct totals *totals = &writer->totals.items[node];
    if (totals->depth == 1) {
        write_integer(writer->output, totals->bytes, 4);
        write_integer(writer->output, (*blocks)++, 4);
        write_integer(writer->output, writer->threads.items[tree_at(&writer->tree, node).key], 8);
        return;
    }
    for (uint32_t depth = totals->depth; depth > 1;
         depth--, node = tree_at(&writer->tree, node).parent)
        write_integer(writer->output, tree_at(&writer->tree, node).key, XRAY_ID_SIZE);
    write_integer(writer->output, 0, XRAY_ID_SIZE);
    write_integer(writer->output, (uint64_t)totals->calls, 8);
    write_integer(writer->output, (uint64_t)totals->inclusive, 8);
}

quern_error *xray_profile_write(quern_profile *profile, const struct write_settings *settings,
                                struct output *output)
{
    if (!profile->origin.has_function_ids)
        return refuse_without_ids();
    SCOPED(writer_free) struct writer writer = {output};
    for (size_t row = 0; row < profile->stacks.rows.count; row++)
        TRY(add_row(&writer, profile, settings, row));
    TRY(sum_up(&writer));
    struct tree_walk walk;
    TRY(tree_walk_start(&walk, &writer.tree, &writer.arena));
    TRY(tree_walk_sort(&walk, compare_nodes, &writer));
    output_text(output, XRAY_PROFILE_MAGIC);
    write_integer(output, XRAY_PROFILE_VERSION, 8);
    // The time and the process.
    write_integer(output, 0, 8);
    write_integer(output, 0, 8);
    for (uint32_t blocks = 0; tree_walk_next(&walk);)
        if (walk.is_entering)
            write_node(&writer, walk.node, &blocks);
    return warn(&profile->warnings, profile->events.items[settings->event].frequency != 0,
                "xray-profile holds no frequency, so the ticks are kept but times are lost");
}
