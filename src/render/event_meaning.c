#include "render/event_meaning.h"

#include "model/events.h"

// Valgrind writes no long names for these.
static const struct {
    const char *name, *meaning;
} known_events[] = {
    {"Ir", "instructions executed"},
    {"Dr", "data reads"},
    {"Dw", "data writes"},
    {"I1mr", "L1 instruction cache misses"},
    {"D1mr", "L1 data cache read misses"},
    {"D1mw", "L1 data cache write misses"},
    {"ILmr", "last-level instruction cache misses"},
    {"DLmr", "last-level data cache read misses"},
    {"DLmw", "last-level data cache write misses"},
    {"I2mr", "L2 instruction cache misses"},
    {"D2mr", "L2 data cache read misses"},
    {"D2mw", "L2 data cache write misses"},
    {"ILdmr", "write-backs on last-level instruction misses"},
    {"DLdmr", "write-backs on last-level read misses"},
    {"DLdmw", "write-backs on last-level write misses"},
    {"Bc", "conditional branches"},
    {"Bcm", "mispredicted conditional branches"},
    {"Bi", "indirect branches"},
    {"Bim", "mispredicted indirect branches"},
    {"Ge", "atomic instructions that lock the bus"},
    {"AcCost1", "cost of rarely used L1 cache lines"},
    {"AcCost2", "cost of rarely used last-level cache lines"},
    {"SpLoss1", "bytes loaded into L1 but never used"},
    {"SpLoss2", "bytes loaded into the last level but never used"},
    {"sysCount", "system calls"},
};

struct span event_meaning(const quern_profile *profile, size_t event)
{
    uint32_t long_name = profile->events.items[event].long_name;
    for (size_t i = 0; !long_name && i < COUNT_OF(known_events); i++)
        if (span_is(event_name(profile, event), known_events[i].name))
            return span_of(known_events[i].meaning);
    return profile_text(profile, long_name);
}
