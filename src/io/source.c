#include "io/source.h"

#include <limits.h>
#include <sys/stat.h>

#include "base/utf8.h"
#include "io/input.h"

enum { LARGEST_SOURCE = 64 << 20, TAB_WIDTH = 4 };

static quern_error *try_path(struct span head, struct span tail, struct arena *arena,
                             const char **found)
{
    SCOPED_ARENA(scratch);
    struct span path, first = head.size ? head : tail;
    bool needs_dot = first.size && (first.data[0] == '-' || first.data[0] == '@');
    bool needs_slash =
        head.size && tail.size && !span_ends_with(head, SPAN("/")) && tail.data[0] != '/';
    TRY(arena_format(&scratch, &path, "%s%.*s%s%.*s", needs_dot ? "./" : "", (int)head.size,
                     head.data, needs_slash ? "/" : "", (int)tail.size, tail.data));
    struct stat status;
    if (*found || stat(path.data, &status) || !S_ISREG(status.st_mode))
        return NULL;
    TRY(arena_copy(arena, path, &path));
    *found = path.data;
    return NULL;
}

quern_error *source_locate(const struct source_search *search, struct span path,
                           struct arena *arena, const char **found)
{
    *found = NULL;
    if (!path.size || path.size > PATH_MAX || span_find(path, '\0'))
        return NULL;
    for (size_t i = 0; i < search->map_count; i++) {
        struct span new_start = span_of(search->maps[i]),
                    old_start = span_take_until(&new_start, '='), rest = path;
        if (span_take(&rest, old_start))
            TRY(try_path(new_start, rest, arena, found));
    }
    TRY(try_path(SPAN(""), path, arena, found));
    for (struct span rest = path; rest.size && !*found; span_take_until(&rest, '/'))
        for (size_t i = 0; i < search->folder_count; i++)
            TRY(try_path(span_of(search->folders[i]), rest, arena, found));
    return NULL;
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

static quern_error *read_source(struct sources *sources, struct span name, struct source *source)
{
    const char *path;
    TRY(source_locate(&sources->search, name, &sources->arena, &path));
    // The kernel's own files have no size, and some of them never end.
    struct stat status;
    if (!path || stat(path, &status) || !status.st_size)
        return NULL;
    SCOPED(input_close) struct input input = {0};
    quern_error *error = input_open(&input, path, NULL);
    struct span text = error ? SPAN("") : input_peek(&input, LARGEST_SOURCE + 1);
    error = error_first(error, input_take_fault(&input));
    if (error == error_no_memory())
        return error;
    bool is_readable = !error && text.size <= LARGEST_SOURCE;
    quern_error_free(error);
    if (!is_readable)
        return NULL;
    *source = (struct source){.path = path, .modified = status.st_mtime};
    return split_lines(text, &sources->arena, source);
}

quern_error *sources_get(struct sources *sources, struct span name, struct source *source,
                         bool *is_new)
{
    uint32_t id;
    TRY(pool_intern(&sources->names, name, &id));
    bool is_unread = id && id >= sources->files.count;
    TRY(array_resize(&sources->files, pool_count(&sources->names)));
    if (is_unread)
        TRY(read_source(sources, name, &sources->files.items[id]));
    if (is_new)
        *is_new = is_unread;
    *source = sources->files.items[id];
    return NULL;
}

void sources_free(struct sources *sources)
{
    pool_free(&sources->names);
    array_free(&sources->files);
    arena_free(&sources->arena);
}
