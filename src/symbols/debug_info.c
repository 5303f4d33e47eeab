// Each unit that holds a wanted address is walked once, and each function in it claims the
// addresses in its ranges, the innermost last. Units are found by their own ranges, since clang
// writes no .debug_aranges.
#include "symbols/debug_info.h"

#include <dwarf.h>

#include "symbols/dwarf_guard.h"
#include "symbols/sections.h"
#include "symbols/symbol_search.h"

/// Of entries in entries. Finding a sibling takes as long as its children, at every level.
enum { MAX_DEPTH = 1024 };

struct level {
    Dwarf_Die entry;
    uint32_t scope; ///< The one that holds the entry.
};

struct text_ids {
    uint32_t text, linker_name;
};

struct reader {
    Dwarf *dwarf;
    const struct code_wishes *wishes;
    const uint64_t *addresses;
    struct code_site *sites;
    size_t count;
    struct code_facts *facts;

    index_array unit_of; ///< By address: the number of the first unit that holds it, or 0.
    uint32_t unit;
    size_t unclaimed; ///< Of this unit's addresses.
    index_array hits;
    ARRAY(struct level) levels;
    SET(const char *) texts; ///< Names and paths, by where libdw has them.
    ARRAY(struct text_ids) ids;
    byte_array scratch;
};

/// Leaves in `hits` the addresses that lie in the entry and belong to `unit`.
static quern_error *find_hits(struct reader *reader, Dwarf_Die *entry, uint32_t unit)
{
    Dwarf_Addr base, start, end;
    reader->hits.count = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        // Linkers put the code that they dropped at 0 or 1.
        if (start <= 1)
            continue;
        for (size_t i = first_address_from(reader->addresses, reader->count, start);
             i < reader->count && reader->addresses[i] < end && reader->hits.count < reader->count;
             i++)
            if (reader->unit_of.items[i] == unit)
                TRY(array_push(&reader->hits, (uint32_t)i));
    }
    return NULL;
}

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static uint32_t number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    bool is_given = !dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
    return is_given && number <= INT32_MAX ? (uint32_t)number : 0;
}

/// The ids are 0 where the text is new.
static quern_error *find_ids(struct reader *reader, const char *text, struct text_ids **ids)
{
    uint32_t place;
    TRY(set_intern(&reader->texts, &text, &place));
    TRY(array_resize(&reader->ids, reader->texts.count));
    *ids = &reader->ids.items[place];
    return NULL;
}

/// Steps such as "./" go. "../" stays, since it may follow a symbolic link.
static quern_error *append_steps(byte_array *path, struct span steps)
{
    while (steps.size) {
        struct span step = span_take_until(&steps, '/');
        if (!step.size || span_is(step, "."))
            continue;
        if (path->count && array_last(path) != '/')
            TRY(array_push(path, '/'));
        TRY(bytes_append(path, step));
    }
    return NULL;
}

static quern_error *add_path(struct reader *reader, Dwarf_Die *unit, const char *path, uint32_t *id)
{
    struct text_ids *ids;
    if (!path)
        return NULL;
    TRY(find_ids(reader, path, &ids));
    if (!ids->text) {
        const char *folder = *path == '/' ? "/" : text_of(unit, DW_AT_comp_dir);
        reader->scratch.count = 0;
        if (folder && *folder == '/') {
            TRY(array_push(&reader->scratch, '/'));
            TRY(append_steps(&reader->scratch, span_of(folder)));
        }
        TRY(append_steps(&reader->scratch, span_of(path)));
        TRY(pool_intern(&reader->facts->strings, bytes_span(&reader->scratch), &ids->text));
    }
    *id = ids->text;
    return NULL;
}

/// dwarf_decl_file() takes DWARF 5's file 0 for none.
static quern_error *add_file(struct reader *reader, Dwarf_Die *entry, unsigned name, uint32_t *id)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, &count) || number >= count)
        return NULL;
    return add_path(reader, &unit, dwarf_filesrc(files, number, NULL, NULL), id);
}

static quern_error *name_scope(struct reader *reader, Dwarf_Die *entry, struct code_scope *scope)
{
    const char *name = text_of(entry, DW_AT_linkage_name);
    name = name ? name : text_of(entry, DW_AT_MIPS_linkage_name);
    name = name ? name : text_of(entry, DW_AT_name);
    struct text_ids *ids;
    TRY(find_ids(reader, name, &ids));
    if (!ids->linker_name)
        TRY(code_add_name(reader->facts, reader->wishes, span_of(name), &reader->scratch,
                          &ids->text, &ids->linker_name));
    scope->name = ids->text;
    scope->linker_name = ids->linker_name;
    return NULL;
}

/// Gives the hits to a new scope.
static quern_error *claim(struct reader *reader, Dwarf_Die *entry, uint32_t outer, uint32_t *id)
{
    struct code_scope scope = {.outer = outer};
    TRY(name_scope(reader, entry, &scope));
    if (reader->wishes->lines) {
        scope.line = number_of(entry, DW_AT_decl_line);
        scope.call_line = number_of(entry, DW_AT_call_line);
        TRY(add_file(reader, entry, DW_AT_decl_file, &scope.file));
        TRY(add_file(reader, entry, DW_AT_call_file, &scope.call_file));
    }
    *id = (uint32_t)reader->facts->scopes.count;
    for (size_t i = 0; i < reader->hits.count; i++) {
        struct code_site *site = &reader->sites[reader->hits.items[i]];
        reader->unclaimed -= site->scope == NO_INDEX;
        site->scope = *id;
    }
    return array_push(&reader->facts->scopes, scope);
}

