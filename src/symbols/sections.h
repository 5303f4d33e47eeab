// The sections of an ELF file, for the files of this folder that use libelf.
#pragma once

#include <gelf.h>

#include "base/span.h"

/// Visits the sections of one type that have data.
struct section_walk {
    Elf *elf;
    GElf_Word type;
    Elf_Scn *section;
    GElf_Shdr header;
    Elf_Data *data;
};

static inline bool next_section(struct section_walk *walk)
{
    while ((walk->section = elf_nextscn(walk->elf, walk->section)))
        if (gelf_getshdr(walk->section, &walk->header) && walk->header.sh_type == walk->type &&
            (walk->data = elf_getdata(walk->section, NULL)) && walk->data->d_buf)
            return true;
    return false;
}

static inline bool section_is_named(Elf *elf, const GElf_Shdr *header, const char *name)
{
    size_t names;
    return !elf_getshdrstrndx(elf, &names) &&
           span_is(span_of(elf_strptr(elf, names, header->sh_name)), name);
}

/// Whether the file holds the bytes of such a section. A debug file only lists most of them.
static inline bool find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            section_is_named(elf, header, name))
            return true;
    return false;
}
