// Symbols that are listed as text: a JIT compiler's map, and the kernel's kallsyms.
#include <sys/stat.h>

#include "base/number.h"
#include "base/utf8.h"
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

static quern_error *read_table(const char *path, byte_array *text)
{
    SCOPED(input_close) struct input input = {0};
    struct stat status;
    struct span bytes;
    if (!path || stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    quern_error *error = input_open(&input, path, NULL);
    error = error ? error : input_peek_all(&input, &bytes);
    if (!error) {
        *text = input.ahead;
        input.ahead = (byte_array){0};
    }
    return excuse(error);
}

static struct span take_line(struct span *rest)
{
    span_take(rest, SPAN(BYTE_ORDER_MARK));
    return span_trim_end(span_take_until(rest, '\n'));
}

static bool take_number(struct span *rest, uint64_t *value)
{
    *rest = span_trim_start(*rest);
    span_take(rest, SPAN("0x"));
    return span_take_hex(rest, value) && rest->size && is_blank(rest->data[0]);
}

quern_error *offer_jit_symbols(struct symbol_search *search, const char *path, byte_array *text)
{
    TRY(read_table(path, text));
    search->latest_wins = true;
    for (struct span rest = bytes_span(text); rest.size;) {
        struct span line = take_line(&rest);
        struct code_symbol symbol = {0};
        if (!take_number(&line, &symbol.start) || !take_number(&line, &symbol.size) || !symbol.size)
            continue;
        symbol.name = span_trim_start(line);
        symbol_search_offer(search, &symbol);
    }
    return NULL;
}

quern_error *kernel_read_symbols(byte_array *text, const struct symbol_paths *paths,
                                 const char *build_id)
{
    SCOPED_ARENA(scratch);
    SCOPED(array_free) byte_array notes = {0};
    const char *path = "/proc/kallsyms";
    TRY(read_table(paths->symfs ? NULL : "/sys/kernel/notes", &notes));
    if (paths->symfs || !build_id_agrees(build_id, build_id_in_notes(bytes_span(&notes)).text))
        TRY(path_in_cache(paths, build_id, "kallsyms", &scratch, &path));
    return read_table(path, text);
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
static bool find_shift(const struct kernel *kernel, uint64_t *shift)
{
    *shift = 0;
    if (!kernel->anchor || !kernel->anchor_address)
        return true;
    for (struct span rest = kernel->symbols; rest.size;) {
        struct kernel_line line;
        bool is_shown = parse_kernel_line(take_line(&rest), &line);
        if (span_is(line.symbol.name, kernel->anchor)) {
            *shift = line.symbol.start - kernel->anchor_address;
            return is_shown;
        }
    }
    return false;
}

void offer_kernel_symbols(struct symbol_search *search, const struct kernel *kernel)
{
    uint64_t shift;
    if (!find_shift(kernel, &shift))
        return;
    // Only the last of the kernel's names for an address has a size in perf's eyes.
    search->latest_wins = true;
    for (struct span rest = kernel->symbols; rest.size;) {
        struct kernel_line line;
        // Modules do not move with the kernel, so another boot's tell nothing.
        if (!parse_kernel_line(take_line(&rest), &line) || (line.is_in_module && shift))
            continue;
        line.symbol.start -= shift;
        if (!line.is_code)
            line.symbol.name.size = 0;
        symbol_search_offer(search, &line.symbol);
    }
}
