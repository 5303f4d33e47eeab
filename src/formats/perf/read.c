// The join puts samples together from scanned lines, so a piece may end anywhere. It parses a frame
// line only the first time.
#include <stdlib.h>

#include "formats/perf/meaning.h"
#include "formats/perf/perf.h"
#include "formats/perf/sample.h"
#include "formats/perf/scan.h"
#include "io/pieces.h"
#include "model/builder.h"

enum { PIECE_SIZE = 256 << 10 };

/// By the number of a scanner's frame line less one, as far as the join has got.
struct known_frames {
    ARRAY(struct perf_frame) frames;
    index_array locations; ///< Theirs again, in less of the cache.
};

struct reader {
    const struct reading *reading;
    struct perf_scan scans[MAX_WORKERS];
    struct perf_memory memories[MAX_WORKERS]; ///< By scanner.
    struct known_frames known_by[MAX_WORKERS];
    const struct perf_scan *scan; ///< That which is being joined.
    struct known_frames *known;   ///< Its scanner's.
    struct samples samples;
    uint64_t line, trace_errors;
    bool is_open, has_had_header, has_had_object;
    bool has_header_frame; ///< The open sample's only frame so far is that of its header.
    bool follows_frame;
    byte_array doubtful; ///< A line that is a header if a frame follows, and else damage.
};

static void scan_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    perf_scan_piece(&reader->scans[worker], &reader->memories[piece->scanner], piece->text,
                    !reader->reading->settings->portable);
}

static quern_error *close_sample(struct reader *reader)
{
    bool was_open = reader->is_open;
    reader->is_open = reader->has_header_frame = false;
    return was_open ? samples_close(&reader->samples) : NULL;
}

static quern_error *add_frame_text(struct reader *reader, const struct frame_text *text)
{
    struct perf_frame frame;
    TRY(samples_frame(&reader->samples, text, &frame));
    if (reader->has_header_frame)
        reader->samples.frames.count = 0;
    reader->has_header_frame = false;
    reader->follows_frame = true;
    reader->has_had_object |= frame.names_object;
    return array_push(&reader->samples.frames, frame);
}

static quern_error *read_header(struct reader *reader, const struct header *header)
{
    struct frame_text text;
    TRY(close_sample(reader));
    TRY(samples_open(&reader->samples, header));
    reader->is_open = reader->has_had_header = true;
    if (!parse_frame(header->frame.data ? header->frame : SPAN(""), &text))
        return NULL;
    TRY(add_frame_text(reader, &text));
    reader->has_header_frame = true;
    return NULL;
}

static quern_error *learn_frame(struct reader *reader, uint32_t id)
{
    struct frame_text text;
    if (!parse_frame(reader->scan->new_lines.items[id - reader->scan->first_new], &text))
        return error_damage("expected a frame: an address, a symbol and an object");
    struct perf_frame frame;
    TRY(samples_frame(&reader->samples, &text, &frame));
    reader->has_had_object |= frame.names_object;
    if (frame.names_object && !frame.is_inlined)
        TRY(samples_locate(&reader->samples, &frame));
    TRY(array_push(&reader->known->frames, frame));
    return array_push(&reader->known->locations, frame.location);
}

/// Most samples are one run of frames whose locations are known, and need nothing else of them.
static quern_error *take_locations(struct reader *reader, const uint32_t *ids, size_t count)
{
    index_array *locations = &reader->samples.locations;
    const uint32_t *known = reader->known->locations.items;
    bool lacks_any = false;
    TRY(array_reserve(locations, count));
    for (size_t i = 0; i < count; i++)
        lacks_any |= (locations->items[count - 1 - i] = known[ids[i] - 1]) == NO_INDEX;
    locations->count = lacks_any ? 0 : count;
    return NULL;
}

static quern_error *read_frames(struct reader *reader, const struct perf_token *token)
{
    if (!reader->is_open && reader->has_had_header)
        return error_damage("this frame belongs to no sample");
    if (!reader->is_open)
        TRY(samples_open(&reader->samples, &(struct header){0}));
    reader->is_open = reader->follows_frame = true;
    size_t depth = reader->has_header_frame ? 0 : reader->samples.frames.count,
           count = token->count;
    reader->has_header_frame = false;
    const uint32_t *ids = reader->scan->stacks.items + token->first;
    for (size_t i = 0; i < count; i++) {
        quern_error *error =
            ids[i] > reader->known->frames.count ? learn_frame(reader, ids[i]) : NULL;
        if (error) {
            reader->line += i;
            return error;
        }
    }
    reader->line += count - 1;
    bool ends_sample = token != &array_last(&reader->scan->tokens) && token[1].kind == LINE_BLANK;
    if (!depth && ends_sample && !reader->reading->settings->portable)
        TRY(take_locations(reader, ids, count));
    if (reader->samples.locations.count)
        return NULL;
    TRY(array_reserve(&reader->samples.frames, depth + count));
    for (size_t i = 0; i < count; i++)
        reader->samples.frames.items[depth + i] = reader->known->frames.items[ids[i] - 1];
    reader->samples.frames.count = depth + count;
    return NULL;
}

