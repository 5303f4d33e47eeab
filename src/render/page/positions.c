// The stacks as the command's filters see them, with every event and each frame's line and address.
// With these, a filter in the page gives the command's costs for lines and instructions too.
#include "analysis/transform/reshape.h"
#include "model/share.h"
#include "render/page/file.h"
#include "render/page/jobs.h"

enum { POSITIONS_BUDGET = 1500000 };

/// A rough size of the table, so that none is made only to be dropped. An estimate has rows of its
/// own for each event.
static size_t expected_size(const quern_profile *profile)
{
    size_t rows = profile->stacks.rows.count, events = event_count(profile);
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = &profile->graph.records.items[node];
        rows += records->self.count;
        rows += records->arcs.count * (profile->origin.has_full_chains ? 1 : events);
    }
    return 2 * tree_size(&profile->stacks.tree) + rows * (events + 4);
}

/// Without calls, a filter keeps or drops whole functions, so the page's own listings will do.
static bool adds_detail(const struct page_plan *plan)
{
    const quern_profile *profile = plan->page.profile;
    for (size_t node = 0; node < profile->nodes.count; node++)
        if (profile->graph.records.items[node].arcs.count)
            return true;
    return profile->shape == SHAPE_STACKS && plan->listed.count;
}

quern_error *page_write_positions(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    const quern_profile *profile = plan->page.profile;
    SCOPED_PROFILE(as_stacks);
    SCOPED(stack_table_free) struct stack_table table = {.has_positions = true};
    if (!adds_detail(plan) || expected_size(profile) > POSITIONS_BUDGET)
        return NULL;
    TRY(profile_share(&as_stacks, profile));
    TRY(profile_to_stacks(&as_stacks));
    TRY(stack_table_of_events(&table, &as_stacks, plan->view_of));
    if (stack_table_size(&table) > POSITIONS_BUDGET)
        return NULL;
    TRY(page_stacks(&plan->page, &table, POSITIONS_BUDGET, &job->json));
    TRY(array_append(&job->rows->positions, &table.row_of));
    return page_add_part(&job->parts, &job->json, "positions");
}
