// A box over the view: a menu, or text to read.
#pragma once

#include "tui/browser.h"

struct popup_item {
    struct span label, text; ///< The label stands in a column of its own. Long text is wrapped.
    quern_error *(*act)(struct browser *browser, int argument); ///< NULL for mere text.
    int argument;
    int key; ///< That chooses it at once, or 0.
    bool is_heading;
};

struct popup {
    bool is_open;
    const char *title;
    ARRAY(struct popup_item) items;
    size_t cursor; ///< In a menu, an item.
    int top;       ///< The first line in sight.
    struct area inside;
    struct arena arena;
};

void popup_open(struct popup *popup, const char *title);
/// Copies its texts.
MUST_USE quern_error *popup_add(struct popup *popup, struct popup_item item);
void popup_close(struct popup *popup);
void popup_draw(struct browser *browser);
MUST_USE quern_error *popup_press(struct browser *browser, struct press press);
bool popup_is_menu(const struct popup *popup);

// help.c: acts that open one.

MUST_USE quern_error *show_help(struct browser *browser, int key);
MUST_USE quern_error *show_notes(struct browser *browser, int key);
MUST_USE quern_error *show_whole_name(struct browser *browser, int key);
