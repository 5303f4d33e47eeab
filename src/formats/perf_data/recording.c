#include "formats/perf_data/recording.h"

#include <inttypes.h>

#include "formats/perf_data/fields.h"
#include "symbols/binary.h"

enum {
    FEATURE_BUILD_IDS = 2,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_EVENTS = 12,
    FEATURE_AUX = 18,
    FEATURE_STAT = 19,
    FEATURE_FOLDER = 24,
    FEATURE_COUNT = 256,
};
enum { HEADER_SIZE = 104, SECTION_SIZE = 16, MAX_ATTRIBUTES = 1 << 16 };
enum { HAS_TRAILERS = 1 << 18, BUILD_ID_HAS_SIZE = 1 << 15, BUILD_ID_SIZE = 20 };

quern_error *leave_to_perf(struct recording *recording, const char *what)
{
    recording->left_to_perf = what;
    return error_new("only perf reads %s", what);
}

quern_error *recording_add_attribute(struct recording *recording, struct span attribute,
                                     struct span ids)
{
    if (attribute.size < PERF_ATTR_SIZE_VER0)
        return error_damage("an event's description is cut short");
    if (recording->attributes.count == MAX_ATTRIBUTES)
        return error_new("it describes more than %d events", MAX_ATTRIBUTES);
    char bytes[sizeof(struct perf_event_attr)] = {0};
    memcpy(bytes, attribute.data,
           MIN(MIN(attribute.size, sizeof bytes),
               MAX(load_u32(attribute.data + 4), PERF_ATTR_SIZE_VER0)));
#define MEMBER(name) load_u64(bytes + offsetof(struct perf_event_attr, name))
    struct attribute added = {
        .type = load_u32(bytes),
        .config = MEMBER(config),
        .period = MEMBER(sample_period),
        .sample_type = MEMBER(sample_type),
        .read_format = MEMBER(read_format),
        .branch_type = MEMBER(branch_sample_type),
        .user_registers = MEMBER(sample_regs_user),
        .has_trailers =
            load_u64(bytes + offsetof(struct perf_event_attr, read_format) + 8) & HAS_TRAILERS,
    };
#undef MEMBER
    if (added.sample_type & PERF_SAMPLE_BRANCH_STACK &&
        added.branch_type & PERF_SAMPLE_BRANCH_CALL_STACK)
        return leave_to_perf(recording, "LBR call stacks");
    for (; ids.size >= sizeof(uint64_t); ids = span_from(ids, sizeof(uint64_t))) {
        uint64_t id = load_u64(ids.data);
        uint32_t place;
        TRY(set_intern(&recording->ids, &id, &place));
        TRY(array_resize(&recording->counters, recording->ids.count));
        recording->counters.items[place].attribute = (uint32_t)recording->attributes.count;
    }
    return array_push(&recording->attributes, added);
}

quern_error *recording_add_build_id(struct recording *recording, uint16_t misc, struct span body)
{
    struct fields fields = {body};
    take_u32(&fields);
    struct span id = take_items(&fields, BUILD_ID_SIZE + 4, 1);
    if (fields.is_cut)
        return error_damage("a build id is cut short");
    id.size = misc & BUILD_ID_HAS_SIZE ? MIN((uint8_t)id.data[BUILD_ID_SIZE], BUILD_ID_SIZE)
                                       : BUILD_ID_SIZE;
    struct noted_build_id noted;
    struct span path = before_nul(fields.rest);
    // perf names the kernel after its vmlinux where it found one.
    if (span_starts_with(path, KERNEL_PATH) ||
        span_starts_with(span_base_name(path), SPAN("vmlinux")))
        path = KERNEL_PATH;
    TRY(pool_intern(&recording->strings, path, &noted.path));
    TRY(pool_intern(&recording->strings, span_of(build_id_of(id).text), &noted.build_id));
    return array_push(&recording->build_ids, noted);
}

const char *recording_sampled_kernel(const struct recording *recording)
{
    uint32_t path = pool_find(&recording->strings, KERNEL_PATH);
    for (size_t i = 0; i < recording->build_ids.count; i++)
        if (recording->build_ids.items[i].path == path)
            return pool_get(&recording->strings, recording->build_ids.items[i].build_id).data;
    return NULL;
}

