// The terminal as a grid of cells and a source of keys. Only this part knows ncurses, and no text
// that passes through it can act on the terminal.
#pragma once

#include <stdio.h>

#include "render/text/terminal.h"

struct screen {
    int width, height;
    bool is_utf8;
    int colors; ///< 0, 8 or 256.
    FILE *keys;
    struct screen_handle *handle;
};

struct area {
    int x, y, width, height;
};

static inline bool area_holds(struct area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

struct look {
    enum color color;
    bool is_selected, is_underlined;
    uint32_t fill; ///< A background as 0xRRGGBB, under black text; 0 for none.
};

/// A key is a character, or one of these.
enum {
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_UP = 0x200000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_SHIFT_LEFT,
    PRESS_SHIFT_RIGHT,
    PRESS_SHIFT_TAB,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACKSPACE,
    PRESS_DELETE,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_BUTTON,
    PRESS_BUTTON_UP,
    PRESS_OTHER, ///< Or no key at all, as after a resize.
    PRESS_HANG_UP,
};

#define PRESS_CONTROL(letter) ((letter)&0x1f)

struct press {
    int key;
    int x, y; ///< Of the mouse.
};

/// Draws on standard output. Close it even after an error.
MUST_USE quern_error *screen_open(struct screen *screen, bool has_color);
void screen_close(struct screen *screen);
/// Gives the terminal to a program until it ends.
MUST_USE quern_error *screen_lend(struct screen *screen, char *const *arguments);

struct press screen_read(struct screen *screen);
bool screen_has_press(const struct screen *screen);

/// Takes the size that the terminal has now.
void screen_measure(struct screen *screen);
/// A frame is drawn between these two.
void screen_begin(void);
void screen_show(void);
/// Writes as much of a line as fits `width` columns, and returns how many it took.
int screen_put(const struct screen *screen, int x, int y, int width, struct look look,
               struct span text);
void screen_fill(const struct screen *screen, struct area area, struct look look,
                 const char *character);
/// Shows the terminal's cursor there, until the next frame.
void screen_place_caret(int x, int y);
