#include "analysis/views/lookup.h"

#include "base/edit_distance.h"
#include "base/number.h"
#include "symbols/name.h"

enum { MOST_LISTED = 10 };

struct candidate {
    const struct breakdown_row *row;
    size_t distance;
    uint64_t cost;
};

static int compare_candidates(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct candidate *left = a, *right = b;
    if (left->distance != right->distance)
        return ORDER(left->distance, right->distance);
    return left->cost != right->cost ? ORDER(right->cost, left->cost)
                                     : breakdown_row_compare(left->row, right->row);
}

/// To the name's last part, since that is what people type.
static quern_error *distance_to(struct span typed, struct span name, byte_array *scratch,
                                size_t *distance)
{
    TRY(symbol_outline(name, scratch));
    struct span outline = bytes_span(scratch);
    const char *colon = span_find_last(outline, ':');
    *distance = edit_distance(typed, outline);
    if (colon)
        *distance =
            MIN(*distance, edit_distance(typed, span_between(colon + 1, span_end(outline))));
    return NULL;
}

static quern_error *refuse(const struct breakdown *functions, struct span name, size_t event,
                           size_t matches)
{
    SCOPED_ARRAY(struct candidate) candidates = {0};
    SCOPED(array_free) byte_array scratch = {0};
    for (size_t i = 0; i < functions->rows.count; i++) {
        const struct breakdown_row *row = &functions->rows.items[i];
        struct candidate candidate = {row, 0, magnitude(row->inclusive[event])};
        if (matches && !span_search(row->name, name))
            continue;
        TRY(distance_to(name, row->name, &scratch, &candidate.distance));
        // Among names that contain it, cost decides, unless it is all of the last part.
        if (matches)
            candidate.distance = candidate.distance > 0;
        TRY(array_push(&candidates, candidate));
    }
    size_t listed = MIN(candidates.count, matches ? MOST_LISTED : MOST_LISTED / 2);
    sort_first_items(candidates.items, candidates.count, listed, sizeof *candidates.items,
                     compare_candidates, NULL);
    quern_error *error =
        matches
            ? error_usage("'%.*s' is part of %zu functions' names; name one%s:", SPAN_ARGS(name),
                          matches, listed < matches ? ", such as" : " of")
            : error_usage("no function is named '%.*s'%s", SPAN_ARGS(name),
                          listed ? "; the nearest are:" : "");
    for (size_t i = 0; i < listed; i++) {
        struct span whole = candidates.items[i].row->name, line = span_take_until(&whole, '\n');
        error = error_append(error, ERROR_LIST_ITEM "%.*s", SPAN_ARGS(line));
    }
    return error;
}

static quern_error *find_named(const struct breakdown *functions, struct span name,
                               index_array *found)
{
    for (uint32_t i = 0; i < functions->rows.count; i++)
        if (span_equals(functions->rows.items[i].name, name))
            TRY(array_push(found, i));
    return NULL;
}

quern_error *lookup_function(const struct breakdown *functions, struct span name, size_t event,
                             index_array *found)
{
    size_t before = found->count, matches = 0;
    TRY(find_named(functions, name, found));
    if (found->count > before)
        return NULL;
    struct span match = SPAN("");
    bool are_alike = true;
    for (size_t i = 0; i < functions->rows.count; i++) {
        struct span candidate = functions->rows.items[i].name;
        if (span_search(candidate, name)) {
            are_alike &= !matches++ || span_equals(candidate, match);
            match = candidate;
        }
    }
    return matches && are_alike ? find_named(functions, match, found)
                                : refuse(functions, name, event, matches);
}
