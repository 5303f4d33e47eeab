// Workers classify lines, and give each distinct frame line a number. The join puts samples
// together, so a piece may end anywhere, and parses a frame line only the first time.
#include <stdlib.h>

#include "base/utf8.h"
#include "base/workers.h"
#include "formats/perf/meaning.h"
#include "formats/perf/perf.h"
#include "formats/perf/sample.h"
#include "io/pieces.h"
#include "model/builder.h"

/// A worker forgets its frame lines past so many, since each process may have other addresses.
enum { MOST_KNOWN_FRAMES = 200000, MOST_KNOWN_BYTES = 64 << 20, PIECE_SIZE = 256 << 10 };

/// A line, or a run of frame lines.
struct token {
    struct span line; ///< The first.
    enum line_kind kind;
    uint32_t first; ///< In `headers`, or for frames in `stacks`.
    uint32_t count; ///< Of frames.
};

struct scan {
    ARRAY(struct token) tokens;
    index_array stacks; ///< Ids in `frame_lines`.
    ARRAY(struct header) headers;
    struct pool frame_lines;
    index_array followers;           ///< By frame line: the one that came after it last time, or 0.
    ARRAY(struct perf_frame) frames; ///< By frame line, as far as the join has got.
    quern_error *error;
    struct worker_gap gap;
};

struct reader {
    const struct reading *reading;
    struct scan scans[MAX_WORKERS];
    struct samples samples;
    uint64_t line, trace_errors;
    bool is_open, has_had_header, has_had_object;
    bool has_header_frame; ///< The open sample's only frame so far is that of its header.
    bool follows_frame;
    byte_array doubtful; ///< A line that is a header if a frame follows, and else damage.
};

static struct span take_line(struct span *text)
{
    struct span line = span_take_until(text, '\n');
    line.size -= line.size && line.data[line.size - 1] == '\r';
    span_take(&line, SPAN(BYTE_ORDER_MARK));
    return line;
}

/// A function mostly has the caller that it had before, and that line then needs no search. Takes
/// as many such lines as follow the last frame.
static quern_error *take_followers(struct scan *scan, struct span *text)
{
    struct span rest = *text;
    for (uint32_t id = array_last(&scan->stacks);
         id < scan->followers.count && (id = scan->followers.items[id]);) {
        struct span line = pool_get(&scan->frame_lines, id);
        if (line.size >= rest.size || rest.data[line.size] != '\n' || !span_starts_with(rest, line))
            break;
        TRY(array_push(&scan->stacks, id));
        rest = span_from(rest, line.size + 1);
    }
    *text = rest;
    return NULL;
}

/// `*id` is in `frame_lines` or in `headers`.
static quern_error *look_at(struct scan *scan, struct span line, enum line_kind *kind, uint32_t *id)
{
    struct header header;
    *kind = LINE_FRAME;
    *id = span_starts_with(line, SPAN("\t")) ? pool_find(&scan->frame_lines, line) : NO_INDEX;
    if (*id != NO_INDEX)
        return NULL;
    *kind = classify_line(line, &header);
    if (*kind == LINE_FRAME)
        return pool_intern(&scan->frame_lines, line, id);
    *id = (uint32_t)scan->headers.count;
    return *kind == LINE_HEADER ? array_push(&scan->headers, header) : NULL;
}

static quern_error *note_follower(struct scan *scan, uint32_t id)
{
    uint32_t last = array_last(&scan->stacks);
    if (last >= scan->followers.count)
        TRY(array_resize(&scan->followers, pool_count(&scan->frame_lines)));
    scan->followers.items[last] = id;
    return NULL;
}

