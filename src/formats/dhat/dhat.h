// The JSON of Valgrind's DHAT, and of Rust's dhat crate.
#pragma once

#include "formats/json_family.h"

extern const struct json_format dhat_json;
