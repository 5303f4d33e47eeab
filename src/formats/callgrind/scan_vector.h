// The fast path for plain cost lines: short, with single spaces or runs of them, decimal
// positions, and costs of at most eight digits. scan.c reads all other lines, and is its twin.
#pragma once

#include "formats/callgrind/scan.h"

/// Costs are written four at a time, so their array needs this many spare items.
enum { VECTOR_SLACK = 4 };

bool vectors_are_available(void);

/// Adds the costs of plain lines to `sums`, as far as the first other line, which it returns.
const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                             uint32_t *line_count);

/// Puts a plain line's positions and then its costs into `numbers`, and their kinds and count
/// into `token`. Returns the next line, or NULL if this one is not plain.
const char *vector_read_line(const char *at, struct scan_layout layout, int64_t *numbers,
                             struct token *token);
