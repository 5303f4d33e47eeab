// Workers turn pieces of the file into tokens (scan.c), and this file hands them on in order
// (tokens.c), for one file or for a batch of Cachegrind files.
#include <inttypes.h>
#include <stdlib.h>

#include "formats/callgrind/callgrind.h"
#include "formats/callgrind/inlined.h"
#include "formats/callgrind/reader.h"
#include "formats/callgrind/scan_vector.h"
#include "io/pieces.h"

static void scan_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    struct scan *scan = &reader->scans[worker];
    const struct read_settings *settings = reader->reading->settings;
    scan->layout = reader->shared_layout;
    scan->keep_positions = reader->graph.detail != DETAIL_FUNCTIONS;
    scan->sums_past_calls = !settings->portable && !settings->salvage;
    scan->use_vectors = !settings->portable && vectors_are_available();
    scan->has_wide_vectors = wide_vectors_are_available();
    scan_piece(scan, piece->text);
}

static quern_error *check_held(struct reader *reader)
{
    const struct xdebug *xdebug = &reader->xdebug;
    if (!input_is_packed(reader->input))
        return NULL;
    // This visits each node, so it is done the more rarely the more there are.
    if (reader->line >= reader->next_measured_line) {
        reader->graph_size = graph_bytes(&reader->graph);
        reader->next_measured_line = reader->line + reader->nodes.count;
    }
    size_t names = profile_bytes(reader->profile) + pool_bytes(&reader->names) +
                   pool_bytes(&reader->long_name_events) + array_bytes(&reader->splits);
    size_t costs = reader->graph_size + node_records_bytes(&reader->graph, &reader->block) +
                   array_bytes(&reader->stated) + array_bytes(&reader->stated_costs);
    size_t calls = array_bytes(&xdebug->blocks) + array_bytes(&xdebug->entries) +
                   array_bytes(&xdebug->costs) + array_bytes(&xdebug->unclaimed);
    return input_check_held(reader->input, names + costs + calls);
}

static quern_error *join_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    struct scan *scan = &reader->scans[worker];
    // A header in between may have made the worker's guess wrong.
    if (scan->layout.positions != reader->layout.positions)
        scan_step(reader, worker, piece);
    if (scan->error)
        return error_no_memory();
    for (size_t i = 0, fetched = 0, function = 0; i < scan->tokens.count; i++) {
        const struct token *token = &scan->tokens.items[i];
        if (i == fetched)
            fetched = prefetch_functions(reader, scan, &function);
        reader->line = reader->lines_before + token->line;
        quern_error *error = piece->is_unterminated ? check_unterminated(reader, token) : NULL;
        if (!error)
            error = read_token(reader, token,
                               scan->numbers.items ? scan->numbers.items + token->first : NULL);
        if (error)
            return input_error_at_line(reader->reading->input, reader->line, error);
    }
    reader->line = reader->lines_before += scan->line_count;
    return check_held(reader);
}

static quern_error *read_lines(struct reader *reader, struct input *input)
{
    static const struct piece_steps steps = {scan_step, join_step, .spare_workers = 2};
    const struct reading *reading = reader->reading;
    reader->input = input;
    quern_error *error =
        pieces_run(input, &steps, reader, reading->workers, reading->settings->piece_size);
    if (!error)
        error = input_error_at_line(input, reader->line, check_ending(reader));
    if (!error || error_is_damage(error)) {
        error = error_first(reader->waiting_fault, error);
        reader->waiting_fault = NULL;
    }
    return error;
}

static quern_error *check_plain_cachegrind(const struct reader *reader)
{
    const struct origin *origin = &reader->profile->origin;
    bool is_plain = reader->dialect == DIALECT_CACHEGRIND && !reader->is_unusual &&
                    !reader->fraction_lines && !origin->is_salvaged &&
                    origin->parts == origin->inputs;
    return is_plain ? NULL : error_new("these files cannot be read in one pass");
}

/// Reads another Cachegrind file as if it were the next part of this one.
static quern_error *read_next_in_batch(struct reader *reader, const char *path)
{
    struct origin *origin = &reader->profile->origin;
    SCOPED(input_close) struct input input = {0};
    TRY(check_plain_cachegrind(reader));
    TRY(input_open(&input, path, reader->reading->progress));
    reader->is_unusual = !callgrind_detect(&input);
    reader->has_command = reader->has_summary = reader->has_pending = false;
    name_ids_free(&reader->ids);
    origin->inputs++;
    origin->modified = MAX(origin->modified, input.modified);
    TRY(input_explain(&input, read_lines(reader, &input)));
    return check_plain_cachegrind(reader);
}

static bool has_cost_lines(const struct reader *reader)
{
    for (size_t node = 0; node < reader->uses.count; node++)
        if (reader->uses.items[node] & NODE_HAS_LINES)
            return true;
    return false;
}

static quern_error *read_all(struct reader *reader)
{
    const struct reading *reading = reader->reading;
    reader->shared_layout = reader->layout = (struct scan_layout){.positions = 1};
    reader->columns[0] = COLUMN_LINE;
    const struct read_settings *settings = reading->settings;
    reader->profile->graph.detail = reader->graph.detail =
        settings->inlining == INLINING_SHOWN ? DETAIL_INSTRUCTIONS
        : settings->defers_addresses         ? MIN(settings->detail, DETAIL_LINES)
                                             : settings->detail;
    reader->place.node = NO_INDEX;
    TRY(reader_reset_place(reader));

    quern_error *error = read_lines(reader, reading->input);
    if (!reader->has_events)
        return error;
    TRY(reading_salvage_if(reading, has_cost_lines(reader), error));
    for (size_t i = 0; i < reading->batch_count; i++)
        TRY(read_next_in_batch(reader, reading->batch[i]));
    TRY(warn(&reader->profile->warnings, reader->fraction_lines,
             "%s:%" PRIu64 ": costs with a fraction are rounded to whole numbers",
             reading->input->name, reader->first_fraction_line));
    TRY(reader_leave_function(reader));
    TRY(reader_finish(reader));
    return settings->inlining == INLINING_SHOWN && reader->profile->shape == SHAPE_GRAPH
               ? graph_show_inlined(reading)
               : NULL;
}

quern_error *callgrind_read(const struct reading *reading)
{
    TRY(input_check_line_ends(reading->input));
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return error_no_memory();
    reader->reading = reading;
    reader->profile = reading->profile;
    quern_error *error = read_all(reader);

    for (size_t i = 0; i < MAX_WORKERS; i++)
        scan_free(&reader->scans[i]);
    quern_error_free(reader->waiting_fault);
    pool_free(&reader->long_name_events);
    array_free(&reader->long_names);
    array_free(&reader->part.start);
    array_free(&reader->part.columns);
    array_free(&reader->part.stated);
    array_free(&reader->totals);
    pool_free(&reader->names);
    name_ids_free(&reader->ids);
    array_free(&reader->plain_names);
    array_free(&reader->splits);
    array_free(&reader->stated);
    array_free(&reader->stated_costs);
    array_free(&reader->spellings);
    dense_set_free(&reader->nodes);
    array_free(&reader->uses);
    graph_free(&reader->graph);
    node_records_free(&reader->block);
    xdebug_free(&reader->xdebug);
    free(reader);
    return error;
}