static quern_error *add_source(struct reader *reader, const struct source_line *source)
{
    struct perf_frame *frame = &array_last(&reader->samples.frames);
    quern_profile *profile = reader->reading->profile;
    frame->location = NO_INDEX;
    frame->is_inlined |= source->is_inlined;
    frame->line = source->line;
    return build_text(profile, source->file, &frame->file);
}

/// What perf prints after a call chain takes the place of the blank line.
static quern_error *end_call_chain(struct reader *reader)
{
    return reader->samples.frames.count && !reader->has_header_frame ? close_sample(reader) : NULL;
}

static quern_error *read_other(struct reader *reader, struct span line, bool follows_frame)
{
    struct source_line source;
    struct frame_text text;
    struct header header;
    if (parse_source_line(line, &source) && follows_frame)
        return add_source(reader, &source);
    if (reader->is_open && !reader->has_header_frame && parse_frame(line, &text) &&
        text.object.size)
        return add_frame_text(reader, &text);
    bool is_header = parse_timeless_header(line, &header);
    if (reader->is_open && !(is_header && reader->has_header_frame) &&
        has_only_trailing_fields(line))
        return end_call_chain(reader);
    if (is_header)
        return read_header(reader, &header);
    if (!reader->is_open || !reader->samples.frames.count)
        return bytes_append(&reader->doubtful, line);
    if (follows_frame && span_starts_with(line, SPAN("  ")))
        return add_source(reader, &(struct source_line){.is_inlined = source.is_inlined});
    return error_damage("this line is not part of what perf script writes");
}

static quern_error *settle_doubt(struct reader *reader, bool frame_follows)
{
    struct header header;
    if (!frame_follows)
        return input_error_at_line(
            reader->reading->input, reader->line,
            error_damage("this line is not part of what perf script writes"));
    parse_timeless_header(bytes_span(&reader->doubtful), &header);
    reader->doubtful.count = 0;
    return read_header(reader, &header);
}

static quern_error *read_token(struct reader *reader, const struct perf_token *token,
                               bool is_unterminated)
{
    bool follows_frame = reader->follows_frame;
    if (reader->doubtful.count)
        TRY(settle_doubt(reader, token->kind == LINE_FRAME));
    reader->line++;
    reader->follows_frame = false;
    if (is_unterminated && token->kind >= LINE_FRAME && reader->has_had_object &&
        !has_whole_frames(token->line))
        return error_damage("the file ends in the middle of this line, so it was cut short");
    switch (token->kind) {
    case LINE_FRAME:
        return read_frames(reader, token);
    case LINE_HEADER:
        return read_header(reader, &reader->scan->headers.items[token->first]);
    case LINE_BLANK:
        return close_sample(reader);
    case LINE_INSTRUCTION:
        return end_call_chain(reader);
    case LINE_OTHER:
        return read_other(reader, token->line, follows_frame);
    default:
        reader->trace_errors += token->kind == LINE_TRACE_ERROR;
        return NULL;
    }
}

static quern_error *join_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    const struct perf_scan *scan = reader->scan = &reader->scans[worker];
    if (scan->error)
        return error_no_memory();
    reader->known = &reader->known_by[piece->scanner];
    reader->known->frames.count = reader->known->locations.count = scan->first_new - 1;
    for (size_t i = 0; i < scan->tokens.count; i++) {
        quern_error *error = read_token(reader, &scan->tokens.items[i], piece->is_unterminated);
        if (error)
            return input_error_at_line(reader->reading->input, reader->line, error);
    }
    return reading_check_held(reader->reading, array_bytes(&reader->samples.frames) +
                                                   pool_bytes(&reader->samples.events));
}

static quern_error *read_all(struct reader *reader)
{
    static const struct piece_steps steps = {scan_step, join_step, .spare_workers = 2};
    const struct reading *reading = reader->reading;
    size_t piece_size = reading->settings->piece_size;
    TRY(samples_start(&reader->samples, reading));
    quern_error *error = pieces_run(reading->input, &steps, reader, reading->workers,
                                    piece_size ? piece_size : PIECE_SIZE);
    if (!error && reader->doubtful.count)
        error = settle_doubt(reader, false);
    // Where the stream broke, the open sample may lack frames.
    reader->is_open &= !error && !reading->input->fault;
    TRY(reading_salvage_if(reading, reader->samples.has_any, error));
    TRY(close_sample(reader));
    perf_events_finish(reader->samples.profile);
    return warn(&reading->profile->warnings, reader->trace_errors,
                "%s: perf could not decode a part of its instruction trace", reading->input->name);
}

quern_error *perf_read(const struct reading *reading)
{
    TRY(input_check_line_ends(reading->input));
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return error_no_memory();
    reader->reading = reading;
    quern_error *error = read_all(reader);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        perf_scan_free(&reader->scans[i]);
        perf_memory_free(&reader->memories[i]);
        array_free(&reader->known_by[i].frames);
        array_free(&reader->known_by[i].locations);
    }
    samples_free(&reader->samples);
    array_free(&reader->doubtful);
    free(reader);
    return error;
}
