#include "io/source.h"

#include <limits.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "io/input.h"
#include "io/showable.h"

enum { LARGEST_SOURCE = 64 << 20, TAB_WIDTH = 4 };

struct lookup {
    struct sources *sources;
    bool (*looks_right)(const char *path);
    struct found_file *found;
};

static bool may_show(struct lookup lookup, const char *resolved)
{
    const struct source_search *search = &lookup.sources->search;
    if (lookup.looks_right(resolved))
        return true;
    for (size_t i = 0; i < search->folder_count; i++)
        if (lies_under(resolved, search->folders[i]))
            return true;
    return false;
}

/// A file that is withheld does not end the search.
static quern_error *try_path(struct lookup lookup, struct span head, struct span tail)
{
    SCOPED_ARENA(scratch);
    struct span path, first = head.size ? head : tail, resolved;
    bool needs_dot = first.size && (first.data[0] == '-' || first.data[0] == '@');
    bool needs_slash =
        head.size && tail.size && !span_ends_with(head, SPAN("/")) && tail.data[0] != '/';
    TRY(arena_format(&scratch, &path, "%s%.*s%s%.*s", needs_dot ? "./" : "", (int)head.size,
                     head.data, needs_slash ? "/" : "", (int)tail.size, tail.data));
    // The kernel's own files have no size, and some of them never end.
    struct stat status;
    char real[PATH_MAX];
    if (lookup.found->path || stat(path.data, &status) || !S_ISREG(status.st_mode) ||
        !status.st_size || !realpath(path.data, real))
        return NULL;
    TRY(arena_copy(&lookup.sources->arena, span_of(real), &resolved));
    if (!may_show(lookup, real)) {
        *lookup.found = (struct found_file){.resolved = resolved.data, .is_withheld = true};
        return NULL;
    }
    if (is_same_file(identity_of(&status), lookup.sources->search.output))
        return error_at(error_output_is_input(), "%s", path.data);
    TRY(arena_copy(&lookup.sources->arena, path, &path));
    *lookup.found = (struct found_file){path.data, resolved.data, .identity = identity_of(&status),
                                        .modified = status.st_mtime};
    return NULL;
}

static quern_error *locate(struct lookup lookup, struct span path)
{
    const struct source_search *search = &lookup.sources->search;
    *lookup.found = (struct found_file){0};
    if (!path.size || path.size > PATH_MAX || span_find(path, '\0'))
        return NULL;
    for (size_t i = 0; i < search->map_count; i++) {
        struct span new_start = span_of(search->maps[i]),
                    old_start = span_take_until(&new_start, '='), rest = path;
        if (span_take(&rest, old_start))
            TRY(try_path(lookup, new_start, rest));
    }
    TRY(try_path(lookup, SPAN(""), path));
    for (struct span rest = path; rest.size && !lookup.found->path; span_take_until(&rest, '/'))
        for (size_t i = 0; i < search->folder_count; i++)
            TRY(try_path(lookup, span_of(search->folders[i]), rest));
    uint32_t id;
    return lookup.found->is_withheld
               ? pool_intern(&lookup.sources->withheld, span_of(lookup.found->resolved), &id)
               : NULL;
}

quern_error *sources_find_object(struct sources *sources, struct span name,
                                 struct found_file *object)
{
    return locate((struct lookup){sources, looks_like_object, object}, name);
}

static quern_error *expand_tabs(struct span line, struct arena *arena, struct span *expanded)
{
    SCOPED(array_free) byte_array text = {0};
    for (size_t column = 0; line.size;) {
        struct span part = span_take_until(&line, '\t');
        TRY(bytes_append(&text, part));
        column += utf8_width(part);
        size_t blanks = line.size ? TAB_WIDTH - column % TAB_WIDTH : 0;
        TRY(bytes_append(&text, span_first(SPAN("    "), blanks)));
        column += blanks;
    }
    return arena_copy(arena, bytes_span(&text), expanded);
}

static quern_error *split_lines(struct span text, struct arena *arena, struct source *source)
{
    span_take(&text, SPAN(BYTE_ORDER_MARK));
    for (struct span rest = text; rest.size; span_take_until(&rest, '\n'))
        source->line_count++;
    struct span *lines;
    TRY(arena_new(arena, &lines, source->line_count));
    source->lines = lines;
    while (text.size)
        TRY(expand_tabs(span_trim_end(span_take_until(&text, '\n')), arena, lines++));
    return NULL;
}

/// Leaves `source` without lines if the file cannot be read.
static quern_error *read_lines(const char *path, struct arena *arena, struct source *source)
{
    SCOPED(input_close) struct input input = {0};
    quern_error *error = input_open(&input, path, NULL);
    struct span text = error ? SPAN("") : input_peek(&input, LARGEST_SOURCE + 1);
    error = error_first(error, input_take_fault(&input));
    if (error == error_no_memory())
        return error;
    bool is_readable = !error && text.size <= LARGEST_SOURCE;
    quern_error_free(error);
    return is_readable ? split_lines(text, arena, source) : NULL;
}

static quern_error *load_source(struct sources *sources, struct span name, struct source *source,
                                bool *is_new)
{
    struct found_file file;
    TRY(locate((struct lookup){sources, looks_like_source, &file}, name));
    if (!file.path) {
        source->file = file;
        return NULL;
    }
    uint32_t id;
    TRY(set_intern(&sources->identities, &file.identity, &id));
    *is_new = id >= sources->by_identity.count;
    TRY(array_resize(&sources->by_identity, sources->identities.count));
    if (*is_new)
        TRY(read_lines(file.resolved, &sources->arena, &sources->by_identity.items[id]));
    *source = sources->by_identity.items[id];
    if (source->lines)
        source->file = file;
    return NULL;
}

quern_error *sources_get(struct sources *sources, struct span name, struct source *source,
                         bool *is_new)
{
    uint32_t id;
    TRY(pool_intern(&sources->names, name, &id));
    bool is_new_name = id && id >= sources->by_name.count;
    TRY(array_resize(&sources->by_name, pool_count(&sources->names)));
    *is_new = false;
    if (is_new_name)
        TRY(load_source(sources, name, &sources->by_name.items[id], is_new));
    *source = sources->by_name.items[id];
    return NULL;
}

void sources_free(struct sources *sources)
{
    pool_free(&sources->names);
    array_free(&sources->by_name);
    set_free(&sources->identities);
    array_free(&sources->by_identity);
    pool_free(&sources->withheld);
    arena_free(&sources->arena);
}

quern_error *source_search_check(const struct source_search *search)
{
    for (size_t i = 0; i < search->map_count; i++)
        if (!strchr(search->maps[i], '='))
            return error_usage("--source-map takes OLD=NEW, not '%s'", search->maps[i]);
    return NULL;
}
