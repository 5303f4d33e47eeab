// Header lines, which tell the dialect and vouch for the costs. A totals: line, or
// Cachegrind's summary:, must equal the sum of its part. Cachegrind is known only by the headers
// that it lacks, and a later line may show that a file is not what it seemed. So a fault against
// one dialect's rules waits, and counts only if the file is still of that dialect at its end.
#include <inttypes.h>

#include "base/number.h"
#include "formats/callgrind/reader.h"
#include "model/builder.h"
#include "model/derived.h"
#include "model/events.h"

quern_error *parse_cost_list(struct span text, cost_array *costs)
{
    bool has_fraction;
    for (struct span field; (field = span_take_word(&text)).size;) {
        int64_t cost;
        if (!parse_cost(field, &cost, &has_fraction))
            return error_damage("expected a cost: a whole number below 2^64");
        TRY(array_push(costs, cost));
    }
    return NULL;
}

/// Compares what a totals: or summary: line stated with the part's sum, modulo 2^64.
static quern_error *check_stated(struct reader *reader, const char *key)
{
    struct part *part = &reader->part;
    uint64_t line = part->stated_line;
    size_t width = event_count(reader->profile);
    part->stated_line = 0;
    if (!line)
        return NULL;
    const struct input *input = reader->reading->input;
    if (part->stated.count > width)
        return input_error_at_line(input, line,
                                   error_damage("'%s:' has more costs than there are events", key));
    for (size_t column = 0; column < width; column++) {
        size_t event = part->event_of ? part->event_of[column] : column;
        int64_t sum =
            (int64_t)((uint64_t)reader->totals.items[event] - (uint64_t)part->start.items[event]);
        int64_t stated = column < part->stated.count ? part->stated.items[column] : 0;
        if (stated != sum)
            return input_error_at_line(
                input, line,
                error_damage("'%s:' gives %" PRId64
                             " for %s, but the cost lines add up to %" PRId64,
                             key, stated, event_name(reader->profile, event).data, sum));
    }
    return NULL;
}

static quern_error *hold_stated(struct reader *reader, struct span text)
{
    reader->part.stated.count = 0;
    TRY(parse_cost_list(text, &reader->part.stated));
    reader->part.stated_line = reader->line;
    return NULL;
}

static quern_error *read_totals(struct reader *reader, struct span text)
{
    if (reader->has_events)
        TRY(check_stated(reader, "totals"));
    TRY(hold_stated(reader, text));
    // Other producers may state the totals ahead of the data, so theirs wait for the part's end.
    if (!is_valgrind_like(reader))
        return NULL;
    reader->part.is_open = false;
    return check_stated(reader, "totals");
}

/// Keeps a fault until the end of the file shows that the dialect is what it seems.
static quern_error *defer(struct reader *reader, quern_error *fault)
{
    fault = input_error_at_line(reader->reading->input, reader->line, fault);
    if (!error_is_damage(fault))
        return fault;
    reader->waiting_fault = error_first(reader->waiting_fault, fault);
    return reader_leave_function(reader);
}

void drop_to_generic(struct reader *reader)
{
    quern_error_free(reader->waiting_fault);
    reader->waiting_fault = NULL;
    reader->dialect = DIALECT_GENERIC;
    xdebug_free(&reader->xdebug);
}

quern_error *note_data_after_summary(struct reader *reader)
{
    if (reader->dialect != DIALECT_CACHEGRIND || reader->waiting_fault)
        return NULL;
    return defer(reader, error_damage("data follows the 'summary:' that ends a Cachegrind file"));
}

static quern_error *read_summary(struct reader *reader, struct span text)
{
    reader->has_summary =
        reader->dialect == DIALECT_CACHEGRIND || reader->dialect == DIALECT_XDEBUG;
    // Anywhere else it is metadata, which misses the sum even in sound files.
    if (reader->dialect != DIALECT_CACHEGRIND)
        return NULL;
    quern_error *fault = hold_stated(reader, text);
    return defer(reader, fault ? fault : check_stated(reader, "summary"));
}

static quern_error *read_first_events(struct reader *reader, struct span names)
{
    quern_profile *profile = reader->profile;
    for (struct span name; (name = span_take_word(&names)).size;) {
        if (event_find(profile, name) != NO_INDEX)
            return error_new("the event '%.*s' is named twice", SPAN_ARGS(name));
        uint32_t event;
        TRY(event_intern(profile, name, NULL, &event));
        profile->events.items[event].is_required = true;
    }
    size_t width = event_count(profile);
    if (!width)
        return error_damage("'events:' names no event");
    if (reader->has_command && !reader->has_callgrind_header)
        reader->dialect = DIALECT_CACHEGRIND;
    // Arcs take most of the memory and of the time, so they get no more columns than needed.
    const struct read_settings *settings = reader->reading->settings;
    bool keeps_one =
        settings->default_event_only && is_valgrind_like(reader) &&
        (!settings->only_event || span_is(event_name(profile, 0), settings->only_event));
    reader->graph.width = keeps_one ? 1 : width;
    profile->origin.requiring_input = profile->origin.first_input;
    reader->layout.events = (uint32_t)MIN(width, MAX_SUMMED_EVENTS);
    reader->shared_layout = reader->layout;
    TRY(array_resize(&reader->totals, width));
    TRY(array_resize(&reader->part.start, width));
    reader->has_events = true;
    return NULL;
}

