// Starts a browser. BROWSER is read as xdg-open reads it: commands separated by colons, of which
// the first that works is used. A command is split at blanks, and no shell sees it.
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"

/// A browser may stay open for days, so one that has not failed by then counts as working.
enum { PATIENCE_MS = 2000, POLL_MS = 10 };

/// Puts the page in the place of each "%s", and "%" in that of "%%".
static quern_error *fill_word(struct span word, const char *page, byte_array *filled,
                              bool *has_page)
{
    while (word.size) {
        if (span_take(&word, SPAN("%s"))) {
            *has_page = true;
            TRY(bytes_append(filled, span_of(page)));
        } else {
            TRY(array_push(filled, word.data[0]));
            word = span_from(word, span_starts_with(word, SPAN("%%")) ? 2 : 1);
        }
    }
    return NULL;
}

static quern_error *split_command(struct span command, const char *page, struct arena *arena,
                                  text_list *words)
{
    bool has_page = false;
    // A program's own path may hold blanks.
    if (span_find(command, '/') && !access(command.data, X_OK)) {
        TRY(array_push(words, command.data));
        command.size = 0;
    }
    while (command.size) {
        SCOPED(array_free) byte_array filled = {0};
        struct span word;
        TRY(fill_word(span_take_word(&command), page, &filled, &has_page));
        TRY(arena_copy(arena, bytes_span(&filled), &word));
        TRY(array_push(words, word.data));
    }
    if (!has_page)
        TRY(array_push(words, page));
    return array_push(words, NULL);
}

static bool fails_at_once(pid_t process)
{
    for (int waited = 0, status; waited < PATIENCE_MS; waited += POLL_MS) {
        if (waitpid(process, &status, WNOHANG) == process)
            return status != 0;
        usleep(POLL_MS * 1000);
    }
    return false;
}

static struct span skip_empty_commands(struct span list)
{
    while (list.size && (list.data[0] == ':' || is_blank(list.data[0])))
        list = span_from(list, 1);
    return list;
}

quern_error *open_in_browser(const char *path, struct warnings *warnings)
{
    char page[PATH_MAX];
    if (!realpath(path, page))
        return warn(warnings, 1, "cannot open %s in a browser: %s", path, strerror(errno));
    struct span list = skip_empty_commands(span_of(getenv("BROWSER")));
    for (list = list.size ? list : SPAN("xdg-open");;) {
        SCOPED_ARENA(scratch);
        SCOPED(array_free) text_list words = {0};
        struct span command;
        TRY(arena_copy(&scratch, span_trim(span_take_until(&list, ':')), &command));
        TRY(split_command(command, page, &scratch, &words));
        list = skip_empty_commands(list);
        pid_t process;
        int code =
            posix_spawnp(&process, words.items[0], NULL, NULL, (char *const *)words.items, environ);
        if (!list.size)
            return warn(warnings, code != 0,
                        "cannot run %s to open the page: %s; BROWSER may name another program",
                        words.items[0], strerror(code));
        if (!code && !fails_at_once(process))
            return NULL;
    }
}