/// Sets `*scope` to the one that holds the entry's children, and says if they are worth a look.
static quern_error *visit(struct reader *reader, Dwarf_Die *entry, bool is_thorough,
                          uint32_t *scope, bool *descends)
{
    int tag = dwarf_tag(entry);
    bool is_function = tag == DW_TAG_subprogram;
    if (!is_function && tag != DW_TAG_inlined_subroutine) {
        *descends =
            is_thorough || *scope != NO_INDEX || tag == DW_TAG_namespace || tag == DW_TAG_module;
        return NULL;
    }
    reader->hits.count = 0;
    if (is_function || (*scope != NO_INDEX && reader->wishes->inlining))
        TRY(find_hits(reader, entry, reader->unit));
    if (is_function && reader->hits.count && reader->sites[reader->hits.items[0]].scope != NO_INDEX)
        reader->hits.count = 0;
    *descends = reader->hits.count || (is_thorough && is_function);
    if (reader->hits.count)
        return claim(reader, entry, is_function ? NO_INDEX : *scope, scope);
    *scope = NO_INDEX;
    return NULL;
}

/// Types are most of a unit, and only a thorough walk looks for functions in them, or in other
/// functions, where gcc puts lambdas.
static quern_error *walk_unit(struct reader *reader, Dwarf_Die *unit, bool is_thorough)
{
    struct level level = {.scope = NO_INDEX};
    reader->levels.count = 0;
    if (!dwarf_child(unit, &level.entry))
        TRY(array_push(&reader->levels, level));
    // Entries follow one another, so one that leads backward is damage.
    for (const char *last = NULL; reader->levels.count;) {
        struct level *top = &array_last(&reader->levels);
        level = *top;
        if ((const char *)level.entry.addr <= last ||
            (!reader->unclaimed && !reader->wishes->inlining))
            break;
        last = level.entry.addr;
        bool descends;
        TRY(visit(reader, &level.entry, is_thorough, &level.scope, &descends));
        if (dwarf_siblingof(&top->entry, &top->entry))
            reader->levels.count--;
        if (descends && reader->levels.count < MAX_DEPTH &&
            !dwarf_child(&level.entry, &level.entry))
            TRY(array_push(&reader->levels, level));
    }
    return NULL;
}

static quern_error *read_lines(struct reader *reader, Dwarf_Die *unit)
{
    for (size_t i = 0; i < reader->hits.count; i++) {
        uint32_t hit = reader->hits.items[i];
        Dwarf_Line *row = dwarf_getsrc_die(unit, reader->addresses[hit]);
        int line;
        if (!row || dwarf_lineno(row, &line))
            continue;
        reader->sites[hit].line = (uint32_t)MAX(line, 0);
        TRY(add_path(reader, unit, dwarf_linesrc(row, NULL, NULL), &reader->sites[hit].file));
    }
    return NULL;
}

static quern_error *read_units(void *context)
{
    struct reader *reader = context;
    TRY(array_resize(&reader->unit_of, reader->count));
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry, split;
    uint8_t type;
    while (!dwarf_get_units(reader->dwarf, unit, &unit, NULL, &type, &entry, NULL)) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        TRY(find_hits(reader, &entry, 0));
        if (!reader->hits.count)
            continue;
        reader->unit++;
        reader->unclaimed = 0;
        for (size_t i = 0; i < reader->hits.count; i++) {
            reader->unclaimed += !reader->unit_of.items[reader->hits.items[i]];
            reader->unit_of.items[reader->hits.items[i]] = reader->unit;
        }
        if (reader->wishes->lines)
            TRY(read_lines(reader, &entry));
        if (type == DW_UT_skeleton &&
            !dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) && split.addr)
            entry = split;
        TRY(walk_unit(reader, &entry, false));
        if (reader->unclaimed)
            TRY(walk_unit(reader, &entry, true));
    }
    return NULL;
}

/// libdw unpacks every compressed section that it knows, which is most of its time. It passes over
/// those without bytes. The file is mapped privately, so this changes nothing on disk.
static void hide_unused_sections(Elf *elf, const struct code_wishes *wishes)
{
    const char *const unused[] = {
        ".debug_loc",   ".debug_loclists", ".debug_macro",    ".debug_macinfo",
        ".debug_frame", ".debug_aranges",  ".debug_pubnames", wishes->lines ? NULL : ".debug_line"};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        for (size_t i = 0; i < COUNT_OF(unused) && unused[i]; i++) {
            if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED &&
                section_is_named(elf, &header, unused[i])) {
                header.sh_type = SHT_NOBITS;
                gelf_update_shdr(section, &header);
            }
        }
    }
}

static Dwarf *open_dwarf(const struct elf_file *file, const struct code_wishes *wishes)
{
    GElf_Shdr header;
    if (!file->elf || (!find_section(file->elf, ".debug_info", &header) &&
                       !find_section(file->elf, ".zdebug_info", &header)))
        return NULL;
    hide_unused_sections(file->elf, wishes);
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

quern_error *debug_info_read(const struct binary *binary, const struct code_wishes *wishes,
                             const uint64_t *addresses, struct code_site *sites, size_t count,
                             struct code_facts *facts)
{
    Dwarf *dwarf = open_dwarf(&binary->file, wishes);
    dwarf = dwarf ? dwarf : open_dwarf(&binary->debug_file, wishes);
    if (!dwarf)
        return NULL;
    struct reader reader = {dwarf, wishes, addresses, sites, count, facts};
    quern_error *error = dwarf_guard(dwarf, read_units, &reader);
    dwarf_end(dwarf);
    array_free(&reader.unit_of);
    array_free(&reader.hits);
    array_free(&reader.levels);
    set_free(&reader.texts);
    array_free(&reader.ids);
    array_free(&reader.scratch);
    return error;
}
