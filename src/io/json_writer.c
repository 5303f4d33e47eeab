#include "io/json_writer.h"

#include <inttypes.h>

#include "base/utf8.h"

/// Whether a byte stands for itself wherever it is: printable ASCII other than ", \ and <.
static bool is_plain(char byte)
{
    static const bool plain[256] = {
        [' ' ... '"' - 1] = true,
        ['"' + 1 ... '<' - 1] = true,
        ['<' + 1 ... '\\' - 1] = true,
        ['\\' + 1 ... '~'] = true,
    };
    return plain[(unsigned char)byte];
}

static void write_escaped(struct output *output, struct span text)
{
    if (!text.size)
        return;
    const char *clean = text.data, *end = span_end(text);
    for (const char *at = clean; at < end;) {
        if (is_plain(*at)) {
            at++;
            continue;
        }
        // "</" and "<!" would end a script element or change how it is parsed.
        if (*at == '<' && (at + 1 == end || (at[1] != '/' && at[1] != '!'))) {
            at++;
            continue;
        }
        const char *start = at;
        struct span rest = span_between(at, end);
        uint32_t character = utf8_take(&rest);
        at = rest.data;
        if (character >= 0x80 && !is_unprintable(character))
            continue;
        output_span(output, span_between(clean, start));
        clean = at;
        if (character == STRAY_BYTE)
            output_text(output, REPLACEMENT_TEXT);
        else if (character == '"' || character == '\\')
            output_format(output, "\\%c", *start);
        else
            output_format(output, "\\u%04x", character);
    }
    output_span(output, span_between(clean, end));
}

/// Most text needs no escape, and goes straight into the buffer as it is checked.
static inline void write_quoted(struct output *output, struct span text)
{
    byte_array *buffer = &output->buffer;
    if (text.size + 2 < buffer->capacity - buffer->count) {
        char *to = buffer->items + buffer->count;
        size_t size = 0;
        *to++ = '"';
        for (; size < text.size && is_plain(text.data[size]); size++)
            to[size] = text.data[size];
        if (size == text.size) {
            to[size] = '"';
            buffer->count += size + 2;
            return;
        }
        buffer->count += size + 1;
        text = span_from(text, size);
    } else {
        output_char(output, '"');
    }
    write_escaped(output, text);
    output_char(output, '"');
}

static inline void write_key(struct json_writer *json, struct span key)
{
    write_quoted(json->output, key);
    if (json->layout == JSON_SPACED)
        output_text(json->output, ": ");
    else
        output_char(json->output, ':');
}

static void write_break(struct json_writer *json)
{
    output_char(json->output, '\n');
    for (unsigned i = 0; json->layout == JSON_SPACED && i < json->depth; i++)
        output_char(json->output, ' ');
    json->needs_break = false;
}

/// Writes all that goes between the last value and the next.
static inline void start_value(struct json_writer *json, const char *key)
{
    struct output *output = json->output;
    if (json->needs_comma) {
        if (json->layout == JSON_SPACED && !json->needs_break)
            output_text(output, ", ");
        else
            output_char(output, ',');
    }
    if (json->needs_break)
        write_break(json);
    if (key)
        write_key(json, span_of(key));
    json->needs_comma = true;
}

static void open_container(struct json_writer *json, const char *key, bool is_array)
{
    start_value(json, key);
    output_char(json->output, is_array ? '[' : '{');
    json->arrays = json->arrays << 1 | is_array;
    json->depth++;
    json->needs_comma = false;
}

void json_object(struct json_writer *json, const char *key)
{
    open_container(json, key, false);
}

void json_array(struct json_writer *json, const char *key)
{
    open_container(json, key, true);
}

void json_close(struct json_writer *json)
{
    output_char(json->output, json->arrays & 1 ? ']' : '}');
    json->arrays >>= 1;
    json->needs_comma = --json->depth > 0;
}

void json_finish(struct json_writer *json)
{
    while (json->depth)
        json_close(json);
    output_char(json->output, '\n');
}

void json_key(struct json_writer *json, struct span key)
{
    start_value(json, NULL);
    write_key(json, key);
    json->needs_comma = false;
}

void json_number_key(struct json_writer *json, uint64_t key)
{
    char digits[20];
    json_key(json, span_between(digits, put_u64(digits, key)));
}

void json_string(struct json_writer *json, const char *key, struct span text)
{
    start_value(json, key);
    write_quoted(json->output, text);
}

void json_string_or_null(struct json_writer *json, const char *key, struct span text)
{
    if (text.size)
        json_string(json, key, text);
    else
        json_null(json, key);
}

void json_hex(struct json_writer *json, const char *key, uint64_t value)
{
    start_value(json, key);
    output_format(json->output, "\"%" PRIx64 "\"", value);
}

void json_int(struct json_writer *json, const char *key, int64_t value)
{
    start_value(json, key);
    output_i64(json->output, value);
}

void json_int_items(struct json_writer *json, const int64_t *values, size_t count)
{
    enum { ROOM = sizeof ",9223372036854775807" };
    byte_array *buffer = &json->output->buffer;
    for (const int64_t *end = values + count; values < end;) {
        bool is_plain = json->needs_comma && !json->needs_break && json->layout == JSON_COMPACT;
        size_t fitting = is_plain ? (buffer->capacity - buffer->count) / ROOM : 0;
        if (!fitting || *values < 0) {
            json_int(json, NULL, *values++);
            continue;
        }
        char *at = buffer->items + buffer->count;
        for (; fitting-- && values < end && *values >= 0; values++) {
            *at++ = ',';
            at = put_u64(at, (uint64_t)*values);
        }
        buffer->count = (size_t)(at - buffer->items);
    }
}

void json_uint(struct json_writer *json, const char *key, uint64_t value)
{
    start_value(json, key);
    output_u64(json->output, value);
}

void json_decimal(struct json_writer *json, const char *key, int128 value, int scale)
{
    start_value(json, key);
    if (!scale && value == (int64_t)value)
        output_i64(json->output, (int64_t)value);
    else
        output_text(json->output, numeral_exact(value, scale).text);
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    start_value(json, key);
    output_span(json->output, value ? SPAN("true") : SPAN("false"));
}

void json_null(struct json_writer *json, const char *key)
{
    start_value(json, key);
    output_text(json->output, "null");
}

void json_raw(struct json_writer *json, const char *key)
{
    start_value(json, key);
}
