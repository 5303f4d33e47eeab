// Writing the result of a query in any format.
#pragma once

#include "formats/format.h"
#include "query/query.h"

struct save_settings {
    const struct format *format;
    bool frame_types, by_thread;
    bool keeps_sides; ///< A file that holds both sides stays one, where the format allows.
};

/// For a format that `writes_time_order`. It does so whenever the profile has a timeline.
static inline struct needs needs_in_time_order(struct needs needs)
{
    needs.timeline = TIMELINE_WHOLE;
    needs.labels = true;
    return needs;
}

struct needs needs_of_format(const struct format *format);

/// The format in which the sum of a profile's inputs is written, unless the user names one.
MUST_USE quern_error *format_of_sum(const quern_profile *profile, const struct format **format);

/// Refuses to send a binary format to a terminal, and keeps a text format from acting on one.
/// query_save() does so itself; call this to find out before the inputs are read.
MUST_USE quern_error *prepare_output(struct output *output, const struct format *format);

/// Brings the query to the events and the shape that the format holds, warns of what that loses,
/// and writes it. A comparison needs a format that writes one.
MUST_USE quern_error *query_save(struct query *query, const struct save_settings *settings,
                                 struct output *output);
