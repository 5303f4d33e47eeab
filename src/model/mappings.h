// Where code lay in memory, for tools that look up or rebuild the program. quern's own costs
// need none of it, so readers keep it only on request.
#pragma once

#include "base/index.h"

/// What has been looked up for all addresses in a mapping.
enum resolved {
    RESOLVED_FUNCTIONS = 1,
    RESOLVED_FILES = 2,
    RESOLVED_LINES = 4,
    RESOLVED_INLINING = 8,
    RESOLVED_ALL = 15,
};

/// A part of an object in memory. Each process loads it at another address, so the members before
/// `start` make two mappings the same, and locations count their addresses from `start`.
struct mapping {
    uint32_t path, build_id; ///< Strings. The path is the object of the functions in it.
    uint64_t file_offset, size;
    uint64_t start;        ///< The lowest that was seen.
    uint64_t linker_start; ///< What the object's own symbols call `start`, if `is_linked`.
    bool is_linked;
    unsigned resolved; ///< A set of enum resolved.
};

/// A function as one build of a program has it. Builds may differ in all of this.
struct symbol {
    uint32_t mapping;     ///< Or 0.
    uint32_t linker_name; ///< A string; 0 if it is the function's name.
    uint32_t file;        ///< A string: where it is defined, if its function names no file.
    uint32_t start_line;  ///< Or 0.
    uint32_t is_unknown;  ///< No function was found, and its name only stands in for one.
};

enum { SYMBOL_BITS = 27, MAX_SYMBOLS = (1 << SYMBOL_BITS) - 1 };

/// Mappings and symbols are numbered from 1, so that 0 is none.
struct mappings {
    ARRAY(struct mapping) list;
    struct index index;
    SET(struct symbol) symbols;
    uint32_t main; ///< The program's own, in the first input that names one.
};

static inline struct mapping mapping_at(const struct mappings *mappings, uint32_t id)
{
    return id ? mappings->list.items[id - 1] : (struct mapping){0};
}

static inline struct symbol symbol_at(const struct mappings *mappings, uint32_t id)
{
    return id ? mappings->symbols.items[id - 1] : (struct symbol){0};
}

/// Each finds its record, or adds it if it is new.
MUST_USE quern_error *mappings_add(struct mappings *mappings, struct mapping mapping, uint32_t *id);
MUST_USE quern_error *mappings_add_symbol(struct mappings *mappings, struct symbol symbol,
                                          uint32_t *id);

/// Fills an empty table. All ids stay.
MUST_USE quern_error *mappings_copy(struct mappings *into, const struct mappings *from);
void mappings_free(struct mappings *mappings);
