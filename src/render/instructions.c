// Finds the binary of a function, and its instructions.
#include "render/code.h"
#include "symbols/call_targets.h"

/// Code that is further apart, such as a function's cold part, is disassembled on its own. A
/// function that was inlined lies in many places, with others' code between.
enum { WIDEST_GAP = 1 << 16, WIDEST_INLINED_GAP = 64, MOST_RANGES = 16 };

struct code_search {
    struct code_finder finder;
    struct listing *listing;
    struct binary binary;
    struct disassembly *code;
    /// A sampled call has an address within its instruction, and not that of its start.
    bool is_sampled;
};

static void code_search_free(struct code_search *search)
{
    binary_close(&search->binary);
}

/// Estimated stacks do not know where their calls stand, so those come first, at address 0.
static size_t first_placed(const struct listing *listing)
{
    size_t first = 0;
    while (first < listing->entries.count && !listing->entries.items[first].site.address &&
           listing->entries.items[first].kind == ENTRY_CALL)
        first++;
    return first;
}

static quern_error *disassemble_ranges(struct code_search *search, const char *path)
{
    const struct listing_entry *entries = search->listing->entries.items;
    size_t count = search->listing->entries.count, ranges = 0;
    for (size_t first = first_placed(search->listing), last = first; first < count;
         first = ++last) {
        while (last + 1 < count &&
               entries[last + 1].site.address - entries[last].site.address < WIDEST_GAP)
            last++;
        if (++ranges > MOST_RANGES)
            return error_new("%s: a function's addresses lie too far apart", path);
        uint64_t start = entries[first].site.address;
        if (search->is_sampled)
            TRY(find_function_start(&search->binary, start, &start));
        TRY(disassemble(search->code, path, start, entries[last].site.address));
    }
    return NULL;
}

/// Moves sampled calls to the starts of their instructions, and tells if all else lies at one.
static bool align(const struct code_search *search)
{
    const struct instruction *instructions = search->code->instructions.items;
    size_t count = search->code->instructions.count;
    for (size_t i = first_placed(search->listing), at = 0; i < search->listing->entries.count;
         i++) {
        struct listing_entry *entry = &search->listing->entries.items[i];
        while (at + 1 < count && instructions[at + 1].address <= entry->site.address)
            at++;
        if (count && search->is_sampled &&
            entry->site.address - instructions[at].address < LONGEST_INSTRUCTION)
            entry->site.address = instructions[at].address;
        if (!count || instructions[at].address != entry->site.address)
            return false;
    }
    return true;
}

/// Leaves out the middle of long stretches that hold no entry.
static void thin_out(const struct code_search *search)
{
    const struct listing *listing = search->listing;
    struct instruction *instructions = search->code->instructions.items;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < search->code->instructions.count; i++) {
        uint64_t address = instructions[i].address;
        while (next < listing->entries.count &&
               listing->entries.items[next].site.address + WIDEST_INLINED_GAP / 2 < address)
            next++;
        if (next < listing->entries.count &&
            listing->entries.items[next].site.address <= address + WIDEST_INLINED_GAP / 2)
            instructions[kept++] = instructions[i];
    }
    search->code->instructions.count = kept;
}

/// NULL if the profile has several builds at this path, whose addresses are mixed.
static const char *build_id_for(const quern_profile *profile, uint32_t path)
{
    uint32_t id = 0;
    for (size_t i = 0; i < profile->mappings.list.count; i++) {
        const struct mapping *mapping = &profile->mappings.list.items[i];
        if (mapping->path != path || !mapping->build_id)
            continue;
        if (id && id != mapping->build_id)
            return NULL;
        id = mapping->build_id;
    }
    return profile_text(profile, id).data;
}

/// perf's cache goes by build id, so its copy needs no search and no leave to be shown.
static quern_error *find_binary(struct code_search *search, uint32_t recorded,
                                struct found_file *object)
{
    struct sources *sources = search->finder.sources;
    struct symbol_paths paths = {sources->search.symfs, sources->search.home};
    struct span name = profile_text(search->finder.profile, recorded);
    const char *build_id = build_id_for(search->finder.profile, recorded), *path;
    TRY(path_in_symfs(&paths, name.data, &sources->arena, &path));
    TRY(sources_find_object(sources, span_of(path), object));
    if (object->is_withheld)
        return NULL;
    if (object->path)
        TRY(binary_open_at(&search->binary, &paths, name.data, object->resolved, build_id));
    if (search->binary.state == BINARY_FOUND || !*build_id)
        return NULL;
    *object = (struct found_file){0};
    TRY(path_in_cache(&paths, build_id, span_is(name, "[vdso]") ? "vdso" : "elf", &sources->arena,
                      &path));
    TRY(binary_open_at(&search->binary, &paths, name.data, path, build_id));
    if (search->binary.state == BINARY_FOUND)
        *object = (struct found_file){path, path};
    return NULL;
}

static quern_error *read_code(struct code_search *search, const struct found_file *object)
{
    const struct source_search *where = &search->finder.sources->search;
    struct disassembly *code = search->code;
    code->skips_symbols |= search->is_sampled;
    bool names_calls = code->skips_symbols && search->binary.state == BINARY_FOUND;
    if (names_calls)
        TRY(binary_open_debug_file(&search->binary,
                                   &(struct symbol_paths){where->symfs, where->home}));
    quern_error *failure = disassemble_ranges(search, object->resolved), *error = NULL;
    if (failure == error_no_memory())
        return failure;
    if (failure)
        error = warn(search->finder.warnings, 1, "no disassembly of %s", failure->message);
    else if (align(search))
        return names_calls ? name_call_targets(code, &search->binary) : NULL;
    else
        error = warn(search->finder.warnings, 1,
                     "the instructions of %s do not start at the profile's addresses, so they are "
                     "left out; was it built again?",
                     object->path);
    quern_error_free(failure);
    code->instructions.count = 0;
    return error;
}

quern_error *find_code(struct code_finder finder, const struct call_graph *calls,
                       struct listing *listing, struct found_file *object, struct disassembly *code)
{
    SCOPED(code_search_free)
    struct code_search search = {finder, listing, .code = code,
                                 .is_sampled = !finder.profile->origin.counts_calls};
    const struct breakdown_row *row = call_graph_row(calls, listing->function);
    uint32_t recorded = finder.profile->functions.items[listing->function].object;
    struct span name = profile_text(finder.profile, recorded);
    *object = (struct found_file){0};
    // What has no name is not one function, but all the gaps between the symbols.
    if (!row || (search.is_sampled && span_starts_with(row->name, SPAN("["))))
        return NULL;
    if (!build_id_for(finder.profile, recorded))
        return warn(finder.warnings, 1,
                    "the inputs have different builds of %s, so its addresses are mixed and there "
                    "is no disassembly",
                    name.data);
    TRY(find_binary(&search, recorded, object));
    if (object->is_withheld)
        return NULL;
    if (!object->path && search.is_sampled &&
        (span_starts_with(name, SPAN("[")) || span_ends_with(name, SPAN(".map"))))
        return note(finder.warnings, "the kernel and JIT code have no file to disassemble");
    if (!object->path)
        return note(finder.warnings, "%s was not found%s, so there is no disassembly%s",
                    name.size ? name.data : "the object",
                    search.binary.state == BINARY_REBUILT ? " in the recorded build" : "",
                    hint_between("; ", finder.hints->find_object, "").text);
    TRY(read_code(&search, object));
    if (row->inlined)
        thin_out(&search);
    return search.is_sampled ? listing_add_up(listing, calls) : NULL;
}
