#include "tui/screen.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <term.h>
#include <unistd.h>
#include <wchar.h>

#include "base/utf8.h"
#include "tui/colors.h"
#include "tui/rescue.h"

/// Escape alone is told from the start of a sequence by the pause after it.
enum { ESCAPE_MS = 25 };

static bool can_draw(void)
{
    int status;
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return false;
    bool can_move_cursor = tigetstr("cup");
    del_curterm(cur_term);
    return can_move_cursor;
}

quern_error *screen_open(struct screen *screen, bool has_color)
{
    // A locale that is not installed leaves "C", and so ASCII.
    (void)setlocale(LC_CTYPE, "");
    screen->is_utf8 = !strcmp(nl_langinfo(CODESET), "UTF-8");
    screen->keys = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!screen->keys)
        return error_system("/dev/tty", "read keys", errno);
    if (!can_draw())
        return error_new("browse cannot draw on a terminal of the type '%s'; set TERM, or use "
                         "'quern report'",
                         span_of(getenv("TERM")).data);
    rescue_remember_modes();
    screen->handle = (struct screen_handle *)newterm(NULL, stdout, screen->keys);
    if (!screen->handle)
        return error_no_memory();
    rescue_arm();
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(ESCAPE_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    screen->colors = has_color ? colors_start() : 0;
    return NULL;
}

void screen_close(struct screen *screen)
{
    if (screen->handle) {
        endwin();
        rescue_disarm();
        delscreen((SCREEN *)screen->handle);
    }
    if (screen->keys && screen->keys != stdin)
        (void)fclose(screen->keys);
    *screen = (struct screen){0};
}

/// Returns 0 or an errno value.
static int spawn_on_terminal(const struct screen *screen, char *const *arguments,
                             const sigset_t *mask, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, mask);
    int code = posix_spawn_file_actions_adddup2(&actions, fileno(screen->keys), STDIN_FILENO);
    if (!code)
        code = posix_spawnp(process, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

quern_error *screen_lend(struct screen *screen, char *const *arguments)
{
    // Ctrl+C is the program's alone. Ctrl+Z stops both, and ncurses must not draw afterwards.
    sigset_t interrupts, mask;
    struct sigaction on_stop;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGQUIT);
    pthread_sigmask(SIG_BLOCK, &interrupts, &mask);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &on_stop);
    endwin();
    pid_t process;
    int status = 0, code = spawn_on_terminal(screen, arguments, &mask, &process);
    while (!code && waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    while (sigtimedwait(&interrupts, NULL, &(struct timespec){0}) > 0)
        continue;
    sigaction(SIGTSTP, &on_stop, NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    refresh();
    if (code)
        return error_system(arguments[0], "run", code);
    return status ? error_new("%s failed", arguments[0]) : NULL;
}

static struct press read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (struct press){PRESS_OTHER};
    return (struct press){event.bstate & BUTTON4_PRESSED    ? PRESS_WHEEL_UP
                          : event.bstate & BUTTON5_PRESSED  ? PRESS_WHEEL_DOWN
                          : event.bstate & BUTTON1_PRESSED  ? PRESS_BUTTON
                          : event.bstate & BUTTON1_RELEASED ? PRESS_BUTTON_UP
                                                            : PRESS_OTHER,
                          event.x, event.y};
}

static int function_key(wint_t code)
{
    static const struct {
        wint_t code;
        int key;
    } keys[] = {
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_SLEFT, PRESS_SHIFT_LEFT},
        {KEY_SRIGHT, PRESS_SHIFT_RIGHT},
        {KEY_BTAB, PRESS_SHIFT_TAB},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_DC, PRESS_DELETE},
        {KEY_ENTER, PRESS_ENTER},
        {KEY_F(1), '?'},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return PRESS_OTHER;
}

static short poll_keys(const struct screen *screen)
{
    struct pollfd keys = {fileno(screen->keys), POLLIN};
    return poll(&keys, 1, 0) > 0 ? keys.revents : 0;
}

struct press screen_read(struct screen *screen)
{
    enum { ASCII_DELETE = 0x7f };
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return (struct press){poll_keys(screen) & ~POLLIN ? PRESS_HANG_UP : PRESS_OTHER};
    if (kind == KEY_CODE_YES)
        return code == KEY_MOUSE ? read_mouse() : (struct press){function_key(code)};
    if (code == PRESS_CONTROL('l'))
        clearok(curscr, true);
    return (struct press){code == ASCII_DELETE || code == '\b' ? PRESS_BACKSPACE
                          : code == '\r'                       ? PRESS_ENTER
                                                               : (int)code};
}

bool screen_has_press(const struct screen *screen)
{
    return poll_keys(screen);
}

void screen_measure(struct screen *screen)
{
    getmaxyx(stdscr, screen->height, screen->width);
}

void screen_begin(void)
{
    erase();
    curs_set(0);
}

void screen_show(void)
{
    refresh();
}

/// Each stands in one column, as what it replaces does.
static wchar_t in_ascii(uint32_t character)
{
    static const struct {
        const wchar_t *drawn;
        wchar_t plain;
    } twins[] = {
        {L"≤←‹", '<'},  {L"≥→↳▸", '>'},   {L"▾↓", 'v'},   {L"↑", '^'},  {L"×", 'x'},
        {L"µ", 'u'},    {L"…·▁▂", '.'},   {L"⋮▃▄", ':'},  {L"─╸", '-'}, {L"━▅▆", '='},
        {L"│▏▎▍", '|'}, {L"▌▋▊▉█▇", '#'}, {L"╭╮╰╯", '+'},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (wcschr(twins[i].drawn, (wchar_t)character))
            return twins[i].plain;
    return '?';
}

static wchar_t drawable(const struct screen *screen, uint32_t character)
{
    enum { REPLACEMENT = 0xfffd, FIRST_BEYOND_ASCII = 0x80 };
    if (character == '\t')
        return ' ';
    if (is_unprintable(character))
        character = REPLACEMENT;
    if (character < FIRST_BEYOND_ASCII)
        return (wchar_t)character;
    if (!screen->is_utf8)
        return in_ascii(character);
    return wcwidth((wchar_t)character) < 0 ? REPLACEMENT : (wchar_t)character;
}

int screen_put(const struct screen *screen, int x, int y, int width, struct look look,
               struct span text)
{
    int used = 0;
    width = MIN(width, screen->width - x);
    if (move(y, x) == ERR)
        return 0;
    colors_use(screen->colors, look);
    while (text.size) {
        wchar_t character = drawable(screen, utf8_take(&text));
        int taken = wcwidth(character);
        if (used + taken > width)
            break;
        if (taken || used)
            addnwstr(&character, 1);
        used += taken;
    }
    return used;
}

void screen_fill(const struct screen *screen, struct area area, struct look look,
                 const char *character)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            screen_put(screen, x, y, 1, look, span_of(character));
}

void screen_place_caret(int x, int y)
{
    move(y, x);
    curs_set(1);
}
