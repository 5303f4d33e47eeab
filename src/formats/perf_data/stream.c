#include "formats/perf_data/stream.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "formats/perf_data/fields.h"

/// A record has at most 64 KiB.
enum { BLOCK_SIZE = 256 << 10 };

size_t blocks_bytes(const struct blocks *blocks)
{
    return blocks->all.count * BLOCK_SIZE;
}

void blocks_free(struct blocks *blocks)
{
    for (size_t i = 0; i < blocks->all.count; i++)
        free(blocks->all.items[i]);
    array_free(&blocks->all);
}

static size_t window_size(const struct window *window)
{
    return window->end - window->start;
}

/// Moves the start of a record from a full block to a fresh one.
static quern_error *make_room(struct blocks *blocks, struct window *window)
{
    if (window->block && window->end < BLOCK_SIZE)
        return NULL;
    struct block *block = blocks->free;
    if (block) {
        blocks->free = block->next_free;
    } else {
        TRY(array_reserve(&blocks->all, blocks->all.count + 1));
        block = malloc(sizeof *block + BLOCK_SIZE);
        if (!block)
            return error_no_memory();
        blocks->all.items[blocks->all.count++] = block;
    }
    block->holders = 1;
    if (window->block)
        memcpy(block->bytes, window->block->bytes + window->start, window_size(window));
    block_release(blocks, window->block);
    *window = (struct window){block, 0, window_size(window)};
    return NULL;
}

/// Leaves `record->bytes` NULL unless the window holds a whole one.
static quern_error *take_record(struct window *window, struct record *record)
{
    *record = (struct record){0};
    if (window_size(window) < RECORD_HEADER_SIZE)
        return NULL;
    const char *bytes = window->block->bytes + window->start;
    size_t size = load_u16(bytes + 6);
    if (size < RECORD_HEADER_SIZE)
        return error_damage("a record claims a size of %zu bytes", size);
    if (size <= window_size(window)) {
        *record = (struct record){bytes, window->block};
        window->start += size;
    }
    return NULL;
}

static quern_error *read_more(struct record_stream *stream, bool *has_more)
{
    struct window *window = &stream->stored;
    TRY(make_room(stream->blocks, window));
    size_t size =
        input_read(stream->input, window->block->bytes + window->end, BLOCK_SIZE - window->end);
    window->end += size;
    *has_more = size > 0;
    return size ? NULL : input_take_fault(stream->input);
}

static quern_error *error_cut_record(void)
{
    return error_damage("the last record is cut short");
}

static quern_error *next_stored(struct record_stream *stream, struct record *record)
{
    stream->offset = stream->input->offset - window_size(&stream->stored);
    for (bool has_more = true; has_more;) {
        TRY(take_record(&stream->stored, record));
        if (record->bytes)
            return NULL;
        TRY(read_more(stream, &has_more));
    }
    return window_size(&stream->stored) || window_size(&stream->unpacked) ? error_cut_record()
                                                                          : NULL;
}

static quern_error *skip_stored(struct record_stream *stream, size_t size)
{
    for (bool has_more = true; size > window_size(&stream->stored);) {
        size -= window_size(&stream->stored);
        stream->stored.start = stream->stored.end;
        TRY(read_more(stream, &has_more));
        if (!has_more)
            return error_cut_record();
    }
    stream->stored.start += size;
    return NULL;
}

static quern_error *unpack_more(struct record_stream *stream)
{
    struct window *window = &stream->unpacked;
    if (!stream->unpacker && !(stream->unpacker = ZSTD_createDStream()))
        return error_no_memory();
    TRY(make_room(stream->blocks, window));
    ZSTD_inBuffer in = {stream->packed.data, stream->packed.size, 0};
    ZSTD_outBuffer out = {window->block->bytes, BLOCK_SIZE, window->end};
    size_t status = ZSTD_decompressStream(stream->unpacker, &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return error_no_memory();
    if (ZSTD_isError(status))
        return error_damage("the compressed records are damaged: %s", ZSTD_getErrorName(status));
    window->end = out.pos;
    stream->packed = span_from(stream->packed, in.pos);
    stream->unpacker_has_more = out.pos == out.size;
    return NULL;
}

quern_error *stream_next(struct record_stream *stream, struct record *record)
{
    for (;;) {
        TRY(take_record(&stream->unpacked, record));
        if (record->bytes)
            return NULL;
        if (stream->packed.size || stream->unpacker_has_more) {
            TRY(unpack_more(stream));
            continue;
        }
        TRY(next_stored(stream, record));
        if (!record->bytes)
            return NULL;
        struct fields fields = {record_body(*record)};
        if (record_type(*record) == RECORD_PACKED)
            stream->packed = fields.rest;
        else if (record_type(*record) == RECORD_PACKED_2)
            stream->packed = take_items(&fields, take_u64(&fields), 1);
        else if (record_type(*record) == RECORD_TRACING_DATA)
            TRY(skip_stored(stream, take_u32(&fields)));
        else
            return NULL;
        if (fields.is_cut)
            return error_beyond_record();
    }
}

void stream_close(struct record_stream *stream)
{
    block_release(stream->blocks, stream->stored.block);
    block_release(stream->blocks, stream->unpacked.block);
    ZSTD_freeDStream(stream->unpacker);
    *stream = (struct record_stream){stream->input, stream->blocks};
}
