#include "symbols/frame_rules.h"

#include <dwarf.h>
#include <stdlib.h>

#include "symbols/dwarf_guard.h"
#include "symbols/sections.h"

enum { MAX_OPERATIONS = 64 };
/// BX, BP and R12 to R15.
enum { CALLEE_SAVED = 1 << 3 | 1 << REGISTER_BP | 15 << 12 };

quern_error *frame_rules_open(struct frame_rules *rules, const struct symbol_paths *paths,
                              const char *path, const char *build_id)
{
    GElf_Ehdr header;
    rules->paths = paths;
    TRY(binary_open(&rules->binary, paths, path, build_id));
    // A recording of a whole machine touches more files than a process may hold open.
    elf_file_drop_descriptor(&rules->binary.file);
    Elf *elf = rules->binary.file.elf;
    rules->is_broken = !elf || !gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64;
    if (!rules->is_broken)
        rules->eh_frame = dwarf_getcfi_elf(elf);
    return NULL;
}

static quern_error *open_debug_frame(struct frame_rules *rules)
{
    rules->has_sought_debug_frame = true;
    TRY(binary_open_debug_file(&rules->binary, rules->paths));
    Elf *const files[] = {rules->binary.file.elf, rules->binary.debug_file.elf};
    GElf_Shdr header;
    for (size_t i = 0; i < COUNT_OF(files) && !rules->dwarf; i++)
        if (files[i] && (find_section(files[i], ".debug_frame", &header) ||
                         find_section(files[i], ".zdebug_frame", &header)))
            rules->dwarf = dwarf_begin_elf(files[i], DWARF_C_READ, NULL);
    elf_file_drop_descriptor(&rules->binary.debug_file);
    return NULL;
}

static bool is_small(Dwarf_Word number)
{
    return (int64_t)number == (int32_t)number;
}

/// libdw gives a branch in bytes.
static size_t branch_target(const Dwarf_Op *operations, size_t count, const Dwarf_Op *branch)
{
    Dwarf_Word target = branch->offset + 3 + (Dwarf_Word)(int16_t)branch->number;
    size_t index = 0;
    while (index < count && operations[index].offset != target)
        index++;
    return index;
}

static quern_error *keep_expression(struct frame_rules *rules, const Dwarf_Op *given, size_t count,
                                    bool is_in_memory, struct recipe *recipe)
{
    struct operation operations[MAX_OPERATIONS + 1];
    memset(operations, 0, sizeof operations);
    recipe->kind = RECIPE_EXPRESSION;
    if (count > MAX_OPERATIONS)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        bool is_branch = given[i].atom == DW_OP_skip || given[i].atom == DW_OP_bra;
        operations[i].code = given[i].atom;
        operations[i].first = is_branch ? branch_target(given, count, &given[i]) : given[i].number;
        operations[i].second = given[i].number2;
    }
    if (is_in_memory)
        operations[count++].code = DW_OP_deref;
    uint32_t id;
    TRY(pool_intern(&rules->expressions,
                    (struct span){(const char *)operations, count * sizeof *operations}, &id));
    recipe->operations = (const void *)pool_get(&rules->expressions, id).data;
    recipe->operation_count = (uint8_t)count;
    return NULL;
}

static quern_error *make_address_recipe(struct frame_rules *rules, const Dwarf_Op *given,
                                        size_t count, struct recipe *recipe)
{
    if (count != 1 || given->atom != DW_OP_bregx || given->number >= REGISTER_COUNT ||
        !is_small(given->number2))
        return keep_expression(rules, given, count, false, recipe);
    recipe->kind = RECIPE_REGISTER;
    recipe->source = (uint8_t)given->number;
    recipe->offset = (int32_t)given->number2;
    return NULL;
}

