// The latency table as JSON or CSV. Each holds the first `shown` rows.
#pragma once

#include "analysis/views/latency.h"
#include "io/output.h"

void latency_write_json(const quern_profile *profile, const latency_rows *rows, size_t shown,
                        struct output *output);
void latency_write_csv(const quern_profile *profile, const latency_rows *rows, size_t shown,
                       struct output *output);
