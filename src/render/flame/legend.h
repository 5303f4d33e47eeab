// What the colours of a flame graph's picture mean.
#pragma once

#include "analysis/views/call_tree.h"
#include "io/output.h"
#include "render/flame/palette.h"

struct legend_entry {
    const char *title;
    uint32_t color;
    int64_t x, row;
};

struct legend {
    struct legend_entry entries[FRAME_TYPES];
    size_t count;
    int64_t rows;
};

/// It is empty for a palette whose colours mean nothing. Entries fill rows from `left` to `right`.
struct legend legend_make(const struct call_tree *tree, bool compares, bool has_runs,
                          enum palette palette, int64_t left, int64_t right);
void legend_write(const struct legend *legend, int64_t baseline, int64_t row_height,
                  struct output *output);
