// Locations without lines are looked up in their mappings' binaries, as pprof does.
#include "formats/pprof/tables.h"

static quern_error *find_text(struct tables *tables, uint64_t index, const char **text)
{
    struct span copy = index < tables->strings.count ? tables->strings.items[index] : SPAN("");
    TRY(arena_copy(&tables->symbolizer.memory, copy, &copy));
    *text = copy.data;
    return NULL;
}

/// A mapping may be given twice, and several may show one binary.
static quern_error *find_object(struct tables *tables, const struct message *mapping,
                                uint32_t *object)
{
    struct binary_key key = {mapping->numbers[MAPPING_FILE], mapping->numbers[MAPPING_BUILD_ID]};
    const char *path, *build_id;
    TRY(set_intern(&tables->binaries, &key, object));
    if (*object < tables->symbolizer.objects.count)
        return NULL;
    TRY(find_text(tables, key.path, &path));
    TRY(find_text(tables, key.build_id, &build_id));
    TRY(symbolizer_add_in_full(&tables->symbolizer, OBJECT_BY_OFFSET, path, build_id, object));
    array_last(&tables->symbolizer.objects).wishes.with_parameters = false;
    return NULL;
}

/// Leaves `address->object` as it is where the location has no place in a binary.
static quern_error *locate(struct tables *tables, const uint64_t *numbers,
                           struct code_address *address)
{
    uint32_t place = dense_set_find(&tables->mappings.ids, &numbers[LOCATION_MAPPING]);
    if (place == NO_INDEX)
        return NULL;
    const struct message *mapping = &tables->mappings.messages.items[place];
    uint64_t start = mapping->numbers[MAPPING_START];
    if (numbers[LOCATION_ADDRESS] < start ||
        numbers[LOCATION_ADDRESS] >= mapping->numbers[MAPPING_LIMIT])
        return NULL;
    address->wanted = numbers[LOCATION_ADDRESS] - start + mapping->numbers[MAPPING_OFFSET];
    return find_object(tables, mapping, &address->object);
}

static bool has_functions(const struct tables *tables, uint64_t mapping)
{
    uint32_t place = dense_set_find(&tables->mappings.ids, &mapping);
    return place != NO_INDEX &&
           tables->mappings.messages.items[place].numbers[MAPPING_HAS_FUNCTIONS];
}

quern_error *tables_look_up_nameless(struct tables *tables)
{
    tables->symbolizer.reading = tables->reading;
    for (size_t i = 0; i < tables->locations.messages.count; i++) {
        const struct message *location = &tables->locations.messages.items[i];
        struct code_address address = {.object = NO_INDEX};
        if (!has_functions(tables, location->numbers[LOCATION_MAPPING]) &&
            !find_field(location->bytes, LOCATION_LINE, &(struct field){0}))
            TRY(locate(tables, location->numbers, &address));
        if (address.object != NO_INDEX)
            TRY(array_push(&tables->symbolizer.objects.items[address.object].wanted,
                           address.wanted));
    }
    TRY(symbolizer_look_up(&tables->symbolizer));
    return symbolizer_note(&tables->symbolizer, SOME_ARE_NAMELESS);
}

quern_error *tables_find_frames(struct tables *tables, const uint64_t *numbers,
                                struct code_address address)
{
    tables->found.count = 0;
    address.object = NO_INDEX;
    address.shows_inlined = tables->reading->settings->inlining != INLINING_HIDDEN;
    if (!has_functions(tables, numbers[LOCATION_MAPPING]))
        TRY(locate(tables, numbers, &address));
    if (address.object >= tables->symbolizer.texts.count ||
        tables->symbolizer.objects.items[address.object].state != BINARY_FOUND)
        return NULL;
    return symbolizer_frames(&tables->symbolizer, &address, &tables->found);
}
