// A function's listing with its source or its instructions, as rows in the order of reading.
#pragma once

#include "analysis/compare/calls.h"
#include "analysis/views/fold_inlined.h"
#include "render/code.h"

enum code_row_kind {
    ROW_FILE, ///< It heads the lines of one file.
    ROW_LINE,
    ROW_ORIGIN, ///< The line that the next instructions come from.
    ROW_INSTRUCTION,
    ROW_CALL,
    ROW_JUMP,
    ROW_GAP,
};

struct code_row {
    enum code_row_kind kind;
    struct position site;
    const struct listing_entry *entry; ///< The first at its site, or NULL for code that never ran.
    struct span text;                  ///< Of the line or the instruction. A call has its line's.
    uint64_t target;                   ///< Of an instruction, as in struct instruction.
    struct found_file file;            ///< Of the site.
};

struct code_settings {
    struct code_finder finder; ///< Its profile is set for the caller.
    bool by_instruction;
    size_t event;
    /// So many rows without cost stand around one that has any. The second holds for an inlined
    /// file with less than half of the self cost.
    size_t context, inlined_context;
    /// Above 0, inlined lines are folded unless they have that much of one of the `shown` events.
    percentage fold_below;
    struct event_list shown;
};

struct code_rows {
    struct listing listing;
    struct code_set set;
    ARRAY(struct code_row) list;
    folded_files folded;
};

MUST_USE quern_error *code_rows_make(struct code_rows *rows, struct compared_calls *calls,
                                     uint32_t function, struct code_settings settings);
void code_rows_free(struct code_rows *rows);

/// The self cost of a line or an instruction, or the inclusive cost of a call; else 0.
int64_t code_row_cost(const struct code_row *row, enum side_id side, size_t event);
/// Replaces `ranked` with the rows that have a cost: first the hottest line or instruction, and
/// then all others and the calls from the hottest. In a comparison their change counts before their
/// cost.
MUST_USE quern_error *code_rows_rank(const struct code_rows *rows, size_t event,
                                     index_array *ranked);
/// Whether the callee of a ROW_CALL was inlined there, and so has no calls to count.
bool is_inlined_call(const struct compared_calls *calls, const struct listing_entry *call);
