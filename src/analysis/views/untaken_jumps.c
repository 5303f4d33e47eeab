// Callgrind counts a jump for each basic block that ends in it, in each context, and writes only
// the counts in which it was taken. So a jump that was never taken has no record, and another may
// lack some of its runs. The instruction's Ir has them all.
#include "analysis/views/untaken_jumps.h"

#include "model/events.h"

bool profile_has_jumps(const quern_profile *profile)
{
    for (size_t node = 0; node < graph_node_count(&profile->graph); node++)
        if (profile->graph.records.items[node].jumps.count)
            return true;
    return false;
}

/// What a listing has at one address.
struct site {
    int64_t runs;
    size_t self, jump; ///< The last entry of each kind.
    size_t jumps, calls;
};

struct site_reader {
    const struct listing *listing;
    size_t next, end;
    uint32_t runs_event;
};

/// The addresses must rise.
static quern_error *read_site(struct site_reader *reader, uint64_t address, struct site *site)
{
    const struct listing_entry *entries = reader->listing->entries.items;
    *site = (struct site){0};
    for (; reader->next < reader->end && entries[reader->next].site.address <= address;
         reader->next++) {
        const struct listing_entry *entry = &entries[reader->next];
        if (entry->site.address < address)
            continue;
        site->calls += entry->kind == ENTRY_CALL;
        site->jumps += entry->kind == ENTRY_JUMP;
        if (entry->kind == ENTRY_JUMP)
            site->jump = reader->next;
        if (entry->kind == ENTRY_SELF) {
            site->self = reader->next;
            TRY(cost_add(&site->runs, entry->costs[reader->runs_event]));
        }
    }
    return NULL;
}

static quern_error *complete_jump(struct listing *listing, const struct site *site,
                                  int64_t next_runs, uint64_t target, size_t width)
{
    struct jump *known = site->jumps ? &listing->entries.items[site->jump].jump : NULL;
    int64_t taken = known ? known->taken : 0;
    // A jump into another function is written as a call. And where the next instruction ran too
    // seldom, the jump was taken unrecorded, as in a sum with a run that collected no jumps.
    if (site->runs <= 0 || site->calls || site->jumps > 1 || taken < 0 ||
        next_runs < site->runs - taken)
        return NULL;
    if (known) {
        known->executed = MAX(known->executed, site->runs);
        return NULL;
    }
    struct listing_entry entry = listing->entries.items[site->self];
    entry.kind = ENTRY_JUMP;
    entry.jump = (struct jump){.is_conditional = true,
                               .site = entry.site,
                               .target.address = target,
                               .executed = site->runs};
    TRY(arena_new(&listing->arena, &entry.costs, width));
    return array_push(&listing->entries, entry);
}

quern_error *add_untaken_jumps(struct listing *listing, const struct call_graph *calls,
                               const struct instruction *instructions, size_t count)
{
    struct site_reader reader = {listing, .end = listing->entries.count,
                                 .runs_event = event_find(calls->profile, SPAN("Ir"))};
    if (reader.runs_event == NO_INDEX)
        return NULL;
    struct site before = {0}, site;
    for (size_t i = 0; i < count; i++, before = site) {
        TRY(read_site(&reader, instructions[i].address, &site));
        if (before.runs && is_conditional_jump(&instructions[i - 1]))
            TRY(complete_jump(listing, &before, site.runs, instructions[i - 1].target,
                              event_count(calls->profile)));
    }
    return listing->entries.count > reader.end ? listing_add_up(listing, calls) : NULL;
}
