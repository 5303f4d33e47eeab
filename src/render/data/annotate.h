// A function's lines or instructions as JSON.
#pragma once

#include "io/json_writer.h"
#include "render/code_rows.h"

/// Writes one item of "rows". Code that has neither a cost nor a call is left out.
MUST_USE quern_error *annotate_write_json(const struct code_rows *rows,
                                          const struct compared_calls *calls, uint32_t function,
                                          const struct code_settings *settings,
                                          struct json_writer *json);
