// What a format gives the rest of quern, and the table of all formats.
#pragma once

#include "io/input.h"
#include "io/output.h"
#include "model/comparison.h"

struct read_settings {
    enum detail detail;
    bool keep_labels; ///< Threads and the like; without them, more rows add up.
    /// The reader may keep its default event alone, if that is `only_event` or this is NULL.
    bool default_event_only;
    const char *only_event;
    bool keep_durations;
    /// Paths to take the names of traced functions from: the program, or a map made of it.
    const char *binary, *instr_map;
    const struct xray_names *xray_names; ///< May be NULL.
    bool salvage, raw_names;
    size_t piece_size; ///< 0 for the default.
    bool portable;     ///< Do without vector instructions and other fast paths.
};

/// One input on its way into an empty profile of its own.
struct reading {
    struct input *input;
    quern_profile *profile;
    const struct read_settings *settings;
    size_t workers;
    /// Only for the format "cachegrind": more files to add in the same pass, which is much faster
    /// than adding their profiles. After any error, read them one by one to learn its cause.
    const char *const *batch;
    size_t batch_count;
    struct progress *progress;
};

/// Decides about a reader's error. Under --salvage, damage becomes a warning and NULL is
/// returned, so the reader can finish with what it has. `error` may be NULL.
MUST_USE quern_error *reading_salvage(const struct reading *reading, quern_error *error);

/// Says which formats quern reads.
MUST_USE quern_error *error_unknown_format(void);

/// For an input without single calls, where durations were asked for.
MUST_USE quern_error *error_no_durations(void);

struct write_settings {
    size_t event; ///< For formats that hold only one.
    bool frame_types;
    /// Or NULL. The profile is its new side, or for a format of graphs the difference of its sides.
    const struct comparison *comparison;
    bool by_thread; ///< For xray-profile, which otherwise adds threads up.
};

struct format {
    const char *name;
    /// Peeks at the input.
    bool (*detect)(struct input *input);
    /// Sets the shape, the events and the costs, and for a graph the inclusive costs.
    quern_error *(*read)(const struct reading *reading);

    /// Whether a profile that was read is two sides of a comparison, with the base as its second
    /// event.
    bool (*holds_comparison)(const quern_profile *profile);

    const char *merges_as; ///< The format that a sum of this one is written in, if another.

    /// Changes nothing in the profile but its warnings.
    quern_error *(*write)(quern_profile *profile, const struct write_settings *settings,
                          struct output *output);
    enum shape written_shape;
    enum detail written_detail;
    bool writes_labels, writes_arcs, writes_one_event, writes_comparison;
    bool has_durations;        ///< Its reader can keep them.
    const char *extensions[2]; ///< Of an output that asks for this format.
};

/// In the order of detection. A name may have several rows; the first one is its main row.
extern const struct format formats[];
extern const size_t format_count;

/// NULL if no format has that name.
const struct format *format_named(const char *name);

/// Reads an input that is not empty, as the format `name` or, if that is NULL, as its content says.
MUST_USE quern_error *format_read(const struct reading *reading, const char *name);
