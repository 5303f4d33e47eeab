#include "render/data/annotate.h"

#include "render/data/json.h"

struct code_writer {
    const struct comparison *comparison;
    struct event_list events;
    const int64_t *zeros;
    struct json_writer *json;
};

static void write_costs(const struct code_writer *writer, const struct code_row *row)
{
    const struct listing_entry *entry = row->entry;
    for (enum side_id side = BASE; side <= NEW; side++) {
        const quern_profile *profile = writer->comparison->sides[side];
        const int64_t *costs = side == NEW ? entry->costs : entry->base_costs;
        if (!costs || (row->kind != ROW_CALL && entry->kind != ENTRY_SELF))
            costs = writer->zeros;
        if (!json_start_side(writer->json, writer->comparison, side, true))
            continue;
        if (row->kind == ROW_CALL) {
            json_calls(writer->json, profile, side == NEW ? entry->calls : entry->base_calls);
            json_inclusive_members(writer->json, profile, writer->events, costs,
                                   side == NEW ? entry->is_bound : entry->is_base_bound);
        } else {
            json_costs(writer->json, "self", profile, writer->events, costs);
        }
        json_end_side(writer->json, writer->comparison);
    }
}

static void write_row(const struct code_writer *writer, const struct code_row *row,
                      bool by_instruction)
{
    static const char *const kinds[] = {[ROW_LINE] = "line",
                                        [ROW_INSTRUCTION] = "instruction",
                                        [ROW_CALL] = "call",
                                        [ROW_JUMP] = "jump"};
    const quern_profile *profile = writer->comparison->sides[NEW];
    struct json_writer *json = writer->json;
    json_row(json);
    json_string(json, "kind", span_of(kinds[row->kind]));
    json_string_or_null(json, "file", profile_text(profile, row->site.file));
    json_uint(json, "line", row->site.line);
    if (by_instruction)
        json_hex(json, "address", row->site.address);
    if (row->kind == ROW_CALL || row->kind == ROW_JUMP)
        json_string(json, "name", function_name(profile, row->entry->function));
    else
        json_string_or_null(json, "text", row->text);
    if (row->kind == ROW_JUMP) {
        json_hex(json, "target", row->entry->jump.target.address);
        json_int(json, "taken", row->entry->jump.taken);
        json_int(json, "executed", row->entry->jump.executed);
    } else {
        write_costs(writer, row);
    }
    json_close(json);
}

quern_error *annotate_write_json(const struct code_rows *rows, const struct compared_calls *calls,
                                 uint32_t function, const struct code_settings *settings,
                                 struct json_writer *json)
{
    SCOPED_ARENA(scratch);
    struct diff_row both = compared_function(calls, function);
    int64_t *zeros;
    TRY(arena_new(&scratch, &zeros, event_count(calls->comparison->sides[NEW])));
    struct code_writer writer = {calls->comparison, settings->shown, zeros, json};
    json_row(json);
    json_compared_row_members(json, calls->comparison, settings->shown, &both);
    json_list(json, "code");
    for (size_t i = 0; i < rows->list.count; i++)
        if (rows->list.items[i].entry && rows->list.items[i].kind != ROW_FILE)
            write_row(&writer, &rows->list.items[i], settings->by_instruction);
    json_close(json);
    json_close(json);
    return NULL;
}
