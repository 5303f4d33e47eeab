// Turns addresses in objects into functions, inlined frames and lines: each distinct address once,
// and objects side by side.
#pragma once

#include "symbols/code_facts.h"
#include "symbols/symbol_tables.h"

enum object_kind {
    OBJECT_NAMELESS,   ///< Memory that no file describes.
    OBJECT_BY_OFFSET,  ///< An ELF file, whose code is given by offsets in the file.
    OBJECT_BY_ADDRESS, ///< Likewise, by the linker's addresses.
    OBJECT_FROM_BASE,  ///< Likewise, by the distance from its first loaded segment.
    OBJECT_KERNEL,
    OBJECT_JIT_MAP,
    OBJECT_FUNCTION, ///< One function, which its path names: a BPF program.
};

static inline bool is_elf_object(enum object_kind kind)
{
    return kind == OBJECT_BY_OFFSET || kind == OBJECT_BY_ADDRESS || kind == OBJECT_FROM_BASE;
}

struct code_object {
    enum object_kind kind;
    const char *path, *build_id; ///< As recorded; the latter may be empty.
    struct kernel kernel;        ///< Only for that kind.
    ARRAY(uint64_t) wanted;      ///< In any order, and with repeats, until they are looked up.
    struct code_wishes wishes;

    enum binary_state state; ///< A kernel or JIT map counts as found if it names anything.
    int64_t modified;        ///< Of the binary.
    struct build_id found_id;
    struct code_facts facts; ///< With a site for each of `wanted`.
};

/// 0 workers mean one per processor.
MUST_USE quern_error *code_look_up(struct code_object *objects, size_t count,
                                   const struct symbol_paths *paths, size_t workers);

/// `wanted` is one of those that were looked up.
static inline const struct code_site *code_site_at(const struct code_object *object,
                                                   uint64_t wanted)
{
    return &object->facts.sites
                .items[first_address_from(object->wanted.items, object->wanted.count, wanted)];
}

void code_object_free(struct code_object *object);
