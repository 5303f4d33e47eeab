#include "symbols/symbol_search.h"

struct candidates {
    struct code_symbol nearest, widest;
    bool is_set;
};

quern_error *symbol_search_start(struct symbol_search *search, const uint64_t *addresses,
                                 size_t count, struct arena *arena)
{
    *search = (struct symbol_search){addresses, count};
    return arena_new(arena, &search->candidates, count);
}

int compare_addresses(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static size_t leading_underscores(struct span name)
{
    size_t count = 0;
    while (count < name.size && name.data[count] == '_')
        count++;
    return count;
}

/// Of two symbols with one start, by perf's rules.
static bool is_preferred(const struct code_symbol *symbol, const struct code_symbol *other)
{
    int order = ORDER(symbol->size > 0, other->size > 0);
    if (!order)
        order = ORDER(symbol->binding, other->binding);
    if (!order)
        order = ORDER(leading_underscores(other->name), leading_underscores(symbol->name));
    return order ? order > 0 : symbol->name.size > other->name.size;
}

static uint64_t end_of(const struct code_symbol *symbol)
{
    return symbol->start + MIN(symbol->size, UINT64_MAX - symbol->start);
}

bool symbol_search_may_take(const struct symbol_search *search, uint64_t start, uint64_t size)
{
    size_t at = first_address_from(search->addresses, search->count, start);
    return at < search->count &&
           (start >= search->candidates[at].nearest.start ||
            end_of(&(struct code_symbol){start, size}) > search->addresses[at]);
}

void symbol_search_offer(struct symbol_search *search, const struct code_symbol *symbol)
{
    size_t at = first_address_from(search->addresses, search->count, symbol->start);
    if (at == search->count)
        return;
    struct candidates *held = &search->candidates[at];
    int start = held->is_set ? ORDER(symbol->start, held->nearest.start) : 1,
        end = ORDER(end_of(symbol), end_of(&held->widest));
    bool is_nearest =
             start ? start > 0 : search->latest_wins || is_preferred(symbol, &held->nearest),
         is_widest = end_of(symbol) > search->addresses[at] &&
                     (end ? end > 0 : search->latest_wins || is_preferred(symbol, &held->widest));
    if (is_nearest)
        held->nearest = *symbol;
    if (is_widest)
        held->widest = *symbol;
    held->is_set = true;
}

void symbol_search_finish(const struct symbol_search *search, const struct code_symbol **found)
{
    const struct code_symbol *nearest = NULL, *widest = NULL;
    for (size_t i = 0; i < search->count; i++) {
        const struct candidates *held = &search->candidates[i];
        if (held->is_set)
            nearest = &held->nearest;
        if (!widest || end_of(&held->widest) > end_of(widest))
            widest = &held->widest;
        uint64_t address = search->addresses[i];
        found[i] = nearest && (!nearest->size || address < end_of(nearest)) ? nearest
                   : address < end_of(widest)                               ? widest
                                                                            : NULL;
        if (found[i] && !found[i]->name.size)
            found[i] = NULL;
    }
}
