// The page with every pane: functions, stacks, calls and code.
#pragma once

#include "io/output.h"
#include "io/source.h"
#include "model/profile.h"

struct report_page_settings {
    uint32_t event;            ///< That the page opens with.
    const quern_profile *base; ///< NULL, or aligned with the profile.
    struct sources *sources;   ///< NULL to embed neither source nor disassembly.
    const char *title;         ///< May be NULL.
    size_t workers;
};

/// Adds its warnings to the profile.
MUST_USE quern_error *report_page_write(quern_profile *profile,
                                        const struct report_page_settings *settings,
                                        struct output *output);
