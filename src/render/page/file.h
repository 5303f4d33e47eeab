// The one HTML file that holds the viewer and the parts of its data.
#pragma once

#include "io/json_writer.h"

/// Packs one of the JSON parts that viewer/data.js describes into `parts`, and empties the output
/// of `json`, which is in memory.
MUST_USE PRINTF_LIKE(3, 4) quern_error *page_add_part(struct output *parts,
                                                      struct json_writer *json,
                                                      const char *name_format, ...);

enum page_kind { PAGE_FLAME, PAGE_REPORT };

MUST_USE quern_error *page_write(enum page_kind kind, struct span title, struct output *parts,
                                 struct output *output);
