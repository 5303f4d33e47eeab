#include "formats/memory/events.h"

#include "model/builder.h"
#include "model/events.h"

static const struct {
    const char *name, *meaning;
} known[MEMORY_EVENTS] = {
    [PEAK_BYTES] = {"peak-bytes", "live when the heap was largest"},
    [PEAK_COUNT] = {"peak-count", "blocks live when the heap was largest"},
    [INUSE_BYTES] = {"inuse-bytes", "live at the last snapshot"},
    [INUSE_COUNT] = {"inuse-count", "blocks live at the last snapshot"},
    [ALLOC_BYTES] = {"alloc-bytes", "ever allocated"},
    [ALLOC_COUNT] = {"alloc-count", "blocks ever allocated"},
    [LEAKED_BYTES] = {"leaked-bytes", "still live at the end"},
    [LEAKED_COUNT] = {"leaked-count", "blocks still live at the end"},
    [TEMPORARY_COUNT] = {"temporary-count", "blocks freed by the very next heap call"},
    [FREED_BYTES] = {"freed-bytes", "freed, by the code that freed it"},
    [FREED_COUNT] = {"freed-count", "blocks freed, by the code that freed them"},
    [READ_BYTES] = {"read-bytes", "read from the blocks"},
    [WRITTEN_BYTES] = {"written-bytes", "written to the blocks"},
    [PEAK_PAGE_BYTES] = {"peak-page-bytes", "mapped when the most pages were"},
    [INUSE_PAGE_BYTES] = {"inuse-page-bytes", "mapped at the last snapshot"},
    [COPY_BYTES] = {"copy-bytes", "copied by memcpy and its kin"},
    [COPY_COUNT] = {"copy-count", "calls of memcpy and its kin"},
    [ADHOC_UNITS] = {"adhoc-units", "weight of the program's own events"},
    [ADHOC_COUNT] = {"adhoc-count", "the program's own events"},
};

quern_error *memory_add_events(quern_profile *profile, unsigned events)
{
    profile->shape = SHAPE_STACKS;
    for (unsigned i = 0; i < MEMORY_EVENTS; i++) {
        struct span name = span_of(known[i].name);
        uint32_t event;
        if (!(events & ONE_EVENT(i)))
            continue;
        TRY(event_intern(profile, name, span_ends_with(name, SPAN("-bytes")) ? "bytes" : "count",
                         &event));
        TRY(build_text(profile, span_of(known[i].meaning),
                       &profile->events.items[event].long_name));
    }
    return NULL;
}

void memory_pick_costs(unsigned events, const int64_t all[MEMORY_EVENTS], int64_t *picked)
{
    for (; events; events &= events - 1)
        *picked++ = all[__builtin_ctz(events)];
}

quern_error *memory_choose_default(quern_profile *profile)
{
    TRY(profile_sum_totals(profile));
    profile->default_event = 0;
    for (size_t event = event_count(profile); event--;)
        if (profile->totals.items[event])
            profile->default_event = event;
    return NULL;
}
