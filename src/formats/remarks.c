#include "formats/remarks.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "model/builder.h"
#include "model/derived.h"
#include "model/events.h"

void remark_put_word(struct output *output, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte <= ' ' || byte == '%' || byte == 0x7f)
            output_format(output, "%%%02X", byte);
        else
            output_char(output, (char)byte);
    }
    output_text(output, text.size ? "" : "%");
}

quern_error *remark_take_word(quern_profile *profile, struct span *rest, uint32_t *id,
                              bool *is_sound)
{
    SCOPED(array_free) byte_array text = {0};
    struct span word = span_take_word(rest);
    *is_sound &= word.size > 0;
    if (span_is(word, "%"))
        word.size = 0;
    while (word.size && *is_sound) {
        uint64_t byte = (unsigned char)word.data[0];
        struct span digits = span_first(span_from(word, 1), 2);
        bool is_escaped = byte == '%';
        if (is_escaped)
            *is_sound = digits.size == 2 && span_take_hex(&digits, &byte) && !digits.size;
        word = span_from(word, is_escaped && *is_sound ? 3 : 1);
        TRY(array_push(&text, (char)byte));
    }
    return build_text(profile, *is_sound ? bytes_span(&text) : SPAN(""), id);
}

struct writer {
    const quern_profile *profile;
    enum remark_home home;
    const char *prefix;
    struct output *output;
};

