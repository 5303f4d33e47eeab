// A page is one file that needs no network. Each part of its data is JSON, deflated and put as
// base64 in a script element of its own, so the viewer unpacks only the parts that it shows. The
// viewer's modules are data: URLs in an import map.
#include "render/page/file.h"

#include "base/number.h"
#include "base/utf8.h"
#include "io/deflate.h"
#include "render/assets.h"
#include "render/markup.h"

static void write_base64(struct output *output, struct span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    enum { GROUPS = 256 };
    while (bytes.size) {
        unsigned char block[3 * GROUPS] = {0};
        char text[4 * GROUPS];
        size_t size = MIN(bytes.size, sizeof block), groups = (size + 2) / 3;
        memcpy(block, bytes.data, size);
        for (size_t i = 0; i < groups; i++) {
            int bits = block[3 * i] << 16 | block[3 * i + 1] << 8 | block[3 * i + 2];
            for (size_t j = 0; j < 4; j++)
                text[4 * i + j] = digits[bits >> (18 - 6 * j) & 0x3f];
        }
        memset(text + groups + size, '=', 3 * groups - size);
        output_span(output, (struct span){text, 4 * groups});
        bytes = span_from(bytes, size);
    }
}

/// Modules cannot import files from a file:// page, but they can import data: URLs.
static quern_error *write_import_map(struct output *output, enum page_kind kind)
{
    SCOPED_ARENA(scratch);
    struct json_writer json = {output};
    output_text(output, "<script type=\"importmap\">");
    json_object(&json, NULL);
    json_object(&json, "imports");
    for (const struct asset *asset = assets; asset < assets + asset_count; asset++) {
        struct span name = span_of(asset->name);
        if (!span_ends_with(name, SPAN(".js")) || span_starts_with(name, SPAN("svg/")) ||
            (kind == PAGE_FLAME && span_find(name, '/')))
            continue;
        TRY(arena_format(&scratch, &name, "quern/%s", asset->name));
        json_break(&json);
        json_key(&json, name);
        json_raw(&json, NULL);
        output_text(output, "\"data:text/javascript;charset=utf-8;base64,");
        write_base64(output, asset->bytes);
        output_char(output, '"');
    }
    json_close(&json);
    json_close(&json);
    output_text(output, "</script>\n");
    return NULL;
}

/// The JSON writer has escaped them, but the viewer would unescape them and show the text around
/// them in another order.
static void replace_bidi_controls(byte_array *json)
{
    enum { ESCAPE_SIZE = sizeof "\\ufffd" - 1 };
    struct span rest = bytes_span(json);
    for (const char *escape; (escape = span_find(rest, '\\'));) {
        rest = span_between(escape, span_end(rest));
        struct span digits = span_first(rest, ESCAPE_SIZE);
        uint64_t character;
        if (span_take(&digits, SPAN("\\u")) && span_take_hex(&digits, &character) &&
            is_bidi_control((uint32_t)character))
            memcpy(json->items + (escape - json->items), "\\ufffd", ESCAPE_SIZE);
        rest = span_from(rest, 2);
    }
}

quern_error *page_add_part(struct output *parts, struct json_writer *json, const char *name_format,
                           ...)
{
    SCOPED_ARENA(scratch);
    SCOPED(array_free) byte_array packed = {0};
    struct span name;
    va_list arguments;
    va_start(arguments, name_format);
    quern_error *error = arena_format_list(&scratch, &name, name_format, arguments);
    va_end(arguments);
    TRY(error_first(error, output_take_fault(json->output)));
    replace_bidi_controls(&json->output->buffer);
    TRY(deflate_bytes(bytes_span(&json->output->buffer), &packed));
    json->output->buffer.count = 0;
    output_format(parts, "<script id=\"%s\" type=\"application/octet-stream\">", name.data);
    write_base64(parts, bytes_span(&packed));
    output_text(parts, "</script>\n");
    return NULL;
}

quern_error *page_write(enum page_kind kind, struct span title, struct output *parts,
                        struct output *output)
{
    TRY(output_take_fault(parts));
    output_text(output,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; "
                "base-uri 'none'; form-action 'none'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta name=\"generator\" content=\"quern " QUERN_VERSION "\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<title>");
    markup_text(output, title);
    output_text(output, "</title>\n<style>\n");
    output_span(output, asset_named("style.css"));
    if (kind == PAGE_REPORT)
        output_span(output, asset_named("report/style.css"));
    output_text(output, "</style>\n");
    TRY(write_import_map(output, kind));
    output_text(output, "</head>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n");
    output_span(output, bytes_span(&parts->buffer));
    output_format(
        output, "<script type=\"module\">import \"quern/%smain.js\";</script>\n</body>\n</html>\n",
        kind == PAGE_REPORT ? "report/" : "");
    return NULL;
}
