#include "formats/jfr/text.h"

#include <endian.h>
#include <errno.h>

quern_error *jfr_decoder_open(struct jfr_decoder *decoder)
{
    // A Java string may hold half a surrogate pair, which UTF-8 cannot.
    *decoder = (struct jfr_decoder){.from_units = iconv_open("UTF-8//IGNORE", "UTF-16LE")};
    if ((intptr_t)decoder->from_units != -1)
        return NULL;
    return errno == ENOMEM ? error_no_memory() : error_new("this system cannot convert UTF-16");
}

void jfr_decoder_close(struct jfr_decoder *decoder)
{
    iconv_close(decoder->from_units);
    array_free(&decoder->units);
    array_free(&decoder->text);
}

void jfr_skip_string(struct jfr_cursor *cursor)
{
    uint64_t tag = jfr_byte(cursor);
    if (tag == JFR_POOLED)
        jfr_varint(cursor);
    else if (tag == JFR_UTF8 || tag == JFR_LATIN1)
        jfr_skip(cursor, jfr_count(cursor));
    else if (tag == JFR_UTF16)
        for (size_t count = jfr_count(cursor); count; count--)
            jfr_varint(cursor);
    else if (tag > JFR_LATIN1)
        jfr_fail(cursor, "a string in this record has an unknown tag");
}

static quern_error *append_units(struct jfr_decoder *decoder, uint16_t *units, size_t count)
{
    if (!count)
        return NULL;
    size_t left = count * sizeof *units, room = count * 3;
    TRY(array_reserve(&decoder->text, decoder->text.count + room));
    char *from = (char *)units, *to = decoder->text.items + decoder->text.count;
    iconv(decoder->from_units, &from, &left, &to, &room);
    decoder->text.count = (size_t)(to - decoder->text.items);
    return NULL;
}

/// A byte of Latin-1 is a UTF-16 unit too.
static quern_error *take_units(struct jfr_decoder *decoder, struct jfr_cursor *cursor, bool is_wide)
{
    size_t count = jfr_count(cursor);
    TRY(array_reserve(&decoder->units, count));
    for (size_t i = 0; i < count; i++)
        decoder->units.items[i] =
            htole16((uint16_t)(is_wide ? jfr_varint(cursor) : jfr_byte(cursor)));
    return append_units(decoder, decoder->units.items, count);
}

/// Half of a pair, written as UTF-8 would write a character.
enum { SURROGATE_SIZE = 3, PAIR_SIZE = 2 * SURROGATE_SIZE };

static uint16_t surrogate_at(const char *at)
{
    return htole16((uint16_t)(0xd000 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f)));
}

/// The JVM has spellings of its own for NUL and for a surrogate pair. Neither occurs in UTF-8.
static quern_error *take_bytes(struct jfr_decoder *decoder, struct jfr_cursor *cursor)
{
    size_t size = jfr_count(cursor);
    struct span rest = {cursor->at, size};
    jfr_skip(cursor, size);
    while (rest.size) {
        const char *at = rest.data;
        if (rest.size >= PAIR_SIZE && at[0] == '\xed' && (at[1] & 0xf0) == 0xa0 &&
            at[SURROGATE_SIZE] == '\xed') {
            TRY(append_units(decoder,
                             (uint16_t[]){surrogate_at(at), surrogate_at(at + SURROGATE_SIZE)}, 2));
            rest = span_from(rest, PAIR_SIZE);
        } else if (span_take(&rest, SPAN("\xc0\x80"))) {
            TRY(array_push(&decoder->text, '\0'));
        } else {
            TRY(array_push(&decoder->text, *at));
            rest = span_from(rest, 1);
        }
    }
    return NULL;
}

quern_error *jfr_take_string(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                             struct pool *texts, uint32_t *id)
{
    struct jfr_cursor payload = *cursor;
    jfr_skip_string(cursor);
    TRY(jfr_check(cursor));
    uint64_t tag = jfr_byte(&payload);
    decoder->text.count = 0;
    if (tag == JFR_UTF8)
        TRY(take_bytes(decoder, &payload));
    else if (tag == JFR_UTF16 || tag == JFR_LATIN1)
        TRY(take_units(decoder, &payload, tag == JFR_UTF16));
    return pool_intern(texts, bytes_span(&decoder->text), id);
}
