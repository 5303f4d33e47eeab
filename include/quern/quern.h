/// quern reads the files that profilers write, adds them up, converts and draws them.
///
/// Functions that can fail return NULL on success, or an error that the caller frees with
/// quern_error_free(). The library never prints or exits, and has no global state: separate
/// profiles may be used from separate threads, and one that is only passed as const from several.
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

/// One line that names the file and the place, if any. It lives as long as `error`.
QUERN_API const char *quern_error_message(const quern_error *error);
/// Accepts NULL.
QUERN_API void quern_error_free(quern_error *error);

/// Makes an empty profile, which the caller frees with quern_profile_free().
QUERN_API quern_error *quern_profile_new(quern_profile **profile);
/// Accepts NULL.
QUERN_API void quern_profile_free(quern_profile *profile);

/// Receives a warning. `message` lives until the function returns.
typedef void quern_warning_fn(void *context, const char *message);

/// Zeroed options, and NULL in their place, mean the defaults.
typedef struct quern_read_options {
    const char *format;           ///< As the command's --from. NULL: tell by the content.
    quern_warning_fn *on_warning; ///< NULL: drop warnings.
    void *context;                ///< For `on_warning`.
    const char *binary;           ///< The program that XRay traced, for its names.
    const char *instr_map;        ///< Or the same names from `llvm-xray extract --symbolize`.
    unsigned threads;             ///< 0: one per processor.
    bool salvage;                 ///< Keep what precedes damage, and warn.
    bool raw_names;               ///< No demangling, and no folding of Valgrind's suffixes.
    void *reserved[16];           ///< Room for later options. Leave it zeroed.
} quern_read_options;

/// Adds the costs in the file at `path` ("-" is standard input) to `profile`.
/// After an error, `profile` may only be freed.
QUERN_API quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                          const quern_read_options *options);

/// The same for the `size` bytes of a file in memory. Messages call them `name`.
QUERN_API quern_error *quern_profile_read_memory(quern_profile *profile, const char *name,
                                                 const void *bytes, size_t size,
                                                 const quern_read_options *options);

typedef enum quern_merge_kind {
    QUERN_MERGE_BY_STACK,  ///< Equal paths add up over all threads.
    QUERN_MERGE_BY_THREAD, ///< Equal paths add up within each thread.
} quern_merge_kind;

/// Adds `from` to `into`. Events match by name. After an error, `into` may only be freed.
QUERN_API quern_error *quern_profile_merge(quern_profile *into, const quern_profile *from,
                                           quern_merge_kind kind);

typedef struct quern_write_options {
    const char *event;            ///< The only one to write. NULL: all, or else the default one.
    quern_warning_fn *on_warning; ///< Learns what the format cannot hold.
    void *context;                ///< For `on_warning`.
    bool threads;                 ///< Keep threads apart.
    bool frame_types;             ///< End folded frames in _[j], _[k] and so on.
    void *reserved[16];           ///< Leave it zeroed.
} quern_write_options;

/// Writes to `path` ("-" is standard output) in a format as the command's --to names it. The
/// file appears whole, or the old one stays. A name that ends in .gz or .zst is compressed.
QUERN_API quern_error *quern_profile_write(const quern_profile *profile, const char *path,
                                           const char *format, const quern_write_options *options);

/// Zeroed options, and NULL in their place, mean the defaults of the command `quern flame`.
typedef struct quern_flame_graph_options {
    const char *event;            ///< NULL: the default one.
    quern_warning_fn *on_warning; ///< Learns if the stacks are an estimate.
    void *context;                ///< For `on_warning`.
    const char *title, *subtitle;
    unsigned width;     ///< Of an SVG, in pixels.
    bool reverse;       ///< Start from the innermost frames.
    bool inverted;      ///< Turn the picture upside down.
    bool left_heavy;    ///< Order boxes by width instead of by name.
    void *reserved[16]; ///< Leave it zeroed.
} quern_flame_graph_options;

/// Writes SVG, or a page if `path` ends in .html. `path` is as for quern_profile_write().
QUERN_API quern_error *quern_profile_draw_flame_graph(const quern_profile *profile,
                                                      const char *path,
                                                      const quern_flame_graph_options *options);

