// The cost of each slice of time, for programs.
#pragma once

#include "analysis/views/report.h"
#include "analysis/views/slices.h"
#include "io/output.h"

void slices_write_json(const quern_profile *profile, const struct slices *slices,
                       struct event_list events, struct output *output);
void slices_write_csv(const quern_profile *profile, const struct slices *slices,
                      struct event_list events, struct output *output);
