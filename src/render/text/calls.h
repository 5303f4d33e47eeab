// Functions between their callers and their callees.
#pragma once

#include "render/calls_view.h"
#include "render/text/terminal.h"

MUST_USE quern_error *calls_print(const struct calls_view *view, const struct terminal *terminal,
                                  struct output *output);
