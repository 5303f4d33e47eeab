// The fast path for plain lines: short, with spaces between their fields, and with costs of at
// most eight digits. scan.c reads all other lines, and is its twin.
#pragma once

#include "formats/callgrind/scan.h"

bool vectors_are_available(void);

/// Adds the costs of plain lines to `sums`, and passes over plain jumps, as far as the first
/// other line, which it returns.
const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                             uint32_t *line_count);

/// Whether the rest of a line starts with a position for each column.
bool vector_has_positions(const char *at, struct scan_layout layout);

/// Puts a plain line's decimal positions and then MAX_SUMMED_EVENTS costs into `numbers`, and
/// their kinds and count into `token`. Returns the next line, or NULL if this one is not plain.
const char *vector_read_line(const char *at, struct scan_layout layout, int64_t *numbers,
                             struct token *token);