static quern_error *read_build_ids(struct recording *recording, struct fields fields)
{
    while (fields.rest.size) {
        uint64_t header = take_u64(&fields);
        struct span body = take_items(&fields, (header >> 48) - sizeof header, 1);
        TRY(recording_add_build_id(recording, (uint16_t)(header >> 32), body));
    }
    return NULL;
}

quern_error *recording_name_event(struct recording *recording, uint64_t id, struct span name)
{
    uint32_t place = set_find(&recording->ids, &id);
    if (place == NO_INDEX)
        return NULL;
    uint32_t attribute = recording->counters.items[place].attribute;
    return pool_intern(&recording->strings, name, &recording->attributes.items[attribute].name);
}

static quern_error *read_event_names(struct recording *recording, struct fields fields)
{
    uint32_t count = take_u32(&fields), attribute_size = take_u32(&fields);
    for (uint32_t i = 0; i < count; i++) {
        take_items(&fields, attribute_size, 1);
        uint32_t id_count = take_u32(&fields);
        struct span name = take_string(&fields),
                    ids = take_items(&fields, id_count, sizeof(uint64_t));
        if (fields.is_cut)
            return error_damage("the list of events is cut short");
        if (ids.size)
            TRY(recording_name_event(recording, load_u64(ids.data), name));
        else if (i < recording->attributes.count)
            TRY(pool_intern(&recording->strings, name, &recording->attributes.items[i].name));
    }
    return NULL;
}

quern_error *recording_add_feature(struct recording *recording, uint64_t feature, struct span body)
{
    struct fields fields = {body};
    switch (feature) {
    case FEATURE_BUILD_IDS:
        return read_build_ids(recording, fields);
    case FEATURE_ARCHITECTURE:
        recording->is_other_architecture = !span_is(take_string(&fields), "x86_64");
        return NULL;
    case FEATURE_EVENTS:
        return read_event_names(recording, fields);
    case FEATURE_AUX:
        return leave_to_perf(recording, "hardware traces");
    case FEATURE_STAT:
        return error_new("it holds the counts of 'perf stat record', and no samples; record with "
                         "'perf record -g'");
    default:
        return NULL;
    }
}

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct fields *fields)
{
    uint64_t offset = take_u64(fields);
    return (struct section){offset, take_u64(fields)};
}

static quern_error *error_at_byte(const struct seekable *file, uint64_t offset, quern_error *error)
{
    return input_error_at_byte(&(struct input){.name = file->name}, offset, error);
}

static quern_error *check_section(const struct seekable *file, struct section section)
{
    return section.offset <= file->size && section.size <= file->size - section.offset
               ? NULL
               : error_at_byte(
                     file, file->size,
                     error_damage("the file ends early, as after a copy that was cut short"));
}

static quern_error *read_section(const struct seekable *file, struct section section,
                                 byte_array *bytes)
{
    SCOPED(input_close) struct input part = {0};
    TRY(check_section(file, section));
    if (section.size > MAX_TEXT_SIZE)
        return error_at_byte(file, section.offset, error_damage("a section is over 1 GiB long"));
    TRY(input_open_part(&part, file, section.offset, section.size, NULL));
    TRY(array_reserve(bytes, section.size + 1));
    bytes->count = input_read(&part, bytes->items, section.size);
    return input_take_fault(&part);
}

static quern_error *read_attributes(struct recording *recording, const struct seekable *file,
                                    struct section section, uint64_t entry_size)
{
    SCOPED(array_free) byte_array entries = {0};
    SCOPED(array_free) byte_array ids = {0};
    TRY(read_section(file, section, &entries));
    if (entry_size < SECTION_SIZE || entry_size > entries.count)
        return error_at_byte(file, section.offset, error_damage("it describes no event"));
    uint64_t id_bytes = 0;
    for (struct fields fields = {bytes_span(&entries)}; fields.rest.size >= entry_size;) {
        struct span attribute = take_items(&fields, entry_size - SECTION_SIZE, 1);
        TRY(read_section(file, take_section(&fields), &ids));
        id_bytes += ids.count;
        TRY(error_at_byte(file, section.offset,
                          id_bytes > file->size
                              ? error_damage("the events' lists of ids overlap")
                              : recording_add_attribute(recording, attribute, bytes_span(&ids))));
    }
    return NULL;
}

