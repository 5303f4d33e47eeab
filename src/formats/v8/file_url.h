// The "file:" URLs by which V8 names scripts.
#pragma once

#include "base/array.h"

bool is_file_url(struct span url);
/// Replaces `path` with the one that a file URL stands for.
MUST_USE quern_error *file_url_path(struct span url, byte_array *path);
