// The six forms of a string.
#pragma once

#include <iconv.h>

#include "base/pool.h"
#include "formats/jfr/cursor.h"

enum jfr_string_tag { JFR_NULL, JFR_EMPTY, JFR_POOLED, JFR_UTF8, JFR_UTF16, JFR_LATIN1 };

struct jfr_decoder {
    iconv_t from_units;
    ARRAY(uint16_t) units;
    byte_array text;
};

/// Close it only if this succeeds.
MUST_USE quern_error *jfr_decoder_open(struct jfr_decoder *decoder);
void jfr_decoder_close(struct jfr_decoder *decoder);

void jfr_skip_string(struct jfr_cursor *cursor);
/// Moves past a string and interns it as UTF-8. Null, and a key into the pool, give 0.
MUST_USE quern_error *jfr_take_string(struct jfr_decoder *decoder, struct jfr_cursor *cursor,
                                      struct pool *texts, uint32_t *id);
