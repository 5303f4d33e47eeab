// Looks as ncurses attributes. Text keeps the terminal's own background, and its colours are of a
// middle brightness, so that they suit light and dark terminals alike.
#pragma once

#include "tui/screen.h"

/// Returns how many colours there are to use: 0, 8 or 256.
int colors_start(void);
void colors_use(int colors, struct look look);
