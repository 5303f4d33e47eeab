// A profile's events, and the changes to them that touch every row of costs.
#pragma once

#include "model/profile.h"

static inline struct span event_name(const quern_profile *profile, size_t event)
{
    return profile_text(profile, profile->events.items[event].name);
}

static inline bool event_has_inclusive(const quern_profile *profile, size_t event)
{
    return !profile->events.items[event].is_self_only;
}

enum event_kind {
    EVENT_SUM,
    EVENT_PEAK,     ///< What was live when the whole heap was largest.
    EVENT_SNAPSHOT, ///< What was live at last.
};

/// The name tells, so that the kind survives in every format that keeps names.
enum event_kind event_kind(const quern_profile *profile, size_t event);

/// Whether any event tells what is live.
bool profile_is_of_heap(const quern_profile *profile);

/// "count" where the format names none.
struct span event_unit(const quern_profile *profile, size_t event);
/// The length of one unit of time, or 0 for any other unit.
int64_t unit_nanoseconds(struct span unit);

/// NO_INDEX if there is none of that name.
uint32_t event_find(const quern_profile *profile, struct span name);
/// Refuses an unknown name, and lists the known ones. NULL means the default event.
MUST_USE quern_error *event_named(const quern_profile *profile, const char *name, uint32_t *event);
/// Adds the event, with all costs 0, unless the profile has it. `unit` may be NULL.
MUST_USE quern_error *event_intern(quern_profile *profile, struct span name, const char *unit,
                                   uint32_t *event);
/// The events before the derived ones.
size_t events_stored(const quern_profile *profile);
/// Their names with commas between, for a message.
MUST_USE quern_error *events_list(const quern_profile *profile, struct arena *arena,
                                  const char **list);

MUST_USE quern_error *profile_rewrite_costs(quern_profile *profile,
                                            const struct cost_rewrite *rewrite);
/// Makes event i what event sources[i] was. NO_INDEX gives a nameless event without costs.
MUST_USE quern_error *events_arrange(quern_profile *profile, const uint32_t *sources, size_t count);
/// Drops all other events. A derived one becomes stored.
MUST_USE quern_error *events_keep_one(quern_profile *profile, uint32_t event);
/// Multiplies an event's costs by numerator / denominator, rounding each to the nearest.
MUST_USE quern_error *event_multiply(quern_profile *profile, size_t event, int64_t numerator,
                                     int64_t denominator);

/// Takes "COLUMN SCALE FREQUENCY", as quern writes it in comments, and gives that event its scale
/// and frequency. Returns NULL if the text is not that.
struct event *event_take_measure(quern_profile *profile, struct span *rest);

/// For an output that cannot say which events have no inclusive cost.
MUST_USE quern_error *note_self_only_events(quern_profile *profile);

/// For a writer of whole numbers: warns if costs have decimals.
MUST_USE quern_error *warn_of_scales(quern_profile *profile);

MUST_USE quern_error *error_too_many_events(void);