/// Likewise for `quern graph`.
typedef struct quern_call_graph_options {
    const char *event;  ///< NULL: the default one.
    const char *focus;  ///< Draw only the function of this name, its callers and its callees.
    size_t max_nodes;   ///< 0: 40 of the functions that have at least 1% of the cost.
    void *reserved[16]; ///< Leave it zeroed.
} quern_call_graph_options;

/// Writes DOT. If `path` ends in .svg, .png or .pdf, it runs Graphviz's dot to get that.
QUERN_API quern_error *quern_profile_draw_call_graph(const quern_profile *profile, const char *path,
                                                     const quern_call_graph_options *options);

/// Events are numbered from 0. The functions that take one need it to be below this count.
QUERN_API size_t quern_event_count(const quern_profile *profile);
/// The one that the command shows unless told otherwise.
QUERN_API size_t quern_event_default(const quern_profile *profile);
/// Both live until `profile` is changed or freed. The unit is "count" where the format names none.
QUERN_API const char *quern_event_name(const quern_profile *profile, size_t event);
QUERN_API const char *quern_event_unit(const quern_profile *profile, size_t event);
/// A cost stands for cost / 10^scale. The scale is 0 unless an input had fractions.
QUERN_API int quern_event_scale(const quern_profile *profile, size_t event);
/// The sum of all self costs.
QUERN_API int64_t quern_event_total(const quern_profile *profile, size_t event);

/// Appends an event, without costs so far. `unit`, such as "nanoseconds" or "bytes", may be NULL.
QUERN_API quern_error *quern_event_add(quern_profile *profile, const char *name, const char *unit);

/// Strings that quern fills in live until the profile is changed or freed.
typedef struct quern_function {
    const char *name;          ///< May be NULL where `xray_id` is given.
    const char *file, *object; ///< NULL if unknown.
    uint32_t xray_id;          ///< 0 for none. The format "xray-profile" needs it.
    uint32_t reserved[3];      ///< Leave it zeroed.
} quern_function;

/// Gives the id of a path of calls, outermost function first. Equal paths have equal ids, which
/// stay valid while the profile holds stacks. An empty path is an error.
QUERN_API quern_error *quern_path_intern(quern_profile *profile, const quern_function *functions,
                                         size_t count, uint32_t *path);
/// Sets `*count` to the path's length, and fills in as many of its functions, outermost first,
/// as `capacity` allows. An unknown id is an error.
QUERN_API quern_error *quern_path_expand(const quern_profile *profile, uint32_t path,
                                         quern_function *functions, size_t capacity, size_t *count);
/// Adds calls, and a self cost for each event, to a path on a thread. An unknown id is an error.
QUERN_API quern_error *quern_path_add(quern_profile *profile, uint32_t path, uint64_t thread,
                                      int64_t calls, const int64_t *costs);

/// Only quern makes these two structs, so later versions may add members at their ends.
typedef struct quern_function_costs {
    quern_function function;
    const int64_t *self, *inclusive; ///< One for each event.
    int64_t calls;                   ///< -1 if the profile counts none.
    bool is_exact;                   ///< Else the inclusive costs are upper bounds.
} quern_function_costs;

typedef struct quern_stack_costs {
    const quern_function *functions; ///< Outermost first.
    size_t depth;
    const char *thread;  ///< Such as "[worker tid=7]", or NULL if it is not known.
    const int64_t *self; ///< One for each event.
    int64_t calls;       ///< -1 if the profile counts none.
    bool is_exact;       ///< Else the stacks were estimated from a call graph.
} quern_stack_costs;

/// What they get lives until they return. They return false to end the walk.
typedef bool quern_function_fn(void *context, const quern_function_costs *costs);
typedef bool quern_stack_fn(void *context, const quern_stack_costs *costs);

/// Visits every function, by falling self cost of the default event.
QUERN_API quern_error *quern_profile_walk_functions(const quern_profile *profile,
                                                    quern_function_fn *visit, void *context);
/// Visits every stack that has a cost or calls, once for each thread.
QUERN_API quern_error *quern_profile_walk_stacks(const quern_profile *profile,
                                                 quern_stack_fn *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
