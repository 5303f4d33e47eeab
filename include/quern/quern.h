/// quern reads the files that profilers write, adds them up, converts and draws them.
///
/// Functions that can fail return NULL on success, or an error that the caller frees with
/// quern_error_free(). The library never prints or exits, and has no global state. Different
/// threads may use different profiles, or share one that they only pass as const.
///
/// An event is what a profiler measured, such as instructions or samples, and a cost is an amount
/// of it. A function's self cost is that of its own code. Its inclusive cost adds all it calls.
#ifndef QUERN_QUERN_H
#define QUERN_QUERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUERN_API __attribute__((visibility("default")))

typedef struct quern_error quern_error;
typedef struct quern_profile quern_profile;

/// The library's version, such as "0.1.0".
QUERN_API const char *quern_version(void);

/// Returns a one-line message, with the file and the place in it if the error has them.
/// The string is valid until `error` is freed.
QUERN_API const char *quern_error_message(const quern_error *error);
/// Frees `error`, which may be NULL.
QUERN_API void quern_error_free(quern_error *error);

/// Makes an empty profile, which the caller frees with quern_profile_free().
QUERN_API quern_error *quern_profile_new(quern_profile **profile);
/// Frees `profile`, which may be NULL.
QUERN_API void quern_profile_free(quern_profile *profile);

/// Receives a warning. `message` is valid only during the call.
typedef void quern_warning_fn(void *context, const char *message);

/// Whether inlined functions are frames of their own.
typedef enum quern_inlining {
    QUERN_INLINING_AS_USUAL, ///< As the format's own tools show them.
    QUERN_INLINING_SHOWN,    ///< Wherever the binaries tell of them, as with `--inline`.
    QUERN_INLINING_HIDDEN,   ///< Their cost goes to their hosts, as with `--no-inline`.
} quern_inlining;

/// For the defaults, pass NULL or a struct filled with zeros. This holds for all options below.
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
    void *reserved[12];    ///< Room for later options. Leave it zeroed.
} quern_read_options;

/// Adds the costs in the file at `path` ("-" is standard input) to `profile`.
/// After an error, `profile` may only be freed.
QUERN_API quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                          const quern_read_options *options);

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

typedef struct quern_write_options {
    /// The only event to write. If NULL, all are written, or the default event if the format
    /// holds only one.
    const char *event;
    quern_warning_fn *on_warning; ///< Receives warnings about what the format cannot hold.
    void *context;                ///< Passed to `on_warning`.
    bool threads;                 ///< Keep threads apart.
    bool frame_types;             ///< In folded output, add type suffixes such as _[k] to frames.
    void *reserved[16];           ///< Leave it zeroed.
} quern_write_options;

/// Writes `profile` to `path` ("-" is standard output). `format` is a name that the command's --to
/// takes, such as "pprof". An existing file is replaced only once the new one is complete. The
/// output is compressed if `path` ends in .gz or .zst. Binary output to a terminal is an error.
QUERN_API quern_error *quern_profile_write(const quern_profile *profile, const char *path,
                                           const char *format, const quern_write_options *options);

/// The defaults are those of the command `quern flame`.
typedef struct quern_flame_graph_options {
    const char *event;            ///< The event to draw, or NULL for the default event.
    quern_warning_fn *on_warning; ///< Receives warnings, such as that the stacks are estimated.
    void *context;                ///< Passed to `on_warning`.
    const char *title, *subtitle;
    unsigned width;     ///< The width of an SVG in pixels, or 0 for the default.
    bool reverse;       ///< Start from the innermost frames.
    bool inverted;      ///< Turn the picture upside down.
    bool left_heavy;    ///< Order boxes by width instead of by name.
    void *reserved[16]; ///< Leave it zeroed.
} quern_flame_graph_options;

