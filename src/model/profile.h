// The profile: events, functions, and costs in one of two shapes. Records refer to each other
// by index, and to text by its id in `strings`, where 0 means none.
#pragma once

#include "base/dense_set.h"
#include "base/pool.h"
#include "base/warnings.h"
#include "model/graph.h"
#include "model/mappings.h"
#include "model/timeline.h"
#include "model/tree.h"

enum { MAX_EVENTS = 1024, MAX_SCALE = 9, MAX_DESCRIPTIONS = 64 };

struct event {
    uint32_t name, long_name, unit;
    uint32_t counted_by; ///< The name of the event that counts this weight's samples.
    int scale;           ///< A cost stands for cost / 10^scale.
    uint32_t divisor;    ///< Unless it is 0, also divided by this: the costs are means of runs.
    uint64_t frequency;  ///< Costs per second, for ticks of a known length.
    bool is_required;    ///< Inputs that have such events must all have the same ones.
    bool is_derived;     ///< Computed by a formula. These follow the stored events.
    bool is_self_only;   ///< Calls carry none of it, so views repeat the self cost as the inclusive
                         ///< one.
};

struct formula {
    uint32_t name, long_name, text;
};

struct function {
    uint32_t name, file, object;
};

/// What makes two nodes of the graph the same.
struct node {
    uint32_t function;
    uint32_t level;      ///< Valgrind's recursion level: 1 for the outermost activation.
    uint32_t chain;      ///< In `chains`: the names of its callers, nearest first.
    uint32_t labels;     ///< In `label_sets`.
    uint32_t file;       ///< The function's or, where the input gives it none, the code's.
    uint32_t is_inlined; ///< Into its callers. Only a reader tells.
};

enum frame_type {
    FRAME_PLAIN,
    FRAME_JIT,
    FRAME_INLINED,
    FRAME_KERNEL,
    FRAME_INTERPRETED,
    FRAME_C1,
    FRAME_WAKER,
    FRAME_NATIVE,
    FRAME_CPP,
    FRAME_LEADING, ///< A CPU, a scheduling policy or a thread, outside the stack proper.
    FRAME_CLASS,   ///< What was allocated or locked, as a last frame.
    FRAME_TYPES,
};

struct location {
    uint32_t function, file;
    uint64_t address; ///< With a symbol, from the start of its mapping.
    uint32_t line;
    uint32_t type : 4;             ///< An enum frame_type.
    uint32_t is_inlined : 1;       ///< Into the frame before it, whose address it shares.
    uint32_t symbol : SYMBOL_BITS; ///< In `mappings`, which gives its mapping; or 0.
};
_Static_assert(FRAME_TYPES <= 1 << 4 && sizeof(struct location) == 24, "a key has no padding");

struct label {
    uint32_t key, text;
    uint32_t is_number, unit;
    int64_t number;
};

/// The keys of the labels that quern itself gives meaning to.
#define LABEL_THREAD_NAME "thread"
#define LABEL_THREAD_ID "tid"
#define LABEL_PROCESS_ID "pid"
#define LABEL_CPU "cpu"
#define LABEL_SCHEDULER "sched"

struct row {
    uint32_t stack, labels;
};

/// The stack shape, as samplers and tracers hold it.
struct stacks {
    DENSE_SET(struct location) locations;
    struct tree tree; ///< Keyed by location. No row has the root for its stack.
    SET(struct row) rows;
    /// By stack: its row plus one, of the first `rows_by_stack` rows. It stands in for their index
    /// until a stack has a second row.
    index_array row_of_stack;
    size_t rows_by_stack;
    cost_array costs; ///< Self costs, a row each.
    cost_array calls; ///< One per row.
    /// Of each call that returned, by row, where that was asked for. Later rows have none.
    ARRAY(cost_array) durations;
    struct timeline timeline; ///< Where that was asked for.
    bool is_borrowed;         ///< From another profile: see share.h.
};

enum shape { SHAPE_EMPTY, SHAPE_GRAPH, SHAPE_STACKS };

/// A sampler took one sample for each `period` of an event, such as 10,000,000 nanoseconds of cpu.
struct sampling {
    uint32_t event_name, unit; ///< In `strings`; 0 if the input does not say.
    int64_t period;
};

/// How a figure that is not exact relates to the true one.
enum bound { BOUND_UPPER, BOUND_LOWER, BOUND_ESTIMATE };

/// What was read, for headings and for writers.
struct origin {
    const char *format; ///< The inputs' format, or NULL if they differ.
    uint32_t first_input, requiring_input, command, creator;
    uint32_t time_ranges;     ///< As they were written, with ", " between them.
    uint32_t unread_events;   ///< The names, each before a blank, of those that were not asked for.
    index_array descriptions; ///< Of the first input.
    struct sampling sampling; ///< Of the first input that says, with the longest period of any.
    /// In nanoseconds, or 0: when the first recording began, since 1970, and how long all took.
    int64_t start_time, duration;
    size_t inputs, parts;
    int64_t modified; ///< When the newest input was written, or 0.
    unsigned columns; ///< The enum columns that any input has.
    bool counts_calls;
    bool has_full_chains; ///< Every node's callers reach a root, so the graph has exact stacks.
    bool is_estimate;     ///< The stacks were estimated from a graph.
    /// Of the inclusive costs that are marked. Any but BOUND_UPPER marks all calls too, and in
    /// stacks all functions.
    enum bound bound;
    bool is_salvaged;
    bool has_time_range, has_filters; ///< Why there are unfiltered totals.
    /// A location's address is the number that the tracer gave its function.
    bool has_function_ids;
    /// The stacks were made of a graph whose functions are shown with the file of their code.
    bool has_code_files;
};

