// What the user is looking for: plain text or a regular expression, in any case.
#pragma once

#include "analysis/views/breakdown.h"
#include "base/pattern.h"

struct search {
    byte_array text;
    struct pattern pattern;
    size_t edition; ///< It changes with the text.
};

/// Takes a character, PRESS_BACKSPACE or, to clear the text, PRESS_ESCAPE.
MUST_USE quern_error *search_type(struct search *search, int key);
void search_free(struct search *search);

/// Without a text, everything matches.
MUST_USE quern_error *search_match(const struct search *search, struct span text, bool *is_match);
/// By its name, its file or its object.
MUST_USE quern_error *search_match_row(const struct search *search, const struct breakdown_row *row,
                                       bool *is_match);
