// The user's editor.
#pragma once

#include "tui/screen.h"

/// Runs EDITOR, VISUAL or else vi with +LINE and the path, which is absolute. No shell is involved.
MUST_USE quern_error *run_editor(struct screen *screen, const char *path, uint32_t line);
