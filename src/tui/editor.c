#include "tui/editor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wordexp.h>

static quern_error *run_words(struct screen *screen, const wordexp_t *words, const char *path,
                              uint32_t line)
{
    SCOPED_ARRAY(char *) arguments = {0};
    char place[sizeof "+4294967295"];
    snprintf(place, sizeof place, "+%" PRIu32, line);
    for (size_t i = 0; i < words->we_wordc; i++)
        TRY(array_push(&arguments, words->we_wordv[i]));
    TRY(array_push(&arguments, place));
    TRY(array_push(&arguments, (char *)path));
    TRY(array_push(&arguments, NULL));
    return screen_lend(screen, arguments.items);
}

quern_error *run_editor(struct screen *screen, const char *path, uint32_t line)
{
    struct span editor = span_trim(span_of(getenv("EDITOR")));
    if (!editor.size)
        editor = span_trim(span_of(getenv("VISUAL")));
    wordexp_t words;
    if (wordexp(editor.size ? editor.data : "vi", &words, WRDE_NOCMD))
        return error_new("the editor '%s' is no plain command", editor.data);
    quern_error *error = run_words(screen, &words, path, line);
    wordfree(&words);
    return error;
}
