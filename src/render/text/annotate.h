// A function's listing beside its source or its instructions.
#pragma once

#include "render/code.h"
#include "render/text/table.h"

struct annotation {
    const struct call_graph *calls;
    size_t event, context;
    struct code_finder finder;
    const struct terminal *terminal;
    struct output *output;
    bool has_bound;
};

MUST_USE quern_error *annotate_lines(struct annotation *annotation, const struct listing *listing);
MUST_USE quern_error *annotate_instructions(struct annotation *annotation, struct listing *listing);

// What the two share.

/// The function's name and costs.
void annotation_title(const struct annotation *annotation, uint32_t function);
/// Columns for a cost, its share, a number with this title, and text.
void annotation_columns(struct table *table, const char *number_title);
/// A row for the callee, which stands under its call site.
void annotation_call(struct annotation *annotation, struct table *table,
                     const struct listing_entry *call, size_t indent);
void annotation_gap(struct table *table);
