// The YAML that llvm-xray writes: flat mappings of plain values, in a list or as a header.
#pragma once

#include "io/input.h"

enum { MOST_YAML_FIELDS = 8 };

struct yaml_schema {
    const char *keys[MOST_YAML_FIELDS]; ///< Those that are wanted, and NULL after the last.
    bool has_header;                    ///< It is "header:" and "records:", not a bare list.
    /// `values` go by `keys`, and are empty for those that the mapping lacks.
    quern_error *(*take)(void *context, bool is_header, const struct span *values);
};

/// Errors name their line.
MUST_USE quern_error *yaml_read_mappings(struct input *input, const struct yaml_schema *schema,
                                         void *context);
