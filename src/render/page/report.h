// The page with every pane: functions, stacks, calls and code.
#pragma once

#include "io/output.h"
#include "io/source.h"
#include "model/comparison.h"
#include "render/hints.h"

struct report_page_settings {
    uint32_t event; ///< That the page opens with.

    struct sources *sources; ///< NULL to embed neither source nor disassembly.
    const char *title;       ///< May be NULL.
    size_t workers;
    struct hints hints;
};

MUST_USE quern_error *report_page_write(const struct comparison *comparison,
                                        const struct report_page_settings *settings,
                                        struct warnings *warnings, struct output *output);
