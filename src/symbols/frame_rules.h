// The call frame information of one binary, turned into a rule for each address that is asked for.
#pragma once

#include "symbols/binary.h"
#include "symbols/unwind.h"

struct frame_rules {
    struct binary binary;
    const struct symbol_paths *paths;
    struct Dwarf_CFI_s *eh_frame;
    struct Dwarf *dwarf; ///< For .debug_frame.
    bool has_sought_debug_frame, is_broken;
    struct pool rules; ///< Few are distinct, and so they stay in the processor's cache.
    struct pool expressions;
};

/// A binary that is missing has no rules. Close `rules`, which starts zeroed, even after an error.
MUST_USE quern_error *frame_rules_open(struct frame_rules *rules, const struct symbol_paths *paths,
                                       const char *path, const char *build_id);
/// `offset` is in the file. `*rule` is NULL for code without one, and else lasts until the close.
MUST_USE quern_error *frame_rules_find(struct frame_rules *rules, uint64_t offset,
                                       const struct frame_rule **rule);
void frame_rules_close(struct frame_rules *rules);
