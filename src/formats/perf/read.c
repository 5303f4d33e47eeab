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

struct token {
    struct span line;
    enum line_kind kind;
    uint32_t item; ///< In `headers`, or for a frame in `frame_lines`.
};

struct scan {
    ARRAY(struct token) tokens;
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

/// A function mostly has the caller that it had before, and that line then needs no search.
static bool take_follower(const struct scan *scan, uint32_t last, struct span *text,
                          struct token *token)
{
    uint32_t item = last && last < scan->followers.count ? scan->followers.items[last] : 0;
    struct span line = pool_get(&scan->frame_lines, item);
    if (!item || line.size >= text->size || text->data[line.size] != '\n' ||
        !span_starts_with(*text, line))
        return false;
    *token = (struct token){span_first(*text, line.size), LINE_FRAME, item};
    *text = span_from(*text, line.size + 1);
    return true;
}

static quern_error *take_token(struct scan *scan, struct span *text, struct token *token)
{
    struct header header;
    *token = (struct token){take_line(text), LINE_FRAME};
    token->item = span_starts_with(token->line, SPAN("\t"))
                      ? pool_find(&scan->frame_lines, token->line)
                      : NO_INDEX;
    if (token->item != NO_INDEX)
        return NULL;
    token->kind = classify_line(token->line, &header);
    if (token->kind == LINE_FRAME)
        return pool_intern(&scan->frame_lines, token->line, &token->item);
    token->item = (uint32_t)scan->headers.count;
    return token->kind == LINE_HEADER ? array_push(&scan->headers, header) : NULL;
}

static quern_error *scan_lines(struct scan *scan, struct span text, bool guesses)
{
    for (uint32_t last = 0; text.size;) {
        struct token token;
        if (!take_follower(scan, last, &text, &token)) {
            TRY(take_token(scan, &text, &token));
            if (guesses && last && token.kind == LINE_FRAME &&
                !span_ends_with(token.line, SPAN("\r"))) {
                if (last >= scan->followers.count)
                    TRY(array_resize(&scan->followers, pool_count(&scan->frame_lines)));
                scan->followers.items[last] = token.item;
            }
        }
        last = token.kind == LINE_FRAME ? token.item : 0;
        TRY(array_push(&scan->tokens, token));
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
    scan->tokens.count = scan->headers.count = 0;
    scan->error = error_first(scan->error,
                              scan_lines(scan, piece->text, !reader->reading->settings->portable));
}

static quern_error *close_sample(struct reader *reader)
{
    bool was_open = reader->is_open;
    reader->is_open = reader->has_header_frame = false;
    return was_open ? samples_close(&reader->samples) : NULL;
}

static quern_error *add_frame(struct reader *reader, const struct perf_frame *frame)
{
    if (reader->has_header_frame)
        reader->samples.frames.count = 0;
    reader->has_header_frame = false;
    reader->follows_frame = true;
    reader->has_had_object |= frame->names_object;
    return array_push(&reader->samples.frames, *frame);
}

static quern_error *add_frame_text(struct reader *reader, const struct frame_text *text)
{
    struct perf_frame frame;
    TRY(samples_frame(&reader->samples, text, &frame));
    return add_frame(reader, &frame);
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

static quern_error *read_frame(struct reader *reader, struct scan *scan, const struct token *token)
{
    if (!reader->is_open && reader->has_had_header)
        return error_damage("this frame belongs to no sample");
    if (!reader->is_open)
        TRY(samples_open(&reader->samples, &(struct header){0}));
    reader->is_open = true;
    if (token->item > scan->frames.count) {
        struct frame_text text;
        if (!parse_frame(token->line, &text))
            return error_damage("expected a frame: an address, a symbol and an object");
        TRY(array_resize(&scan->frames, token->item));
        TRY(samples_frame(&reader->samples, &text, &array_last(&scan->frames)));
    }
    struct perf_frame *frame = &scan->frames.items[token->item - 1];
    if (frame->location == NO_INDEX && frame->names_object && !frame->is_inlined)
        TRY(samples_locate(&reader->samples, frame));
    return add_frame(reader, frame);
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
        return read_frame(reader, scan, token);
    case LINE_HEADER:
        return read_header(reader, &scan->headers.items[token->item]);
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
