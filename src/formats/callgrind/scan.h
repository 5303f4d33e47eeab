// Turns a piece of text into tokens. It needs nothing from earlier pieces but the number of
// position columns, so pieces are scanned side by side; names and relative positions stay raw.
#pragma once

#include "base/array.h"
#include "base/workers.h"

#define REMARK_MARK "# quern:"
#define FORMAT_MARK "# callgrind format"
#define NEW_RUN_MARK "==== NEW PROFILING FILE"

enum { MAX_POSITIONS = 3, MAX_SUMMED_EVENTS = 32 };

enum token_kind {
    TOKEN_COST_LINE,
    TOKEN_COST_SUM,  ///< A run of cost lines, added up, without positions.
    TOKEN_COST_ROWS, ///< A run of cost lines: `number` rows, and then their sum.
    TOKEN_CALLS,
    TOKEN_JUMP,
    TOKEN_CONDITIONAL_JUMP,
    TOKEN_OBJECT,
    TOKEN_FILE,
    TOKEN_LINE_FILE,
    TOKEN_FUNCTION,
    TOKEN_CALLEE_OBJECT,
    TOKEN_CALLEE_FILE,
    TOKEN_CALLEE,
    TOKEN_JUMP_FILE,
    TOKEN_JUMP_FUNCTION,
    TOKEN_CALLER_NAME, ///< frfn=, which only defines an id.
    TOKEN_IGNORED,
    TOKEN_HEADER,
    TOKEN_COMMENT,
    TOKEN_NEW_RUN,
    TOKEN_FAULT, ///< Always the last of a piece.
};

struct token {
    uint8_t kind;
    uint8_t relative; ///< A bit per position column that is an offset from the base, in any row.
    union {
        bool has_id;         ///< Of a name.
        bool is_like_xdebug; ///< "calls=1 0 0"
    };
    bool has_fraction;
    uint32_t line; ///< In the piece, from 1.
    union {
        uint32_t cost_count; ///< Of a cost line or sum.
        uint32_t hash;       ///< Of a name, if it has text.
    };
    uint32_t first;   ///< In `numbers`: positions, then costs or a jump's executed count.
    uint64_t number;  ///< A name's id, or the count of calls or jumps.
    struct span text; ///< A name, a whole header or comment, or a fault's message.
};

struct scan_layout {
    uint32_t positions;
    uint32_t events; ///< A hint: longer cost lines get tokens of their own.
};

/// A row is a word with the line's `relative` and, shifted, its count of costs; then its
/// positions; then a cost for each event.
enum { ROW_COUNT_SHIFT = 8 };

static inline size_t row_words(struct scan_layout layout)
{
    return 1 + layout.positions + layout.events;
}

struct scan {
    struct scan_layout layout; ///< At the start of the piece.
    bool keep_positions;       ///< Else cost lines are added up and jumps only checked.
    bool sums_past_calls;      ///< A sum may then hold lines that follow later tokens.
    bool use_vectors, has_wide_vectors;
    ARRAY(struct token) tokens;
    index_array functions; ///< The tokens of fn= and cfn=.
    cost_array numbers;
    uint32_t line_count;
    quern_error *error;
    struct worker_gap gap;
};

/// `text` ends in '\n', and PIECE_PADDING readable bytes follow it.
void scan_piece(struct scan *scan, struct span text);
void scan_free(struct scan *scan);

/// The letters and digits that a line starts with, if the first is a letter.
struct span line_key(struct span line);

/// Parses one cost at the start of a blank-free `field`. Sets `*has_fraction` if it had one.
bool parse_cost(struct span field, int64_t *cost, bool *has_fraction);
