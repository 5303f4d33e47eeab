// All stacks, with several columns of costs, as a page holds them.
#pragma once

#include "analysis/views/stack_tree.h"

/// The function of a frame that stands for those that were cut out.
#define FUNCTION_CUT NO_INDEX

struct table_frame {
    uint32_t function; ///< Of the new side.
    uint32_t type;
    struct position position; ///< Only in a table that has positions.
};

struct table_row {
    uint32_t stack, thread;
};

struct stack_table {
    SET(struct table_frame) frames;
    struct tree tree; ///< Keyed by frame.
    SET(struct table_row) rows;
    size_t width;
    cost_array costs;       ///< A row each.
    ARRAY(bool) is_cut_out; ///< By function: some stack has lost a frame of it. Empty if none has.
    index_array row_of;     ///< By row of a profile that has a timeline: its own, or NO_INDEX.
    bool is_estimate, has_types, has_positions;
    bool keeps_empty_rows; ///< In a heap they may hold something at another time.
    bool counts_calls;     ///< In its last column.
};

/// For a profile of stacks, with a column for each event. `thread_of` is by label set, or NULL.
/// The caller sets `has_positions`, or else frames differ only by function and type.
MUST_USE quern_error *stack_table_of_events(struct stack_table *table, const quern_profile *profile,
                                            const uint32_t *thread_of);
/// For any profile, with a column for the event and, in a comparison, one for the base.
MUST_USE quern_error *stack_table_of_event(struct stack_table *table,
                                           const struct comparison *comparison, size_t event);

/// How many numbers describe it.
size_t stack_table_size(const struct stack_table *table);

/// Cuts the middle out of the lightest stacks until about `most_numbers` describe the table. Each
/// keeps its leaf and its leading frames, so self costs stay exact.
MUST_USE quern_error *stack_table_cut(struct stack_table *table, size_t most_numbers,
                                      size_t function_count);
void stack_table_free(struct stack_table *table);
