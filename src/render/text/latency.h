// The latency table as text. It shows the first `shown` rows.
#pragma once

#include "analysis/views/latency.h"
#include "render/text/terminal.h"

MUST_USE quern_error *latency_print(const quern_profile *profile, const latency_rows *rows,
                                    size_t shown, const struct terminal *terminal,
                                    struct output *output);