static bool has_feature(struct span bits, unsigned feature)
{
    return bits.data[feature / 8] >> feature % 8 & 1;
}

static quern_error *read_features(struct recording *recording, const struct seekable *file,
                                  struct span bits, uint64_t offset)
{
    SCOPED(array_free) byte_array bytes = {0};
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!has_feature(bits, feature))
            continue;
        TRY(read_section(file, (struct section){offset, SECTION_SIZE}, &bytes));
        offset += SECTION_SIZE;
        struct section section = take_section(&(struct fields){bytes_span(&bytes)});
        bool is_used = feature == FEATURE_BUILD_IDS || feature == FEATURE_ARCHITECTURE ||
                       feature == FEATURE_EVENTS;
        TRY(is_used ? read_section(file, section, &bytes) : check_section(file, section));
        if (is_used)
            TRY(error_at_byte(file, section.offset,
                              recording_add_feature(recording, feature, bytes_span(&bytes))));
    }
    return NULL;
}

quern_error *recording_read_header(struct recording *recording, const struct seekable *file)
{
    SCOPED(array_free) byte_array header = {0};
    TRY(read_section(file, (struct section){0, HEADER_SIZE}, &header));
    struct fields fields = {bytes_span(&header)};
    take_items(&fields, strlen("PERFILE2"), 1);
    if (take_u64(&fields) < HEADER_SIZE)
        return error_at_byte(file, 8, error_damage("the header has an unknown size"));
    uint64_t entry_size = take_u64(&fields);
    struct section attributes = take_section(&fields), data = take_section(&fields);
    take_section(&fields);
    struct span bits = fields.rest;
    // perf sets every bit at the start, and clears some only when it ends.
    if (data.size && has_feature(bits, FEATURE_STAT))
        return recording_add_feature(recording, FEATURE_STAT, SPAN(""));
    if (has_feature(bits, FEATURE_AUX))
        return recording_add_feature(recording, FEATURE_AUX, SPAN(""));
    TRY(read_attributes(recording, file, attributes, entry_size));
    recording->is_folder = has_feature(bits, FEATURE_FOLDER);
    recording->data_offset = data.offset;
    recording->data_size = data.size ? data.size : UINT64_MAX;
    if (!data.size)
        return error_at_byte(file, file->size,
                             error_damage("the recording was never finished; perf was killed, or "
                                          "is still running"));
    TRY(check_section(file, data));
    return read_features(recording, file, bits, data.offset + data.size);
}

quern_error *recording_event_name(const struct recording *recording, uint32_t attribute,
                                  struct arena *arena, struct span *name)
{
    static const char *const hardware[] = {"cycles",
                                           "instructions",
                                           "cache-references",
                                           "cache-misses",
                                           "branches",
                                           "branch-misses",
                                           "bus-cycles",
                                           "stalled-cycles-frontend",
                                           "stalled-cycles-backend",
                                           "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
        "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
    const struct attribute *event = &recording->attributes.items[attribute];
    *name = pool_get(&recording->strings, event->name);
    if (name->size)
        return NULL;
    // The upper half chooses among the kinds of core.
    if (event->type == PERF_TYPE_HARDWARE && (uint32_t)event->config < COUNT_OF(hardware))
        *name = span_of(hardware[(uint32_t)event->config]);
    else if (event->type == PERF_TYPE_SOFTWARE && event->config < COUNT_OF(software))
        *name = span_of(software[event->config]);
    else if (event->type == PERF_TYPE_TRACEPOINT)
        return arena_format(arena, name, "tracepoint-%" PRIu64, event->config);
    else if (event->type == PERF_TYPE_RAW)
        return arena_format(arena, name, "r%" PRIx64, event->config);
    else
        return arena_format(arena, name, "event-%" PRIu32 "-%" PRIx64, event->type, event->config);
    return NULL;
}

void recording_free(struct recording *recording)
{
    pool_free(&recording->strings);
    array_free(&recording->attributes);
    set_free(&recording->ids);
    array_free(&recording->counters);
    array_free(&recording->build_ids);
}
