// The jobs that write the parts of a report page. They run side by side, and only read the plan.
#pragma once

#include "analysis/views/call_graph.h"
#include "render/code.h"
#include "render/page/data.h"
#include "render/page/report.h"

struct page_thread {
    struct span name;
    quern_profile part;
};

/// What goes into the page. View 0 is the whole profile, and view i + 1 is thread i.
struct page_plan {
    const struct report_page_settings *settings;
    struct page page;
    ARRAY(struct page_thread) threads;
    uint32_t *view_of; ///< By label set; 0 for a thread that was left out. NULL without threads.
    size_t threads_left_out;
    bool has_all_trees;       ///< Else only the first event has one.
    index_array listed;       ///< The functions whose lines are shown, hottest first.
    index_array disassembled; ///< Those of them that show their instructions too.
};

MUST_USE quern_error *page_plan_make(struct page_plan *plan);
void page_plan_free(struct page_plan *plan);

static inline struct comparison plan_view(const struct page_plan *plan, size_t view)
{
    return view ? comparison_without_base(&plan->threads.items[view - 1].part)
                : *plan->page.comparison;
}

/// The `row_of` of the parts "stacks" and "positions".
struct page_rows {
    index_array stacks, positions;
    bool are_cut; ///< Some of the stacks have lost their middle.
};

enum { TABLE_FUNCTIONS, TABLE_FILES, TABLE_OBJECTS, TABLES };

/// The tables of one view, which one job fills and later ones write.
struct page_view {
    struct comparison comparison;
    struct call_graph calls;
    struct diff tables[TABLES];
    index_array edges; ///< Those that fit, by `event`.
    size_t event;
};

void page_view_free(struct page_view *view);

struct page_job {
    quern_error *(*run)(struct page_job *job);
    const struct page_plan *plan;
    uint32_t view, event;
    struct page_view *tables;
    struct page_rows
        *rows; ///< The jobs of the stacks fill these, and that of the timeline reads them.
    struct code_set *code;   ///< Likewise found by one job, and then read by those of the listings.
    struct json_writer json; ///< For the part that is being written.
    struct output parts;
    struct warnings warnings;
};

MUST_USE quern_error *page_fill_view(struct page_job *job);
/// The part Calls.
MUST_USE quern_error *page_write_calls(struct page_job *job);
/// The part Costs of one event.
MUST_USE quern_error *page_write_costs(struct page_job *job);
/// The part Lines.
MUST_USE quern_error *page_write_lines(struct page_job *job);
/// The part "positions", if it fits.
MUST_USE quern_error *page_write_positions(struct page_job *job);
/// The parts "timeline" and "sums", of which a page may lack either.
MUST_USE quern_error *page_write_timeline(struct page_job *job);
/// Fills `code` with the instructions that the page shows, in the order of `disassembled`.
MUST_USE quern_error *page_find_code(struct page_job *job);
/// The part Listings, and for view 0 the part Code.
MUST_USE quern_error *page_write_listings(struct page_job *job);
