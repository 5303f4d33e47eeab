#include "symbols/lookup.h"

#include "base/workers.h"
#include "symbols/debug_info.h"

static quern_error *start_sites(struct code_object *object)
{
    uint64_t *wanted = object->wanted.items;
    size_t count = 0;
    sort_items(wanted, object->wanted.count, sizeof *wanted, compare_addresses, NULL);
    for (size_t i = 0; i < object->wanted.count; i++)
        if (!count || wanted[count - 1] != wanted[i])
            wanted[count++] = wanted[i];
    object->wanted.count = count;
    TRY(array_resize(&object->facts.sites, count));
    for (size_t i = 0; i < count; i++)
        object->facts.sites.items[i] = (struct code_site){wanted[i], .scope = NO_INDEX};
    return NULL;
}

static quern_error *name_sites(struct code_object *object, const struct symbol_search *search,
                               struct code_site *sites, struct arena *arena)
{
    const struct code_symbol **found;
    SCOPED(array_free) byte_array scratch = {0};
    TRY(arena_new(arena, &found, search->count));
    symbol_search_finish(search, found);
    for (size_t i = 0; i < search->count; i++) {
        if (!found[i])
            continue;
        object->state = BINARY_FOUND;
        if (i && found[i] == found[i - 1]) {
            sites[i].name = sites[i - 1].name;
            sites[i].linker_name = sites[i - 1].linker_name;
            continue;
        }
        struct span name = found[i]->name;
        if (found[i]->is_stub)
            TRY(arena_format(arena, &name, "%s@plt", name.data));
        TRY(code_add_name(&object->facts, &object->wishes, name, &scratch, &sites[i].name,
                          &sites[i].linker_name));
    }
    return NULL;
}

struct loaded_site {
    uint64_t address;
    size_t site;
};

/// Segments need not lie in memory in the order of the file, so the sites are sorted anew.
static quern_error *read_binary(struct code_object *object, const struct binary *binary,
                                struct arena *arena)
{
    struct loaded_site *loaded;
    struct code_site *sites;
    uint64_t *addresses, base = object->kind == OBJECT_FROM_BASE ? binary_base(binary) : 0;
    size_t count = 0;
    TRY(arena_new(arena, &loaded, object->wanted.count));
    for (size_t i = 0; i < object->wanted.count; i++) {
        loaded[count] = (struct loaded_site){base + object->wanted.items[i], i};
        count += object->kind != OBJECT_BY_OFFSET ||
                 binary_address(binary, object->wanted.items[i], &loaded[count].address);
    }
    sort_items(loaded, count, sizeof *loaded, compare_addresses, NULL);
    TRY(arena_new(arena, &addresses, count));
    TRY(arena_new(arena, &sites, count));
    for (size_t i = 0; i < count; i++) {
        addresses[i] = loaded[i].address;
        sites[i] = (struct code_site){addresses[i], .scope = NO_INDEX};
    }
    struct symbol_search search;
    TRY(symbol_search_start(&search, addresses, count, arena));
    offer_elf_symbols(&search, binary);
    TRY(name_sites(object, &search, sites, arena));
    if (object->wishes.lines || object->wishes.inlining)
        TRY(debug_info_read(binary, &object->wishes, addresses, sites, count, &object->facts));
    for (size_t i = 0; i < count; i++)
        object->facts.sites.items[loaded[i].site] = sites[i];
    return NULL;
}

static quern_error *look_up_in_binary(struct code_object *object, const struct symbol_paths *paths,
                                      struct arena *arena)
{
    SCOPED(binary_close) struct binary binary = {0};
    TRY(binary_open(&binary, paths, object->path, object->build_id));
    object->state = binary.state;
    if (binary.state != BINARY_FOUND)
        return NULL;
    object->modified = binary.modified;
    object->found_id = binary.build_id;
    TRY(binary_open_debug_file(&binary, paths));
    return read_binary(object, &binary, arena);
}

static quern_error *look_up_in_table(struct code_object *object, const struct symbol_paths *paths,
                                     struct arena *arena)
{
    SCOPED(array_free) byte_array text = {0};
    struct symbol_search search;
    TRY(symbol_search_start(&search, object->wanted.items, object->wanted.count, arena));
    if (object->kind == OBJECT_KERNEL) {
        struct kernel kernel = object->kernel;
        if (!kernel.symbols.size) {
            TRY(kernel_read_symbols(&text, paths, object->build_id));
            kernel.symbols = bytes_span(&text);
        }
        offer_kernel_symbols(&search, &kernel);
    } else if (object->kind == OBJECT_JIT_MAP) {
        const char *path;
        TRY(path_in_symfs(paths, object->path, arena, &path));
        TRY(offer_jit_symbols(&search, path, &text));
    } else if (object->kind == OBJECT_FUNCTION) {
        symbol_search_offer(&search, &(struct code_symbol){.name = span_of(object->path)});
    }
    return name_sites(object, &search, object->facts.sites.items, arena);
}

struct lookup {
    ARRAY(struct code_object *) queue;
    const struct symbol_paths *paths;
};

static quern_error *look_up(void *context, size_t job)
{
    const struct lookup *lookup = context;
    struct code_object *object = lookup->queue.items[job];
    SCOPED_ARENA(scratch);
    TRY(start_sites(object));
    return is_elf_object(object->kind) ? look_up_in_binary(object, lookup->paths, &scratch)
                                       : look_up_in_table(object, lookup->paths, &scratch);
}

/// The kernel takes long to list its symbols, however few are wanted.
static size_t effort_of(const struct code_object *object)
{
    return object->kind != OBJECT_KERNEL ? object->wanted.count
           : object->kernel.symbols.size ? 0
                                         : SIZE_MAX;
}

/// The longest jobs go first.
static int compare_effort(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(effort_of(*(struct code_object *const *)b),
                 effort_of(*(struct code_object *const *)a));
}

quern_error *code_look_up(struct code_object *objects, size_t count,
                          const struct symbol_paths *paths, size_t workers)
{
    struct lookup lookup = {.paths = paths};
    TRY(array_reserve(&lookup.queue, count));
    for (size_t i = 0; i < count; i++)
        if (objects[i].wanted.count)
            lookup.queue.items[lookup.queue.count++] = &objects[i];
    sort_items(lookup.queue.items, lookup.queue.count, sizeof(struct code_object *), compare_effort,
               NULL);
    quern_error *error = workers_run_each(look_up, &lookup, lookup.queue.count, workers);
    array_free(&lookup.queue);
    return error;
}

void code_object_free(struct code_object *object)
{
    array_free(&object->wanted);
    code_facts_free(&object->facts);
}