/// Draws a flame graph as SVG, or as an HTML page if `path` ends in .html. The file is written
/// as by quern_profile_write().
QUERN_API quern_error *quern_profile_draw_flame_graph(const quern_profile *profile,
                                                      const char *path,
                                                      const quern_flame_graph_options *options);

/// The defaults are those of the command `quern graph`.
typedef struct quern_call_graph_options {
    const char *event; ///< The event to draw, or NULL for the default event.
    const char *focus; ///< Draw only the function of this name, its callers and its callees.
    /// The most functions to draw. If 0, up to 40 are drawn, of those with at least 1% of the cost.
    size_t max_nodes;
    void *reserved[16]; ///< Leave it zeroed.
} quern_call_graph_options;

/// Draws a call graph in the DOT language. If `path` ends in .svg, .png or .pdf, it runs
/// Graphviz's dot to make that picture instead.
QUERN_API quern_error *quern_profile_draw_call_graph(const quern_profile *profile, const char *path,
                                                     const quern_call_graph_options *options);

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

/// Adds an event whose costs start at 0. `unit`, such as "nanoseconds" or "bytes", may be NULL.
QUERN_API quern_error *quern_event_add(quern_profile *profile, const char *name, const char *unit);

/// When quern fills in this struct, the strings are valid until the profile is changed or freed.
typedef struct quern_function {
    const char *name;          ///< May be NULL where `xray_id` is given.
    const char *file, *object; ///< NULL if unknown.
    uint32_t xray_id;          ///< XRay's function id, or 0. Writing "xray-profile" needs it.
    uint32_t reserved[3];      ///< Leave it zeroed.
} quern_function;

/// A path is a stack: `count` functions, outermost first, each of which calls the next. This sets
/// `*path` to its id, which is the same for equal paths. An empty path is an error. Ids stay valid
/// as long as the profile holds stacks; adding a call graph to it turns it into a call graph.
QUERN_API quern_error *quern_path_intern(quern_profile *profile, const quern_function *functions,
                                         size_t count, uint32_t *path);
/// Sets `*count` to the path's length, and fills in as many of its functions, outermost first,
/// as `capacity` allows. An unknown id is an error.
QUERN_API quern_error *quern_path_expand(const quern_profile *profile, uint32_t path,
                                         quern_function *functions, size_t capacity, size_t *count);
/// Adds `calls` and `costs` to a path on the thread with the id `thread`. `costs` has one self cost
/// for each event. An unknown path id is an error.
QUERN_API quern_error *quern_path_add(quern_profile *profile, uint32_t path, uint64_t thread,
                                      int64_t calls, const int64_t *costs);

/// Only quern allocates the next two structs, so later versions may add members at their ends.
typedef struct quern_function_costs {
    quern_function function;
    const int64_t *self, *inclusive; ///< One for each event.
    int64_t calls;                   ///< -1 if the profile has no call counts.
    bool is_exact;                   ///< If false, the inclusive costs are upper bounds.
} quern_function_costs;

typedef struct quern_stack_costs {
    const quern_function *functions; ///< Outermost first.
    size_t depth;
    const char *thread;  ///< Such as "[worker tid=7]", or NULL if it is not known.
    const int64_t *self; ///< One for each event.
    int64_t calls;       ///< -1 if the profile has no call counts.
    bool is_exact;       ///< If false, the stacks were estimated from a call graph.
} quern_stack_costs;

/// Callbacks for the walks below. `costs` is valid only during the call. Return true to go on, or
/// false to end the walk.
typedef bool quern_function_fn(void *context, const quern_function_costs *costs);
typedef bool quern_stack_fn(void *context, const quern_stack_costs *costs);

/// Visits every function, starting with the highest self cost in the default event.
QUERN_API quern_error *quern_profile_walk_functions(const quern_profile *profile,
                                                    quern_function_fn *visit, void *context);
/// Visits every stack that has a cost or calls, once for each thread.
QUERN_API quern_error *quern_profile_walk_stacks(const quern_profile *profile,
                                                 quern_stack_fn *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
