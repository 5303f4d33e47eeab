// The state that joins the tokens of all pieces, shared by the files of the reader:
//   read.c     runs the pieces
//   tokens.c   names, cost lines, calls and jumps
//   prefetch.c what their names will need, ahead of time
//   headers.c  header lines, dialects, totals, and what a file must end with
//   comments.c what quern's own dialect says in comments
//   finish.c   turns the nodes as written into the profile's nodes and costs, with
//              suffixes.c for Valgrind's names and callees.c for other producers' calls
//   xdebug.c   Xdebug's blocks as exact stacks
#pragma once

#include "base/workers.h"
#include "formats/callgrind/name_ids.h"
#include "formats/callgrind/scan.h"
#include "formats/format.h"

enum dialect {
    DIALECT_GENERIC,
    DIALECT_VALGRIND,
    DIALECT_QUERN,
    DIALECT_CACHEGRIND,
    DIALECT_XDEBUG
};

/// A function as the file names it.
struct raw_node {
    uint32_t name;         ///< In the reader's `names`, suffixes and all.
    uint32_t object, file; ///< In the profile's strings.
    uint32_t variant; ///< In quern's dialect the name's definition; in Cachegrind the code's file.
    uint32_t labels;
    uint32_t follows_fault; ///< Read while a fault was waiting; dropped if that fault stands.
};

enum node_use { NODE_HAS_BLOCK = 1, NODE_HAS_LINES = 2, NODE_IS_CALLED = 4 };

/// A name without its suffixes. Its members are in the profile's strings and chains.
struct split_name {
    uint32_t base, level, chain;
    // What quern's comments add.
    bool is_inlined;
    bool is_unfiled;    ///< The block's file is only shown, and is no part of the function.
    bool has_code_file; ///< Which is not the block's.
    uint32_t code_file;
};

/// A "# figures:" comment.
struct stated_inclusive {
    uint32_t node;
    int64_t calls;
    bool is_bound;
};

/// A self cost or a call in one of Xdebug's blocks.
struct xdebug_entry {
    uint32_t file, line;
    uint32_t callee; ///< A raw node, then the block it claimed; NO_INDEX for a self cost.
    uint32_t costs;  ///< A self cost's row.
};

struct xdebug_block {
    uint32_t node, first_entry;
};

struct xdebug {
    bool is_broken; ///< The blocks do not nest, so there are no stacks.
    bool has_open_block;
    ARRAY(struct xdebug_block) blocks;
    ARRAY(struct xdebug_entry) entries;
    cost_array costs;
    index_array unclaimed;
    size_t run_start; ///< In `unclaimed`, which keeps the roots of earlier runs.
};

/// Where the cost lines stand.
struct place {
    uint32_t object, function_file, line_file;
    bool has_function_file;
    struct raw_node function;
    uint32_t node; ///< Of `function`, or NO_INDEX until it is needed.
    uint32_t callee_object, callee_file, jump_file; ///< NO_INDEX for the default.
    struct name callee, jump_function;              ///< `text` is NO_INDEX for none.
    uint64_t base[MAX_POSITIONS];
};

struct part {
    bool is_open;         ///< There is data that no totals: has vouched for.
    cost_array start;     ///< The running totals when the part began.
    uint32_t *event_of;   ///< By cost column, or NULL if in the profile's order.
    index_array columns;  ///< Holds `event_of`.
    cost_array stated;    ///< By totals:, in column order.
    uint64_t stated_line; ///< 0 if none waits to be checked.
};

struct reader {
    const struct reading *reading;
    const struct input *input; ///< The reading's, or a later one of its batch.
    quern_profile *profile;
    struct scan scans[MAX_WORKERS];
    _Atomic struct scan_layout shared_layout; ///< The workers' best guess.
    struct scan_layout layout;
    unsigned columns[MAX_POSITIONS]; ///< An enum column for each position.
    uint64_t lines_before, line;
    size_t graph_size; ///< In bytes, when it was last measured.
    uint64_t next_measured_line;

