// The parts that every JSON output is made of.
#pragma once

#include "analysis/views/report.h"
#include "io/json_writer.h"

/// null for empty text.
void json_string_or_null(struct output *output, struct span text);
void json_bool(struct output *output, bool value);

/// {"Ir": 12, "Dr": 3}
void json_costs(struct output *output, const quern_profile *profile, struct event_list events,
                const int64_t *costs);
/// A count, or null where the profile counts no calls.
void json_calls(struct output *output, const quern_profile *profile, int64_t calls);

/// The members "name" and "unit" of an event, and those that only some events have.
void json_event_members(struct output *output, const quern_profile *profile, size_t event);
/// Opens the outermost object, with its members "schema" and "events".
void json_begin(struct output *output, const quern_profile *profile, struct event_list events);
/// The members "name", "file" and "object".
void json_name_members(struct output *output, const struct breakdown_row *row);
/// The members "inclusive" and "exact", each after a comma.
void json_inclusive_members(struct output *output, const quern_profile *profile,
                            struct event_list events, const int64_t *costs, bool is_bound);
/// The members of a row of `report --json`.
void json_row_members(struct output *output, const quern_profile *profile, struct event_list events,
                      const struct breakdown_row *row);
