#include "analysis/views/lookup.h"

#include "base/edit_distance.h"
#include "base/number.h"
#include "symbols/name.h"
#include "symbols/name_suffixes.h"

enum { MOST_LISTED = 10 };

struct candidate {
    const struct breakdown_row *row;
    size_t distance;
    uint64_t cost;
};

typedef ARRAY(struct candidate) candidate_array;

static int compare_candidates(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct candidate *left = a, *right = b;
    if (left->distance != right->distance)
        return ORDER(left->distance, right->distance);
    return left->cost != right->cost ? ORDER(right->cost, left->cost)
                                     : breakdown_row_compare(left->row, right->row);
}

/// How a name answers to what was typed, from the best way to none.
enum match {
    MATCH_QUALIFIED, ///< It is all of the name's scopes and its base: "a::B::run".
    MATCH_BASE,      ///< It is the base, perhaps with the inner scopes: "run" or "B::run".
    MATCH_PART,
    MATCH_NONE,
};

/// Whether `typed` is the name from the part `first` up to the end of its base or of a later part.
/// If `is_plain`, the parts in brackets are passed over.
static bool is_spelled_from(const struct name *name, size_t first, struct span typed, bool is_plain)
{
    const char *base_end = span_end(name_section(name, PART_BASE));
    const char *closure_end = span_end(name_section(name, PART_CLOSURE));
    for (size_t i = first; i < name->count; i++) {
        struct span text = name_part_text(name, name->parts[i]);
        if (is_plain && !is_plain_part(name->parts[i]))
            continue;
        if (!span_take(&typed, text))
            return false;
        if (!typed.size)
            return span_end(text) >= MAX(base_end, closure_end);
    }
    return false;
}

static enum match match_name(struct span text, struct span typed)
{
    struct name name;
    name_parse(&name, text);
    enum match match = MATCH_QUALIFIED;
    for (size_t i = 0; i < name.count; i++) {
        struct name_part part = name.parts[i];
        if (!is_plain_part(part) || part.is_punctuation)
            continue;
        if (is_spelled_from(&name, i, typed, true) || is_spelled_from(&name, i, typed, false))
            return match;
        if (part.kind == PART_BASE)
            break;
        match = MATCH_BASE;
    }
    return span_search(text, typed) ? MATCH_PART : MATCH_NONE;
}

/// Lower is better. A function goes before the pieces that a compiler split off it.
static size_t rank_match(struct span name, struct span typed, struct span typed_base)
{
    if (!span_search(name, typed_base))
        return (size_t)2 * MATCH_NONE;
    enum match match = match_name(name, typed);
    return 2 * match + (match < MATCH_PART && symbol_without_suffixes(name).size < name.size);
}

/// To the name's base, with or without its scopes, since that is what people type.
static quern_error *distance_to(struct span typed, struct span text, byte_array *scratch,
                                size_t *distance)
{
    struct name name;
    name_parse(&name, text);
    TRY(name_plain(&name, scratch));
    *distance = MIN(edit_distance(typed, bytes_span(scratch)),
                    edit_distance(typed, name_section(&name, PART_BASE)));
    return NULL;
}

static quern_error *list_candidates(quern_error *error, candidate_array *candidates, size_t most)
{
    size_t listed = MIN(candidates->count, most);
    sort_first_items(candidates->items, candidates->count, listed, sizeof *candidates->items,
                     compare_candidates, NULL);
    for (size_t i = 0; i < listed; i++) {
        struct span whole = candidates->items[i].row->name, line = span_take_until(&whole, '\n');
        error = error_append(error, ERROR_LIST_ITEM "%.*s", SPAN_ARGS(line));
    }
    return error;
}

static quern_error *refuse_unknown(const struct breakdown *functions, struct span name,
                                   size_t event)
{
    SCOPED(array_free) candidate_array candidates = {0};
    SCOPED(array_free) byte_array scratch = {0};
    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct breakdown_row *row = &functions->rows.items[i];
        struct candidate candidate = {row, 0, magnitude(row->inclusive[event])};
        TRY(distance_to(name, row->name, &scratch, &candidate.distance));
        TRY(array_push(&candidates, candidate));
    }
    return list_candidates(
        error_usage("no function is named '%.*s'%s%s", SPAN_ARGS(name),
                    functions->is_of_part ? " in what the time range or the filters keep" : "",
                    candidates.count ? "; the nearest are:" : ""),
        &candidates, MOST_LISTED / 2);
}

static quern_error *find_named(const struct breakdown *functions, struct span name,
                               index_array *found)
{
    for (uint32_t i = 0; i < functions->rows.count; i++)
        if (span_equals(functions->rows.items[i].name, name))
            TRY(array_push(found, i));
    return NULL;
}

/// With `is_strict`, all names whose base fits are as good.
static quern_error *lookup(const struct breakdown *functions, struct span name, size_t event,
                           bool is_strict, index_array *found)
{
    size_t before = found->count;
    TRY(find_named(functions, name, found));
    if (found->count > before)
        return NULL;
    struct name typed;
    name_parse(&typed, name);
    struct span typed_base = name_section(&typed, PART_BASE);
    SCOPED(array_free) candidate_array matches = {0};
    struct candidate best = {NULL, SIZE_MAX};
    bool has_rival = false;
    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct breakdown_row *row = &functions->rows.items[i];
        struct candidate match = {row, rank_match(row->name, name, typed_base),
                                  magnitude(row->inclusive[event])};
        if (match.distance == (size_t)2 * MATCH_NONE)
            continue;
        TRY(array_push(&matches, match));
        if (is_strict && match.distance < (size_t)2 * MATCH_PART)
            match.distance = 0;
        if (!best.row || match.distance < best.distance) {
            best = match;
            has_rival = false;
        }
        has_rival |= match.distance == best.distance && !span_equals(row->name, best.row->name);
    }
    if (!best.row)
        return refuse_unknown(functions, name, event);
    if (!has_rival)
        return find_named(functions, best.row->name, found);
    return list_candidates(
        error_usage("'%.*s' is part of %zu functions' names; name one%s:", SPAN_ARGS(name),
                    matches.count, matches.count > MOST_LISTED ? ", such as" : " of"),
        &matches, MOST_LISTED);
}

quern_error *lookup_function(const struct breakdown *functions, struct span name, size_t event,
                             index_array *found)
{
    return lookup(functions, name, event, false, found);
}

quern_error *lookup_sole_function(const struct breakdown *functions, struct span name, size_t event,
                                  index_array *found)
{
    return lookup(functions, name, event, true, found);
}