    enum dialect dialect;
    bool has_events, has_command, has_callgrind_header;
    bool is_unusual;     ///< There was a line that Cachegrind itself does not write there.
    bool ends_in_totals; ///< The last header so far is a totals: line.
    bool has_summary;    ///< In Cachegrind, and in Xdebug's current run.
    bool counts_no_calls, has_arcs, has_counted_call;
    /// A fault that only Cachegrind or Xdebug would have, in case the file stays one.
    quern_error *waiting_fault;
    uint64_t first_fraction_line, fraction_lines;
    uint32_t labels;
    struct pool long_name_events;
    index_array long_names; ///< By id in `long_name_events`.
    struct part part;
    cost_array totals;

    struct pool names;
    struct name_ids ids;
    index_array plain_names;         ///< By name: its string, if that is known to have no suffix.
    ARRAY(struct split_name) splits; ///< By definition; `base` is 0 without a "# split:".
    ARRAY(struct stated_inclusive) stated;
    cost_array stated_costs;
    index_array spellings;   ///< By string as it is written: what it stands for, or 0.
    uint32_t place_of_first; ///< Among the events.

    struct place place;
    /// The calls=, jump= or jcnd= that the next cost line belongs to.
    struct token pending;
    bool has_pending;
    struct position pending_target;
    int64_t pending_executed;

    DENSE_SET(struct raw_node) nodes;
    ARRAY(uint8_t) uses; ///< A set of enum node_use per node.
    struct graph graph;
    struct node_records block; ///< What the current node has gained, to be stored in one piece.
    struct xdebug xdebug;
};

static inline bool is_valgrind_like(const struct reader *reader)
{
    return reader->dialect == DIALECT_VALGRIND || reader->dialect == DIALECT_QUERN;
}

// tokens.c
MUST_USE quern_error *read_token(struct reader *reader, const struct token *token,
                                 const int64_t *numbers);
/// Stores the current block. The next cost line starts another.
MUST_USE quern_error *reader_leave_function(struct reader *reader);
MUST_USE quern_error *reader_reset_place(struct reader *reader);
MUST_USE quern_error *reader_current_node(struct reader *reader, uint32_t *node);

// prefetch.c
/// Fetches into the cache what the next of the scan's `functions`, from `*next` on, will need.
/// Returns the token that follows them, or SIZE_MAX if no more need be fetched.
size_t prefetch_functions(const struct reader *reader, const struct scan *scan, size_t *next);

// headers.c
MUST_USE quern_error *read_header(struct reader *reader, struct span line);
MUST_USE quern_error *parse_cost_list(struct span text, cost_array *costs);
MUST_USE quern_error *read_new_run(struct reader *reader);
/// Call it for every cost line that follows a summary: line.
MUST_USE quern_error *note_data_after_summary(struct reader *reader);
/// A calls= line that the dialect would not write makes the file generic.
void drop_to_generic(struct reader *reader);
/// Refuses a last line without a line end, where that shows a cut. `token` is the line's.
MUST_USE quern_error *check_unterminated(const struct reader *reader, const struct token *token);
MUST_USE quern_error *check_ending(struct reader *reader);
void apply_long_names(struct reader *reader);

// comments.c
MUST_USE quern_error *read_comment(struct reader *reader, struct span line);
/// Does what has to wait until the profile is whole.
MUST_USE quern_error *apply_comments(const struct reader *reader);

// suffixes.c
/// Interns a name in `names`. One that cannot have suffixes is settled at once.
MUST_USE quern_error *intern_valgrind_name(struct reader *reader, struct span text, uint32_t hash,
                                           uint32_t *name);
MUST_USE quern_error *split_suffixes(struct reader *reader, struct split_name *names);

// callees.c
/// Points each callee that has no block at the function it means, and every other node at itself.
MUST_USE quern_error *resolve_callees(const struct reader *reader, uint32_t *meant);

// xdebug.c
MUST_USE quern_error *xdebug_add_self(struct reader *reader, struct position position,
                                      const int64_t *costs);
MUST_USE quern_error *xdebug_add_call(struct reader *reader, struct position site, uint32_t callee);
MUST_USE quern_error *xdebug_close_block(struct reader *reader);
MUST_USE quern_error *xdebug_build_stacks(struct reader *reader);
MUST_USE quern_error *xdebug_warn_of_fibers(struct reader *reader);
void xdebug_free(struct xdebug *xdebug);

// finish.c
MUST_USE quern_error *reader_function(struct reader *reader, uint32_t node, struct split_name name,
                                      uint32_t *function);
MUST_USE quern_error *reader_finish(struct reader *reader);
