#include "symbols/call_targets.h"

#include <inttypes.h>

#include "symbols/demangle.h"
#include "symbols/linkage.h"
#include "symbols/symbol_tables.h"

quern_error *find_code_symbols(const struct binary *binary, const uint64_t *addresses, size_t count,
                               struct arena *arena, const struct code_symbol ***found)
{
    const struct code_symbol **in_order;
    struct symbol_search search;
    uint64_t *rising;
    TRY(arena_new(arena, found, count));
    if (!count || binary->state != BINARY_FOUND)
        return NULL;
    TRY(arena_new(arena, &in_order, count));
    TRY(arena_new(arena, &rising, count));
    memcpy(rising, addresses, count * sizeof *rising);
    sort_items(rising, count, sizeof *rising, compare_addresses, NULL);
    TRY(symbol_search_start(&search, rising, count, arena));
    offer_elf_symbols(&search, binary);
    symbol_search_finish(&search, in_order);
    for (size_t i = 0; i < count; i++)
        (*found)[i] = in_order[first_address_from(rising, count, addresses[i])];
    return NULL;
}

static quern_error *add_name(struct instruction *instruction, struct span symbol,
                             const char *suffix, struct arena *text)
{
    SCOPED(array_free) byte_array name = {0};
    TRY(demangle_without_parameters(symbol, &name));
    return arena_format(text, &instruction->text, "%s <%.*s%s>", instruction->text.data,
                        (int)name.count, name.items, suffix);
}

/// `symbol` holds the function of the link if it has one, and else the instruction's target.
static quern_error *name_target(struct instruction *instruction, const struct linkage *link,
                                const struct code_symbol *symbol, struct arena *text)
{
    const char *suffix = link->is_stub || (symbol && symbol->is_stub) ? "@plt" : "";
    uint64_t target = link->function ? link->function : instruction->target;
    struct span offset;
    if (link->name.size)
        return add_name(instruction, link->name, suffix, text);
    if (symbol && symbol->start == target)
        return add_name(instruction, symbol->name, suffix, text);
    if (link->is_stub && link->function) {
        TRY(arena_format(text, &offset, "+0x%" PRIx64 "@plt", target));
        return add_name(instruction, SPAN("*ABS*"), offset.data, text);
    }
    // A symbol without a size may end long before, as in a stripped binary.
    if (!symbol || !symbol->size || symbol->is_stub ||
        instruction->address - symbol->start < symbol->size)
        return NULL;
    TRY(arena_format(text, &offset, "+0x%" PRIx64, target - symbol->start));
    return add_name(instruction, symbol->name, offset.data, text);
}

/// objdump names the targets itself where it reads the whole object.
static bool lacks_name(const struct instruction *instruction)
{
    return instruction->target && !span_find(instruction->text, '<');
}

quern_error *name_call_targets(struct disassembly *disassembly, const struct binary *binary)
{
    SCOPED_ARENA(scratch);
    struct instruction *instructions = disassembly->instructions.items;
    const struct code_symbol **symbols;
    struct linkage *links;
    uint64_t *targets;
    size_t count = 0;
    TRY(arena_new(&scratch, &targets, disassembly->instructions.count));
    for (size_t i = 0; i < disassembly->instructions.count; i++)
        if (lacks_name(&instructions[i]))
            targets[count++] = instructions[i].target;
    if (!count)
        return NULL;
    TRY(arena_new(&scratch, &links, count));
    TRY(follow_linkage(binary, targets, count, links));
    for (size_t i = 0; i < count; i++)
        targets[i] = links[i].function ? links[i].function : targets[i];
    TRY(find_code_symbols(binary, targets, count, &scratch, &symbols));
    for (size_t i = 0, at = 0; i < disassembly->instructions.count; i++) {
        if (!lacks_name(&instructions[i]))
            continue;
        TRY(name_target(&instructions[i], &links[at], symbols[at], disassembly->text));
        at++;
    }
    return NULL;
}
