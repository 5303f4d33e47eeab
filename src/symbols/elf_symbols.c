#include "symbols/sections.h"
#include "symbols/symbol_tables.h"

enum { STUB_SIZE = 16 };

/// A label counts only in code. ARM marks the kind of code with labels such as "$x".
static bool names_code(Elf *elf, const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
    GElf_Shdr header;
    if (!name || !*name || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS)
        return false;
    if (type == STT_FUNC || type == STT_GNU_IFUNC)
        return true;
    return type == STT_NOTYPE && *name != '$' && visibility != STV_HIDDEN &&
           visibility != STV_INTERNAL && gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &header) &&
           header.sh_flags & SHF_EXECINSTR;
}

static bool offer_table(struct symbol_search *search, Elf *elf, GElf_Word type)
{
    GElf_Ehdr file;
    struct section_walk walk = {elf, type};
    if (!elf || !gelf_getehdr(elf, &file) || !next_section(&walk))
        return false;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(walk.data, i, &symbol); i++) {
        // On 32-bit ARM the lowest bit stands for Thumb code.
        uint64_t start = file.e_machine == EM_ARM ? symbol.st_value & ~1ULL : symbol.st_value;
        if (!symbol_search_may_take(search, start, symbol.st_size))
            continue;
        const char *name = elf_strptr(elf, walk.header.sh_link, symbol.st_name);
        if (!names_code(elf, &symbol, name))
            continue;
        int binding = GELF_ST_BIND(symbol.st_info);
        symbol_search_offer(search, &(struct code_symbol){start, symbol.st_size, span_of(name),
                                                          binding == STB_WEAK     ? BINDING_WEAK
                                                          : binding == STB_GLOBAL ? BINDING_GLOBAL
                                                                                  : BINDING_LOCAL});
    }
    return true;
}

static bool find_stubs(Elf *elf, uint64_t *first, uint64_t *count)
{
    GElf_Ehdr file;
    GElf_Shdr header;
    if (!gelf_getehdr(elf, &file) || (file.e_machine != EM_X86_64 && file.e_machine != EM_AARCH64))
        return false;
    uint64_t skipped = 0;
    if (!find_section(elf, ".plt.sec", &header)) {
        skipped = file.e_machine == EM_AARCH64 ? 2 * STUB_SIZE : STUB_SIZE;
        if (!find_section(elf, ".plt", &header) || header.sh_size < skipped)
            return false;
    }
    *first = header.sh_addr + skipped;
    *count = (header.sh_size - skipped) / STUB_SIZE;
    return true;
}

/// Stubs lie in the order of the words that they jump through, which glibc's relocations do not.
static void offer_stubs(struct symbol_search *search, Elf *elf)
{
    struct section_walk walk = {elf, SHT_RELA};
    uint64_t first, count, first_word = UINT64_MAX;
    while (next_section(&walk) && !section_is_named(elf, &walk.header, ".rela.plt"))
        continue;
    Elf_Scn *table = walk.section ? elf_getscn(elf, walk.header.sh_link) : NULL;
    GElf_Shdr header;
    if (!table || !gelf_getshdr(table, &header) || !find_stubs(elf, &first, &count))
        return;
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(walk.data, i, &relocation); i++)
        first_word = MIN(first_word, relocation.r_offset);
    Elf_Data *symbols = elf_getdata(table, NULL);
    for (int i = 0; gelf_getrela(walk.data, i, &relocation); i++) {
        GElf_Sym symbol;
        uint64_t stub = (relocation.r_offset - first_word) / sizeof(uint64_t);
        const char *name = gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)
                               ? elf_strptr(elf, header.sh_link, symbol.st_name)
                               : NULL;
        if (stub < count)
            symbol_search_offer(search, &(struct code_symbol){first + stub * STUB_SIZE, STUB_SIZE,
                                                              span_of(name), .is_stub = true});
    }
}

void offer_elf_symbols(struct symbol_search *search, const struct binary *binary)
{
    if (!offer_table(search, binary->debug_file.elf, SHT_SYMTAB))
        offer_table(search, binary->file.elf, SHT_SYMTAB);
    offer_table(search, binary->file.elf, SHT_DYNSYM);
    offer_stubs(search, binary->file.elf);
}
