// The parts that the JSON of every view is made of.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/views/report.h"
#include "io/json_writer.h"

/// `costs[event]`, in the event's unit.
void json_cost(struct json_writer *json, const char *key, const quern_profile *profile,
               size_t event, const int64_t *costs);
/// An object with a member for each event: {"Ir": 12, "Dr": 3}.
void json_costs(struct json_writer *json, const char *key, const quern_profile *profile,
                struct event_list events, const int64_t *costs);
/// The same for a single event.
void json_one_cost(struct json_writer *json, const char *key, const quern_profile *profile,
                   size_t event, int64_t cost);
/// The member "calls", which is null where the profile counts no calls.
void json_calls(struct json_writer *json, const quern_profile *profile, int64_t calls);

/// Opens the outermost object and writes its member "schema".
struct json_writer json_document(struct output *output);
/// Opens an array on a new line, and an object in such an array, likewise.
void json_list(struct json_writer *json, const char *key);
void json_row(struct json_writer *json);

/// The members "name" and "unit" of an event, and those that only some events have.
void json_event_members(struct json_writer *json, const quern_profile *profile, size_t event);
/// The member "events", with their totals.
void json_events(struct json_writer *json, const quern_profile *profile, struct event_list events);
/// The members "name", "file" and "object".
void json_name_members(struct json_writer *json, const struct breakdown_row *row);
/// The members "inclusive" and "exact".
void json_inclusive_members(struct json_writer *json, const quern_profile *profile,
                            struct event_list events, const int64_t *costs, bool is_bound);
/// The members of a row of a report.
void json_row_members(struct json_writer *json, const quern_profile *profile,
                      struct event_list events, const struct breakdown_row *row);

// In a comparison, figures stand in the objects "base" and "new". Without a base, these functions
// write what those above do.

/// Returns whether the side's figures are to follow, and then json_end_side().
bool json_start_side(struct json_writer *json, const struct comparison *comparison,
                     enum side_id side, bool is_present);
void json_end_side(struct json_writer *json, const struct comparison *comparison);
/// The members of an event, with its totals.
void json_compared_event_members(struct json_writer *json, const struct comparison *comparison,
                                 size_t event);
void json_compared_events(struct json_writer *json, const struct comparison *comparison,
                          struct event_list events);
void json_compared_row_members(struct json_writer *json, const struct comparison *comparison,
                               struct event_list events, const struct diff_row *row);