static quern_error *scan_lines(struct scan *scan, struct span text, bool guesses)
{
    while (text.size) {
        struct span line = take_line(&text);
        enum line_kind kind;
        uint32_t id;
        TRY(look_at(scan, line, &kind, &id));
        if (kind != LINE_FRAME) {
            TRY(array_push(&scan->tokens, (struct token){line, kind, id}));
            continue;
        }
        if (!scan->tokens.count || array_last(&scan->tokens).kind != LINE_FRAME)
            TRY(array_push(&scan->tokens,
                           (struct token){line, kind, (uint32_t)scan->stacks.count}));
        else if (guesses && !span_ends_with(line, SPAN("\r")))
            TRY(note_follower(scan, id));
        TRY(array_push(&scan->stacks, id));
        TRY(take_followers(scan, &text));
        array_last(&scan->tokens).count =
            (uint32_t)scan->stacks.count - array_last(&scan->tokens).first;
    }
    return NULL;
}

static void scan_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    struct scan *scan = &reader->scans[worker];
    if (scan->frames.count > MOST_KNOWN_FRAMES || scan->frame_lines.text_size > MOST_KNOWN_BYTES) {
        pool_free(&scan->frame_lines);
        scan->frames.count = scan->followers.count = 0;
    }
    scan->tokens.count = scan->stacks.count = scan->headers.count = 0;
    scan->error = error_first(scan->error,
                              scan_lines(scan, piece->text, !reader->reading->settings->portable));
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

static quern_error *learn_frame(struct reader *reader, struct scan *scan, uint32_t id)
{
    struct frame_text text;
    if (!parse_frame(pool_get(&scan->frame_lines, id), &text))
        return error_damage("expected a frame: an address, a symbol and an object");
    TRY(array_resize(&scan->frames, id));
    struct perf_frame *frame = &array_last(&scan->frames);
    TRY(samples_frame(&reader->samples, &text, frame));
    reader->has_had_object |= frame->names_object;
    return frame->names_object && !frame->is_inlined ? samples_locate(&reader->samples, frame)
                                                     : NULL;
}

static quern_error *read_frames(struct reader *reader, struct scan *scan, const struct token *token)
{
    if (!reader->is_open && reader->has_had_header)
        return error_damage("this frame belongs to no sample");
    if (!reader->is_open)
        TRY(samples_open(&reader->samples, &(struct header){0}));
    reader->is_open = reader->follows_frame = true;
    size_t depth = reader->has_header_frame ? 0 : reader->samples.frames.count;
    reader->has_header_frame = false;
    TRY(array_reserve(&reader->samples.frames, depth + token->count));
    struct perf_frame *frames = reader->samples.frames.items + depth;
    const uint32_t *ids = scan->stacks.items + token->first;
    for (size_t i = 0, count = token->count; i < count; i++) {
        quern_error *error = ids[i] > scan->frames.count ? learn_frame(reader, scan, ids[i]) : NULL;
        if (error) {
            reader->line += i;
            return error;
        }
        frames[i] = scan->frames.items[ids[i] - 1];
    }
    reader->samples.frames.count = depth + token->count;
    reader->line += token->count - 1;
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

static quern_error *read_token(struct reader *reader, struct scan *scan, const struct token *token,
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
        return read_frames(reader, scan, token);
    case LINE_HEADER:
        return read_header(reader, &scan->headers.items[token->first]);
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
    struct scan *scan = &reader->scans[worker];
    if (scan->error)
        return error_no_memory();
    for (size_t i = 0; i < scan->tokens.count; i++) {
        quern_error *error =
            read_token(reader, scan, &scan->tokens.items[i], piece->is_unterminated);
        if (error)
            return input_error_at_line(reader->reading->input, reader->line, error);
    }
    return reading_check_held(reader->reading, array_bytes(&reader->samples.frames) +
                                                   pool_bytes(&reader->samples.events));
}

static quern_error *read_all(struct reader *reader)
{
    static const struct piece_steps steps = {scan_step, join_step};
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
    for (struct scan *scan = reader->scans; scan < reader->scans + MAX_WORKERS; scan++) {
        array_free(&scan->tokens);
        array_free(&scan->stacks);
        array_free(&scan->headers);
        pool_free(&scan->frame_lines);
        array_free(&scan->followers);
        array_free(&scan->frames);
        quern_error_free(scan->error);
    }
    samples_free(&reader->samples);
    array_free(&reader->doubtful);
    free(reader);
    return error;
}
