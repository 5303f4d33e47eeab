// Function ids count the runs of equal function addresses in the section xray_instr_map.
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "base/bytes.h"
#include "formats/xray/names.h"

struct word {
    uint64_t value;
    int rank; ///< Of the symbol that gave `name`: the lower the better.
    const char *name;
};

/// Things by address: relocations' addends, and later functions' names.
struct by_address {
    SET(uint64_t) addresses;
    ARRAY(struct word) words;
};

struct binary {
    int descriptor;
    Elf *elf;
    struct by_address addends, functions;
    index_array function_of_id;
};

static void binary_free(struct binary *binary)
{
    elf_end(binary->elf);
    if (binary->descriptor >= 0)
        close(binary->descriptor);
    set_free(&binary->addends.addresses);
    array_free(&binary->addends.words);
    set_free(&binary->functions.addresses);
    array_free(&binary->functions.words);
    array_free(&binary->function_of_id);
}

static quern_error *put(struct by_address *table, uint64_t address, struct word word,
                        uint32_t *place)
{
    TRY(set_intern(&table->addresses, &address, place));
    return *place == table->words.count ? array_push(&table->words, word) : NULL;
}

/// The next section of a type that has data, or NULL.
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, GElf_Word type, GElf_Shdr *header,
                             Elf_Data **data)
{
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type &&
            (*data = elf_getdata(section, NULL)) && (*data)->d_buf)
            break;
    return section;
}

static quern_error *read_addends(struct binary *binary, const GElf_Shdr *map,
                                 unsigned relative_type)
{
    GElf_Shdr header;
    Elf_Data *data;
    for (Elf_Scn *section = NULL;
         (section = next_section(binary->elf, section, SHT_RELA, &header, &data));) {
        GElf_Rela relocation;
        uint32_t place;
        for (int i = 0; gelf_getrela(data, i, &relocation); i++)
            if (GELF_R_TYPE(relocation.r_info) == relative_type &&
                relocation.r_offset - map->sh_addr < map->sh_size)
                TRY(put(&binary->addends, relocation.r_offset,
                        (struct word){(uint64_t)relocation.r_addend}, &place));
    }
    return NULL;
}

static quern_error *read_entries(struct binary *binary, const GElf_Shdr *map, const Elf_Data *data)
{
    size_t word = gelf_getclass(binary->elf) == ELFCLASS32 ? 4 : 8;
    for (size_t offset = 0; offset + 4 * word <= data->d_size; offset += 4 * word) {
        const char *entry = (const char *)data->d_buf + offset;
        uint64_t field = map->sh_addr + offset + word,
                 address = word == 4 ? load_u32(entry + word) : load_u64(entry + word);
        uint32_t place = set_find(&binary->addends.addresses, &field);
        if ((unsigned char)entry[2 * word + 2] >= 2)
            address += field;
        else if (!address && place != NO_INDEX)
            address = binary->addends.words.items[place].value;
        TRY(put(&binary->functions, word == 4 ? (uint32_t)address : address, (struct word){0},
                &place));
        if (!binary->function_of_id.count || array_last(&binary->function_of_id) != place)
            TRY(array_push(&binary->function_of_id, place));
    }
    return NULL;
}

static void read_symbols(struct binary *binary, GElf_Word type, int first_rank)
{
    GElf_Shdr header;
    Elf_Data *data;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL;
         (section = next_section(binary->elf, section, type, &header, &data));) {
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            uint64_t address = symbol.st_value;
            uint32_t place = set_find(&binary->functions.addresses, &address);
            if (place == NO_INDEX || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
                symbol.st_shndx == SHN_UNDEF)
                continue;
            int binding = GELF_ST_BIND(symbol.st_info),
                rank = first_rank + (binding == STB_LOCAL ? 2 : binding == STB_WEAK);
            struct word *function = &binary->functions.words.items[place];
            if (!function->name || rank < function->rank)
                *function = (struct word){
                    .rank = rank, .name = elf_strptr(binary->elf, header.sh_link, symbol.st_name)};
        }
    }
}

static quern_error *read_binary(struct binary *binary, struct xray_names *names)
{
    GElf_Ehdr file;
    size_t section_names;
    if (!gelf_getehdr(binary->elf, &file) || file.e_ident[EI_DATA] != ELFDATA2LSB ||
        elf_getshdrstrndx(binary->elf, &section_names))
        return error_new(
            "this is no little-endian ELF file; --binary takes the program that was traced");
    GElf_Shdr map;
    Elf_Data *data;
    Elf_Scn *section = NULL;
    while ((section = next_section(binary->elf, section, SHT_PROGBITS, &map, &data)))
        if (span_is(span_of(elf_strptr(binary->elf, section_names, map.sh_name)), "xray_instr_map"))
            break;
    if (!section)
        return error_new("it has no section xray_instr_map; compile with -fxray-instrument "
                         "-fxray-instruction-threshold=1");
    TRY(read_addends(binary, &map,
                     file.e_machine == EM_AARCH64 ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE));
    TRY(read_entries(binary, &map, data));
    read_symbols(binary, SHT_SYMTAB, 0);
    read_symbols(binary, SHT_DYNSYM, 3);
    for (uint32_t i = 0; i < binary->function_of_id.count; i++)
        TRY(xray_names_add(
            names, i + 1,
            span_of(binary->functions.words.items[binary->function_of_id.items[i]].name)));
    return NULL;
}

quern_error *xray_names_from_binary(struct xray_names *names, const char *path)
{
    SCOPED(binary_free) struct binary binary = {open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (binary.descriptor < 0)
        return error_system(path, "open", errno);
    names->source = path;
    elf_version(EV_CURRENT);
    binary.elf = elf_begin(binary.descriptor, ELF_C_READ, NULL);
    return error_at(read_binary(&binary, names), "%s", path);
}