static quern_error *make_register_recipe(struct frame_rules *rules, const Dwarf_Op *given,
                                         size_t count, struct recipe *recipe)
{
    bool is_value = given[count - 1].atom == DW_OP_stack_value;
    Dwarf_Word offset = count == 2 ? given[1].number : 0;
    if (count == 1 && given->atom == DW_OP_regx) {
        recipe->kind = RECIPE_REGISTER;
        recipe->source = (uint8_t)MIN(given->number, REGISTER_COUNT);
    } else if (given->atom == DW_OP_call_frame_cfa && is_small(offset) &&
               (count == 1 || (count == 2 && given[1].atom == DW_OP_plus_uconst))) {
        recipe->kind = RECIPE_SAVED;
        recipe->offset = (int32_t)offset;
    } else {
        return keep_expression(rules, given, count - is_value, !is_value, recipe);
    }
    return NULL;
}

struct search {
    struct frame_rules *rules;
    uint64_t address;
    Dwarf_Frame *frame;
    const struct frame_rule *found;
};

static quern_error *make_rule(struct search *search)
{
    // Rules are told apart by their bytes, padding included.
    union {
        struct frame_rule rule;
        char room[sizeof(struct frame_rule) + REGISTER_COUNT * sizeof(struct recipe)];
    } made;
    memset(&made, 0, sizeof made);
    struct frame_rule *rule = &made.rule;
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_info(search->frame, NULL, NULL, &rule->is_signal) != REGISTER_IP ||
        dwarf_frame_cfa(search->frame, &operations, &count) || !count)
        return NULL;
    TRY(make_address_recipe(search->rules, operations, count, &rule->frame_address));
    for (int number = 0; number < REGISTER_COUNT; number++) {
        bool is_saved = CALLEE_SAVED >> number & 1;
        if ((!is_saved && number != REGISTER_IP && !rule->is_signal) ||
            dwarf_frame_register(search->frame, number, room, &operations, &count))
            continue;
        // libdw's defaults for x86-64 leave BX undefined, so the ABI decides here.
        if (!count) {
            rule->kept |= (uint32_t)is_saved << number;
            continue;
        }
        struct recipe *recipe = &rule->recipes[rule->count++];
        recipe->target = (uint8_t)number;
        TRY(make_register_recipe(search->rules, operations, count, recipe));
    }
    uint32_t id;
    TRY(pool_intern(&search->rules->rules,
                    (struct span){made.room, sizeof *rule + rule->count * sizeof *rule->recipes},
                    &id));
    search->found = (const void *)pool_get(&search->rules->rules, id).data;
    return NULL;
}

static quern_error *search_debug_frame(void *context)
{
    struct search *search = context;
    Dwarf_CFI *table = dwarf_getcfi(search->rules->dwarf);
    return dwarf_cfi_addrframe(table, search->address, &search->frame) ? NULL : make_rule(search);
}

static quern_error *search_tables(struct search *search)
{
    struct frame_rules *rules = search->rules;
    if (!dwarf_cfi_addrframe(rules->eh_frame, search->address, &search->frame))
        return make_rule(search);
    if (!rules->has_sought_debug_frame)
        TRY(open_debug_frame(rules));
    return rules->dwarf ? dwarf_guard(rules->dwarf, search_debug_frame, search) : NULL;
}

quern_error *frame_rules_find(struct frame_rules *rules, uint64_t offset,
                              const struct frame_rule **rule)
{
    struct search search = {rules};
    quern_error *error = NULL;
    if (!rules->is_broken && binary_address(&rules->binary, offset, &search.address))
        error = search_tables(&search);
    free(search.frame);
    rules->is_broken |= error != NULL;
    *rule = search.found;
    return error;
}

void frame_rules_close(struct frame_rules *rules)
{
    if (rules->eh_frame)
        dwarf_cfi_end(rules->eh_frame);
    dwarf_end(rules->dwarf);
    binary_close(&rules->binary);
    pool_free(&rules->rules);
    pool_free(&rules->expressions);
}
