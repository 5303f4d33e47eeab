// Regular expressions, which are PCRE2's. A compiled one may be shared between threads.
#pragma once

#include "base/arena.h"

struct pattern {
    struct pcre2_real_code_8 *code;
};

/// A bad expression is a usage error.
MUST_USE quern_error *pattern_compile(struct pattern *pattern, struct span expression,
                                      bool ignores_case);
/// Whether it matches any part of `text`.
MUST_USE quern_error *pattern_match(const struct pattern *pattern, struct span text,
                                    bool *is_match);
void pattern_free(struct pattern *pattern);

/// An expression that matches just `text`: with `is_whole` as the whole subject, else anywhere.
MUST_USE quern_error *pattern_for_text(struct span text, bool is_whole, struct arena *arena,
                                       struct span *expression);

struct substitution {
    struct pattern pattern;
    byte_array replacement; ///< In PCRE2's syntax.
    bool is_global;
};

/// Parses "s/OLD/NEW/FLAGS", with any delimiter, the flags g and i, and \1 or $1 for a group.
/// Free `substitution` even after an error.
MUST_USE quern_error *substitution_parse(struct substitution *substitution, const char *expression);
/// Replaces the contents of `result`, which `text` must not point into.
MUST_USE quern_error *substitution_apply(const struct substitution *substitution, struct span text,
                                         byte_array *result);
void substitution_free(struct substitution *substitution);
