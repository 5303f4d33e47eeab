// A decoder is an input whose source is another input. It takes the place of the input that it
// decodes, so a reader never knows of it. Each row of the table of leading bytes is tried once, in
// order, which finds UTF-16 inside gzip but puts a limit on the layers.
#include "io/decode.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { SOURCE_STEP = 64 << 10 };

struct decoder {
    z_stream gzip;
    ZSTD_DStream *zstd;
    iconv_t utf16;
    bool between_members; ///< The stream may end here.
    char held[4];         ///< The part of a character that found no room.
    size_t held_size;
};

static size_t fail(struct input *input, const char *encoding, const char *cause)
{
    quern_error *below = input_take_fault(input->source);
    input->fault = below ? below
                         : error_at(error_damage("the %s stream is damaged: %s", encoding, cause),
                                    "%s", input->name);
    return 0;
}

static size_t run_out_of_memory(struct input *input)
{
    input->fault = error_no_memory();
    return 0;
}

static size_t finish(struct input *input, const char *encoding, bool complete)
{
    if (!complete)
        return fail(input, encoding, "it ends early");
    input->fault = input_take_fault(input->source);
    return 0;
}

static size_t produce_from_gzip(struct input *input, char *bytes, size_t room)
{
    struct decoder *decoder = input->state;
    z_stream *stream = &decoder->gzip;
    stream->next_out = (Bytef *)bytes;
    stream->avail_out = (uInt)MIN(room, INT32_MAX);
    while ((char *)stream->next_out == bytes) {
        struct span packed = input_peek(input->source, SOURCE_STEP);
        if (decoder->between_members && !packed.size)
            return finish(input, "gzip", true);
        // Tapes and block devices pad a file with zeros.
        if (decoder->between_members && !packed.data[0]) {
            input_skip(input->source, 1);
            continue;
        }
        stream->next_in = (const Bytef *)packed.data;
        stream->avail_in = (uInt)packed.size;
        int status = inflate(stream, Z_NO_FLUSH);
        input_skip(input->source, packed.size - stream->avail_in);
        decoder->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_MEM_ERROR)
            return run_out_of_memory(input);
        else if (status != Z_OK && (char *)stream->next_out == bytes)
            return fail(input, "gzip", stream->msg ? stream->msg : "it ends early");
    }
    return (size_t)((char *)stream->next_out - bytes);
}

static size_t produce_from_zstd(struct input *input, char *bytes, size_t room)
{
    struct decoder *decoder = input->state;
    ZSTD_outBuffer out = {bytes, room, 0};
    while (!out.pos) {
        struct span packed = input_peek(input->source, SOURCE_STEP);
        if (decoder->between_members && !packed.size)
            return finish(input, "zstd", true);
        ZSTD_inBuffer in = {packed.data, packed.size, 0};
        size_t status = ZSTD_decompressStream(decoder->zstd, &out, &in);
        input_skip(input->source, in.pos);
        if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
            return run_out_of_memory(input);
        if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
            input->fault = error_at(
                error_new("its zstd window is over 128 MiB; pipe it in from 'zstd -dc --long=31'"),
                "%s", input->name);
            return 0;
        }
        if (ZSTD_isError(status))
            return fail(input, "zstd", ZSTD_getErrorName(status));
        decoder->between_members = status == 0;
        if (!packed.size && !out.pos)
            return finish(input, "zstd", status == 0);
    }
    return out.pos;
}

static size_t convert_utf16(struct input *input, char *bytes, size_t room)
{
    struct decoder *decoder = input->state;
    struct span units = input_peek(input->source, SOURCE_STEP);
    if (!units.size)
        return finish(input, "UTF-16", true);
    char *from = (char *)units.data, *to = bytes;
    size_t left = units.size;
    iconv(decoder->utf16, &from, &left, &to, &room);
    input_skip(input->source, units.size - left);
    if (left == units.size)
        return fail(input, "UTF-16", errno == EINVAL ? "it ends early" : "half a surrogate pair");
    return (size_t)(to - bytes);
}

static size_t produce_from_utf16(struct input *input, char *bytes, size_t room)
{
    struct decoder *decoder = input->state;
    if (!decoder->held_size && room >= sizeof decoder->held)
        return convert_utf16(input, bytes, room);
    if (!decoder->held_size)
        decoder->held_size = convert_utf16(input, decoder->held, sizeof decoder->held);
    size_t size = MIN(room, decoder->held_size);
    memcpy(bytes, decoder->held, size);
    decoder->held_size -= size;
    memmove(decoder->held, decoder->held + size, decoder->held_size);
    return size;
}

static bool start_gzip(struct decoder *decoder, struct input *source)
{
    (void)source;
    return inflateInit2(&decoder->gzip, 16 + MAX_WBITS) == Z_OK;
}

static bool start_zstd(struct decoder *decoder, struct input *source)
{
    (void)source;
    decoder->zstd = ZSTD_createDStream();
    return decoder->zstd != NULL;
}

static bool start_utf16(struct decoder *decoder, struct input *source)
{
    iconv_t converter =
        iconv_open("UTF-8", input_peek(source, 2).data[0] == '\xff' ? "UTF-16LE" : "UTF-16BE");
    input_skip(source, 2);
    decoder->utf16 = (intptr_t)converter == -1 ? NULL : converter;
    return decoder->utf16 != NULL;
}

static void release_decoder(void *state)
{
    struct decoder *decoder = state;
    inflateEnd(&decoder->gzip);
    ZSTD_freeDStream(decoder->zstd);
    if (decoder->utf16)
        iconv_close(decoder->utf16);
    free(decoder);
}

static const struct encoding {
    const char *leading_bytes;
    bool (*start)(struct decoder *decoder, struct input *source);
    size_t (*produce)(struct input *input, char *bytes, size_t room);
    char free_bits; ///< Of the first byte.
} encodings[] = {
    {"\x1f\x8b", start_gzip, produce_from_gzip},
    {"\x28\xb5\x2f\xfd", start_zstd, produce_from_zstd},
    {"\x50\x2a\x4d\x18", start_zstd, produce_from_zstd, 0x0f}, // The 16 skippable frames.
    {"\xff\xfe", start_utf16, produce_from_utf16},
    {"\xfe\xff", start_utf16, produce_from_utf16},
};

static quern_error *stack_decoder(struct input *input, const struct encoding *encoding)
{
    struct input *source = malloc(sizeof *source);
    if (!source)
        return error_no_memory();
    *source = *input;
    *input = (struct input){
        .name = source->name,
        .modified = source->modified,
        .produce = encoding->produce,
        .release = release_decoder,
        .state = calloc(1, sizeof(struct decoder)),
        .source = source,
    };
    return input->state && encoding->start(input->state, source) ? NULL : error_no_memory();
}

static bool has_encoding(struct input *input, const struct encoding *encoding)
{
    struct span wanted = span_of(encoding->leading_bytes), start = input_peek(input, wanted.size);
    return start.size && (start.data[0] & ~encoding->free_bits) == wanted.data[0] &&
           span_starts_with(span_from(start, 1), span_from(wanted, 1));
}

quern_error *input_decode(struct input *input)
{
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (has_encoding(input, &encodings[i]))
            TRY(stack_decoder(input, &encodings[i]));
    return NULL;
}
