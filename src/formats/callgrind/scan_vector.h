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

/// Reads up to `limit` plain lines with decimal positions, moves `*at` past them, and returns
/// their count. `rows` needs MAX_SUMMED_EVENTS spare words. Adds their costs to `sums`, which is
/// NULL only for a limit of 1.
uint32_t vector_read_rows(const char **at, struct scan_layout layout, uint32_t limit, int64_t *rows,
                          int64_t *sums);

/// The same with AVX-512, for up to so many events. `sums` has room for that many.
enum { MOST_WIDE_EVENTS = 16 };
bool wide_vectors_are_available(void);
uint32_t wide_read_rows(const char **at, struct scan_layout layout, uint32_t limit, int64_t *rows,
                        int64_t *sums);
const char *wide_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                           uint32_t *line_count);
