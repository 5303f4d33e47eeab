// A sample names locations, a location names a function for each of its inlined lines, and a
// function names strings. A location becomes a range of frames when a sample first names it. Those
// that no sample names are only checked, at the end, and add no function to the profile.
#include "formats/pprof/tables.h"
#include "model/builder.h"
#include "symbols/demangle.h"

/// One byte of a sample stands for so many frames at most.
enum { MOST_LINES = 1024 };

static uint32_t line_number(uint64_t number)
{
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

static quern_error *find_message(const struct tables *tables, const struct id_table *table,
                                 uint64_t id, const char *at, uint32_t *place)
{
    *place = dense_set_find(&table->ids, &id);
    return *place != NO_INDEX
               ? NULL
               : tables_damage(tables, at,
                               table == &tables->functions
                                   ? "this refers to a function that the file lacks"
                                   : "this refers to a location that the file lacks");
}

/// The name as pprof's drop_frames sees it: without a leading dot and without parameters.
static struct span short_name(struct span name)
{
    span_take(&name, SPAN("."));
    for (struct span rest = name; rest.size;) {
        if (span_take(&rest, SPAN("(anonymous namespace)")) || span_take(&rest, SPAN("operator()")))
            continue;
        if (rest.data[0] == '(')
            return span_between(name.data, rest.data);
        rest = span_from(rest, 1);
    }
    return name;
}

static quern_error *add_frame(struct tables *tables, struct code_frame frame)
{
    quern_profile *profile = tables->reading->profile;
    struct function function = frame.function;
    struct location location = frame.location;
    uint32_t id;
    if (!function.name)
        TRY(build_nameless(profile, profile_text(profile, function.object), &function.name));
    TRY(build_function(profile, function, &location.function));
    bool has_symbol = memcmp(&frame.symbol, &(struct symbol){0}, sizeof frame.symbol) != 0 ||
                      (location.address && !profile->origin.has_function_ids);
    if (tables->keeps_mappings ? has_symbol : frame.symbol.file != 0)
        TRY(build_symbol(profile, frame.symbol, &location));
    TRY(build_location(profile, location, &id));
    if (tables->drop.code && id >= tables->is_dropped.count) {
        bool drops, keeps = false;
        TRY(pattern_match(&tables->drop, short_name(profile_text(profile, function.name)), &drops));
        if (tables->keep.code)
            TRY(pattern_match(&tables->keep, short_name(profile_text(profile, function.name)),
                              &keeps));
        TRY(array_resize(&tables->is_dropped, (size_t)id + 1));
        tables->is_dropped.items[id] = drops && !keeps;
    }
    return array_push(&tables->frames, id);
}

static quern_error *read_name(struct tables *tables, uint64_t index, const char *at, uint32_t *name)
{
    quern_profile *profile = tables->reading->profile;
    TRY(tables_string(tables, index, at, name));
    if (tables->reading->settings->raw_names || !looks_mangled(profile_text(profile, *name)))
        return NULL;
    uint32_t *known = &tables->name_ids.items[index];
    if (!*known) {
        TRY(demangle_without_parameters(profile_text(profile, *name), &tables->demangled));
        TRY(build_text(profile, bytes_span(&tables->demangled), known));
    }
    *name = *known;
    return NULL;
}

/// Puts the frame that quern has written, if any, in the place of what pprof's fields gave.
static quern_error *read_own_frame(struct tables *tables, struct span message,
                                   struct code_frame *frame)
{
    uint64_t own[MOST_FIELDS];
    bool is_there;
    TRY(read_own_numbers(tables, message, own, &is_there));
    if (!is_there)
        return NULL;
    TRY(tables_string(tables, own[OWN_FUNCTION_FILE], message.data, &frame->function.file));
    TRY(tables_string(tables, own[OWN_OBJECT], message.data, &frame->function.object));
    TRY(tables_string(tables, own[OWN_FILE], message.data, &frame->location.file));
    TRY(tables_string(tables, own[OWN_SYMBOL_FILE], message.data, &frame->symbol.file));
    if (own[OWN_NAME])
        TRY(tables_string(tables, own[OWN_NAME], message.data, &frame->function.name));
    frame->location.line = line_number(own[OWN_LINE]);
    if (own[OWN_TYPE] && own[OWN_TYPE] < FRAME_TYPES)
        frame->location.type = own[OWN_TYPE] & 0xf;
    if (own[OWN_FUNCTION_ID])
        frame->location.address = own[OWN_FUNCTION_ID];
    frame->symbol.is_unknown = own[OWN_IS_UNKNOWN] != 0;
    return NULL;
}

static quern_error *read_line(struct tables *tables, struct span message, struct code_frame *frame)
{
    uint64_t line[MOST_FIELDS];
    uint32_t place;
    TRY(read_numbers(tables, message, LINE_COLUMN, 0, line));
    TRY(find_message(tables, &tables->functions, line[LINE_FUNCTION], message.data, &place));
    const uint64_t *numbers = tables->functions.messages.items[place].numbers;
    const char *at = tables->functions.messages.items[place].bytes.data;
    uint64_t name = numbers[FUNCTION_NAME], system_name = numbers[FUNCTION_SYSTEM_NAME];
    TRY(tables_check_string(tables, MAX(name, system_name), at));
    name = tables->strings.items[name].size ? name : system_name;
    TRY(read_name(tables, name, at, &frame->function.name));
    TRY(tables_string(tables, numbers[FUNCTION_FILE], at, &frame->function.file));
    frame->location.file = frame->function.file;
    frame->location.line = line_number(line[LINE_NUMBER]);
    if (!tables->keeps_mappings)
        return NULL;

    struct symbol *symbol = &frame->symbol;
    symbol->start_line = line_number(numbers[FUNCTION_START]);
    TRY(tables_string(tables, tables->strings.items[system_name].size ? system_name : name, at,
                      &symbol->linker_name));
    if (symbol->linker_name == frame->function.name)
        symbol->linker_name = 0;
    return NULL;
}

static quern_error *read_mapping(struct tables *tables, uint32_t place, uint32_t *id)
{
    uint32_t *known = &tables->mapping_ids.items[place];
    if (!*known) {
        struct span message = tables->mappings.messages.items[place].bytes;
        uint64_t numbers[MOST_FIELDS];
        TRY(read_numbers(tables, message, MAPPING_HAS_INLINED, 0, numbers));
        struct mapping mapping = {.file_offset = numbers[MAPPING_OFFSET],
                                  .size = numbers[MAPPING_LIMIT] - numbers[MAPPING_START],
                                  .start = numbers[MAPPING_START]};
        // The fields are in the order of enum resolved.
        for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
            mapping.resolved |= numbers[flag] ? BIT(flag - MAPPING_HAS_FUNCTIONS) : 0;
        TRY(tables_string(tables, numbers[MAPPING_FILE], message.data, &mapping.path));
        TRY(tables_string(tables, numbers[MAPPING_BUILD_ID], message.data, &mapping.build_id));
        bool is_own;
        TRY(read_own_numbers(tables, message, numbers, &is_own));
        mapping.is_linked = numbers[OWN_MAPPING_IS_LINKED];
        mapping.linker_start = numbers[OWN_MAPPING_LINKER_START];
        if (numbers[OWN_MAPPING_IS_STAND_IN])
            *known = NO_INDEX;
        else
            TRY(build_mapping(tables->reading->profile, mapping, known));
    }
    *id = *known == NO_INDEX ? 0 : *known;
    return NULL;
}

/// Fills in what all lines of a location share.
static quern_error *place_frame(struct tables *tables, const uint64_t *numbers,
                                struct code_frame *frame)
{
    bool keeps = tables->keeps_mappings;
    uint32_t place = dense_set_find(&tables->mappings.ids, &numbers[LOCATION_MAPPING]);
    frame->location.address = keeps ? numbers[LOCATION_ADDRESS] : 0;
    if (place == NO_INDEX)
        return NULL;
    const struct message *mapping = &tables->mappings.messages.items[place];
    TRY(tables_string(tables, mapping->numbers[MAPPING_FILE], mapping->bytes.data,
                      &frame->function.object));
    if (!keeps)
        return tables_check_string(tables, mapping->numbers[MAPPING_BUILD_ID], mapping->bytes.data);
    frame->location.address -= mapping->numbers[MAPPING_START];
    return read_mapping(tables, place, &frame->symbol.mapping);
}

static bool take_line(struct span *rest, struct span *line)
{
    for (struct field field; take_field(rest, &field);) {
        *line = field.bytes;
        if (field.number == LOCATION_LINE)
            return true;
    }
    return false;
}

static quern_error *add_nameless(struct tables *tables, const uint64_t *numbers,
                                 struct code_frame frame)
{
    TRY(tables_find_frames(tables, numbers,
                           (struct code_address){.path = frame.function.object,
                                                 .mapping = frame.symbol.mapping,
                                                 .offset = frame.location.address}));
    for (size_t i = 0; i < tables->found.count; i++) {
        struct code_frame found = tables->found.items[i];
        found.function.file = found.symbol.file;
        found.symbol.file = 0;
        TRY(add_frame(tables, found));
    }
    return tables->found.count ? NULL : add_frame(tables, frame);
}

/// Checks a location, and with `builds` appends its frames, innermost first.
static quern_error *read_location(struct tables *tables, struct span message, bool builds)
{
    uint64_t numbers[MOST_FIELDS];
    struct code_frame frame = {0};
    struct span line, whole = message;
    TRY(read_numbers(tables, message, LOCATION_IS_FOLDED, BIT(LOCATION_LINE), numbers));
    TRY(place_frame(tables, numbers, &frame));
    bool has_line = take_line(&message, &line);
    frame.symbol.is_unknown = !has_line;
    if (!has_line) {
        TRY(read_own_frame(tables, whole, &frame));
        return builds ? add_nameless(tables, numbers, frame) : NULL;
    }
    const struct code_frame shared = frame;
    for (size_t count = 1; has_line; count++) {
        if (builds && count > MOST_LINES)
            return error_new("a location has more than %d inlined lines; 'pprof -proto -noinlines' "
                             "leaves them out",
                             MOST_LINES);
        struct span own_line = line;
        frame = shared;
        TRY(read_line(tables, line, &frame));
        has_line = take_line(&message, &line);
        frame.location.is_inlined = has_line && tables->keeps_mappings;
        // Go inlines so much that its profiles keep their plain colours unless asked.
        if (tables->reading->settings->inlining != INLINING_AS_USUAL)
            frame.location.type = has_line ? FRAME_INLINED : FRAME_PLAIN;
        TRY(read_own_frame(tables, own_line, &frame));
        if (builds)
            TRY(add_frame(tables, frame));
    }
    return NULL;
}

quern_error *tables_location(struct tables *tables, uint64_t id, const char *at,
                             struct frame_range *range)
{
    uint32_t place;
    TRY(find_message(tables, &tables->locations, id, at, &place));
    struct frame_range *known = &tables->ranges.items[place];
    if (!known->count) {
        known->first = (uint32_t)tables->frames.count;
        TRY(read_location(tables, tables->locations.messages.items[place].bytes, true));
        known->count = (uint32_t)tables->frames.count - known->first;
    }
    if (known->count == 1 && id < tables->single_frames.count)
        tables->single_frames.items[id] = tables->frames.items[known->first] + 1;
    *range = *known;
    return NULL;
}

quern_error *tables_check_locations(struct tables *tables)
{
    for (size_t i = 0; i < tables->ranges.count; i++)
        if (!tables->ranges.items[i].count)
            TRY(read_location(tables, tables->locations.messages.items[i].bytes, false));
    return NULL;
}

quern_error *tables_finish_mappings(struct tables *tables)
{
    for (uint32_t place = 0, id; place < tables->mapping_ids.count; place++) {
        const uint64_t *numbers = tables->mappings.messages.items[place].numbers;
        if (!numbers[MAPPING_LIMIT] &&
            span_is(tables->strings.items[numbers[MAPPING_FILE]], PLACEHOLDER_MAPPING))
            continue;
        TRY(read_mapping(tables, place, &id));
        if (!place)
            tables->reading->profile->mappings.main = id;
    }
    return NULL;
}
