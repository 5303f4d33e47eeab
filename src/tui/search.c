#include "tui/search.h"

#include <limits.h>
#include <stdlib.h>

#include "tui/screen.h"

/// "operator()" and "vector<int>*" are meant as they stand, whatever else they may mean.
static quern_error *compile(struct search *search)
{
    SCOPED_ARENA(scratch);
    struct span plain, either;
    TRY(pattern_for_text(bytes_span(&search->text), false, &scratch, &plain));
    TRY(arena_format(&scratch, &either, "%s|%.*s", plain.data, (int)search->text.count,
                     search->text.items));
    quern_error *error = pattern_compile(&search->pattern, either, true);
    quern_error_free(error);
    return error ? pattern_compile(&search->pattern, plain, true) : NULL;
}

quern_error *search_type(struct search *search, int key)
{
    byte_array *text = &search->text;
    char bytes[MB_LEN_MAX];
    int size = key < PRESS_UP ? wctomb(bytes, key) : 0;
    if (key == PRESS_ESCAPE)
        text->count = 0;
    else if (key != PRESS_BACKSPACE)
        TRY(bytes_append(text, (struct span){bytes, (size_t)MAX(size, 0)}));
    // The later bytes of a character start with the bits 10.
    while (key == PRESS_BACKSPACE && text->count && (text->items[--text->count] & 0xc0) == 0x80)
        continue;
    search->edition++;
    pattern_free(&search->pattern);
    search->pattern = (struct pattern){0};
    return text->count ? compile(search) : NULL;
}

void search_free(struct search *search)
{
    array_free(&search->text);
    pattern_free(&search->pattern);
}

quern_error *search_match(const struct search *search, struct span text, bool *is_match)
{
    *is_match = !search->pattern.code;
    return *is_match || !text.size ? NULL : pattern_match(&search->pattern, text, is_match);
}

quern_error *search_match_row(const struct search *search, const struct breakdown_row *row,
                              bool *is_match)
{
    TRY(search_match(search, row->name, is_match));
    if (!*is_match)
        TRY(search_match(search, row->file, is_match));
    return *is_match ? NULL : search_match(search, row->object, is_match);
}
