// What the writers of Callgrind and of Cachegrind share.
#pragma once

#include "formats/format.h"

/// The form of a name that reads back the same: on one line, without blanks at its ends, and
/// "???" if it is empty.
MUST_USE quern_error *line_text(struct arena *arena, struct span text, struct span *clean);

/// With an underscore for each blank.
void write_event_name(struct output *output, struct span name);
/// The "events:" line, of the stored events.
MUST_USE quern_error *write_events(struct output *output, const quern_profile *profile);
/// "KEY: text", on one line.
MUST_USE quern_error *write_header(struct output *output, const char *key, struct span text);

/// Each cost after a blank, and a line end. With `wraps` a negative one is written plus 2^64.
void write_cost_list(struct output *output, const int64_t *costs, size_t count, bool wraps);
