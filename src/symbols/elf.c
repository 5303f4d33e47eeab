#include "symbols/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/bytes.h"

quern_error *elf_file_open(struct elf_file *file, const char *path)
{
    // Without O_NONBLOCK, a named pipe would wait for a writer.
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file->is_open = file->descriptor >= 0;
    if (!file->is_open)
        return error_system(path, "open", errno);
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->descriptor, ELF_C_READ, NULL);
    return NULL;
}

quern_error *elf_file_check(const struct elf_file *file)
{
    GElf_Ehdr header;
    size_t section_names;
    return gelf_getehdr(file->elf, &header) && header.e_ident[EI_DATA] == ELFDATA2LSB &&
                   !elf_getshdrstrndx(file->elf, &section_names)
               ? NULL
               : error_new("this is no little-endian ELF file");
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    if (file->is_open)
        close(file->descriptor);
}

/// Visits the sections of one type that have data.
struct section_walk {
    Elf *elf;
    GElf_Word type;
    Elf_Scn *section;
    GElf_Shdr header;
    Elf_Data *data;
};

static bool next_section(struct section_walk *walk)
{
    while ((walk->section = elf_nextscn(walk->elf, walk->section)))
        if (gelf_getshdr(walk->section, &walk->header) && walk->header.sh_type == walk->type &&
            (walk->data = elf_getdata(walk->section, NULL)) && walk->data->d_buf)
            return true;
    return false;
}

/// In a position-independent program a pointer may be 0, with its target in a relocation.
static quern_error *read_relocations(const struct elf_file *file, struct elf_section *section)
{
    GElf_Ehdr header;
    bool is_arm = gelf_getehdr(file->elf, &header) && header.e_machine == EM_AARCH64;
    unsigned relative = is_arm ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
    for (struct section_walk walk = {file->elf, SHT_RELA}; next_section(&walk);) {
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(walk.data, i, &relocation); i++) {
            uint64_t address = relocation.r_offset;
            if (GELF_R_TYPE(relocation.r_info) != relative ||
                address - section->address >= section->bytes.size)
                continue;
            uint32_t place;
            TRY(set_intern(&section->relocated, &address, &place));
            if (place == section->targets.count)
                TRY(array_push(&section->targets, (uint64_t)relocation.r_addend));
        }
    }
    return NULL;
}

quern_error *elf_section_find(const struct elf_file *file, const char *name,
                              struct elf_section *section)
{
    size_t section_names;
    if (elf_getshdrstrndx(file->elf, &section_names))
        return NULL;
    for (struct section_walk walk = {file->elf, SHT_PROGBITS}; next_section(&walk);) {
        if (!span_is(span_of(elf_strptr(file->elf, section_names, walk.header.sh_name)), name))
            continue;
        section->bytes = (struct span){walk.data->d_buf, walk.data->d_size};
        section->address = walk.header.sh_addr;
        section->word_size =
            gelf_getclass(file->elf) == ELFCLASS32 ? sizeof(uint32_t) : sizeof(uint64_t);
        return read_relocations(file, section);
    }
    return NULL;
}

void elf_section_free(struct elf_section *section)
{
    set_free(&section->relocated);
    array_free(&section->targets);
}

uint64_t elf_section_pointer(const struct elf_section *section, size_t offset,
                             enum elf_pointer kind)
{
    bool is_narrow = section->word_size == sizeof(uint32_t);
    const char *word = section->bytes.data + offset;
    uint64_t own_address = section->address + offset,
             target = is_narrow ? load_u32(word) : load_u64(word);
    uint32_t place = set_find(&section->relocated, &own_address);
    if (kind == ELF_FROM_ITSELF)
        target += own_address;
    else if (!target && place != NO_INDEX)
        target = section->targets.items[place];
    return is_narrow ? (uint32_t)target : target;
}

/// The lower the better. Any symbol of the full table wins over those of the dynamic one.
enum { RANK_GLOBAL, RANK_WEAK, RANK_LOCAL, RANK_DYNAMIC };

static int rank_of(const GElf_Sym *symbol, GElf_Word table)
{
    int binding = GELF_ST_BIND(symbol->st_info), rank = binding == STB_LOCAL  ? RANK_LOCAL
                                                        : binding == STB_WEAK ? RANK_WEAK
                                                                              : RANK_GLOBAL;
    return table == SHT_DYNSYM ? RANK_DYNAMIC + rank : rank;
}

static void read_symbols(struct section_walk walk, const address_set *addresses, const char **names,
                         int *ranks)
{
    while (next_section(&walk)) {
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(walk.data, i, &symbol); i++) {
            uint64_t address = symbol.st_value;
            uint32_t place = set_find(addresses, &address);
            if (place == NO_INDEX || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
                symbol.st_shndx == SHN_UNDEF)
                continue;
            int rank = rank_of(&symbol, walk.type);
            if (!names[place] || rank < ranks[place]) {
                names[place] = elf_strptr(walk.elf, walk.header.sh_link, symbol.st_name);
                ranks[place] = rank;
            }
        }
    }
}

quern_error *elf_function_names(const struct elf_file *file, const address_set *addresses,
                                const char **names)
{
    SCOPED_ARENA(scratch);
    int *ranks;
    TRY(arena_new(&scratch, &ranks, addresses->count));
    for (size_t i = 0; i < addresses->count; i++)
        names[i] = NULL;
    read_symbols((struct section_walk){file->elf, SHT_SYMTAB}, addresses, names, ranks);
    read_symbols((struct section_walk){file->elf, SHT_DYNSYM}, addresses, names, ranks);
    return NULL;
}
