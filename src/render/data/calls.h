// Functions with their callers and their callees, as JSON.
#pragma once

#include "io/output.h"
#include "render/calls_view.h"

MUST_USE quern_error *calls_write_json(const struct calls_view *view, struct output *output);