/// `format` gives the key and the numbers, and the strings with the ids in `texts` follow.
PRINTF_LIKE(4, 5)
static void put_remark(const struct writer *writer, const uint32_t *texts, size_t count,
                       const char *format, ...)
{
    char start[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(start, sizeof start, format, arguments);
    va_end(arguments);
    output_format(writer->output, "%s%s", writer->prefix, start);
    for (size_t i = 0; i < count; i++) {
        output_char(writer->output, ' ');
        remark_put_word(writer->output, profile_text(writer->profile, texts[i]));
    }
    output_char(writer->output, '\n');
}

static void write_event(const struct writer *writer, size_t index)
{
    const struct event *event = &writer->profile->events.items[index];
    bool in_callgrind = writer->home == IN_CALLGRIND;
    size_t column = index + 1;
    if (event->is_required != in_callgrind)
        put_remark(writer, NULL, 0, "%s %zu", event->is_required ? "required" : "optional", column);
    if (event->is_self_only)
        put_remark(writer, NULL, 0, "self-only %zu", column);
    if (in_callgrind && event->counted_by)
        put_remark(writer, &event->counted_by, 1, "counted-by %zu", column);
    if (!in_callgrind && event->long_name)
        put_remark(writer, &event->long_name, 1, "long-name %zu", column);
}

static void write_for_callgrind(const struct writer *writer)
{
    const struct origin *origin = &writer->profile->origin;
    if (origin->start_time || origin->duration)
        put_remark(writer, NULL, 0, "time %" PRIu64 " %" PRIu64, (uint64_t)origin->start_time,
                   (uint64_t)origin->duration);
    if (origin->sampling.period || origin->sampling.event_name)
        put_remark(writer, (uint32_t[]){origin->sampling.event_name, origin->sampling.unit}, 2,
                   "period %" PRIu64, (uint64_t)origin->sampling.period);
}

static void write_for_pprof(const struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    const struct origin *origin = &profile->origin;
    for (size_t i = 0; i < profile->formulas.count; i++) {
        struct formula formula = profile->formulas.items[i];
        put_remark(writer, (uint32_t[]){formula.name, formula.text, formula.long_name}, 3,
                   "formula");
    }
    if (origin->command)
        put_remark(writer, &origin->command, 1, "command");
    if (origin->counts_calls)
        put_remark(writer, NULL, 0, "calls");
    if (origin->columns & COLUMN_ADDRESS)
        put_remark(writer, NULL, 0, "addresses");
    if (origin->has_function_ids)
        put_remark(writer, NULL, 0, "function-ids");
    if (origin->has_code_files)
        put_remark(writer, NULL, 0, "code-files");
}

void remarks_write(const quern_profile *profile, enum remark_home home, const char *prefix,
                   struct output *output)
{
    const struct writer writer = {profile, home, prefix, output};
    for (size_t event = 0; event < events_stored(profile); event++)
        write_event(&writer, event);
    (home == IN_CALLGRIND ? write_for_callgrind : write_for_pprof)(&writer);
    if (profile->origin.is_estimate)
        put_remark(&writer, NULL, 0, "estimated");
}

struct reader {
    quern_profile *profile;
    struct span rest;
    bool is_sound;
    struct event nowhere; ///< Takes what is said of a column that does not exist.
};

static int64_t take_number(struct reader *reader)
{
    uint64_t number = 0;
    reader->is_sound &= span_to_u64(span_take_word(&reader->rest), &number);
    return (int64_t)number;
}

static struct event *take_event(struct reader *reader)
{
    uint64_t index = (uint64_t)take_number(reader) - 1;
    reader->is_sound &= index < event_count(reader->profile);
    return reader->is_sound ? &reader->profile->events.items[index] : &reader->nowhere;
}

static quern_error *take_text(struct reader *reader, uint32_t *id)
{
    return remark_take_word(reader->profile, &reader->rest, id, &reader->is_sound);
}

static quern_error *read_formula(struct reader *reader)
{
    quern_profile *profile = reader->profile;
    struct formula formula;
    TRY(take_text(reader, &formula.name));
    TRY(take_text(reader, &formula.text));
    TRY(take_text(reader, &formula.long_name));
    reader->is_sound &= formula.name && formula_is_well_formed(profile_text(profile, formula.text));
    if (!reader->is_sound)
        return NULL;
    // Other readers need its costs, so it has a column too. Those come last.
    uint32_t event = event_find(profile, profile_text(profile, formula.name));
    if (event && event != NO_INDEX)
        profile->events.items[event].is_derived = true;
    return formula_add(profile, formula);
}

static quern_error *read_name(struct reader *reader)
{
    struct event *event = take_event(reader);
    uint32_t name;
    TRY(take_text(reader, &name));
    reader->is_sound &=
        event_find(reader->profile, profile_text(reader->profile, name)) == NO_INDEX;
    event->name = reader->is_sound ? name : event->name;
    return NULL;
}

static quern_error *read_by_key(struct reader *reader, struct span key)
{
    struct origin *origin = &reader->profile->origin;
    origin->counts_calls |= span_is(key, "calls");
    origin->columns |= span_is(key, "addresses") ? COLUMN_ADDRESS : 0;
    origin->has_function_ids |= span_is(key, "function-ids");
    origin->has_code_files |= span_is(key, "code-files");
    origin->is_estimate |= span_is(key, "estimated");
    if (span_is(key, "required") || span_is(key, "optional"))
        take_event(reader)->is_required = span_is(key, "required");
    if (span_is(key, "self-only"))
        take_event(reader)->is_self_only = true;
    if (span_is(key, "time")) {
        origin->start_time = take_number(reader);
        origin->duration = take_number(reader);
    }
    if (span_is(key, "period")) {
        origin->sampling.period = take_number(reader);
        TRY(take_text(reader, &origin->sampling.event_name));
        return take_text(reader, &origin->sampling.unit);
    }
    if (span_is(key, "counted-by"))
        return take_text(reader, &take_event(reader)->counted_by);
    if (span_is(key, "long-name"))
        return take_text(reader, &take_event(reader)->long_name);
    if (span_is(key, "command"))
        return take_text(reader, &origin->command);
    return span_is(key, "formula") ? read_formula(reader)
           : span_is(key, "name")  ? read_name(reader)
                                   : NULL;
}

quern_error *remark_read(quern_profile *profile, struct span line)
{
    struct span key = span_take_word(&line);
    struct reader reader = {profile, line, true};
    TRY(read_by_key(&reader, key));
    profile->origin.requiring_input = 0;
    for (size_t event = 0; event < event_count(profile); event++)
        if (profile->events.items[event].is_required)
            profile->origin.requiring_input = profile->origin.first_input;
    return reader.is_sound
               ? NULL
               : error_damage("quern's remark '%.*s' is not as quern writes it", SPAN_ARGS(key));
}
