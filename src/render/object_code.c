// Each function asks for some ranges of addresses. Those that start alike are read once, since many
// inlined functions lie in the same host. Each function then copies its part.
#include "render/object_code.h"

#include "symbols/call_targets.h"

enum {
    /// Code that is further apart, such as a function's cold part, is a range of its own.
    WIDEST_GAP = 1 << 16,
    MOST_GAPS = 15,
    /// An inlined function lies in many places, with others' code between. So many bytes around
    /// each of its sites are shown.
    INLINED_MARGIN = 32,
    /// The bytes that are shown after a function's last site. Untaken jumps lead there.
    LONGEST_TAIL = 2048,
    LONGEST_SAMPLED_TAIL = 64,
    /// For the ranges of one object that each need a run of objdump.
    MOST_RUNS = 32,
    USUAL_INSTRUCTION = 4,
    /// The instructions before a function's first site and after its last.
    USUAL_MARGINS = 64,
};

size_t estimate_instructions(struct sites sites, bool is_inlined)
{
    uint64_t bytes = 0;
    for (size_t i = 1; i < sites.count; i++) {
        uint64_t gap = sites.addresses[i] - sites.addresses[i - 1];
        bytes += is_inlined ? MIN(gap, 2 * INLINED_MARGIN) : gap < WIDEST_GAP ? gap : 0;
    }
    return sites.count ? USUAL_MARGINS + bytes / USUAL_INSTRUCTION : 0;
}

/// A function's part of a range.
struct claim {
    uint32_t range;
    uint64_t last;
};

struct object_reader {
    struct code_set *set;
    const struct found_file *object;
    struct warnings *warnings;
    struct disassembly code;
    address_set starts; ///< Of the ranges.
    ARRAY(struct claim) claims;
    size_t *first_claim; ///< By function, and one for the end.
    struct arena scratch;
};

static void object_reader_free(struct object_reader *reader)
{
    disassembly_free(&reader->code);
    set_free(&reader->starts);
    array_free(&reader->claims);
    arena_free(&reader->scratch);
}

static quern_error *claim_range(struct object_reader *reader, uint64_t first, uint64_t last)
{
    uint32_t index;
    TRY(set_intern(&reader->starts, &first, &index));
    TRY(array_resize(&reader->code.ranges, reader->starts.count));
    struct code_range *range = &reader->code.ranges.items[index];
    *range = (struct code_range){first, MAX(range->last, last)};
    return array_push(&reader->claims, (struct claim){index, last});
}

static bool is_scattered(const struct function_code *function)
{
    size_t gaps = 0;
    for (size_t i = 1; i < function->sites.count; i++)
        gaps += function->sites.addresses[i] - function->sites.addresses[i - 1] >= WIDEST_GAP;
    return gaps > MOST_GAPS && !function->row->inlined;
}

static uint64_t tail_after(uint64_t site, const struct code_symbol *symbol, uint64_t longest)
{
    uint64_t offset = symbol ? site - symbol->start : 0;
    return symbol && offset < symbol->size
               ? MIN(MIN(symbol->size - offset - 1, longest), UINT64_MAX - site)
               : 0;
}

/// `symbols` has the symbol of each site.
static quern_error *claim_ranges(struct object_reader *reader, const struct function_code *function,
                                 const struct code_symbol *const *symbols)
{
    const uint64_t *sites = function->sites.addresses;
    size_t count = function->sites.count;
    // A sampled call has an address within its instruction, so decoding starts at the symbol.
    bool by_symbol = reader->set->is_sampled || function->row->inlined;
    uint64_t tail = by_symbol ? LONGEST_SAMPLED_TAIL : LONGEST_TAIL;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count &&
               (by_symbol && symbols[last + 1] ? symbols[last + 1] == symbols[first]
                                               : sites[last + 1] - sites[last] < WIDEST_GAP))
            last++;
        TRY(claim_range(reader, by_symbol && symbols[first] ? symbols[first]->start : sites[first],
                        sites[last] + tail_after(sites[last], symbols[last], tail)));
    }
    return NULL;
}

