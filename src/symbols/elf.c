#include "symbols/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "symbols/sections.h"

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

static bool is_readable(const struct elf_file *file)
{
    GElf_Ehdr header;
    size_t section_names;
    return gelf_getehdr(file->elf, &header) && header.e_ident[EI_DATA] == ELFDATA2LSB &&
           !elf_getshdrstrndx(file->elf, &section_names);
}

quern_error *elf_file_check(const struct elf_file *file)
{
    return is_readable(file) ? NULL : error_new("this is no little-endian ELF file");
}

bool elf_file_map(struct elf_file *file, const char *path)
{
    // Merely opening a device can have effects.
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file->is_open = file->descriptor >= 0;
    elf_version(EV_CURRENT);
    file->elf = file->is_open ? elf_begin(file->descriptor, ELF_C_READ_MMAP_PRIVATE, NULL) : NULL;
    if (!is_readable(file))
        elf_file_close(file);
    return file->elf != NULL;
}

void elf_file_drop_descriptor(struct elf_file *file)
{
    if (!file->is_open)
        return;
    elf_cntl(file->elf, ELF_C_FDDONE);
    close(file->descriptor);
    file->is_open = false;
}

void elf_file_close(struct elf_file *file)
{
    elf_file_drop_descriptor(file);
    elf_end(file->elf);
    file->elf = NULL;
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
    for (struct section_walk walk = {file->elf, SHT_PROGBITS}; next_section(&walk);) {
        if (!section_is_named(walk.elf, &walk.header, name))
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
