// The stacks that a memory profiler wrote, on their way into a profile without the allocator's
// frames. A site is one code address with the frames that were inlined there, and a trace is a node
// in a tree of sites. Only the traces that get a cost become stacks.
#pragma once

#include "base/pattern.h"
#include "formats/format.h"
#include "formats/memory/events.h"

/// With the profile's strings.
struct trace_frame {
    struct function function; ///< Its name may be mangled, "???" or missing.
    uint32_t file, line;
    bool is_inlined;
    uint32_t location; ///< Plus one, once it has been built.
};

struct trace_site {
    uint32_t first, count; ///< In `frames`, the outermost first.
    uint32_t kept;         ///< So many of them stay if it is the innermost site that keeps any.
    bool allocates;        ///< All that it calls goes.
};

/// Start it with its first member.
struct traces {
    const struct reading *reading;
    unsigned events;       ///< A set of enum memory_event.
    bool keeps_allocators; ///< Set it before adding a site.
    struct tree tree;      ///< Keyed by site.
    ARRAY(struct trace_frame) frames;
    ARRAY(struct trace_site) sites;
    size_t frames_in_sites;
    ARRAY(struct trace_facts) facts; ///< By trace.
    ARRAY(struct name_facts) names;  ///< By string.
    struct pattern allocator;
    index_array path;
    byte_array text;
};

MUST_USE quern_error *traces_add_events(struct traces *traces, unsigned events);

/// A site's frames come from the outermost.
MUST_USE quern_error *traces_add_frame(struct traces *traces, struct trace_frame frame);
/// Likewise for Valgrind's text, "0xADDRESS: NAME (FILE:LINE)" or "0xADDRESS: NAME (in OBJECT)".
MUST_USE quern_error *traces_add_valgrind_frame(struct traces *traces, struct span text);
/// Sites are numbered from 0. One may have no frames.
MUST_USE quern_error *traces_end_site(struct traces *traces);

/// All sites of the tree have been added by now.
MUST_USE quern_error *traces_find_stack(struct traces *traces, uint32_t trace, uint32_t *stack);
/// The trace's row, which is made if it is new.
MUST_USE quern_error *traces_find_row(struct traces *traces, uint32_t trace, uint32_t *row);
MUST_USE quern_error *traces_add_costs(struct traces *traces, uint32_t trace,
                                       const int64_t costs[MEMORY_EVENTS]);
/// Call it after the last cost. `whole` has the totals without ranges of time, or is NULL.
MUST_USE quern_error *traces_finish(struct traces *traces, const int64_t *whole);

/// reading_check_held() with these tables.
MUST_USE quern_error *traces_check_held(const struct traces *traces, size_t own);
void traces_free(struct traces *traces);
