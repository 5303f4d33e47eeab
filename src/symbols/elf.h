// Sections, pointers and function names from an ELF file. To name the functions that a section
// points to:
//
//  1. Open the file with elf_file_open(), and refuse what quern cannot read with elf_file_check().
//  2. Find the section with elf_section_find().
//  3. Read addresses from it with elf_section_pointer(), and gather them in an address_set.
//  4. Name them all in one pass over the symbols, with elf_function_names().
//
// Addresses are the linker's, not those of a running process. Bytes and names stay valid until
// the file is closed.
#pragma once

#include "base/pool.h"

typedef SET(uint64_t) address_set;

struct elf_file {
    struct Elf *elf; ///< libelf's handle; NULL if it could make nothing of the file.
    int descriptor;
    bool is_open;
};

/// Close `file`, which starts zeroed, even after an error.
MUST_USE quern_error *elf_file_open(struct elf_file *file, const char *path);
/// Refuses all but little-endian ELF. The message does not name the file.
MUST_USE quern_error *elf_file_check(const struct elf_file *file);
/// For large files of which little is read. Fails, leaving `file` closed, unless the path names a
/// regular file that passes the check.
bool elf_file_map(struct elf_file *file, const char *path);
/// A mapped file needs its descriptor only to find files beside it.
void elf_file_drop_descriptor(struct elf_file *file);
void elf_file_close(struct elf_file *file);

struct elf_section {
    struct span bytes; ///< `data` is NULL if the file has no such section.
    uint64_t address;
    size_t word_size;        ///< Of a pointer: 4 or 8 bytes.
    address_set relocated;   ///< The words that the loader fills in.
    ARRAY(uint64_t) targets; ///< What each of them then points to.
};

/// Looks among the sections that hold the program's own bytes. `section` starts zeroed.
MUST_USE quern_error *elf_section_find(const struct elf_file *file, const char *name,
                                       struct elf_section *section);
void elf_section_free(struct elf_section *section);

enum elf_pointer { ELF_ABSOLUTE, ELF_FROM_ITSELF };

/// Where the word at `offset` points. It has to lie inside the section.
uint64_t elf_section_pointer(const struct elf_section *section, size_t offset,
                             enum elf_pointer kind);

/// Sets `names[i]` to the symbol of the function that starts at the set's address i, or to NULL.
/// Of several, a global one wins over a weak one, and that over a local one.
MUST_USE quern_error *elf_function_names(const struct elf_file *file, const address_set *addresses,
                                         const char **names);