static quern_error *read_later_events(struct reader *reader, struct span names)
{
    struct part *part = &reader->part;
    size_t width = event_count(reader->profile);
    if (reader->dialect == DIALECT_QUERN)
        return error_damage(
            "a file that quern wrote has one part; if files were joined, name them one by one");
    TRY(check_stated(reader, "totals"));
    bool is_seen[MAX_EVENTS] = {0}, is_same_set = true;
    part->columns.count = 0;
    struct span rest = names;
    for (struct span name; is_same_set && (name = span_take_word(&rest)).size;) {
        uint32_t event = event_find(reader->profile, name);
        is_same_set = event != NO_INDEX && !is_seen[event];
        if (is_same_set) {
            is_seen[event] = true;
            TRY(array_push(&part->columns, event));
        }
    }
    if (!is_same_set || part->columns.count != width) {
        SCOPED_ARENA(scratch);
        const char *first;
        TRY(events_list(reader->profile, &scratch, &first));
        return error_damage("this part's events (%.*s) differ from those of the first (%s)",
                            SPAN_ARGS(names), first);
    }
    part->event_of = NULL;
    for (size_t column = 0; column < width; column++)
        if (part->columns.items[column] != column)
            part->event_of = part->columns.items;
    memcpy(part->start.items, reader->totals.items, width * sizeof *part->start.items);
    reader->profile->origin.parts++;
    return NULL;
}

static void note_columns(struct reader *reader)
{
    for (uint32_t i = 0; i < reader->layout.positions; i++)
        reader->profile->origin.columns |= reader->columns[i];
}

static quern_error *read_events(struct reader *reader, struct span names)
{
    if (reader->has_events && reader->dialect == DIALECT_VALGRIND && reader->part.is_open)
        return error_damage("a part starts, but the one before has no 'totals:'");
    TRY(reader_reset_place(reader));
    TRY(reader->has_events ? read_later_events(reader, names) : read_first_events(reader, names));
    reader->part.is_open = true;
    note_columns(reader);
    return NULL;
}

static quern_error *read_positions(struct reader *reader, struct span names)
{
    static const char *const column_names[] = {"instr", "bb", "line"};
    uint32_t count = 0;
    unsigned columns[MAX_POSITIONS];
    struct span name = span_take_word(&names);
    for (unsigned i = 0; i < COUNT_OF(column_names); i++) {
        if (span_is(name, column_names[i])) {
            columns[count++] = 1U << i;
            name = span_take_word(&names);
        }
    }
    if (name.size || !count)
        return error_damage("'positions:' must list some of instr, bb and line, in that order");
    memcpy(reader->columns, columns, count * sizeof *columns);
    reader->layout.positions = count;
    reader->shared_layout = reader->layout;
    if (reader->has_events)
        note_columns(reader);
    return NULL;
}

/// "NAME [= formula] [: long name]"
static quern_error *read_event(struct reader *reader, struct span rest)
{
    quern_profile *profile = reader->profile;
    // A name may hold a colon, as perf's do; then the separator stands between blanks.
    const char *colon = span_search(rest, SPAN(" :"));
    colon = colon ? colon + 1 : span_find(rest, ':');
    struct span head = colon ? span_between(rest.data, colon) : rest;
    struct formula formula = {0};
    if (colon)
        TRY(build_text(profile, span_trim(span_between(colon + 1, span_end(rest))),
                       &formula.long_name));
    bool has_formula = span_find(head, '=') && event_find(profile, span_trim(head)) == NO_INDEX;
    struct span name = span_trim(has_formula ? span_take_until(&head, '=') : head);
    if (!name.size || (has_formula && !formula_is_well_formed(span_trim(head))))
        return error_damage(
            "expected 'event: NAME = FORMULA : LONG NAME', with a formula such as Ir + 10 Miss");
    if (has_formula) {
        TRY(build_text(profile, name, &formula.name));
        TRY(build_text(profile, span_trim(head), &formula.text));
        TRY(formula_add(profile, formula));
    }
    uint32_t id;
    TRY(pool_intern(&reader->long_name_events, name, &id));
    TRY(array_resize(&reader->long_names, pool_count(&reader->long_name_events)));
    if (formula.long_name)
        reader->long_names.items[id] = formula.long_name;
    return NULL;
}

