// endwin() is not safe in a handler, so the bytes that it would write are gathered beforehand.
#include "tui/rescue.h"

#include <curses.h>
#include <signal.h>
#include <termcap.h>
#include <termios.h>
#include <unistd.h>

#include "base/error.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2,
                                    SIGPIPE, SIGXCPU, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};

static struct {
    struct termios modes;
    char bytes[256];
    size_t size;
    struct sigaction before[COUNT_OF(fatal_signals)];
} rescue;

void rescue_remember_modes(void)
{
    tcgetattr(STDOUT_FILENO, &rescue.modes);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], NULL, &rescue.before[i]);
}

void rescue_disarm(void)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &rescue.before[i], NULL);
}

static void restore_and_end(int signal_number)
{
    // After a suspend the terminal is another job's, and is restored already.
    pid_t foreground = tcgetpgrp(STDOUT_FILENO);
    if ((foreground < 0 || foreground == getpgrp()) &&
        write(STDOUT_FILENO, rescue.bytes, rescue.size) >= 0)
        tcsetattr(STDOUT_FILENO, TCSAFLUSH, &rescue.modes);
    rescue_disarm();
    (void)raise(signal_number);
}

static int gather(int byte)
{
    if (rescue.size < sizeof rescue.bytes)
        rescue.bytes[rescue.size++] = (char)byte;
    return byte;
}

void rescue_arm(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    rescue.size = 0;
    if (tigetstr("kmous"))
        tputs("\033[?1006;1000l", 1, gather);
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        tputs(tigetstr(capabilities[i]), 1, gather);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (rescue.before[i].sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &(struct sigaction){.sa_handler = restore_and_end}, NULL);
}
