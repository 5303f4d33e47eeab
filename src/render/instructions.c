// Finds the binaries of some functions, and fits listings to their instructions.
#include "analysis/views/untaken_jumps.h"
#include "render/object_code.h"

struct code_search {
    struct code_finder finder;
    struct binary binary;
    function_code_array functions; ///< Of that binary.
};

static void code_search_free(struct code_search *search)
{
    binary_close(&search->binary);
    array_free(&search->functions);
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

static quern_error *find_in_object(struct code_search *search, struct code_set *set,
                                   uint32_t recorded)
{
    struct code_finder finder = search->finder;
    struct span name = profile_text(finder.profile, recorded);
    struct found_file object = {0};
    if (!build_id_for(finder.profile, recorded))
        return warn(finder.warnings, 1,
                    "the inputs have different builds of %s, so its addresses are mixed and there "
                    "is no disassembly",
                    name.data);
    TRY(find_binary(search, recorded, &object));
    if (object.is_withheld)
        return NULL;
    if (!object.path && set->is_sampled &&
        (span_starts_with(name, SPAN("[")) || span_ends_with(name, SPAN(".map"))))
        return note(finder.warnings, "the kernel and JIT code have no file to disassemble");
    if (!object.path)
        return note(finder.warnings, "%s was not found%s, so there is no disassembly%s",
                    name.size ? name.data : "the object",
                    search->binary.state == BINARY_REBUILT ? " in the recorded build" : "",
                    hint_between("; ", finder.hints->find_object, "").text);
    const struct source_search *where = &finder.sources->search;
    if (search->binary.state == BINARY_FOUND)
        TRY(binary_open_debug_file(&search->binary,
                                   &(struct symbol_paths){where->symfs, where->home}));
    return read_object_code(set, &search->functions, &search->binary, &object, finder.warnings);
}

static quern_error *find_sites(const quern_profile *profile, struct code_set *set)
{
    uint32_t *functions;
    struct sites *sites;
    TRY(arena_new(&set->arena, &functions, set->functions.count));
    for (size_t i = 0; i < set->functions.count; i++)
        functions[i] = set->functions.items[i].row->function;
    TRY(sites_of_functions(profile, functions, set->functions.count, &set->arena, &sites));
    for (size_t i = 0; i < set->functions.count; i++)
        set->functions.items[i].sites = sites[i];
    return NULL;
}

quern_error *find_code(struct code_finder finder, struct code_set *set)
{
    set->is_sampled = !finder.profile->origin.counts_calls;
    set->has_jumps = profile_has_jumps(finder.profile);
    TRY(find_sites(finder.profile, set));
    SCOPED_SET(uint32_t) objects = {0};
    uint32_t *object_of;
    TRY(arena_new_indexes(&set->arena, &object_of, set->functions.count));
    for (size_t i = 0; i < set->functions.count; i++) {
        const struct breakdown_row *row = set->functions.items[i].row;
        // What has no name is not one function, but all the gaps between the symbols.
        if (!set->is_sampled || !span_starts_with(row->name, SPAN("[")))
            TRY(set_intern(&objects, &finder.profile->functions.items[row->function].object,
                           &object_of[i]));
    }
    for (size_t object = 0; object < objects.count; object++) {
        SCOPED(code_search_free) struct code_search search = {finder};
        for (size_t i = 0; i < set->functions.count; i++)
            if (object_of[i] == object)
                TRY(array_push(&search.functions, &set->functions.items[i]));
        TRY(find_in_object(&search, set, objects.items[object]));
    }
    return NULL;
}

quern_error *fit_listing(const struct code_set *set, size_t index, const struct call_graph *calls,
                         struct listing *listing)
{
    const struct function_code *code = &set->functions.items[index];
    if (!code->instructions.count || !listing->entries.count)
        return NULL;
    if (set->is_sampled) {
        for (size_t i = 0, at = 0; i < listing->entries.count; i++) {
            uint64_t *address = &listing->entries.items[i].site.address;
            const struct instruction *instruction = instruction_at(code, *address, &at);
            *address = instruction ? instruction->address : *address;
        }
        TRY(listing_add_up(listing, calls));
    }
    return set->has_jumps ? add_untaken_jumps(listing, calls, code->instructions.items,
                                              code->instructions.count)
                          : NULL;
}

void code_set_free(struct code_set *set)
{
    for (size_t i = 0; i < set->functions.count; i++)
        array_free(&set->functions.items[i].instructions);
    array_free(&set->functions);
    arena_free(&set->arena);
}
