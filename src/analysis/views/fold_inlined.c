#include "analysis/views/fold_inlined.h"

#include "model/comparison.h"

static uint64_t cost_on(const struct listing_entry *entry, enum side_id side, size_t event)
{
    return magnitude(side == NEW         ? entry->costs[event]
                     : entry->base_costs ? entry->base_costs[event]
                                         : 0);
}

/// Sets `stays` for each entry that is large among its kind.
static void mark_large(const struct listing *listing, enum side_id side, size_t event,
                       percentage share, bool *stays)
{
    const struct listing_entry *entries = listing->entries.items;
    int128 self = 0, inclusive = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        self += entries[i].kind == ENTRY_SELF ? cost_on(&entries[i], side, event) : 0;
        inclusive += cost_on(&entries[i], side, event);
    }
    for (size_t i = 0; i < listing->entries.count; i++) {
        uint64_t cost = cost_on(&entries[i], side, event);
        stays[i] |= cost && (int128)cost * 100 * PERCENT >=
                                (entries[i].kind == ENTRY_SELF ? self : inclusive) * share;
    }
}

static bool is_translation_unit(struct span path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".C"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        is_one |= span_ends_with(path, span_of(endings[i]));
    return is_one;
}

/// Callgrind gives a function the file of its first instruction. If that is a header's, what seems
/// inlined from the .cpp file is most likely the function's own code.
static bool may_fold(const quern_profile *profile, uint32_t function,
                     const struct listing_entry *entry)
{
    return entry->is_inlined && entry->site.file &&
           (!is_translation_unit(profile_text(profile, entry->site.file)) ||
            is_translation_unit(profile_text(profile, profile->functions.items[function].file)));
}

static quern_error *fold_line(struct listing *listing, size_t width,
                              const struct listing_entry *first, folded_files *folded)
{
    if (!folded->count || array_last(folded).file != first->site.file) {
        TRY(array_push(folded, (struct folded_file){first->site.file}));
        for (enum side_id side = BASE; side <= NEW; side++)
            TRY(arena_new(&listing->arena, &array_last(folded).costs[side], width));
    }
    struct folded_file *file = &array_last(folded);
    file->lines++;
    if (first->kind != ENTRY_SELF)
        return NULL;
    TRY(costs_add(file->costs[NEW], first->costs, width));
    return first->base_costs ? costs_add(file->costs[BASE], first->base_costs, width) : NULL;
}

static int compare_files(const void *a, const void *b, void *context)
{
    const struct folded_file *left = a, *right = b;
    uint32_t event = *(const uint32_t *)context;
    int order = ORDER(difference(right->costs[BASE][event], right->costs[NEW][event]),
                      difference(left->costs[BASE][event], left->costs[NEW][event]));
    if (!order)
        order = ORDER(right->costs[NEW][event], left->costs[NEW][event]);
    return order ? order : ORDER(left->file, right->file);
}

quern_error *listing_fold_inlined(struct listing *listing, const quern_profile *profile,
                                  struct event_list events, percentage share, folded_files *folded)
{
    SCOPED_ARENA(scratch);
    struct listing_entry *entries = listing->entries.items;
    size_t count = listing->entries.count, kept = 0;
    bool *stays;
    TRY(arena_new(&scratch, &stays, count));
    for (size_t i = 0; i < events.count; i++)
        for (enum side_id side = BASE; side <= NEW; side++)
            mark_large(listing, side, events.events[i], share, stays);
    for (size_t first = 0, end = 0; first < count; first = end) {
        struct position site = entries[first].site;
        bool line_stays = !may_fold(profile, listing->function, &entries[first]);
        for (; end < count && entries[end].site.file == site.file &&
               entries[end].site.line == site.line;
             end++)
            line_stays |= stays[end];
        if (!line_stays)
            TRY(fold_line(listing, event_count(profile), &entries[first], folded));
        for (; line_stays && first < end; first++)
            entries[kept++] = entries[first];
    }
    listing->entries.count = kept;
    uint32_t event = events.events[0];
    sort_items(folded->items, folded->count, sizeof *folded->items, compare_files, &event);
    return NULL;
}
