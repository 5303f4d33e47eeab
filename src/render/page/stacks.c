// A table of stacks, as a page holds it: its frames in preorder, and its rows in their order.
#include "base/digraph.h"
#include "render/page/data.h"

struct table_order {
    index_array stacks, depths;
    index_array rows, steps; ///< A row's stack lies so many after that of the row before.
};

static void table_order_free(struct table_order *order)
{
    array_free(&order->stacks);
    array_free(&order->depths);
    array_free(&order->rows);
    array_free(&order->steps);
}

static quern_error *put_in_order(const struct stack_table *table, struct table_order *order)
{
    SCOPED_ARENA(scratch);
    struct preorder preorder;
    struct buckets rows;
    uint32_t *depth_of, *place_of, *places, size = (uint32_t)tree_size(&table->tree);
    TRY(tree_preorder(&table->tree, &scratch, &preorder));
    TRY(arena_new(&scratch, &depth_of, size));
    TRY(arena_new(&scratch, &place_of, size));
    TRY(arena_new(&scratch, &places, table->rows.count));
    for (uint32_t stack = 1; stack < size; stack++)
        depth_of[stack] = depth_of[tree_at(&table->tree, stack).parent] + 1;
    for (uint32_t place = 1; place < size; place++) {
        uint32_t stack = preorder.nodes[place];
        place_of[stack] = place;
        TRY(array_push(&order->stacks, stack));
        TRY(array_push(&order->depths, depth_of[stack]));
    }
    for (size_t row = 0; row < table->rows.count; row++)
        places[row] = place_of[table->rows.items[row].stack];
    TRY(buckets_fill(&rows, &scratch, size, places, table->rows.count));
    for (uint32_t place = 1, last = 0; place < size; place++) {
        for (uint32_t i = rows.starts[place]; i < rows.starts[place + 1]; i++, last = place) {
            TRY(array_push(&order->rows, rows.members[i]));
            TRY(array_push(&order->steps, place - last));
        }
    }
    return NULL;
}

static quern_error *write_positions(const struct page *page, const struct stack_table *table,
                                    struct json_writer *json)
{
    const struct table_frame *frames = table->frames.items;
    SCOPED_SET(uint32_t) files = {0};
    json_object(json, "positions");
    json_array(json, "file");
    for (uint32_t i = 0, file; i < table->frames.count; i++) {
        TRY(set_intern(&files, &frames[i].position.file, &file));
        json_int_item(json, file);
    }
    json_close(json);
    JSON_INTS(json, "line", i, table->frames.count, frames[i].position.line);
    json_array(json, "address");
    for (size_t i = 0; i < table->frames.count; i++)
        json_hex(json, NULL, frames[i].position.address);
    json_close(json);
    json_array(json, "files");
    for (size_t i = 0; i < files.count; i++)
        json_string(json, NULL, profile_text(page->profile, files.items[i]));
    json_close(json);
    json_close(json);
    return NULL;
}

static quern_error *renumber_rows(struct stack_table *table, const struct table_order *order)
{
    SCOPED_ARENA(scratch);
    uint32_t *place_of;
    TRY(arena_new(&scratch, &place_of, order->rows.count));
    for (uint32_t place = 0; place < order->rows.count; place++)
        place_of[order->rows.items[place]] = place;
    for (size_t i = 0; i < table->row_of.count; i++)
        if (table->row_of.items[i] != NO_INDEX)
            table->row_of.items[i] = place_of[table->row_of.items[i]];
    return NULL;
}

quern_error *page_stacks(const struct page *page, struct stack_table *table, size_t most_numbers,
                         struct json_writer *json)
{
    SCOPED(table_order_free) struct table_order order = {0};
    TRY(stack_table_cut(table, most_numbers, page->profile->functions.count));
    TRY(put_in_order(table, &order));
    const struct table_frame *frames = table->frames.items;
    const uint32_t *depths = order.depths.items, *rows = order.rows.items;
    json_object(json, NULL);
    json_bool(json, "isEstimate", table->is_estimate);
    json_bool(json, "hasTypes", table->has_types);
    json_bool(json, "countsCalls", table->counts_calls);
    json_object(json, "frames");
    JSON_INTS(json, "function", i, table->frames.count,
              frames[i].function == FUNCTION_CUT ? -2 : (int64_t)page->page_id[frames[i].function]);
    JSON_INTS(json, "type", i, table->frames.count, frames[i].type);
    json_close(json);
    if (table->has_positions)
        TRY(write_positions(page, table, json));
    JSON_INTS(json, "rise", i, order.stacks.count, (i ? depths[i - 1] : 0) + 1 - depths[i]);
    JSON_INTS(json, "frame", i, order.stacks.count,
              tree_at(&table->tree, order.stacks.items[i]).key);
    JSON_INTS(json, "step", i, order.rows.count, order.steps.items[i]);
    JSON_INTS(json, "thread", i, order.rows.count, table->rows.items[rows[i]].thread);
    json_array(json, "costs");
    for (size_t column = 0; column < table->width; column++)
        JSON_INTS(json, NULL, i, order.rows.count,
                  cost_row(&table->costs, table->width, rows[i])[column]);
    json_close(json);
    json_array(json, "cutOut");
    for (size_t function = 0; function < table->is_cut_out.count; function++)
        if (table->is_cut_out.items[function])
            json_int_item(json, page->page_id[function]);
    json_close(json);
    json_close(json);
    return renumber_rows(table, &order);
}
