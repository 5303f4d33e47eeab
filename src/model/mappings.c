#include "model/mappings.h"

enum { IDENTITY_SIZE = offsetof(struct mapping, start) };

/// Only its place tells one nameless mapping, such as a JIT compiler's, from another.
static size_t identity_size(const struct mapping *mapping)
{
    return IDENTITY_SIZE + (mapping->path || mapping->build_id ? 0 : sizeof mapping->start);
}

quern_error *mappings_add(struct mappings *mappings, struct mapping mapping, uint32_t *id)
{
    size_t size = identity_size(&mapping);
    struct probe probe = index_probe(hash_words(&mapping, size));
    for (uint32_t found; (found = index_next(&mappings->index, &probe)) != NO_INDEX;) {
        struct mapping *known = &mappings->list.items[found];
        if (memcmp(known, &mapping, size) != 0)
            continue;
        known->start = MIN(known->start, mapping.start);
        known->resolved &= mapping.resolved;
        known->linker_start = known->is_linked ? known->linker_start : mapping.linker_start;
        known->is_linked |= mapping.is_linked;
        *id = found + 1;
        return NULL;
    }
    TRY(array_push(&mappings->list, mapping));
    *id = (uint32_t)mappings->list.count;
    return index_insert(&mappings->index, probe.hash, *id - 1);
}

quern_error *mappings_add_symbol(struct mappings *mappings, struct symbol symbol, uint32_t *id)
{
    TRY(set_intern(&mappings->symbols, &symbol, id));
    return ++*id <= MAX_SYMBOLS
               ? NULL
               : error_new("there are more than 2^%d symbols; add up fewer builds at a time",
                           SYMBOL_BITS);
}

quern_error *mappings_copy(struct mappings *into, const struct mappings *from)
{
    for (uint32_t i = 0, id; i < from->list.count; i++)
        TRY(mappings_add(into, from->list.items[i], &id));
    into->main = from->main;
    return array_append(&into->symbols, &from->symbols);
}

void mappings_free(struct mappings *mappings)
{
    array_free(&mappings->list);
    index_free(&mappings->index);
    set_free(&mappings->symbols);
}