static void apply_long_name(const struct reader *reader, uint32_t name, uint32_t *long_name)
{
    uint32_t id = pool_find(&reader->long_name_events, profile_text(reader->profile, name));
    if (id != NO_INDEX)
        *long_name = reader->long_names.items[id];
}

void apply_long_names(struct reader *reader)
{
    struct event *events = reader->profile->events.items;
    struct formula *formulas = reader->profile->formulas.items;
    for (size_t i = 0; i < reader->profile->events.count; i++)
        apply_long_name(reader, events[i].name, &events[i].long_name);
    for (size_t i = 0; i < reader->profile->formulas.count; i++)
        apply_long_name(reader, formulas[i].name, &formulas[i].long_name);
}

static quern_error *read_creator(struct reader *reader, struct span creator)
{
    if (reader->has_events)
        return NULL;
    if (span_starts_with(creator, SPAN("callgrind-")))
        reader->dialect = DIALECT_VALGRIND;
    else if (span_starts_with(creator, SPAN("quern ")))
        reader->dialect = DIALECT_QUERN;
    else if (span_starts_with(creator, SPAN("xdebug")))
        reader->dialect = DIALECT_XDEBUG;
    return build_text(reader->profile, creator, &reader->profile->origin.creator);
}

static quern_error *read_command(struct reader *reader, struct span command)
{
    bool is_first = !reader->profile->origin.command;
    reader->has_command = true;
    return is_first ? build_text(reader->profile, command, &reader->profile->origin.command) : NULL;
}

static quern_error *read_description(struct reader *reader, struct span text)
{
    index_array *descriptions = &reader->profile->origin.descriptions;
    if (reader->has_events || descriptions->count == MAX_DESCRIPTIONS)
        return NULL;
    uint32_t id;
    TRY(build_text(reader->profile, text, &id));
    return array_push(descriptions, id);
}

static quern_error *read_thread(struct reader *reader, struct span thread)
{
    if (!reader->reading->settings->keep_labels)
        return NULL;
    struct label label;
    TRY(reader_leave_function(reader));
    TRY(build_text_label(reader->profile, LABEL_THREAD_ID, thread, &label));
    return build_label_set(reader->profile, &label, 1, &reader->labels);
}

quern_error *read_header(struct reader *reader, struct span line)
{
    static const struct {
        const char *key;
        quern_error *(*read)(struct reader *reader, struct span value);
    } headers[] = {
        {"events", read_events}, {"positions", read_positions}, {"event", read_event},
        {"totals", read_totals}, {"summary", read_summary},     {"creator", read_creator},
        {"cmd", read_command},   {"desc", read_description},    {"thread", read_thread},
    };
    struct span key = span_take_until(&line, ':');
    if (reader->has_summary)
        TRY(note_data_after_summary(reader));
    bool leads_cachegrind = span_is(key, "desc") || span_is(key, "cmd") || span_is(key, "events");
    reader->has_callgrind_header |= !leads_cachegrind;
    reader->is_unusual |= leads_cachegrind ? span_is(key, "events") && !reader->has_command
                                           : !span_is(key, "summary");
    reader->ends_in_totals = span_is(key, "totals");
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (span_is(key, headers[i].key))
            return headers[i].read(reader, span_trim(line));
    return NULL;
}

quern_error *read_new_run(struct reader *reader)
{
    if (reader->dialect == DIALECT_XDEBUG && reader->has_events && !reader->has_summary)
        TRY(defer(reader, error_damage("a run starts, but the one before has no 'summary:'")));
    TRY(reader_leave_function(reader));
    reader->has_summary = false;
    reader->has_callgrind_header = reader->is_unusual = true;
    reader->xdebug.run_start = reader->xdebug.unclaimed.count;
    name_ids_free(&reader->ids);
    return NULL;
}

static bool has_its_ending(const struct reader *reader)
{
    if (is_valgrind_like(reader))
        return !reader->part.is_open && reader->ends_in_totals;
    return reader->dialect == DIALECT_GENERIC || reader->has_summary;
}

quern_error *check_unterminated(const struct reader *reader, const struct token *token)
{
    struct span ending = reader->dialect == DIALECT_VALGRIND ? SPAN("totals:") : SPAN("summary:");
    bool is_ending = token->kind == TOKEN_HEADER && span_starts_with(token->text, ending) &&
                     reader->dialect != DIALECT_QUERN;
    if (is_ending || has_its_ending(reader))
        return NULL;
    return error_damage("the file ends in the middle of this line, so it was cut short");
}

quern_error *check_ending(struct reader *reader)
{
    if (!reader->has_events)
        return error_damage("the file ends before an 'events:' line");
    if (reader->has_pending && reader->pending.kind == TOKEN_CALLS)
        return error_damage("the file ends after 'calls=', so it was cut short");
    if (!has_its_ending(reader))
        return error_damage("the file ends without '%s', so it was cut short",
                            is_valgrind_like(reader) ? "totals:" : "summary:");
    return check_stated(reader, "totals");
}
