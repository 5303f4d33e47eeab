// What a format gives the rest of quern, and the table of all formats.
#pragma once

#include "io/input.h"
#include "io/output.h"
#include "model/clock.h"
#include "model/comparison.h"
#include "quern/profile.h"
#include "symbols/binary.h"

/// Whether inlined functions are frames of their own. Each format has its usual way.
enum inlining {
    INLINING_AS_USUAL = QUERN_INLINING_AS_USUAL,
    INLINING_SHOWN = QUERN_INLINING_SHOWN,
    INLINING_HIDDEN = QUERN_INLINING_HIDDEN,
};

struct read_settings {
    enum detail detail;
    bool keep_labels; ///< Threads and the like; without them, more rows add up.
    /// The reader may keep its default event alone, if that is `only_event` or this is NULL.
    bool default_event_only;
    const char *only_event;
    bool keep_durations;
    bool defers_addresses; ///< A reader for which they double the work may keep only lines.
    struct time_settings time;
    bool keep_files;    ///< Of functions, even where they have to be looked up in binaries.
    bool keep_mappings; ///< And each location's symbol, address and inlining. It needs lines.
    /// Paths to take the names of traced functions from: the program, or a map made of it.
    const char *binary, *instr_map;
    struct symbol_paths symbol_paths;
    enum inlining inlining;
    bool salvage, raw_names;
    bool splits_sources;      ///< Off the frames of folded stacks, as py-spy and rbspy write them.
    const char *folded_event; ///< "NAME" or "NAME:UNIT" for their counts, or NULL.
    unsigned columns;         ///< The counts on a folded line: 1, 2, or 0 to go by the file.
    size_t piece_size;        ///< 0 for the default.
    bool portable;            ///< Do without vector instructions and other fast paths.
};

/// One input on its way into an empty profile of its own.
struct reading {
    struct input *input;
    quern_profile *profile;
    const struct read_settings *settings;
    size_t workers;
    /// Only where `starts_batch`: more files to add in the same pass, which is much faster
    /// than adding their profiles. After any error, read them one by one to learn its cause.
    const char *const *batch;
    size_t batch_count;
    struct progress *progress;
    void *shared;     ///< What the format's `begin` hook made, or NULL. Other workers use it too.
    const char *path; ///< By which the input can be opened again, or NULL.
    struct clock *clock; ///< format_read() and format_measure() give it one.
};

/// Decides about a reader's error. Under --salvage, damage becomes a warning and NULL is
/// returned, so the reader can finish with what it has. `error` may be NULL.
MUST_USE quern_error *reading_salvage(const struct reading *reading, quern_error *error);
/// Likewise, for a reader that knows whether there is anything to keep, and so to offer.
MUST_USE quern_error *reading_salvage_if(const struct reading *reading, bool has_costs,
                                         quern_error *error);

/// input_check_held() for the profile so far, and `own` bytes that the reader holds beside it.
MUST_USE static inline quern_error *reading_check_held(const struct reading *reading, size_t own)
{
    return input_is_packed(reading->input)
               ? input_check_held(reading->input, profile_bytes(reading->profile) + own)
               : NULL;
}

/// Says which formats quern reads.
MUST_USE quern_error *error_unknown_format(void);

/// For an input without single calls, where durations were asked for.
MUST_USE quern_error *error_no_durations(void);

struct write_settings {
    size_t event; ///< For formats that hold only one.
    /// Which the default event was, for formats of graphs, which get it as their first.
    size_t default_event;
    bool frame_types;
    /// Or NULL. The profile is its new side, or for a format of graphs the difference of its sides.
    const struct comparison *comparison;
    bool in_time_order; ///< The profile then has a whole timeline.
    bool by_thread;     ///< For xray-profile, which otherwise adds threads up.
};

/// What a detector goes by, the surest first. Detection tries each level in turn, so a row need
/// not know which other formats its files resemble.
enum evidence {
    EVIDENCE_MAGIC,     ///< Fixed bytes at the start.
    EVIDENCE_STRUCTURE, ///< The syntax of an encoding, such as protobuf or JSON.
    EVIDENCE_HEADER,    ///< Lines with known keys.
    EVIDENCE_LINES,     ///< The shape of the first lines.
    EVIDENCE_GUESS,     ///< Numbers that happen to fit together.
    EVIDENCE_FALLBACK,  ///< Almost any text.
    EVIDENCE_LEVELS
};

