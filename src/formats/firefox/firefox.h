// The Firefox Profiler's files: processed ones, as samply writes, and Gecko's own.
#pragma once

#include "formats/json_family.h"

extern const struct json_format firefox_json;
