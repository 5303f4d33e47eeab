// The one HTML file that holds the viewer and its data.
#pragma once

#include "io/output.h"

/// Takes the JSON that viewer/data.js describes.
MUST_USE quern_error *page_write(struct span title, struct output *data, struct output *output);
