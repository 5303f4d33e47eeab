// A report as a table.
#pragma once

#include "analysis/views/report.h"
#include "render/text/terminal.h"

MUST_USE quern_error *report_print(const struct report *report, const struct terminal *terminal,
                                   struct output *output);