struct quern_profile {
    enum shape shape;
    struct pool strings;
    struct pool label_sets; ///< Each entry is an array of struct label.
    ARRAY(struct event) events;
    ARRAY(struct formula) formulas;
    size_t default_event;
    cost_array totals;            ///< One per event; see profile_sum_totals().
    cost_array unfiltered_totals; ///< Empty unless a filter was applied.
    DENSE_SET(struct function) functions;
    struct mappings mappings;
    ARRAY(bool)
    is_absent; ///< By function: a selection left none of it. Later functions are present.

    struct graph graph; ///< Its `detail` holds for either shape.
    DENSE_SET(struct node) nodes;
    struct pool chains; ///< Each entry is an array of string ids.
    // By function. These are computed for each input and then added, since the rule for recursion
    // does not commute with adding.
    cost_array inclusive; ///< A row each.
    cost_array calls;
    ARRAY(bool) is_bound; ///< The inclusive costs are not exact: see `origin.bound`.

    struct stacks stacks;

    struct origin origin;
    struct warnings warnings;

    bool borrows_tables, borrows_graph; ///< From another profile: see share.h.
};

#define SCOPED_PROFILE(name) SCOPED(profile_clear) quern_profile name = {0}

/// Frees everything and leaves an empty profile. A zeroed profile is empty too.
void profile_clear(quern_profile *profile);
/// About what its tables and stacks take in memory, which is known at once. See graph_bytes().
size_t profile_bytes(const quern_profile *profile);
/// Its two parts, for a reader that fills them on two threads.
size_t profile_table_bytes(const quern_profile *profile);
size_t stacks_bytes(const struct stacks *stacks);
void profile_clear_graph(quern_profile *profile);
void stacks_free(struct stacks *stacks);

/// Hands over the stacks, and leaves the profile without any.
static inline struct stacks profile_take_stacks(quern_profile *profile)
{
    struct stacks stacks = profile->stacks;
    profile->stacks = (struct stacks){0};
    return stacks;
}

static inline size_t event_count(const quern_profile *profile)
{
    return profile->events.count;
}

/// The text is followed by a NUL.
static inline struct span profile_text(const quern_profile *profile, uint32_t id)
{
    return pool_get(&profile->strings, id);
}

/// Bytewise order of two strings.
static inline int profile_compare_text(const quern_profile *profile, uint32_t a, uint32_t b)
{
    return a == b ? 0 : span_compare(profile_text(profile, a), profile_text(profile, b));
}

static inline struct span function_name(const quern_profile *profile, uint32_t function)
{
    return profile_text(profile, profile->functions.items[function].name);
}

static inline bool function_is_present(const quern_profile *profile, size_t function)
{
    return function >= profile->is_absent.count || !profile->is_absent.items[function];
}

/// Marks the functions that no node and no location names.
MUST_USE quern_error *profile_mark_absent(quern_profile *profile);

/// By name, then file, then object: the order that breaks every tie.
int function_compare(const quern_profile *profile, uint32_t a, uint32_t b);

struct chain {
    const uint32_t *names;
    size_t count;
};

static inline struct chain profile_chain(const quern_profile *profile, uint32_t id)
{
    struct span bytes = pool_get(&profile->chains, id);
    return (struct chain){id ? (const void *)bytes.data : NULL, bytes.size / sizeof(uint32_t)};
}

struct label_set {
    const struct label *labels;
    size_t count;
};

static inline struct label_set profile_labels(const quern_profile *profile, uint32_t id)
{
    struct span bytes = pool_get(&profile->label_sets, id);
    return (struct label_set){id ? (const void *)bytes.data : NULL,
                              bytes.size / sizeof(struct label)};
}

/// By their texts and numbers. The first suits sort_items().
int label_compare(const void *a, const void *b, void *profile);
int label_set_compare(const quern_profile *profile, uint32_t a, uint32_t b);

/// The innermost location of a stack.
static inline const struct location *stack_location(const quern_profile *profile, uint32_t stack)
{
    return &profile->stacks.locations.items[tree_at(&profile->stacks.tree, stack).key];
}

static inline struct mapping location_mapping(const quern_profile *profile,
                                              const struct location *location)
{
    return mapping_at(&profile->mappings, symbol_at(&profile->mappings, location->symbol).mapping);
}

/// Where its function is defined, or 0. Its line may lie in a file that was inlined there.
static inline uint32_t location_own_file(const quern_profile *profile,
                                         const struct location *location)
{
    uint32_t file = profile->functions.items[location->function].file;
    return file ? file : symbol_at(&profile->mappings, location->symbol).file;
}

/// With the address that the linker gave it, which means something without the mappings; or 0.
struct position location_position(const quern_profile *profile, const struct location *location);

static inline int64_t *row_costs(const quern_profile *profile, size_t row)
{
    return cost_row(&profile->stacks.costs, event_count(profile), row);
}

static inline bool profile_has_exact_stacks(const quern_profile *profile)
{
    return !profile->origin.is_estimate &&
           (profile->shape == SHAPE_STACKS || profile->origin.has_full_chains);
}

/// What a figure is, if it is not exact.
static inline enum bound profile_bound(const quern_profile *profile)
{
    return profile->origin.is_estimate ? BOUND_ESTIMATE : profile->origin.bound;
}

/// "upper", "lower" or "estimate".
const char *bound_name(enum bound bound);
/// Fails for any other text.
bool bound_named(struct span name, enum bound *bound);

/// Sets `totals` to the sum of the self costs.
MUST_USE quern_error *profile_sum_totals(quern_profile *profile);
