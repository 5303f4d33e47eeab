#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/number.h"
#include "base/utf8.h"

enum { BUFFER_SIZE = 128 << 10 };

struct compressor {
    z_stream gzip;
    ZSTD_CStream *zstd;
    char packed[BUFFER_SIZE];
};

static enum compression take_compression(struct span *path)
{
    if (span_ends_with(*path, SPAN(".gz"))) {
        path->size -= strlen(".gz");
        return COMPRESSION_GZIP;
    }
    if (span_ends_with(*path, SPAN(".zst"))) {
        path->size -= strlen(".zst");
        return COMPRESSION_ZSTD;
    }
    return COMPRESSION_NONE;
}

bool output_has_extension(const char *path, const char *extension)
{
    struct span name = span_base_name(span_of(path));
    take_compression(&name);
    const char *dot = span_find_last(name, '.');
    return dot && (size_t)(span_end(name) - dot) == strlen(extension) &&
           !strncasecmp(dot, extension, strlen(extension));
}

quern_error *output_expect_binary(const struct output *output, const char *kind)
{
    return output->target.is_terminal
               ? error_usage("%s output is binary, and would garble the terminal; write it to a "
                             "file or a pipe",
                             kind)
               : NULL;
}

void output_expect_raw_text(struct output *output)
{
    output->replaces_controls = output->target.is_terminal;
}

static quern_error *start_compressor(struct output *output, enum compression compression)
{
    TRY(output_expect_binary(output, "compressed"));
    struct compressor *compressor = output->compressor = calloc(1, sizeof *compressor);
    if (!compressor)
        return error_no_memory();
    if (compression == COMPRESSION_GZIP) {
        int status =
            deflateInit2(&compressor->gzip, 4, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
        return status == Z_OK ? NULL : error_no_memory();
    }
    compressor->zstd = ZSTD_createCStream();
    if (!compressor->zstd)
        return error_no_memory();
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    return NULL;
}

static quern_error *start_buffer(struct output *output, const char *path)
{
    TRY(array_reserve(&output->buffer, BUFFER_SIZE));
    struct span name = span_of(path);
    enum compression compression = take_compression(&name);
    return compression ? start_compressor(output, compression) : NULL;
}

quern_error *output_open(struct output *output, const char *path)
{
    output->has_target = true;
    TRY(target_open(&output->target, path));
    return start_buffer(output, path);
}

quern_error *output_open_memory(struct output *output, const char *path, byte_array *memory)
{
    output->has_target = true;
    output->target = (struct target){.descriptor = -1, .name = "memory", .memory = memory};
    return start_buffer(output, path);
}

quern_error *output_compress(struct output *output)
{
    return output->has_target && !output->compressor ? start_compressor(output, COMPRESSION_GZIP)
                                                     : NULL;
}

static quern_error *send_gzip(struct output *output, struct span bytes, bool is_last)
{
    struct compressor *compressor = output->compressor;
    z_stream *stream = &compressor->gzip;
    stream->next_in = (const Bytef *)bytes.data;
    stream->avail_in = (uInt)bytes.size;
    do {
        stream->next_out = (Bytef *)compressor->packed;
        stream->avail_out = BUFFER_SIZE;
        deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        TRY(target_write(&output->target,
                         (struct span){compressor->packed, BUFFER_SIZE - stream->avail_out}));
    } while (!stream->avail_out);
    return NULL;
}

static quern_error *send_zstd(struct output *output, struct span bytes, bool is_last)
{
    struct compressor *compressor = output->compressor;
    ZSTD_inBuffer in = {bytes.data, bytes.size, 0};
    size_t pending;
    do {
        ZSTD_outBuffer out = {compressor->packed, BUFFER_SIZE, 0};
        pending = ZSTD_compressStream2(compressor->zstd, &out, &in,
                                       is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(pending))
            return error_new("cannot compress: %s", ZSTD_getErrorName(pending));
        TRY(target_write(&output->target, (struct span){compressor->packed, out.pos}));
    } while (is_last ? pending > 0 : in.pos < in.size);
    return NULL;
}

/// The last bytes may be the start of a character, so they go back into the buffer.
static quern_error *send_printable(struct output *output, struct span rest, bool is_last)
{
    const char *clean = rest.data;
    while (rest.size >= (is_last ? 1 : LONGEST_CHARACTER)) {
        const char *start = rest.data;
        if (!is_unprintable(utf8_take(&rest)) || *start == '\n' || *start == '\t')
            continue;
        TRY(target_write(&output->target, span_between(clean, start)));
        TRY(target_write(&output->target, SPAN(REPLACEMENT_TEXT)));
        clean = rest.data;
    }
    TRY(target_write(&output->target, span_between(clean, rest.data)));
    memmove(output->buffer.items, rest.data, rest.size);
    output->buffer.count = rest.size;
    return NULL;
}

static void flush(struct output *output, bool is_last)
{
    struct span bytes = bytes_span(&output->buffer);
    output->buffer.count = 0;
    if (!output->fault)
        output->fault = progress_advance(output->progress, bytes.size);
    if (output->fault)
        return;
    if (output->replaces_controls)
        output->fault = send_printable(output, bytes, is_last);
    else if (!output->compressor)
        output->fault = target_write(&output->target, bytes);
    else if (output->compressor->zstd)
        output->fault = send_zstd(output, bytes, is_last);
    else
        output->fault = send_gzip(output, bytes, is_last);
}

void output_write_slowly(struct output *output, struct span bytes)
{
    byte_array *buffer = &output->buffer;
    while (bytes.size && !output->fault) {
        size_t room = output->has_target ? buffer->capacity - buffer->count : bytes.size;
        struct span part = span_first(bytes, room);
        output->fault = bytes_append(buffer, part);
        bytes = span_from(bytes, part.size);
        if (output->has_target && buffer->count == buffer->capacity)
            flush(output, false);
    }
}

quern_error *output_take_fault(struct output *output)
{
    quern_error *fault = output->fault;
    output->fault = NULL;
    return fault;
}

quern_error *output_commit(struct output *output)
{
    flush(output, true);
    TRY(output_take_fault(output));
    return target_commit(&output->target);
}

void output_discard(struct output *output)
{
    if (output->has_target)
        target_close(&output->target);
    if (output->compressor) {
        deflateEnd(&output->compressor->gzip);
        ZSTD_freeCStream(output->compressor->zstd);
        free(output->compressor);
    }
    quern_error_free(output->fault);
    array_free(&output->buffer);
    *output = (struct output){0};
}

void output_u64(struct output *output, uint64_t value)
{
    char digits[20];
    byte_array *buffer = &output->buffer;
    if (buffer->capacity - buffer->count > sizeof digits)
        buffer->count = (size_t)(put_u64(buffer->items + buffer->count, value) - buffer->items);
    else
        output_span(output, span_between(digits, put_u64(digits, value)));
}

void output_i64(struct output *output, int64_t value)
{
    if (value < 0)
        output_char(output, '-');
    output_u64(output, magnitude(value));
}

void output_repeat(struct output *output, const char *text, size_t times)
{
    struct span bytes = span_of(text);
    while (times--)
        output_span(output, bytes);
}

void output_format(struct output *output, const char *format, ...)
{
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (size < sizeof small) {
        output_span(output, (struct span){small, size});
        return;
    }
    char *large = size < INT32_MAX ? malloc(size + 1) : NULL;
    if (!large) {
        output->fault = error_first(output->fault, error_no_memory());
        return;
    }
    va_start(arguments, format);
    vsnprintf(large, size + 1, format, arguments);
    va_end(arguments);
    output_span(output, (struct span){large, size});
    free(large);
}
