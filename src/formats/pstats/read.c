// The file is one dict, whose keys are (file, line, name):
//
//     {key: (primitive calls, calls, self, cumulative,
//            {caller's key: (calls, primitive calls, self, cumulative)})}
//
// It is checked entry by entry first, since only all keys together tell which are namesakes.
#include <math.h>

#include "base/bytes.h"
#include "formats/pstats/marshal.h"
#include "formats/pstats/pstats.h"
#include "model/graph_builder.h"

enum { KEY_FILE, KEY_LINE, KEY_NAME, KEY_SIZE };
enum { ENTRY_CALLS = 1, ENTRY_SELF, ENTRY_CUMULATIVE, ENTRY_CALLERS, ENTRY_SIZE };
enum { CALLER_CALLS = 0, CALLER_CUMULATIVE = 3, CALLER_SIZE };
/// Sums of seconds in doubles miss each other by less, in nanoseconds.
enum { ROUNDING = 1000 };

struct key {
    uint32_t name, file, line;
};

struct entry {
    uint32_t key;
    int64_t calls, self, cumulative;
    size_t end_of_callers;
};

struct caller {
    uint32_t key;
    int64_t calls, cumulative;
    bool is_bare; ///< It has only a count.
};

struct reader {
    const struct reading *reading;
    struct marshal marshal;
    DENSE_SET(struct key) keys;
    ARRAY(struct entry) entries;
    ARRAY(struct caller) callers;
    index_array functions; ///< By key.
    bool is_sampled;
};

static void reader_free(struct reader *reader)
{
    marshal_free(&reader->marshal);
    dense_set_free(&reader->keys);
    array_free(&reader->entries);
    array_free(&reader->callers);
    array_free(&reader->functions);
}

bool pstats_detect(struct input *input)
{
    struct span start = input_peek(input, 6);
    if (start.size < 3 || (start.data[0] & (MARSHAL_GETS_SLOT - 1)) != '{')
        return false;
    int code = start.data[1] & (MARSHAL_GETS_SLOT - 1);
    return code == ')' ? start.data[2] == KEY_SIZE
                       : code == '(' && start.size >= 6 && load_u32(start.data + 2) == KEY_SIZE;
}

static quern_error *expect(const struct reader *reader, const struct marshal_value *value,
                           bool holds, const char *what)
{
    return holds ? NULL
                 : input_error_at_byte(reader->reading->input, value->offset,
                                       error_damage("expected %s", what));
}

static bool is_tuple(const struct marshal_value *value, size_t size)
{
    return value->type == MARSHAL_TUPLE && value->count == size;
}

static quern_error *read_number(const struct reader *reader, const struct marshal_value *value,
                                double factor, int64_t *number)
{
    double scaled = fmax(value->number * factor, 0);
    TRY(expect(reader, value, value->type == MARSHAL_NUMBER && scaled < 0x1p63,
               "a number that fits 64 bits"));
    *number = llround(scaled);
    return NULL;
}

static quern_error *read_member(const struct reader *reader, const struct marshal_value *tuple,
                                size_t index, double factor, int64_t *number)
{
    return read_number(reader, marshal_member(&reader->marshal, tuple, index), factor, number);
}

static quern_error *learn_key(struct reader *reader, const struct marshal_value *value,
                              uint32_t *id)
{
    int64_t line;
    const struct marshal_value *file = marshal_member(&reader->marshal, value, KEY_FILE),
                               *name = marshal_member(&reader->marshal, value, KEY_NAME);
    TRY(expect(reader, file, file->type == MARSHAL_TEXT, "a file's name"));
    TRY(expect(reader, name, name->type == MARSHAL_TEXT, "a function's name"));
    TRY(read_member(reader, value, KEY_LINE, 1, &line));
    quern_profile *profile = reader->reading->profile;
    bool is_built_in = span_is(profile_text(profile, file->text), "~");
    struct key key = {name->text, is_built_in ? 0 : file->text, (uint32_t)MIN(line, UINT32_MAX)};
    if (!key.name)
        TRY(build_nameless(profile, SPAN(""), &key.name));
    return dense_set_intern(&reader->keys, &key, id);
}

/// Most keys are references to an earlier one.
static quern_error *read_key(struct reader *reader, struct marshal_value *value, uint32_t *id)
{
    TRY(expect(reader, value, is_tuple(value, KEY_SIZE), "a function's file, line and name"));
    if (!value->made) {
        TRY(learn_key(reader, value, id));
        value->made = *id + 1;
    }
    *id = value->made - 1;
    return NULL;
}

static quern_error *read_caller(struct reader *reader, struct marshal_value *key,
                                const struct marshal_value *value)
{
    struct caller caller = {.is_bare = value->type == MARSHAL_NUMBER};
    TRY(read_key(reader, key, &caller.key));
    if (caller.is_bare) {
        TRY(read_number(reader, value, 1, &caller.calls));
    } else {
        TRY(expect(reader, value, is_tuple(value, CALLER_SIZE), "a caller's calls and times"));
        TRY(read_member(reader, value, CALLER_CALLS, 1, &caller.calls));
        TRY(read_member(reader, value, CALLER_CUMULATIVE, 1e9, &caller.cumulative));
    }
    return array_push(&reader->callers, caller);
}

