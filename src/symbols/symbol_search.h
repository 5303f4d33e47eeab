// Finds the symbols that cover some addresses, in one pass over symbols that come in any order.
// A profile touches few of an object's symbols, so this is faster than sorting them.
#pragma once

#include "base/arena.h"

enum binding { BINDING_WEAK, BINDING_LOCAL, BINDING_GLOBAL };

struct code_symbol {
    uint64_t start;
    uint64_t size;    ///< 0 reaches to the next symbol.
    struct span name; ///< It may be empty, to end the symbol before.
    enum binding binding;
    bool is_stub; ///< It jumps to the function of this name.
};

struct symbol_search {
    const uint64_t *addresses; ///< Rising.
    size_t count;
    bool latest_wins; ///< Among symbols with one start, in place of the usual preferences.
    /// By address: of the symbols that start after the address before it, the last to start and
    /// the last to end.
    struct candidates *candidates;
};

MUST_USE quern_error *symbol_search_start(struct symbol_search *search, const uint64_t *addresses,
                                          size_t count, struct arena *arena);
/// False if such a symbol would change nothing, so that its name need not be read.
bool symbol_search_may_take(const struct symbol_search *search, uint64_t start, uint64_t size);
/// The name has to stay valid.
void symbol_search_offer(struct symbol_search *search, const struct code_symbol *symbol);
/// Sets `found[i]` to the symbol of address i, or to NULL.
void symbol_search_finish(const struct symbol_search *search, const struct code_symbol **found);

/// For sort_items(), of addresses or of records that start with one.
int compare_addresses(const void *a, const void *b, void *unused);

/// Among records of `size` bytes that start with rising addresses, the index of the first that is
/// not below `address`, or `count`.
static inline size_t first_record_from(const void *records, size_t count, size_t size,
                                       uint64_t address)
{
    size_t low = 0;
    while (count) {
        size_t half = count / 2;
        bool is_below = *(const uint64_t *)((const char *)records + (low + half) * size) < address;
        low += is_below ? count - half : 0;
        count = half;
    }
    return low;
}

static inline size_t first_address_from(const uint64_t *addresses, size_t count, uint64_t address)
{
    return first_record_from(addresses, count, sizeof *addresses, address);
}

/// How many items of a sorted ARRAY of such records start at `address` or below. It is 0 for the
/// highest address, which no range holds.
#define records_up_to(array, address) \
    first_record_from((array)->items, (array)->count, sizeof *(array)->items, (address) + 1)
