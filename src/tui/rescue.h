// Puts the terminal back when a signal ends the process. ncurses sees to a suspend itself.
#pragma once

/// Before ncurses changes them.
void rescue_remember_modes(void);
/// Once ncurses knows the terminal's type.
void rescue_arm(void);
void rescue_disarm(void);