static quern_error *claim_all(struct object_reader *reader, const function_code_array *functions,
                              const struct binary *binary)
{
    SCOPED_ARRAY(uint64_t) sites = {0};
    const struct code_symbol **symbols;
    for (size_t i = 0; i < functions->count; i++)
        for (size_t j = 0; j < functions->items[i]->sites.count; j++)
            TRY(array_push(&sites, functions->items[i]->sites.addresses[j]));
    TRY(find_code_symbols(binary, sites.items, sites.count, &reader->scratch, &symbols));
    TRY(arena_new(&reader->scratch, &reader->first_claim, functions->count + 1));
    for (size_t i = 0; i < functions->count; symbols += functions->items[i++]->sites.count) {
        if (is_scattered(functions->items[i]))
            TRY(warn(reader->warnings, 1,
                     "no disassembly of %s: a function's addresses lie too far apart",
                     reader->object->resolved));
        else
            TRY(claim_ranges(reader, functions->items[i], symbols));
        reader->first_claim[i + 1] = reader->claims.count;
    }
    return NULL;
}

/// Takes over `failure`.
static quern_error *warn_of(struct object_reader *reader, quern_error *failure)
{
    if (!failure || failure == error_no_memory())
        return failure;
    quern_error *error = warn(reader->warnings, 1, "no disassembly of %s", failure->message);
    quern_error_free(failure);
    return error;
}

/// The ranges are in the order of the functions, so the hottest come first.
static quern_error *read_remaining(struct object_reader *reader)
{
    for (size_t i = 0, runs = 0; i < reader->code.ranges.count; i++) {
        struct code_range *range = &reader->code.ranges.items[i];
        if (range->is_read)
            continue;
        if (runs++ == MOST_RUNS)
            return note(reader->warnings,
                        "only the hottest code of %s is disassembled, since objdump has to read "
                        "it anew for each function",
                        reader->object->path);
        TRY(warn_of(reader, disassemble_alone(&reader->code, range, reader->object->resolved)));
    }
    return NULL;
}

static bool is_near_site(struct sites sites, uint64_t address)
{
    size_t next =
        first_address_from(sites.addresses, sites.count, address - MIN(address, INLINED_MARGIN));
    return next < sites.count &&
           sites.addresses[next] - MIN(sites.addresses[next], address) <= INLINED_MARGIN;
}

static quern_error *copy_claim(const struct object_reader *reader, struct claim claim,
                               struct function_code *function)
{
    const struct code_range *range = &reader->code.ranges.items[claim.range];
    for (size_t i = range->start; i < range->start + range->count; i++) {
        struct instruction instruction = reader->code.instructions.items[i];
        if (instruction.address > claim.last)
            break;
        if ((!function->instructions.count ||
             instruction.address > array_last(&function->instructions).address) &&
            (!function->row->inlined || is_near_site(function->sites, instruction.address)))
            TRY(array_push(&function->instructions, instruction));
    }
    return NULL;
}

/// Whether each site is the start of an instruction, or lies within one if it was sampled.
static bool fits(const struct function_code *function, bool is_sampled)
{
    for (size_t i = 0, at = 0; i < function->sites.count; i++) {
        uint64_t site = function->sites.addresses[i];
        const struct instruction *instruction = instruction_at(function, site, &at);
        if (!instruction || (!is_sampled && instruction->address != site))
            return false;
    }
    return true;
}

static quern_error *hand_out(const struct object_reader *reader, size_t index,
                             struct function_code *function)
{
    size_t first = reader->first_claim[index], end = reader->first_claim[index + 1];
    for (size_t i = first; i < end; i++)
        if (!reader->code.ranges.items[reader->claims.items[i].range].is_read)
            return NULL;
    for (size_t i = first; i < end; i++)
        TRY(copy_claim(reader, reader->claims.items[i], function));
    if (first == end)
        return NULL;
    if (fits(function, reader->set->is_sampled)) {
        function->object = reader->object->resolved;
        return NULL;
    }
    array_free(&function->instructions);
    return warn(reader->warnings, 1,
                "the instructions of %s do not start at the profile's addresses, so they are "
                "left out; was it built again?",
                reader->object->path);
}

quern_error *read_object_code(struct code_set *set, const function_code_array *functions,
                              const struct binary *binary, const struct found_file *object,
                              struct warnings *warnings)
{
    SCOPED(object_reader_free)
    struct object_reader reader = {set, object, warnings, .code.text = &set->arena};
    TRY(claim_all(&reader, functions, binary));
    quern_error *failure = set->skips_symbols || set->is_sampled
                               ? disassemble_together(&reader.code, binary, object->resolved)
                               : NULL;
    if (failure)
        return warn_of(&reader, failure);
    TRY(read_remaining(&reader));
    TRY(name_call_targets(&reader.code, binary));
    for (size_t i = 0; i < functions->count; i++)
        TRY(hand_out(&reader, i, functions->items[i]));
    return NULL;
}
