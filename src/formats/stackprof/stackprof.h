// The JSON of Ruby's stackprof.
#pragma once

#include "formats/json_family.h"

extern const struct json_format stackprof_json;
