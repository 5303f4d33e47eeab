#include "symbols/machine_code.h"

#include <gelf.h>
#include <stdio.h>

static uint16_t machine_of(const struct binary *binary)
{
    GElf_Ehdr header;
    return gelf_getehdr(binary->file.elf, &header) ? header.e_machine : EM_NONE;
}

struct span machine_code_at(const struct binary *binary, uint64_t address, uint64_t size)
{
    uint16_t machine = machine_of(binary);
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return SPAN("");
    struct span file = {0};
    file.data = elf_rawfile(binary->file.elf, &file.size);
    GElf_Phdr segment;
    for (int i = 0; file.data && i < PN_XNUM && gelf_getphdr(binary->file.elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) || segment.p_offset > file.size)
            continue;
        struct span code = span_first(span_from(file, segment.p_offset), segment.p_filesz);
        if (address - segment.p_vaddr < code.size)
            return span_first(span_from(code, address - segment.p_vaddr), size);
    }
    return SPAN("");
}

quern_error *machine_code_image(const struct binary *binary, const struct code_piece *pieces,
                                size_t count, byte_array *image)
{
    // The file's header, the sections' headers, their names, and their bytes.
    enum { NO_SECTION, NAMES, FIRST_PIECE, NAME_SIZE = 8 };
    size_t sections = FIRST_PIECE + count,
           names = sizeof(Elf64_Ehdr) + sections * sizeof(Elf64_Shdr);
    TRY(array_resize(image, names + sections * NAME_SIZE));
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = machine_of(binary),
        .e_version = EV_CURRENT,
        .e_shoff = sizeof header,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = (uint16_t)sections,
        .e_shstrndx = NAMES,
    };
    memcpy(image->items, &header, sizeof header);
    Elf64_Shdr section = {
        .sh_type = SHT_STRTAB, .sh_offset = names, .sh_size = sections * NAME_SIZE};
    memcpy(image->items + sizeof header + NAMES * sizeof section, &section, sizeof section);
    for (size_t i = 0; i < count; i++) {
        section = (Elf64_Shdr){
            .sh_name = (uint32_t)(FIRST_PIECE + i) * NAME_SIZE,
            .sh_type = SHT_PROGBITS,
            .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
            .sh_addr = pieces[i].address,
            .sh_offset = image->count,
            .sh_size = pieces[i].bytes.size,
        };
        memcpy(image->items + sizeof header + (FIRST_PIECE + i) * sizeof section, &section,
               sizeof section);
        (void)snprintf(image->items + names + section.sh_name, NAME_SIZE, "%x", (uint16_t)i);
        TRY(bytes_append(image, pieces[i].bytes));
    }
    return NULL;
}
