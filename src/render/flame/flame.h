// A flame graph, as a picture or as a page.
#pragma once

#include "analysis/views/call_tree.h"
#include "io/output.h"
#include "render/flame/palette.h"
#include "render/hints.h"

/// Zeroed members mean the defaults.
struct flame_settings {
    uint32_t event;

    const char *title, *subtitle, *count_name;
    bool reverse, inverted, left_heavy, opens_tree;
    bool has_min_share;
    percentage min_share;
    size_t width, row_height;
    struct coloring coloring;
    struct hints hints;
    size_t workers;
};

/// Whether an output of this name is to be a page.
bool flame_names_page(const char *path);

MUST_USE quern_error *flame_write_svg(const struct comparison *comparison,
                                      const struct flame_settings *settings,
                                      struct warnings *warnings, struct output *output);
MUST_USE quern_error *flame_write_page(const struct comparison *comparison,
                                       const struct flame_settings *settings,
                                       struct warnings *warnings, struct output *output);

// What the two share.

MUST_USE quern_error *flame_warn(struct warnings *warnings, const quern_profile *profile,
                                 bool is_estimate, size_t negatives);
MUST_USE quern_error *flame_title(const struct comparison *comparison,
                                  const struct flame_settings *settings, struct arena *arena,
                                  struct span *title);
struct coloring flame_coloring(const struct flame_settings *settings,
                               const struct stack_tree *stacks);