/// When a reader knows the start and the end of its input.
enum timing {
    TIMING_NONE,
    TIMING_HELD,      ///< Both, before it adds a cost.
    TIMING_STREAMED,  ///< The start by then, but the end only at last.
    TIMING_SCATTERED, ///< Both only at last.
};

/// One way in which the files of a format are laid out.
struct layout {
    enum evidence evidence;
    /// Peeks at the input. Without it, the layout is read only where its format is named.
    bool (*detect)(struct input *input);
    /// Sets the shape, the events and the costs, and for a graph the inclusive costs.
    quern_error *(*read)(const struct reading *reading);
    enum timing timing;
};

/// For a format whose inputs share something while they are loaded.
struct format_hooks {
    /// Runs before any input is opened. Unless it leaves `*shared` NULL, the others run too.
    quern_error *(*begin)(const struct read_settings *settings, void **shared);
    /// Whether one input has shown that the others were read wrongly.
    bool (*wants_retry)(const void *shared);
    /// Prepares to read them all again and warns of why, or else refuses the load.
    quern_error *(*retry)(void *shared, bool can_read_again, struct warnings *warnings);
    void (*end)(void *shared);
};

enum { MAX_FORMATS = 32, MAX_LAYOUTS = 3 };

struct format {
    const char *name;
    const char *title;  ///< For a sentence such as "quern reads ...".
    const char *family; ///< The name that it is read under with others, if not its own.

    /// Where the format is named, the last of them gets what none recognises.
    struct layout layouts[MAX_LAYOUTS];
    const struct json_format *json; ///< For the layout that json_read() reads.
    const struct format_hooks *hooks;
    const char *durations_in;   ///< Which of its files hold single calls, if any do.
    const char *file_in_folder; ///< The one to open, where a profile may be a folder.

    /// Whether a profile that was read is two sides of a comparison, with the base as its second
    /// event.
    bool (*holds_comparison)(const quern_profile *profile);

    const char *merges_as; ///< The format that a sum of this one is written in, if another.

    /// Changes nothing in the profile but its warnings.
    quern_error *(*write)(quern_profile *profile, const struct write_settings *settings,
                          struct output *output);
    const char *extensions[2]; ///< Of an output that asks for this format.
    enum shape written_shape;
    enum detail written_detail;
    bool writes_labels, writes_mappings, writes_arcs, writes_one_event, writes_comparison,
        writes_binary;

    bool writes_time_order, writes_only_time_order;

    bool omits_parameters; ///< From the names that are demangled, as its own tools do.
    /// Set if it reads batches (see struct reading). Guesses whether an input has this format.
    bool (*starts_batch)(struct input *input);
};

/// Among layouts with the same evidence, detection follows this order.
extern const struct format formats[];
extern const size_t format_count;

/// A family's name gives its first row. NULL if no format has that name.
const struct format *format_named(const char *name);
/// The format that an output's extension asks for, or NULL.
const struct format *format_of_path(const char *path);
/// The name that asks to read this row. NULL if it is not read, or an earlier row gave that name.
const char *format_read_name(const struct format *format);
/// Whether `name` is one of those.
bool format_is_read(const char *name);

/// What the hooks of all formats hold during one load. It starts zeroed.
struct format_states {
    void *shared[MAX_FORMATS]; ///< By row.
};

// Each runs the hook of its name for every format. Call formats_end() even after an error.
MUST_USE quern_error *formats_begin(struct format_states *states,
                                    const struct read_settings *settings);
bool formats_want_retry(const struct format_states *states);
MUST_USE quern_error *formats_retry(struct format_states *states, bool can_read_again,
                                    struct warnings *warnings);
void formats_end(struct format_states *states);

/// input_open(), but a folder that is a profile opens as its main file. `input` starts zeroed.
MUST_USE quern_error *format_open(struct input *input, const char *path, struct progress *progress,
                                  struct arena *arena);
/// Reads an input that is not empty, as the format `name` or, if that is NULL, as its content says.
MUST_USE quern_error *format_read(const struct reading *reading, const char *name,
                                  const struct format_states *states);
/// Likewise, but only to learn what clock_kept_extent() says. The profile is of no use afterwards.
MUST_USE quern_error *format_measure(const struct reading *reading, const char *name,
                                     const struct format_states *states, struct interval *extent);
