// The comments of quern's own dialect, which docs/formats.md lists.
#include "base/number.h"
#include "formats/callgrind/reader.h"
#include "formats/remarks.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/sum.h"

/// Takes `size` bytes of a name, after an apostrophe unless they are its base.
static bool take_name_part(struct span *name, bool is_base, uint64_t size, struct span *part)
{
    if ((!is_base && !span_take(name, SPAN("'"))) || !size || size > name->size)
        return false;
    *part = span_first(*name, size);
    *name = span_from(*name, size);
    return true;
}

/// "ID BASE-SIZE LEVEL CALLER-SIZE..."
static quern_error *read_split(struct reader *reader, struct span rest)
{
    uint64_t id, size, level;
    bool is_sound = span_to_u64(span_take_word(&rest), &id) &&
                    span_to_u64(span_take_word(&rest), &size) &&
                    span_to_u64(span_take_word(&rest), &level) && level && level <= UINT32_MAX;
    struct name defined =
        is_sound ? name_ids_find(&reader->ids, SPACE_FUNCTION, id) : (struct name){0};
    struct span name = pool_get(&reader->names, defined.definition ? defined.text : 0), part;
    is_sound = defined.definition && take_name_part(&name, true, size, &part);
    struct split_name split = {.level = is_sound ? (uint32_t)level : 1};
    if (is_sound)
        TRY(build_text(reader->profile, part, &split.base));
    if (is_sound && level > 1)
        is_sound =
            span_take(&name, SPAN("'")) && span_take(&name, span_of(numeral_exact(level, 0).text));

    SCOPED(array_free) index_array callers = {0};
    while (is_sound && rest.size) {
        is_sound =
            span_to_u64(span_take_word(&rest), &size) && take_name_part(&name, false, size, &part);
        uint32_t caller = 0;
        if (is_sound)
            TRY(build_text(reader->profile, part, &caller));
        TRY(array_push(&callers, caller));
    }
    if (!is_sound || name.size)
        return error_damage("this '# split:' does not fit the name of its id");
    TRY(build_chain(reader->profile, (struct chain){callers.items, callers.count}, &split.chain));
    reader->splits.items[defined.definition - 1] = split;
    return NULL;
}

/// NULL unless the next word is the id of a function.
static struct split_name *take_node(struct reader *reader, struct span *rest)
{
    uint64_t id;
    uint32_t definition = span_to_u64(span_take_word(rest), &id)
                              ? name_ids_find(&reader->ids, SPACE_FUNCTION, id).definition
                              : 0;
    return definition ? &reader->splits.items[definition - 1] : NULL;
}

/// "ID [FILE]"
static quern_error *read_unfiled(struct reader *reader, struct span rest)
{
    struct split_name *node = take_node(reader, &rest);
    bool is_sound = node;
    if (node) {
        node->is_unfiled = true;
        node->has_code_file = span_trim(rest).size;
    }
    if (node && node->has_code_file)
        TRY(remark_take_word(reader->profile, &rest, &node->code_file, &is_sound));
    return is_sound ? NULL : error_damage("expected '# unfiled: ID [FILE]'");
}

static quern_error *read_inlined(struct reader *reader, struct span rest)
{
    struct split_name *node = take_node(reader, &rest);
    if (!node)
        return error_damage("expected '# inlined: ID'");
    node->is_inlined = true;
    return NULL;
}

/// "WRITTEN NAME"
static quern_error *read_spelling(struct reader *reader, struct span rest)
{
    uint32_t written, name;
    bool is_sound = true;
    TRY(remark_take_word(reader->profile, &rest, &written, &is_sound));
    TRY(remark_take_word(reader->profile, &rest, &name, &is_sound));
    if (!is_sound)
        return error_damage("expected '# spelling: WRITTEN NAME'");
    TRY(array_resize(&reader->spellings, pool_count(&reader->profile->strings)));
    reader->spellings.items[written] = name;
    return NULL;
}

/// "COLUMN"
static quern_error *read_first(struct reader *reader, struct span rest)
{
    uint64_t column;
    if (!span_to_u64(span_trim(rest), &column) || column - 1 >= event_count(reader->profile))
        return error_damage("expected '# first: COLUMN'");
    reader->place_of_first = (uint32_t)column - 1;
    return NULL;
}