static bool marks_sampler(const struct reader *reader, const struct marshal_value *key)
{
    const struct marshal_value *word =
        is_tuple(key, 1) ? marshal_member(&reader->marshal, key, 0) : NULL;
    return word && word->type == MARSHAL_TEXT &&
           span_is(profile_text(reader->reading->profile, word->text), "__sampled__");
}

static quern_error *read_entry(struct reader *reader, struct marshal_value *key,
                               const struct marshal_value *value)
{
    const struct marshal *marshal = &reader->marshal;
    struct entry entry = {0};
    if (marks_sampler(reader, key)) {
        reader->is_sampled = true;
        return NULL;
    }
    TRY(read_key(reader, key, &entry.key));
    TRY(expect(reader, value, is_tuple(value, ENTRY_SIZE), "a function's calls and times"));
    TRY(read_member(reader, value, ENTRY_CALLS, 1, &entry.calls));
    TRY(read_member(reader, value, ENTRY_SELF, 1e9, &entry.self));
    TRY(read_member(reader, value, ENTRY_CUMULATIVE, 1e9, &entry.cumulative));
    struct marshal_value *callers = marshal_member(marshal, value, ENTRY_CALLERS);
    TRY(expect(reader, callers, callers->type == MARSHAL_DICT && !callers->is_taken,
               "callers that are this function's alone"));
    callers->is_taken = callers->count > 0;
    for (size_t i = 0; i < callers->count; i += 2)
        TRY(read_caller(reader, marshal_member(marshal, callers, i),
                        marshal_member(marshal, callers, i + 1)));
    entry.end_of_callers = reader->callers.count;
    return array_push(&reader->entries, entry);
}

static quern_error *read_entries(struct reader *reader)
{
    const struct marshal *marshal = &reader->marshal;
    const struct marshal_value *all = marshal->values.items;
    if (!all)
        return NULL;
    TRY(expect(reader, all, all->type == MARSHAL_DICT, "the dict of a profile"));
    for (size_t i = 0; i + 1 < all->count; i += 2)
        TRY(read_entry(reader, marshal_member(marshal, all, i),
                       marshal_member(marshal, all, i + 1)));
    return NULL;
}

/// Namesakes in one file, such as two __init__, are told apart by their lines. A sampler's lines
/// are those that ran, and so tell nothing.
static quern_error *add_functions(struct reader *reader)
{
    quern_profile *profile = reader->reading->profile;
    SCOPED_DENSE_SET(struct function) names = {0};
    SCOPED_ARENA(scratch);
    uint32_t *uses, *name_of;
    TRY(arena_new(&scratch, &uses, reader->keys.count));
    TRY(arena_new(&scratch, &name_of, reader->keys.count));
    TRY(array_resize(&reader->functions, reader->keys.count));
    for (size_t i = 0; i < reader->keys.count; i++) {
        struct function function = {reader->keys.items[i].name, reader->keys.items[i].file};
        TRY(dense_set_intern(&names, &function, &name_of[i]));
        uses[name_of[i]]++;
    }
    for (size_t i = 0; i < reader->keys.count; i++) {
        struct function function = names.items[name_of[i]];
        struct numeral line = numeral_exact(reader->keys.items[i].line, 0);
        if (uses[name_of[i]] > 1 && !reader->is_sampled)
            TRY(build_text(profile, span_of(line.text), &function.object));
        TRY(graph_add_function(profile, function, &reader->functions.items[i]));
    }
    return NULL;
}

static quern_error *add_arc(struct reader *reader, const struct entry *entry, struct caller caller)
{
    quern_profile *profile = reader->reading->profile;
    if (caller.is_bare && caller.calls) {
        caller.cumulative = (int64_t)scale_rounded(entry->cumulative, caller.calls,
                                                   MAX(entry->calls, caller.calls));
        profile->origin.bound = BOUND_ESTIMATE;
    }
    return graph_add_arc(profile, (struct stated_arc){reader->functions.items[caller.key],
                                                      reader->keys.items[caller.key].line,
                                                      reader->functions.items[entry->key],
                                                      reader->is_sampled ? 0 : caller.calls,
                                                      caller.cumulative});
}

static quern_error *add_entries(struct reader *reader)
{
    quern_profile *profile = reader->reading->profile;
    for (size_t i = 0, caller = 0; i < reader->entries.count; i++) {
        const struct entry *entry = &reader->entries.items[i];
        uint32_t function = reader->functions.items[entry->key];
        // Two lines of one function may be on one stack.
        profile->is_bound.items[function] |= profile->inclusive.items[function] > 0;
        TRY(graph_add_self(profile, function, reader->keys.items[entry->key].line, entry->self));
        TRY(graph_add_inclusive(profile, function, entry->cumulative,
                                reader->is_sampled ? 0 : entry->calls));
        for (; caller < entry->end_of_callers; caller++)
            TRY(add_arc(reader, entry, reader->callers.items[caller]));
    }
    return NULL;
}

quern_error *pstats_read(const struct reading *reading)
{
    SCOPED(reader_free) struct reader reader = {reading};
    quern_error *error = marshal_read(&reader.marshal, reading);
    if (!error || error_is_damage(error))
        error = error_first(read_entries(&reader), error);
    TRY(reading_salvage_if(reading, reader.entries.count, error));
    reading->profile->origin.counts_calls = !reader.is_sampled;
    TRY(graph_begin(reading->profile, "time", "nanoseconds"));
    TRY(add_functions(&reader));
    TRY(add_entries(&reader));
    return graph_end(reading->profile, ROUNDING);
}
