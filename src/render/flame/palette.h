// The colours of a flame graph. A function has the same one in every graph.
#pragma once

#include "model/profile.h"

enum palette {
    PALETTE_AUTO, ///< By type if the frames have types, and else hot.
    PALETTE_TYPES,
    PALETTE_HOT,
    PALETTE_MEM,
    PALETTE_IO,
    PALETTE_JAVA,
    PALETTE_JS,
    PALETTE_RED,
    PALETTE_GREEN,
    PALETTE_BLUE,
    PALETTE_AQUA,
    PALETTE_YELLOW,
    PALETTE_PURPLE,
    PALETTE_ORANGE,
};
#define PALETTE_NAMES "auto|types|hot|mem|io|java|js|red|green|blue|aqua|yellow|purple|orange"

struct coloring {
    enum palette palette;
    bool by_prefix; ///< Names that start alike look alike.
};

/// As 0xRRGGBB.
uint32_t frame_color(struct coloring coloring, struct span name, enum frame_type type);
/// Red for growth and blue for a fall, the stronger the larger in proportion. viewer/boxes.js
/// has the same rule.
uint32_t change_color(int64_t before, int64_t after);
