/// Comparing profiles, as `quern diff` does.
#ifndef QUERN_COMPARE_H
#define QUERN_COMPARE_H

#include <quern/output.h>
#include <quern/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct quern_comparison quern_comparison;

typedef struct quern_compare_options {
    const char *event;            ///< The event to judge and to sort by, or NULL for the default.
    quern_warning_fn *on_warning; ///< Receives warnings, such as that a verdict may be chance.
    void *context;                ///< Passed to `on_warning`.
    quern_grouping by;            ///< What the rows are.
    bool normalize;               ///< Scale the new side to the base's total.
    bool runs;                    ///< Each profile is one run. Compare means, and weigh the noise.
    bool has_limit;
    double limit; ///< By how many percent a gate may grow, if it `has_limit`.
    /// The functions whose inclusive costs are the gates. Without any, the total is the gate.
    const char *const *functions;
    void *reserved[16]; ///< Leave it zeroed.
} quern_compare_options;

/// Compares the sum of the profiles in `now` with that of the earlier ones in `base`. The result
/// does not depend on them, and the caller frees it.
QUERN_API quern_error *quern_compare(const quern_profile *const *base, size_t base_count,
                                     const quern_profile *const *now, size_t now_count,
                                     const quern_compare_options *options,
                                     quern_comparison **comparison);
/// Frees `comparison`, which may be NULL.
QUERN_API void quern_comparison_free(quern_comparison *comparison);

typedef enum quern_verdict {
    QUERN_HELD,
    QUERN_INCONCLUSIVE, ///< The noise of the runs leaves it open.
    QUERN_REGRESSED,
} quern_verdict;

/// Returns the worst verdict on any gate. Without a limit, any growth is a regression.
QUERN_API quern_verdict quern_comparison_verdict(const quern_comparison *comparison);

/// A row for each gate. The columns are function, which is missing for the total; base and new;
/// change, low and high; verdict; and text, which is a sentence that says it all. The change is in
/// percent, and with runs, low and high are the ends of its 95% interval.
QUERN_API quern_error *quern_comparison_gates(const quern_comparison *comparison,
                                              quern_table **table);

/// The rows that changed most come first. The columns are name, file and object; line, or else
/// base_calls, new_calls and exact; change, low, high and significant, which are about the self
/// cost; and base_self_EVENT, new_self_EVENT and, but for lines, the same of inclusive costs.
/// A side's costs are missing where it lacks the row.
QUERN_API quern_error *quern_comparison_rows(const quern_comparison *comparison,
                                             quern_table **table);

/// Writes what the command prints, in the `format` "text", "markdown" or "json". Of the options,
/// only `buffer` and the progress count.
QUERN_API quern_error *quern_comparison_write(const quern_comparison *comparison, const char *path,
                                              const char *format,
                                              const quern_write_options *options);

/// Like the functions for a profile, with colours that show the change.
QUERN_API quern_error *quern_comparison_draw_flame_graph(const quern_comparison *comparison,
                                                         const char *path,
                                                         const quern_flame_graph_options *options);
QUERN_API quern_error *quern_comparison_draw_page(const quern_comparison *comparison,
                                                  const char *path,
                                                  const quern_page_options *options);

#ifdef __cplusplus
}
#endif

#endif
