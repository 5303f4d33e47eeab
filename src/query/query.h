// The one pipeline from files, or from a profile in memory, to what a view shows:
//
//     load or open -> align the sides -> select -> normalize -> match the functions
//
// A client fills in a request, runs it, and hands `comparison` or `profile` to a view.
#pragma once

#include "analysis/compare/runs.h"
#include "analysis/transform/define.h"
#include "analysis/transform/filter.h"
#include "analysis/transform/leading_frames.h"
#include "model/comparison.h"
#include "query/load.h"

/// What a view needs of its inputs. Readers are faster for leaving the rest out.
struct needs {
    enum detail detail;
    bool labels;
    bool one_event; ///< The selected one.
    bool stacks;    ///< It will make stacks of a graph anyway.
    bool durations;
    bool sides;    ///< It compares the two sides of a file that holds both.
    bool mappings; ///< Where code lay in memory.
    bool files;    ///< Of functions.
    /// It opens the result with the filters and the normalizing, which loading thus leaves out.
    bool selects_later;
    /// It can do without a graph's addresses, or load them later. If all inputs are files, the
    /// detail may then be only lines.
    bool spares_addresses;
    /// With runs: it shows nothing but rows of this kind, so no stacks have to be kept.
    bool only_rows;
    enum breakdown_kind rows;
    enum timeline_wish timeline;
    size_t slices; ///< For TIMELINE_SLICED: so many equal ones, or with 0 a few of a round length.
};

static inline struct needs needs_of_flame_graph(bool is_page)
{
    return (struct needs){DETAIL_FUNCTIONS, .one_event = !is_page, .stacks = true, .sides = true};
}

static inline struct needs needs_of_call_graph(void)
{
    return (struct needs){DETAIL_FUNCTIONS, .one_event = true};
}

/// Which of a weight, such as bytes, and the event that counts its samples is wanted.
enum counter_choice { COUNTER_AS_NAMED, COUNTER_SAMPLES, COUNTER_WEIGHT };

/// Which costs count. A zeroed selection keeps everything.
struct selection {
    const char *event; ///< NULL for the default one.
    enum counter_choice counter;
    struct filters filters;
    struct leading_frames leading;
    /// By side, in nanoseconds, for profiles that have a timeline. One that is empty keeps all.
    struct interval times[2];
    struct definitions definitions;
    bool normalize; ///< Scale the new side to the base's total.
};

struct request {
    struct needs needs;
    struct selection selection;
    // For query_load() alone.
    struct inputs inputs[2];       ///< By side. Without a base there is no comparison.
    time_ranges times[2];          ///< By side. The two sides may have the same inputs.
    bool has_runs;                 ///< Each input is one run, and the sides are their means.
    struct load_settings settings; ///< What to keep is taken from the needs.
};

/// Frees its ranges of time, renames and filters.
void request_free(struct request *request);

/// A zeroed query is empty. Once it has run, it must not move.
struct query {
    quern_profile profile; ///< What the selection leaves. It holds the warnings of both sides.
    quern_profile base;
    struct comparison comparison; ///< Of those two, or of the profile alone.
    struct runs runs[2];          ///< By side, if the request has them.
    uint32_t event;               ///< The selected one.
    bool names_event;             ///< The request chose it.
    struct arena arena;
};

#define SCOPED_QUERY(name) SCOPED(query_free) struct query name = {0}

/// Runs a request on its inputs, of which the query then borrows nothing.
MUST_USE quern_error *query_load(struct query *query, const struct request *request);

/// Runs it on profiles in memory, which stay whole, and must outlast the query. Functions keep
/// their ids. `base` may be NULL. To narrow a selection further, open the query's own profile.
MUST_USE quern_error *query_open(struct query *query, const struct request *request,
                                 const quern_profile *whole, const quern_profile *base);

void query_free(struct query *query);

static inline bool query_compares(const struct query *query)
{
    return query->comparison.sides[BASE] != NULL;
}

// For needs that show only after loading.

/// Makes a comparison of a file that holds both sides, unless an event was chosen.
MUST_USE quern_error *query_split_sides(struct query *query);
/// Leaves both sides of a comparison with the selected event alone, and as stacks.
MUST_USE quern_error *query_compare_stacks(struct query *query);
