#include "tui/colors.h"

// ncurses has names for its colours too, and none of them is one of enum color.
#include <curses.h>

enum { TEXT_PAIRS = 8, BASIC_COLORS = 8, ALL_COLORS = 256 };
/// The 256 colours have a cube of six levels a side, and then greys.
enum { CUBE_START = 16, CUBE_SIDE = 6, LIGHT_GREY = 252 };

static const struct {
    short basic, rich;
} text_colors[TEXT_PAIRS] = {
    [COLOR_PLAIN] = {-1, -1},
    [COLOR_BOLD] = {-1, -1},
    [COLOR_DIM] = {-1, 244},
    [COLOR_HOT] = {COLOR_RED, 167},
    [COLOR_WARM] = {COLOR_YELLOW, 172},
    [COLOR_NAME] = {COLOR_CYAN, 31},
    [COLOR_GOOD] = {COLOR_GREEN, 71},
};

int colors_start(void)
{
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR ||
        COLORS < BASIC_COLORS)
        return 0;
    // A terminal with more colours numbers them by their red, green and blue.
    bool is_rich = COLORS == ALL_COLORS && COLOR_PAIRS >= ALL_COLORS;
    for (int pair = 1; pair <= COLOR_GOOD; pair++)
        init_pair((short)pair, (short)(is_rich ? text_colors[pair].rich : text_colors[pair].basic),
                  -1);
    for (int color = 0; color < BASIC_COLORS; color++)
        init_pair((short)(TEXT_PAIRS + color), COLOR_BLACK, (short)color);
    for (int color = CUBE_START; is_rich && color < ALL_COLORS; color++)
        init_pair((short)color, CUBE_START, (short)color);
    return is_rich ? ALL_COLORS : BASIC_COLORS;
}

struct channels {
    int red, green, blue;
};

/// The levels of the cube are 0, and then 95 to 255 in steps of 40. Lighter ones are calmer, and
/// black text stands out on them.
static int cube_level(int channel)
{
    int lighter = channel + (255 - channel) / 3;
    return (lighter - 95 + 20) / 40 + 1;
}

static short fill_pair(int colors, uint32_t fill)
{
    enum { GREYISH = 16 };
    struct channels of = {(int)(fill >> 16), (int)(fill >> 8 & 0xff), (int)(fill & 0xff)};
    int low = MIN(of.red, MIN(of.green, of.blue)), high = MAX(of.red, MAX(of.green, of.blue));
    if (high - low < GREYISH)
        return colors == ALL_COLORS ? LIGHT_GREY : TEXT_PAIRS + COLOR_WHITE;
    if (colors == ALL_COLORS)
        return (short)(CUBE_START +
                       (cube_level(of.red) * CUBE_SIDE + cube_level(of.green)) * CUBE_SIDE +
                       cube_level(of.blue));
    int middle = low + (high - low) * 2 / 5, basic = (of.red > middle ? COLOR_RED : 0) |
                                                     (of.green > middle ? COLOR_GREEN : 0) |
                                                     (of.blue > middle ? COLOR_BLUE : 0);
    return (short)(TEXT_PAIRS + (basic == COLOR_BLUE ? COLOR_CYAN : basic));
}

void colors_use(int colors, struct look look)
{
    attr_t attributes = look.is_underlined ? A_UNDERLINE : A_NORMAL;
    short pair = 0;
    if (look.color == COLOR_BOLD || (look.color == COLOR_HOT && !look.is_selected))
        attributes |= A_BOLD;
    if (look.is_selected)
        attributes |= A_REVERSE;
    else if (colors && look.fill)
        pair = fill_pair(colors, look.fill);
    else if (look.color == COLOR_DIM && colors < ALL_COLORS)
        attributes |= A_DIM;
    else if (colors)
        pair = (short)look.color;
    attr_set(attributes, pair, NULL);
}
