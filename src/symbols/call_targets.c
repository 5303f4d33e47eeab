#include "symbols/call_targets.h"

#include "base/number.h"
#include "symbols/demangle.h"
#include "symbols/symbol_tables.h"

/// objdump ends a direct call or jump with its target, and a load from a table with the place.
static bool target_of(struct span text, uint64_t *target)
{
    const char *blank = span_find_last(text, ' '), *tab = span_find_last(text, '\t');
    if (!blank && !tab)
        return false;
    struct span last =
        span_between((!tab || (blank && blank > tab) ? blank : tab) + 1, span_end(text));
    return span_take(&last, SPAN("0x")) && span_take_hex(&last, target) && !last.size;
}

quern_error *name_call_targets(struct disassembly *disassembly, const struct binary *binary)
{
    SCOPED_ARENA(scratch);
    SCOPED(array_free) byte_array name = {0};
    struct instruction *instructions = disassembly->instructions.items;
    const struct code_symbol **found;
    struct symbol_search search;
    uint64_t *targets, target;
    size_t count = 0;
    TRY(arena_new(&scratch, &targets, disassembly->instructions.count));
    for (size_t i = 0; i < disassembly->instructions.count; i++)
        count += target_of(instructions[i].text, &targets[count]);
    sort_items(targets, count, sizeof *targets, compare_addresses, NULL);
    TRY(arena_new(&scratch, &found, count));
    TRY(symbol_search_start(&search, targets, count, &scratch));
    offer_elf_symbols(&search, binary);
    symbol_search_finish(&search, found);
    for (size_t i = 0; i < disassembly->instructions.count; i++) {
        const struct code_symbol *symbol = target_of(instructions[i].text, &target)
                                               ? found[first_address_from(targets, count, target)]
                                               : NULL;
        if (!symbol || symbol->start != target)
            continue;
        TRY(demangle_without_parameters(symbol->name, &name));
        TRY(arena_format(&disassembly->text, &instructions[i].text, "%s <%.*s%s>",
                         instructions[i].text.data, (int)name.count, name.items,
                         symbol->is_stub ? "@plt" : ""));
    }
    return NULL;
}

quern_error *find_function_start(const struct binary *binary, uint64_t address, uint64_t *start)
{
    SCOPED_ARENA(scratch);
    const struct code_symbol *found;
    struct symbol_search search;
    TRY(symbol_search_start(&search, &address, 1, &scratch));
    offer_elf_symbols(&search, binary);
    symbol_search_finish(&search, &found);
    if (found)
        *start = found->start;
    return NULL;
}
