/// Reading profiles, adding them up, and selecting from them.
#ifndef QUERN_PROFILE_H
#define QUERN_PROFILE_H

#include <quern/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes an empty profile, which the caller frees with quern_profile_free().
QUERN_API quern_error *quern_profile_new(quern_profile **profile);
/// Frees `profile`, which may be NULL.
QUERN_API void quern_profile_free(quern_profile *profile);

/// Which costs count, and under which names. Each member stands for the command's option that it
/// names, and takes the same text.
typedef struct quern_selection {
    const char *event;                   ///< The only event to keep, or NULL to keep all.
    const char *const *define;           ///< Derived events, such as "Miss = D1mr + D1mw".
    const char *const *focus;            ///< Keep stacks with a function that matches.
    const char *const *ignore;           ///< Drop them.
    const char *const *hide;             ///< Drop the frames that match.
    const char *const *show_from;        ///< Start each stack at its outermost match.
    const char *const *include;          ///< Like `focus`, with patterns such as "java/*".
    const char *const *exclude;          ///< Like `ignore`, with those patterns.
    const char *const *labels;           ///< Keep costs with all these, such as "thread=^main$".
    const char *const *times;            ///< Keep these ranges, such as "1.5s..2s".
    const char *const *rename_functions; ///< As --mod-funcname: "s/old/new/".
    const char *const *rename_files;     ///< As --mod-filename.
    const char *name_style;
    bool fold_recursion;
    bool threads, cpus, schedulers; ///< Make frames of these, outside every stack.
    void *reserved[12];             ///< Leave it zeroed.
} quern_selection;

/// Whether inlined functions are frames of their own.
typedef enum quern_inlining {
    QUERN_INLINING_AS_USUAL, ///< As the format's own tools show them.
    QUERN_INLINING_SHOWN,    ///< Wherever the binaries tell of them, as with `--inline`.
    QUERN_INLINING_HIDDEN,   ///< Their cost goes to their hosts, as with `--no-inline`.
} quern_inlining;

/// What a profile keeps of the order in time, if its inputs have one.
typedef enum quern_timing {
    QUERN_TIMING_NONE,
    QUERN_TIMING_BOUNDED, ///< Up to 400,000 samples or spans. More are summed by short slices.
    QUERN_TIMING_EXACT,   ///< All of them, which takes about 50 bytes each.
} quern_timing;

typedef struct quern_read_options {
    const char *format;           ///< A name that --from takes, or NULL to detect the format.
    quern_warning_fn *on_warning; ///< Receives warnings. If NULL, they are dropped.
    void *context;                ///< Passed to `on_warning`.
    const char *binary;           ///< The program that XRay traced, to take function names from.
    const char *instr_map; ///< Output of `llvm-xray extract --symbolize`, instead of `binary`.
    unsigned threads;      ///< Worker threads, or 0 for one per processor.
    bool salvage;          ///< Read a damaged file up to the damage, and warn.
    bool raw_names;        ///< Do not demangle, and do not count Valgrind's f'2 as f.
    size_t columns;        ///< The counts on a folded line: 1, 2, or 0 to go by the file.
    const char *symfs;     ///< A folder that stands before the path of every profiled binary.
    const char *home;      ///< A folder whose `.debug` is perf's cache of binaries, as `$HOME` is.
    size_t inlining;       ///< A quern_inlining.
    /// Applies to what is read. Unlike quern_profile_select(), this needs no timeline for any
    /// ranges of time, and measures them in each input.
    const quern_selection *selection;
    size_t timing;                  ///< A quern_timing.
    const char *folded_event;       ///< What the counts of folded stacks are, as "NAME:UNIT".
    quern_progress_fn *on_progress; ///< Gets `context` too.
    void *reserved[8];              ///< Room for later options. Leave it zeroed.
} quern_read_options;

/// Adds the costs in the file at `path` ("-" is standard input) to `profile`.
/// After an error, `profile` may only be freed.
QUERN_API quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                          const quern_read_options *options);

/// Likewise for several files, which are read side by side and added in their order.
QUERN_API quern_error *quern_profile_read_files(quern_profile *profile, const char *const *paths,
                                                size_t count, const quern_read_options *options);

/// Like quern_profile_read(), but reads the `size` bytes at `bytes`. Errors and warnings use
/// `name` in place of a file name.
QUERN_API quern_error *quern_profile_read_memory(quern_profile *profile, const char *name,
                                                 const void *bytes, size_t size,
                                                 const quern_read_options *options);

typedef enum quern_merge_kind {
    QUERN_MERGE_BY_STACK,  ///< Add up equal stacks across all threads.
    QUERN_MERGE_BY_THREAD, ///< Add up equal stacks only within each thread.
} quern_merge_kind;

/// Adds the costs of `from` to `into`, matching their events by name.
/// After an error, `into` may only be freed.
QUERN_API quern_error *quern_profile_merge(quern_profile *into, const quern_profile *from,
                                           quern_merge_kind kind);

/// Hands over what quern_profile_merge() has to warn of. Otherwise the next read does.
QUERN_API void quern_profile_take_warnings(quern_profile *profile, quern_warning_fn *on_warning,
                                           void *context);

/// Makes `*part` a new profile with what the selection keeps, which the caller frees. `profile`
/// stays whole. The selection may have one range of time, if `profile` was read with a `timing`.
/// `on_warning` may be NULL.
QUERN_API quern_error *quern_profile_select(const quern_profile *profile,
                                            const quern_selection *selection,
                                            quern_warning_fn *on_warning, void *context,
                                            quern_profile **part);

/// Returns the number of events. They are numbered from 0, and every `event` argument below must
/// be less than this number.
QUERN_API size_t quern_event_count(const quern_profile *profile);
/// Returns the event that the command shows without --event.
QUERN_API size_t quern_event_default(const quern_profile *profile);
/// An event's name and unit are valid until `profile` is changed or freed. The unit is "count" if
/// the format names none.
QUERN_API const char *quern_event_name(const quern_profile *profile, size_t event);
QUERN_API const char *quern_event_unit(const quern_profile *profile, size_t event);
/// Returns the number of decimals in the event's costs: at a scale of 2, the cost 125 means 1.25.
/// The scale is 0 unless an input had fractions.
QUERN_API int quern_event_scale(const quern_profile *profile, size_t event);
/// False for an event that is not charged to calls, such as Valgrind's AcCost1. Its inclusive
/// costs then repeat the self costs.
QUERN_API bool quern_event_has_inclusive(const quern_profile *profile, size_t event);
/// Returns the sum of all self costs of the event.
QUERN_API int64_t quern_event_total(const quern_profile *profile, size_t event);

#ifdef __cplusplus
}
#endif

#endif
