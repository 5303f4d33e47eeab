// The text that gprof prints: a flat table, a call graph, or both.
#pragma once

#include "formats/format.h"

/// A row of either table. Times are in nanoseconds.
struct gprof_row {
    struct function function;
    uint32_t line;
    uint32_t cycle;  ///< Its number, or 0.
    uint32_t caller; ///< Of an arc: the entry that it stands under.
    int64_t self, children, calls;
    bool is_whole_cycle; ///< An entry that is no function.
};

typedef ARRAY(struct gprof_row) gprof_rows;

struct gprof_tables {
    gprof_rows flat, entries, arcs;
    bool has_flat, has_graph;
    bool is_by_line; ///< As with gprof -l, whose graph has lines for functions.
};

bool gprof_detect(struct input *input);
MUST_USE quern_error *gprof_read(const struct reading *reading);
MUST_USE quern_error *gprof_build(quern_profile *profile, struct gprof_tables *tables);
