// What is known about the code at some addresses of one object. Texts are ids in `strings`.
#pragma once

#include "base/pool.h"

/// A function in the debug information: one that was compiled, or a copy inlined into another.
struct code_scope {
    uint32_t outer; ///< The scope that this was inlined into, or NO_INDEX.
    uint32_t name, linker_name;
    uint32_t file, line;           ///< Of its definition.
    uint32_t call_file, call_line; ///< In the outer scope.
};

struct code_site {
    uint64_t address;           ///< The linker's, where the binary was found.
    uint32_t name, linker_name; ///< Of the symbol; 0 if there is none.
    uint32_t scope;             ///< The innermost, or NO_INDEX.
    uint32_t file, line;        ///< From the line table.
};

struct code_facts {
    struct pool strings;
    ARRAY(struct code_scope) scopes;
    ARRAY(struct code_site) sites;
};

struct code_wishes {
    bool lines, inlining;
    bool raw_names;
    bool with_parameters; ///< In demangled names.
};

/// Gives a function's name as the linker has it and as it is shown. `scratch` is any array.
MUST_USE quern_error *code_add_name(struct code_facts *facts, const struct code_wishes *wishes,
                                    struct span linker_name, byte_array *scratch, uint32_t *name,
                                    uint32_t *linker_id);
void code_facts_free(struct code_facts *facts);
