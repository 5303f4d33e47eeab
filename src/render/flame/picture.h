// A flame graph that is laid out for SVG.
#pragma once

#include "analysis/views/name_costs.h"
#include "render/flame/flame.h"
#include "render/flame/legend.h"

/// In pixels. viewer/svg/zoom.js lays labels out by the same rule.
enum {
    DEFAULT_WIDTH = 1200,
    DEFAULT_ROW_HEIGHT = 16,
    MARGIN = 10,
    TITLE_HEIGHT = 36,
    NOTE_HEIGHT = 16,
    BAR_HEIGHT = 38,
    LABEL_INSET = 3,
    GLYPH_HUNDREDTHS = 665,
    LOWEST_LABELLED_ROW = 11,
    FEWEST_GLYPHS = 3,
};

struct picture {
    const quern_profile *profile;
    const struct flame_settings *settings;
    const struct comparison *comparison;
    struct output *output;
    struct warnings *warnings;
    bool compares;
    struct stack_tree stacks;
    struct call_tree tree;
    struct arena arena;
    struct name_costs costs;
    struct coloring coloring;
    int8_t *real_changes; ///< By function, if there are runs.
    struct span notes[6];
    struct legend legend;
    int64_t width, row_height, top, height;
};

/// Meanwhile another thread fills `search_table`.
MUST_USE quern_error *picture_write_boxes(const struct picture *picture,
                                          struct output *search_table);
/// Writes the inclusive cost of each name, since narrow boxes are not drawn. viewer/svg/search.js
/// gives a search's share from them.
MUST_USE quern_error *write_search_table(const struct picture *picture, struct output *output);
