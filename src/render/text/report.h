// A report as a table, JSON or CSV.
#pragma once

#include "analysis/views/report.h"
#include "render/text/terminal.h"

MUST_USE quern_error *report_print(const struct report *report, const struct terminal *terminal,
                                   struct output *output);
void report_write_json(const struct report *report, struct output *output);
MUST_USE quern_error *report_write_csv(const struct report *report, struct output *output);
