// The names of a traced program's functions. Its section xray_instr_map has an entry of four words
// for each sled, which is a place that the runtime can patch:
//
//     the sled's address | its function's address | a byte each: kind, always on, version | unused
//
// The entries hold no ids. The runtime counts the runs of equal function addresses from 1, and
// so does this.
#include "formats/xray/names.h"
#include "symbols/elf.h"

enum { SLED_WORD, FUNCTION_WORD, FLAGS_WORD, ENTRY_WORDS = 4 };
enum { VERSION_IN_FLAGS = 2, FIRST_RELATIVE_VERSION = 2 };

static uint64_t function_of_entry(const struct elf_section *map, size_t entry)
{
    const char *flags = map->bytes.data + entry + FLAGS_WORD * map->word_size;
    bool is_relative = (unsigned char)flags[VERSION_IN_FLAGS] >= FIRST_RELATIVE_VERSION;
    return elf_section_pointer(map, entry + FUNCTION_WORD * map->word_size,
                               is_relative ? ELF_FROM_ITSELF : ELF_ABSOLUTE);
}

/// `runs` gets the place in `functions` of each run, and so of the ids from 1 on.
static quern_error *find_runs(const struct elf_section *map, address_set *functions,
                              index_array *runs)
{
    size_t entry_size = ENTRY_WORDS * map->word_size;
    for (size_t entry = 0; entry + entry_size <= map->bytes.size; entry += entry_size) {
        uint64_t address = function_of_entry(map, entry);
        uint32_t place;
        TRY(set_intern(functions, &address, &place));
        if (!runs->count || array_last(runs) != place)
            TRY(array_push(runs, place));
    }
    return NULL;
}

static quern_error *read_names(const struct elf_file *file, struct xray_names *names)
{
    quern_error *error = elf_file_check(file);
    if (error)
        return error_append(error, "; --binary takes the program that was traced");
    SCOPED(elf_section_free) struct elf_section map = {0};
    TRY(elf_section_find(file, "xray_instr_map", &map));
    if (!map.bytes.data)
        return error_new("it has no section xray_instr_map; compile with -fxray-instrument "
                         "-fxray-instruction-threshold=1");
    SCOPED(set_free) address_set functions = {0};
    SCOPED(array_free) index_array runs = {0};
    SCOPED_ARENA(scratch);
    const char **symbols;
    TRY(find_runs(&map, &functions, &runs));
    TRY(arena_new(&scratch, &symbols, functions.count));
    TRY(elf_function_names(file, &functions, symbols));
    for (uint32_t i = 0; i < runs.count; i++)
        TRY(xray_names_add(names, i + 1, span_of(symbols[runs.items[i]])));
    return NULL;
}

quern_error *xray_names_from_binary(struct xray_names *names, const char *path)
{
    SCOPED(elf_file_close) struct elf_file file = {0};
    TRY(elf_file_open(&file, path));
    names->source = path;
    return error_at(read_names(&file, names), "%s", path);
}
