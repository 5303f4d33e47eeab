// Collects the frames and profiles of a speedscope file.
#include "formats/speedscope/speedscope.h"

static void release(void *records)
{
    struct speedscope *file = records;
    for (size_t i = 0; i < file->profiles.count; i++) {
        struct speedscope_profile *profile = &file->profiles.items[i];
        array_free(&profile->samples.entries);
        array_free(&profile->samples.numbers);
        array_free(&profile->events.entries);
        array_free(&profile->events.numbers);
    }
    array_free(&file->profiles);
    array_free(&file->frames);
    tree_free(&file->paths);
}

static quern_error *read_frame(struct document *document, struct speedscope *file)
{
    struct pull *pull = &document->pull;
    struct speedscope_frame frame = {.location = NO_INDEX};
    for (pull_open(pull, '{'); pull_member(pull);) {
        if (pull_key_is(pull, "name"))
            TRY(document_text(document, &frame.function.name));
        else if (pull_key_is(pull, "file"))
            TRY(document_text(document, &frame.function.file));
        else if (pull_key_is(pull, "line"))
            frame.line = document_position(document, 1);
        else
            pull_skip(pull);
    }
    TRY(pull_check(pull));
    return pull_push(pull, &file->frames, frame);
}

static bool claims_shared(struct document *document)
{
    return pull_key_is(&document->pull, "frames");
}

static quern_error *read_frames(struct document *document, void *records)
{
    struct speedscope *file = records;
    struct pull *pull = &document->pull;
    for (pull_open(pull, '['); pull_item(pull);)
        TRY(read_frame(document, file));
    file->has_all_frames = !pull->has_failed;
    return NULL;
}

static uint32_t read_index(struct pull *pull)
{
    int64_t index = pull_number(pull, 0);
    return index < 0 || index > NO_INDEX ? NO_INDEX : (uint32_t)index;
}

static quern_error *read_number(struct pull *pull, byte_array *numbers)
{
    struct span text = pull_text(pull);
    TRY(pull_check(pull));
    pull->held += text.size;
    // What holds a comma is no number, and an empty one is refused later.
    return span_find(text, ',') ? NULL : bytes_append(numbers, text);
}

static quern_error *read_sample(struct pull *pull, struct tree *paths, struct speedscope_list *list)
{
    struct speedscope_entry entry = {.target = TREE_ROOT, .place = pull_place(pull)};
    for (pull_open(pull, '['); pull_item(pull);) {
        size_t known = tree_size(paths);
        TRY(tree_descend(paths, &entry.target, read_index(pull)));
        if (tree_size(paths) > known)
            pull->held += sizeof(struct tree_node) + 2 * sizeof(struct index_slot);
    }
    TRY(pull_check(pull));
    return pull_push(pull, &list->entries, entry);
}

static quern_error *read_event(struct pull *pull, struct speedscope_list *list)
{
    struct speedscope_entry entry = {.target = NO_INDEX, .place = pull_place(pull)};
    size_t start = list->numbers.count;
    for (pull_open(pull, '{'); pull_member(pull);) {
        if (pull_key_is(pull, "type")) {
            struct span type = pull_text(pull);
            entry.type = (char)(type.size == 1 ? type.data[0] : 0);
        } else if (pull_key_is(pull, "frame")) {
            entry.target = read_index(pull);
        } else if (pull_key_is(pull, "at")) {
            list->numbers.count = start;
            TRY(read_number(pull, &list->numbers));
        } else {
            pull_skip(pull);
        }
    }
    TRY(pull_check(pull));
    TRY(pull_push(pull, &list->numbers, ','));
    return pull_push(pull, &list->entries, entry);
}

static void read_unit(struct pull *pull, struct speedscope_profile *profile)
{
    static const struct {
        const char *name;
        enum measure measure;
        int scale;
    } units[] = {{"nanoseconds", MEASURE_TIME, 0},
                 {"microseconds", MEASURE_TIME, FROM_MICROSECONDS},
                 {"milliseconds", MEASURE_TIME, FROM_MILLISECONDS},
                 {"seconds", MEASURE_TIME, FROM_SECONDS},
                 {"bytes", MEASURE_BYTES, 0}};
    struct span name = pull_text(pull);
    profile->has_unit = !pull->has_failed;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (span_is(name, units[i].name)) {
            profile->measure = units[i].measure;
            profile->scale = units[i].scale;
        }
    }
}

static quern_error *read_profile_member(struct document *document, struct speedscope *file,
                                        struct speedscope_profile *profile)
{
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "name"))
        return document_text(document, &profile->name);
    if (pull_key_is(pull, "startValue") && pull_peek(pull) != '{' && pull_peek(pull) != '[')
        return document_word(document, &profile->start);
    if (pull_key_is(pull, "endValue") && pull_peek(pull) != '{' && pull_peek(pull) != '[')
        return document_word(document, &profile->end);
    if (pull_key_is(pull, "type")) {
        profile->is_evented = span_is(pull_text(pull), "evented");
    } else if (pull_key_is(pull, "unit")) {
        read_unit(pull, profile);
    } else if (pull_key_is(pull, "samples")) {
        for (pull_open(pull, '['); pull_item(pull);)
            TRY(read_sample(pull, &file->paths, &profile->samples));
    } else if (pull_key_is(pull, "weights")) {
        for (pull_open(pull, '['); pull_item(pull);) {
            TRY(read_number(pull, &profile->samples.numbers));
            TRY(pull_push(pull, &profile->samples.numbers, ','));
        }
    } else if (pull_key_is(pull, "events")) {
        for (pull_open(pull, '['); pull_item(pull);)
            TRY(read_event(pull, &profile->events));
    } else {
        pull_skip(pull);
    }
    return NULL;
}

static quern_error *read_profiles(struct document *document, struct speedscope *file)
{
    struct pull *pull = &document->pull;
    file->has_profiles = true;
    for (pull_open(pull, '['); pull_item(pull);) {
        TRY(pull_push(pull, &file->profiles,
                      (struct speedscope_profile){.place = pull_place(pull)}));
        struct speedscope_profile *profile = &array_last(&file->profiles);
        for (pull_open(pull, '{'); pull_member(pull);)
            TRY(read_profile_member(document, file, profile));
        profile->is_whole = !pull->has_failed;
    }
    return NULL;
}

static bool claims(struct document *document)
{
    return member_opens(&document->pull, "profiles", '[');
}

static quern_error *collect(struct document *document, void *records)
{
    return read_profiles(document, records);
}

static enum json_match match(const struct document *document, const void *records)
{
    const struct speedscope *file = records;
    return document->has_shared && file->has_profiles ? MATCH_KEY_PAIR : MATCH_NONE;
}

static bool can_salvage(const void *records)
{
    const struct speedscope *file = records;
    return file->has_all_frames;
}

static quern_error *build(struct document *document, void *records)
{
    return speedscope_build(document, records);
}

const struct json_format speedscope_json = {
    claims,        collect,    match, can_salvage, build, release, sizeof(struct speedscope),
    claims_shared, read_frames};
