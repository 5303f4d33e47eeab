// Symbols that are listed as text: a JIT compiler's map, and the kernel's kallsyms.
#include <sys/stat.h>

#include "base/number.h"
#include "io/input.h"
#include "symbols/symbol_tables.h"

/// A table that cannot be read is an empty one.
static quern_error *excuse(quern_error *error)
{
    if (error == error_no_memory())
        return error;
    quern_error_free(error);
    return NULL;
}

static quern_error *open_table(struct input *input, const char *path)
{
    struct stat status;
    quern_error *error = NULL;
    if (path && !stat(path, &status) && S_ISREG(status.st_mode)) {
        error = input_open(input, path, NULL);
        if (!error)
            return NULL;
    }
    input_close(input);
    input->ended = true;
    return excuse(error);
}

static bool take_line(struct input *input, struct span *line)
{
    size_t size = 0;
    bool has_line = input_peek_line(input, &size, line);
    input_skip(input, size);
    return has_line;
}

static bool take_number(struct span *rest, uint64_t *value)
{
    *rest = span_trim_start(*rest);
    span_take(rest, SPAN("0x"));
    return span_take_hex(rest, value) && rest->size && is_blank(rest->data[0]);
}

/// The search keeps few of the names, and those are copied over the room that the rest reuse.
static quern_error *offer(struct symbol_search *search, struct code_symbol symbol,
                          struct arena *arena, struct span *room)
{
    if (room->size < symbol.name.size) {
        char *bytes;
        size_t size = MAX(symbol.name.size, 1 << 16);
        TRY(arena_new(arena, &bytes, size));
        *room = (struct span){bytes, size};
    }
    if (symbol.name.size)
        symbol.name.data = memcpy((char *)room->data, symbol.name.data, symbol.name.size);
    if (symbol_search_offer(search, &symbol) && symbol.name.size)
        *room = span_from(*room, symbol.name.size);
    return NULL;
}

quern_error *offer_jit_symbols(struct symbol_search *search, const char *path, struct arena *arena)
{
    SCOPED(input_close) struct input input = {0};
    TRY(open_table(&input, path));
    search->latest_wins = true;
    for (struct span line, room = {0}; take_line(&input, &line);) {
        struct code_symbol symbol = {0};
        if (!take_number(&line, &symbol.start) || !take_number(&line, &symbol.size) || !symbol.size)
            continue;
        symbol.name = span_trim_start(line);
        TRY(offer(search, symbol, arena, &room));
    }
    return excuse(input_take_fault(&input));
}

static quern_error *find_kallsyms(const struct symbol_paths *paths, const char *build_id,
                                  struct arena *arena, const char **path)
{
    SCOPED(input_close) struct input notes = {0};
    TRY(open_table(&notes, paths->symfs ? NULL : "/sys/kernel/notes"));
    *path = "/proc/kallsyms";
    if (!paths->symfs &&
        build_id_agrees(build_id, build_id_in_notes(input_peek(&notes, 1 << 16)).text))
        return NULL;
    return path_in_cache(paths, build_id, "kallsyms", arena, path);
}

struct kernel_line {
    struct code_symbol symbol;
    bool is_code, is_in_module;
};

static bool parse_kernel_line(struct span line, struct kernel_line *parsed)
{
    *parsed = (struct kernel_line){0};
    if (!take_number(&line, &parsed->symbol.start))
        return false;
    struct span type = span_take_word(&line);
    parsed->symbol.name = span_take_word(&line);
    parsed->is_code = type.size == 1 && span_find(SPAN("tTwW"), type.data[0]);
    parsed->is_in_module = span_take_word(&line).size > 0;
    return parsed->symbol.start && parsed->symbol.name.size;
}

/// How far the kernel of the table lies above the recorded one. Fails if addresses are hidden.
static bool find_shift(struct input *input, const struct kernel *kernel, uint64_t *shift)
{
    struct span text;
    struct kernel_line line;
    *shift = 0;
    if (!kernel->anchor || !kernel->anchor_address)
        return true;
    for (size_t offset = 0; input_peek_line(input, &offset, &text);) {
        bool is_shown = parse_kernel_line(text, &line);
        if (span_is(line.symbol.name, kernel->anchor)) {
            *shift = line.symbol.start - kernel->anchor_address;
            return is_shown;
        }
    }
    return false;
}

quern_error *offer_kernel_symbols(struct symbol_search *search, const struct symbol_paths *paths,
                                  const struct kernel *kernel, struct arena *arena)
{
    const char *path;
    uint64_t shift;
    SCOPED(input_close) struct input input = {0};
    TRY(find_kallsyms(paths, kernel->build_id, arena, &path));
    TRY(open_table(&input, path));
    // Only the last of the kernel's names for an address has a size in perf's eyes.
    search->latest_wins = true;
    bool has_names = search->count && find_shift(&input, kernel, &shift);
    for (struct span text, room = {0}; has_names && take_line(&input, &text);) {
        struct kernel_line line;
        // Modules do not move with the kernel, so another boot's tell nothing.
        if (!parse_kernel_line(text, &line) || (line.is_in_module && shift))
            continue;
        line.symbol.start -= shift;
        if (!line.is_code)
            line.symbol.name.size = 0;
        // The kernel lists its own symbols in order, below its modules' or above all of them, and
        // is slow to print them.
        if (!line.is_in_module && line.symbol.start > search->addresses[search->count - 1] &&
            search->addresses[0] >= kernel->anchor_address && kernel->anchor_address)
            break;
        TRY(offer(search, line.symbol, arena, &room));
    }
    return excuse(input_take_fault(&input));
}
