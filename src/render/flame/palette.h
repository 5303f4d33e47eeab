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

/// As 0xRRGGBB. viewer/colors.js has the same rules, and takes a name's shade from here.
uint32_t frame_color(struct coloring coloring, struct span name, enum frame_type type);
uint32_t name_shade(struct span name, bool by_prefix);

/// For a legend. A plain frame has no title.
const char *frame_type_title(enum frame_type type);
uint32_t frame_type_color(enum frame_type type);

/// Red for growth and blue for a fall, the stronger the larger in proportion. What is new or has
/// vanished has a colour of its own.
uint32_t change_color(int64_t before, int64_t after);