/// "exact|bound CALLS COST..."
static quern_error *read_stated_inclusive(struct reader *reader, struct span rest)
{
    struct span mark = span_take_word(&rest);
    uint64_t calls;
    size_t end = (reader->stated.count + 1) * event_count(reader->profile);
    if (!reader->has_events || (!span_is(mark, "exact") && !span_is(mark, "bound")) ||
        !span_to_u64(span_take_word(&rest), &calls) || calls > INT64_MAX)
        return error_damage("expected '# figures: exact|bound CALLS COST...' in a function");
    TRY(parse_cost_list(rest, &reader->stated_costs));
    if (reader->stated_costs.count > end)
        return error_damage("there are more costs than events");
    TRY(array_resize(&reader->stated_costs, end));
    struct stated_inclusive stated = {.calls = (int64_t)calls, .is_bound = span_is(mark, "bound")};
    TRY(reader_current_node(reader, &stated.node));
    reader->uses.items[stated.node] |= NODE_HAS_LINES;
    return array_push(&reader->stated, stated);
}

/// "COLUMN SCALE FREQUENCY UNIT"
static quern_error *read_unit(struct reader *reader, struct span rest)
{
    struct event *event = event_take_measure(reader->profile, &rest);
    if (!event)
        return error_damage("expected '# unit: COLUMN SCALE FREQUENCY UNIT'");
    return build_text(reader->profile, span_trim(rest), &event->unit);
}

quern_error *read_comment(struct reader *reader, struct span line)
{
    reader->has_callgrind_header |= span_is(line, FORMAT_MARK);
    reader->is_unusual = true;
    if (reader->dialect != DIALECT_QUERN)
        return NULL;
    if (span_take(&line, SPAN("# calls:"))) {
        reader->counts_no_calls = true;
        return span_is(span_trim(line), "none") ? NULL : error_damage("expected '# calls: none'");
    }
    if (span_take(&line, SPAN("# unit:")))
        return read_unit(reader, line);
    if (span_take(&line, SPAN("# bounds:")))
        return bound_named(span_trim(line), &reader->profile->origin.bound)
                   ? NULL
                   : error_damage("expected '# bounds: upper|lower|estimate'");
    if (span_is(line, "# lines: none"))
        reader->profile->origin.columns = 0;
    if (span_take(&line, SPAN("# first:")))
        return read_first(reader, line);
    if (span_take(&line, SPAN("# unfiled:")))
        return read_unfiled(reader, line);
    if (span_take(&line, SPAN("# inlined:")))
        return read_inlined(reader, line);
    if (span_take(&line, SPAN("# spelling:")))
        return read_spelling(reader, line);
    if (span_take(&line, SPAN(REMARK_MARK))) {
        // A remark may rename an event.
        apply_long_names(reader);
        return remark_read(reader->profile, line);
    }
    if (reader->reading->settings->raw_names)
        return NULL;
    if (span_take(&line, SPAN("# split:")))
        return read_split(reader, line);
    return span_take(&line, SPAN("# figures:")) ? read_stated_inclusive(reader, line) : NULL;
}

struct speller {
    struct pool written;
    ARRAY(struct span) names; ///< By id in `written`.
    struct arena arena;
};

static void speller_free(struct speller *speller)
{
    pool_free(&speller->written);
    array_free(&speller->names);
    arena_free(&speller->arena);
}

static quern_error *respell(void *context, struct span written, struct span *name)
{
    const struct speller *speller = context;
    uint32_t id = pool_find(&speller->written, written);
    *name = id && id != NO_INDEX ? speller->names.items[id] : written;
    return NULL;
}

static quern_error *restore_spellings(const struct reader *reader)
{
    quern_profile *profile = reader->profile;
    SCOPED(speller_free) struct speller speller = {0};
    for (uint32_t text = 1, id; text < reader->spellings.count; text++) {
        if (!reader->spellings.items[text])
            continue;
        TRY(pool_intern(&speller.written, profile_text(profile, text), &id));
        TRY(array_resize(&speller.names, pool_count(&speller.written)));
        TRY(arena_copy(&speller.arena, profile_text(profile, reader->spellings.items[text]),
                       &speller.names.items[id]));
    }
    struct renamer renamer = {speller.names.count ? respell : NULL, &speller};
    return profile_rename(profile, renamer, renamer);
}

quern_error *apply_comments(const struct reader *reader)
{
    uint32_t sources[MAX_EVENTS], place = reader->place_of_first;
    size_t count = event_count(reader->profile);
    for (uint32_t i = 0; i < count; i++)
        sources[i] = i < place ? i + 1 : i == place ? 0 : i;
    // A derived event would have to stay last, and an unread one has no place.
    if (place < count && events_stored(reader->profile) == count)
        TRY(events_arrange(reader->profile, sources, count));
    return restore_spellings(reader);
}
