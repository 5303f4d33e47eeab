// What a profile is and holds, as JSON.
#pragma once

#include "analysis/views/report.h"
#include "io/output.h"

MUST_USE quern_error *info_write_json(const quern_profile *profile, struct event_list events,
                                      struct output *output);
