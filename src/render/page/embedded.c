// Lines are marked as the listings go by: each line with a cost, a few lines around it, and the
// whole gap to the next one where that is short. Only marked lines are written.
#include "render/page/embedded.h"

#include "base/utf8.h"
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
    TRY(array_push(&embedded->codes, (struct embedded_code){page_id, {.skips_symbols = true}}));
    return find_code(embedded->finder, listing, &array_last(&embedded->codes).code);
}

static void write_disassembly(struct json_writer *json, const struct embedded *embedded)
{
    json_object(json, "disassembly");
    for (size_t i = 0; i < embedded->codes.count; i++) {
        const struct disassembly *code = &embedded->codes.items[i].code;
        json_number_key(json, embedded->codes.items[i].page_id);
        json_array(json, NULL);
        for (size_t j = 0; j < code->instructions.count; j++) {
            json_array(json, NULL);
            json_hex(json, NULL, code->instructions.items[j].address);
            json_string(json, NULL, code->instructions.items[j].text);
            json_close(json);
        }
        json_close(json);
    }
    json_close(json);
}

static size_t write_lines(struct json_writer *json, const struct embedded_file *file)
{
    size_t written = 0;
    json_object(json, NULL);
    for (size_t line = 1; line <= file->source.line_count; line++) {
        if (!file->has_line[line])
            continue;
        struct span text = file->source.lines[line - 1];
        struct span head = utf8_head(span_first(text, 4 * LONGEST_LINE), LONGEST_LINE);
        char shown[4 * LONGEST_LINE + sizeof "…"];
        char *end = stpcpy(mempcpy(shown, head.data, head.size), head.size < text.size ? "…" : "");
        json_number_key(json, line);
        json_string(json, NULL, span_between(shown, end));
        written++;
    }
    json_close(json);
    return written;
}

quern_error *embedded_write(struct embedded *embedded, struct json_writer *json)
{
    SCOPED_OUTPUT(paths);
    size_t taken = 0;
    json_object(json, NULL);
    json_int(json, "context", CONTEXT);
    json_int(json, "widestGap", WIDEST_GAP);
    json_array(json, "sources");
    for (size_t i = 0; i < embedded->files.count; i++) {
        const struct embedded_file *file = &embedded->files.items[i];
        if (!file->source.path)
            continue;
        json_array(json, NULL);
        json_string(json, NULL, profile_text(embedded->finder.profile, embedded->names.items[i]));
        if (write_lines(json, file)) {
            output_format(&paths, ERROR_LIST_ITEM "%s", file->source.path);
            taken++;
        }
        json_close(json);
    }
    json_close(json);
    write_disassembly(json, embedded);
    json_close(json);
    output_char(&paths, '\0');
    TRY(output_take_fault(&paths));
    return taken ? note(embedded->finder.warnings, "the page holds lines of %zu source file%s%s:%s",
                        taken, plural(taken),
                        hint_between("; ", embedded->finder.hints->no_source, "").text,
                        paths.buffer.items)
                 : NULL;
}

void embedded_free(struct embedded *embedded)
{
    set_free(&embedded->names);
    array_free(&embedded->files);
    for (size_t i = 0; i < embedded->codes.count; i++)
        disassembly_free(&embedded->codes.items[i].code);
    array_free(&embedded->codes);
    arena_free(&embedded->arena);
}
