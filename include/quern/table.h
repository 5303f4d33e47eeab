/// What a profile holds, as tables and as walks.
///
/// A table does not depend on its profile. Its text is valid UTF-8, with U+FFFD for any other byte.
/// Where a column is named "self_EVENT", there is one for each event, such as "self_Ir".
#ifndef QUERN_TABLE_H
#define QUERN_TABLE_H

#include <quern/build.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct quern_table quern_table;

typedef enum quern_column_type {
    QUERN_COLUMN_TEXT,      ///< In `texts`.
    QUERN_COLUMN_INTEGER,   ///< In `integers`, with `scale` decimals: at 2, 125 means 1.25.
    QUERN_COLUMN_BOOLEAN,   ///< In `integers`, as 0 or 1.
    QUERN_COLUMN_REAL,      ///< In `reals`.
    QUERN_COLUMN_TEXT_LIST, ///< That of a row is in `texts`, from starts[row] up to starts[row +
                            ///< 1].
} quern_column_type;

/// Arrays with an item for each row, which last as long as the table. Only quern allocates this
/// struct, so later versions may add members at its end.
typedef struct quern_column {
    const char *name;
    quern_column_type type;
    int scale;
    const bool *is_missing; ///< The row has no such value. Its text is then "", and its number 0.
    const char *const *texts;
    const int64_t *integers;
    const double *reals;
    const size_t *starts;
} quern_column;

QUERN_API size_t quern_table_row_count(const quern_table *table);
QUERN_API size_t quern_table_column_count(const quern_table *table);
/// Both return NULL if there is no such column.
QUERN_API const quern_column *quern_table_column(const quern_table *table, size_t index);
QUERN_API const quern_column *quern_table_find(const quern_table *table, const char *name);
/// Frees `table`, which may be NULL.
QUERN_API void quern_table_free(quern_table *table);

typedef enum quern_grouping {
    QUERN_BY_FUNCTION,
    QUERN_BY_LINE,
    QUERN_BY_FILE,
    QUERN_BY_OBJECT,
    QUERN_BY_THREAD,
} quern_grouping;

/// The rows of `quern report`, by their self cost in the default event, the highest first.
/// The columns are name, file, object, calls, exact, self_EVENT and inclusive_EVENT.
/// By line they are name, file, object, line and self_EVENT.
QUERN_API quern_error *quern_profile_costs(const quern_profile *profile, quern_grouping by,
                                           quern_table **table);

typedef enum quern_direction {
    QUERN_CALLERS = 1,
    QUERN_CALLEES = 2,
    QUERN_CALLERS_AND_CALLEES = 3,
} quern_direction;

/// A row for each pair of functions of which one calls the other, the costliest first. `function`
/// is a name as for `quern calls`, or NULL for all pairs. The columns are caller, caller_file,
/// caller_object, callee, callee_file, callee_object, calls, exact and inclusive_EVENT.
QUERN_API quern_error *quern_profile_calls(const quern_profile *profile, const char *function,
                                           quern_direction direction, quern_table **table);

/// A row for each stack on each thread, the costliest first. The columns are stack, which lists
/// the functions from the outermost, and thread, calls, exact and self_EVENT.
QUERN_API quern_error *quern_profile_stacks(const quern_profile *profile, quern_table **table);

/// The rows of `quern timeline`, for a profile that was read with a `timing`. With 0 `slices` there
/// are a few of a round length. The columns are thread (only with `by_thread`), from and to in
/// nanoseconds, self_EVENT, and hottest, which goes by the default event.
QUERN_API quern_error *quern_profile_timeline(const quern_profile *profile, size_t slices,
                                              bool by_thread, quern_table **table);

/// How a figure relates to the true one.
typedef enum quern_bound {
    QUERN_EXACT,
    QUERN_UPPER_BOUND,
    QUERN_LOWER_BOUND,
    QUERN_ESTIMATE,
} quern_bound;

/// Returns what the inclusive costs are in those rows of the profile's tables that are not exact.
QUERN_API quern_bound quern_profile_bound(const quern_profile *profile);

/// Only quern allocates the next two structs, so later versions may add members at their ends.
typedef struct quern_function_costs {
    quern_function function;
    const int64_t *self, *inclusive; ///< One for each event.
    int64_t calls;                   ///< -1 if the profile has no call counts.
    bool is_exact;                   ///< If false, the inclusive costs are what `bound` says.
    quern_bound bound;
} quern_function_costs;

typedef struct quern_stack_costs {
    const quern_function *functions; ///< Outermost first.
    size_t depth;
    const char *thread;  ///< Such as "[worker tid=7]", or NULL if it is not known.
    const int64_t *self; ///< One for each event.
    int64_t calls;       ///< -1 if the profile has no call counts.
    bool is_exact;       ///< If false, the stacks were estimated from a call graph.
    quern_bound bound;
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
