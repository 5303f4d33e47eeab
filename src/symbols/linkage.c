// Linkers order their stubs in many ways, so each is decoded to find the word that it jumps
// through. That word's relocation then tells what the loader puts there.
#include "symbols/linkage.h"

#include "base/bytes.h"
#include "symbols/machine_code.h"
#include "symbols/sections.h"

enum { LONGEST_STUB = 16 };

static const char *const table_names[] = {".got",     ".got.plt", ".plt",
                                          ".plt.sec", ".plt.got", ".iplt"};
enum { FIRST_OF_STUBS = 2, TABLES = COUNT_OF(table_names) };

static uint64_t word_of_stub(const struct binary *binary, uint64_t address)
{
    struct span stub = machine_code_at(binary, address, LONGEST_STUB), rest = stub;
    span_take(&rest, SPAN("\xf3\x0f\x1e\xfa"));                             // endbr64
    span_take(&rest, SPAN("\xf2"));                                         // bnd
    if (!span_take(&rest, SPAN("\xff\x25")) || rest.size < sizeof(int32_t)) // jmp *OFFSET(%rip)
        return 0;
    uint64_t next = address + (stub.size - rest.size) + sizeof(int32_t);
    return next + (uint64_t)(int32_t)load_u32(rest.data);
}

/// 0 if the address lies in none of the tables.
static uint64_t word_of(const struct binary *binary, const GElf_Shdr *tables, uint64_t address,
                        bool *is_stub)
{
    for (size_t i = 0; i < TABLES; i++) {
        if (address - tables[i].sh_addr >= tables[i].sh_size)
            continue;
        *is_stub = i >= FIRST_OF_STUBS;
        return *is_stub ? word_of_stub(binary, address) : address;
    }
    return 0;
}

static struct linkage linkage_of(const struct section_walk *walk, const GElf_Rela *relocation)
{
    uint64_t type = GELF_R_TYPE(relocation->r_info);
    if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE)
        return (struct linkage){.function = (uint64_t)relocation->r_addend};
    Elf_Scn *table = elf_getscn(walk->elf, walk->header.sh_link);
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &header) ||
        !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
        return (struct linkage){0};
    return (struct linkage){.name = span_of(elf_strptr(walk->elf, header.sh_link, symbol.st_name))};
}

static void read_relocations(Elf *elf, const address_set *words, struct linkage *links)
{
    // A large library has a million relocations, nearly all of them outside the GOT.
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < words->count; i++)
        lowest = MIN(lowest, words->items[i]);
    for (struct section_walk walk = {elf, SHT_RELA}; words->count && next_section(&walk);) {
        GElf_Rela relocation;
        for (int i = 0; walk.header.sh_flags & SHF_ALLOC && gelf_getrela(walk.data, i, &relocation);
             i++) {
            uint64_t word = relocation.r_offset;
            uint32_t place = word < lowest ? NO_INDEX : set_find(words, &word);
            if (place != NO_INDEX)
                links[place] = linkage_of(&walk, &relocation);
        }
    }
}

quern_error *follow_linkage(const struct binary *binary, const uint64_t *addresses, size_t count,
                            struct linkage *links)
{
    Elf *elf = binary->file.elf;
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64)
        return NULL;
    GElf_Shdr tables[TABLES];
    for (size_t i = 0; i < TABLES; i++)
        if (!find_section(elf, table_names[i], &tables[i]))
            tables[i] = (GElf_Shdr){0};

    SCOPED_ARENA(scratch);
    SCOPED(set_free) address_set words = {0};
    uint32_t *places;
    TRY(arena_new_indexes(&scratch, &places, count));
    for (size_t i = 0; i < count; i++) {
        uint64_t word = word_of(binary, tables, addresses[i], &links[i].is_stub);
        if (word)
            TRY(set_intern(&words, &word, &places[i]));
    }
    struct linkage *by_word;
    TRY(arena_new(&scratch, &by_word, words.count));
    read_relocations(elf, &words, by_word);
    for (size_t i = 0; i < count; i++) {
        if (places[i] == NO_INDEX)
            continue;
        links[i].name = by_word[places[i]].name;
        links[i].function = by_word[places[i]].function;
    }
    return NULL;
}
