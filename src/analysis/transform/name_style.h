// async-profiler's styles of names.
#pragma once

#include "base/array.h"

/// The reader of folded stacks applies the last, since it gives more than a name.
enum name_style { STYLE_SIMPLE = 1, STYLE_DOT = 2, STYLE_NORM = 4, STYLE_SOURCE = 8 };

/// From "simple,dot,norm" to a set of enum name_style.
MUST_USE quern_error *name_styles_parse(const char *list, unsigned *styles);
/// Replaces the contents of `result`.
MUST_USE quern_error *name_styles_apply(unsigned styles, struct span name, byte_array *result);
