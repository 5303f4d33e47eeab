// What `quern info` says about a profile.
#pragma once

#include "analysis/views/report.h"
#include "render/text/terminal.h"

MUST_USE quern_error *info_print(const quern_profile *profile, const struct terminal *terminal,
                                 struct output *output);
