// Lines are marked as the listings go by: each line with a cost, a few lines around it, and the
// whole gap to the next one where that is short. Only marked lines are written.
#include "render/page/embedded.h"

#include "base/utf8.h"
#include "render/quantity.h"

enum {
    CONTEXT = 4,
    WIDEST_GAP = 40,      ///< Between two lines with a cost, that is shown whole.
    LONGEST_LINE = 10000, ///< In characters.
};

static quern_error *find_file(struct embedded *embedded, struct position last, uint32_t *file)
{
    struct source source;
    TRY(find_source(embedded->finder, last.file, last.line, &source));
    TRY(set_intern(&embedded->names, &last.file, file));
    return *file == embedded->files.count ? array_push(&embedded->files, source) : NULL;
}

quern_error *embed_lines(struct embedded *embedded, const struct listing *listing)
{
    const struct listing_entry *entries = listing->entries.items;
    uint32_t file = 0;
    uint64_t above = 0;
    for (size_t i = listing->entries.count; i--;) {
        struct position site = entries[i].site;
        if (i + 1 == listing->entries.count || site.file != entries[i + 1].site.file) {
            TRY(find_file(embedded, site, &file));
            above = UINT64_MAX;
        }
        uint64_t last = above - site.line <= WIDEST_GAP ? above : (uint64_t)site.line + CONTEXT;
        struct line_range range = {file, MAX(site.line, CONTEXT + 1) - CONTEXT,
                                   (uint32_t)MIN(last, embedded->files.items[file].line_count)};
        if (site.line && range.first <= range.last)
            TRY(array_push(&embedded->ranges, range));
        above = site.line;
    }
    return NULL;
}

static quern_error *write_disassembly(struct json_writer *json, struct embedded *embedded,
                                      const struct code_set *set, const uint32_t *page_id)
{
    json_object(json, "disassembly");
    for (size_t i = 0; i < set->functions.count; i++) {
        const struct function_code *code = &set->functions.items[i];
        json_number_key(json, page_id[code->row->function]);
        json_array(json, NULL);
        for (size_t j = 0; j < code->instructions.count; j++) {
            json_array(json, NULL);
            json_hex(json, NULL, code->instructions.items[j].address);
            json_string(json, NULL, code->instructions.items[j].text);
            json_close(json);
        }
        json_close(json);
        uint32_t id;
        if (code->object)
            TRY(pool_intern(&embedded->object_paths, span_of(code->object), &id));
    }
    json_close(json);
    return NULL;
}

static quern_error *write_line(struct json_writer *json, const struct source *source, uint32_t line)
{
    SCOPED(array_free) byte_array cut = {0};
    struct span text = source->lines[line - 1];
    struct span head = utf8_head(span_first(text, LONGEST_CHARACTER * LONGEST_LINE), LONGEST_LINE);
    if (head.size < text.size) {
        TRY(bytes_append(&cut, head));
        TRY(bytes_append(&cut, SPAN("…")));
        text = bytes_span(&cut);
    }
    json_number_key(json, line);
    json_string(json, NULL, text);
    return NULL;
}

static int compare_ranges(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct line_range *left = a, *right = b;
    return left->file != right->file ? ORDER(left->file, right->file)
                                     : ORDER(left->first, right->first);
}

static quern_error *write_sources(struct json_writer *json, struct embedded *embedded)
{
    struct line_range *ranges = embedded->ranges.items;
    size_t count = embedded->ranges.count, at = 0;
    if (count)
        sort_items(ranges, count, sizeof *ranges, compare_ranges, NULL);
    json_array(json, "sources");
    for (uint32_t file = 0, id; file < embedded->files.count; file++) {
        const struct source *source = &embedded->files.items[file];
        if (!source->file.path)
            continue;
        json_array(json, NULL);
        json_string(json, NULL,
                    profile_text(embedded->finder.profile, embedded->names.items[file]));
        json_object(json, NULL);
        uint32_t line = 0;
        for (; at < count && ranges[at].file == file; at++)
            for (line = MAX(line, ranges[at].first); line <= ranges[at].last; line++)
                TRY(write_line(json, source, line));
        json_close(json);
        json_close(json);
        if (line)
            TRY(pool_intern(&embedded->source_paths, span_of(source->file.resolved), &id));
    }
    json_close(json);
    return NULL;
}

static quern_error *note_contents(const struct embedded *embedded)
{
    SCOPED(array_free) byte_array sources = {0};
    SCOPED(array_free) byte_array objects = {0};
    TRY(list_paths(&embedded->source_paths, &sources));
    TRY(list_paths(&embedded->object_paths, &objects));
    size_t source_count = pool_count(&embedded->source_paths) - 1,
           object_count = pool_count(&embedded->object_paths) - 1;
    struct hint_text hint = hint_between("; ", embedded->finder.hints->no_source, "");
    if (source_count)
        TRY(note(embedded->finder.warnings, "the page holds lines of %zu source file%s%s:%s",
                 source_count, plural(source_count), hint.text, sources.items));
    if (object_count)
        TRY(note(embedded->finder.warnings, "the page holds instructions of %zu object%s%s:%s",
                 object_count, plural(object_count), hint.text, objects.items));
    return note_withheld(embedded->finder);
}

quern_error *embedded_write(struct embedded *embedded, const struct code_set *code,
                            const uint32_t *page_id, struct json_writer *json)
{
    json_object(json, NULL);
    json_int(json, "context", CONTEXT);
    json_int(json, "widestGap", WIDEST_GAP);
    TRY(write_sources(json, embedded));
    TRY(write_disassembly(json, embedded, code, page_id));
    json_close(json);
    return note_contents(embedded);
}

void embedded_free(struct embedded *embedded)
{
    set_free(&embedded->names);
    array_free(&embedded->files);
    array_free(&embedded->ranges);
    pool_free(&embedded->source_paths);
    pool_free(&embedded->object_paths);
}
