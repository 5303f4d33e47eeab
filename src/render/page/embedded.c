#include "render/page/embedded.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "render/page/data.h"
#include "render/quantity.h"

enum {
    CONTEXT = 4,
    WIDEST_GAP = 40, ///< Between two lines with a cost, that is shown whole.
    LONGEST_LINE = 400,
};

static quern_error *find_file(struct embedded *embedded, struct position last,
                              struct embedded_file *file)
{
    uint32_t id;
    TRY(find_source(embedded->finder, last.file, last.line, &file->source));
    TRY(set_intern(&embedded->names, &last.file, &id));
    if (id == embedded->files.count) {
        TRY(arena_new(&embedded->arena, &file->has_line, file->source.line_count + 1));
        TRY(array_push(&embedded->files, *file));
    }
    *file = embedded->files.items[id];
    return NULL;
}

quern_error *embed_lines(struct embedded *embedded, const struct listing *listing)
{
    const struct listing_entry *entries = listing->entries.items;
    struct embedded_file file = {0};
    uint64_t above = 0;
    for (size_t i = listing->entries.count; i--;) {
        struct position site = entries[i].site;
        if (i + 1 == listing->entries.count || site.file != entries[i + 1].site.file) {
            TRY(find_file(embedded, site, &file));
            above = UINT64_MAX;
        }
        uint64_t last = above - site.line <= WIDEST_GAP ? above : (uint64_t)site.line + CONTEXT;
        for (uint64_t line = MAX(site.line, CONTEXT + 1) - CONTEXT;
             site.line && line <= MIN(last, file.source.line_count); line++)
            file.has_line[line] = true;
        above = site.line;
    }
    return NULL;
}

quern_error *embed_instructions(struct embedded *embedded, const struct listing *listing,
                                uint32_t page_id)
{
    SCOPED(disassembly_free) struct disassembly code = {.skips_symbols = true};
    TRY(find_code(embedded->finder, listing, &code));

    struct output *json = &embedded->disassembly;
    output_format(json, "%s\"%" PRIu32 "\":[", json->buffer.count ? "," : "", page_id);
    for (size_t i = 0; i < code.instructions.count; i++) {
        output_format(json, "%s[\"%" PRIx64 "\"", i ? "," : "", code.instructions.items[i].address);
        json_text_after(json, ",", code.instructions.items[i].text);
        output_char(json, ']');
    }
    output_char(json, ']');
    return NULL;
}

static size_t write_lines(struct output *json, const struct embedded_file *file)
{
    size_t written = 0;
    for (size_t line = 1; line <= file->source.line_count; line++) {
        if (!file->has_line[line])
            continue;
        struct span text = file->source.lines[line - 1];
        output_format(json, "%s\"%zu\":", written++ ? "," : "", line);
        struct span head = utf8_head(span_first(text, 4 * LONGEST_LINE), LONGEST_LINE);
        char shown[4 * LONGEST_LINE + sizeof "…"];
        char *end = stpcpy(mempcpy(shown, head.data, head.size), head.size < text.size ? "…" : "");
        json_text_after(json, "", span_between(shown, end));
    }
    return written;
}

quern_error *embedded_write(struct embedded *embedded, struct output *json)
{
    SCOPED_OUTPUT(paths);
    size_t written = 0, taken = 0;
    output_format(json, "{\"context\":%d,\"widestGap\":%d,\"sources\":[", CONTEXT, WIDEST_GAP);
    for (size_t i = 0; i < embedded->files.count; i++) {
        const struct embedded_file *file = &embedded->files.items[i];
        if (!file->source.path)
            continue;
        json_text_after(json, written++ ? ",[" : "[",
                        profile_text(embedded->finder.profile, embedded->names.items[i]));
        output_text(json, ",{");
        if (write_lines(json, file)) {
            output_format(&paths, ERROR_LIST_ITEM "%s", file->source.path);
            taken++;
        }
        output_text(json, "}]");
    }
    output_text(json, "],\"disassembly\":{");
    output_span(json, bytes_span(&embedded->disassembly.buffer));
    output_text(json, "}}");
    output_char(&paths, '\0');
    TRY(error_first(output_take_fault(&embedded->disassembly), output_take_fault(&paths)));
    return taken ? note(embedded->finder.warnings,
                        "the page holds lines of %zu source file%s; --no-source leaves them out:%s",
                        taken, plural(taken), paths.buffer.items)
                 : NULL;
}

void embedded_free(struct embedded *embedded)
{
    set_free(&embedded->names);
    array_free(&embedded->files);
    output_discard(&embedded->disassembly);
    arena_free(&embedded->arena);
}
