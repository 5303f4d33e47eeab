// A report as JSON or CSV.
#pragma once

#include "analysis/views/report.h"
#include "io/output.h"

void report_write_json(const struct report *report, struct output *output);
MUST_USE quern_error *report_write_csv(const struct report *report, struct output *output);
