// Loading each file of a side as one run.
#pragma once

#include "query/query.h"

/// Like load_paths(), but it selects from each input by itself, and keeps its costs in `runs`. The
/// sum has stacks only if the request needs them.
MUST_USE quern_error *load_runs(quern_profile *sum, struct runs *runs,
                                const struct request *request, enum side_id side,
                                struct load_settings settings);
