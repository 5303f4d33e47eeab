#include "symbols/code_facts.h"

#include "symbols/demangle.h"

quern_error *code_add_name(struct code_facts *facts, const struct code_wishes *wishes,
                           struct span linker_name, byte_array *scratch, uint32_t *name,
                           uint32_t *linker_id)
{
    TRY(pool_intern(&facts->strings, linker_name, linker_id));
    *name = *linker_id;
    if (wishes->raw_names || !looks_mangled(linker_name))
        return NULL;
    linker_name = pool_get(&facts->strings, *linker_id);
    TRY(wishes->with_parameters ? demangle(linker_name, scratch)
                                : demangle_without_parameters(linker_name, scratch));
    return pool_intern(&facts->strings, bytes_span(scratch), name);
}

void code_facts_free(struct code_facts *facts)
{
    pool_free(&facts->strings);
    array_free(&facts->scopes);
    array_free(&facts->sites);
}
