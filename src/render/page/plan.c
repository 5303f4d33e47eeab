// What fits into a report page. Each budget counts numbers, which take about a byte each.
#include "analysis/transform/filter.h"
#include "analysis/views/threads.h"
#include "base/number.h"
#include "model/share.h"
#include "render/page/jobs.h"

enum {
    MOST_THREADS = 64,
    THREAD_BUDGET = 2000000,
    /// Each event's stacks are estimated on their own, at a few microseconds per arc.
    ESTIMATE_BUDGET = 150000,
    LISTING_BUDGET = 600000,
    FUNCTIONS_WITH_INSTRUCTIONS = 20,
};

static int compare_threads(const void *a, const void *b, void *context)
{
    const struct breakdown_row *left = a, *right = b;
    size_t event = *(const uint32_t *)context;
    int order = ORDER(magnitude(right->self[event]), magnitude(left->self[event]));
    return order ? order : breakdown_row_compare(left, right);
}

static quern_error *choose_threads(struct page_plan *plan)
{
    const quern_profile *profile = plan->page.profile;
    SCOPED(breakdown_free) struct breakdown all = {0};
    TRY(breakdown_make(&all, profile, BY_THREAD));
    if (all.rows.count < 2)
        return NULL;
    sort_items(all.rows.items, all.rows.count, sizeof *all.rows.items, compare_threads,
               &plan->settings->event);
    size_t fitting = THREAD_BUDGET / (plan->page.functions.rows.count * event_count(profile) + 1),
           count = MIN(all.rows.count, MIN(MAX(fitting, 2), MOST_THREADS)),
           sets = pool_count(&profile->label_sets);
    plan->threads_left_out = all.rows.count - count;

    SCOPED(pool_free) struct pool names = {0};
    uint32_t *thread_of;
    uint32_t *labels;
    TRY(arena_new(&all.arena, &labels, sets));
    TRY(arena_new(&plan->page.arena, &plan->view_of, sets));
    TRY(number_threads(profile, &names, &all.arena, &thread_of));
    TRY(array_resize(&plan->threads, count));
    for (size_t i = 0; i < count; i++) {
        struct page_thread *thread = &plan->threads.items[i];
        TRY(arena_copy(&plan->page.arena, all.rows.items[i].name, &thread->name));
        uint32_t number =
            span_equals(thread->name, UNKNOWN_NAME) ? 0 : pool_find(&names, thread->name);
        for (size_t set = 0; set < sets; set++) {
            labels[set] = thread_of[set] == number ? 0 : NO_INDEX;
            plan->view_of[set] = labels[set] ? plan->view_of[set] : (uint32_t)i + 1;
        }
        TRY(profile_share(&thread->part, profile));
        TRY(profile_keep_labels(&thread->part, labels));
    }
    return NULL;
}

static size_t estimated_arcs(const quern_profile *profile)
{
    size_t arcs = 0;
    for (size_t node = 0; !profile->origin.has_full_chains && node < profile->nodes.count; node++)
        arcs += profile->graph.records.items[node].arcs.count;
    return arcs;
}

/// Callers matter too, but a function that spends the cost itself matters more.
static uint64_t heat(const struct page_plan *plan, uint32_t function)
{
    const struct page *page = &plan->page;
    const struct breakdown_row *row =
        page->functions.rows.items[page->page_id[function]].sides[NEW];
    size_t event = plan->settings->event;
    return MAX(magnitude(row->self[event]), magnitude(row->inclusive[event]) / 256);
}

static int compare_heat(const void *a, const void *b, void *context)
{
    const uint64_t *heats = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(heats[right], heats[left]);
    return order ? order : ORDER(left, right);
}

static quern_error *choose_listed(struct page_plan *plan)
{
    const quern_profile *profile = plan->page.profile;
    SCOPED_ARENA(scratch);
    size_t *entries, used = 0, count = 0;
    TRY(arena_new(&scratch, &entries, profile->functions.count));
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = &profile->graph.records.items[node];
        entries[profile->nodes.items[node].function] += records->self.count + records->arcs.count;
    }
    // A line of a stack profile has a self cost, a few calls, or both.
    for (size_t i = 0; i < profile->stacks.locations.count; i++)
        entries[profile->stacks.locations.items[i].function] += 2;

    index_array *listed = &plan->listed;
    uint64_t *heats;
    TRY(arena_new(&scratch, &heats, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        if (!function_is_present(profile, function))
            continue;
        heats[function] = heat(plan, function);
        TRY(array_push(listed, function));
    }
    sort_items(listed->items, listed->count, sizeof *listed->items, compare_heat, heats);
    for (; count < listed->count && used < LISTING_BUDGET; count++)
        used += entries[listed->items[count]] * (event_count(profile) + 2);
    listed->count = count;
    if (profile->origin.columns_in_any & COLUMN_ADDRESS &&
        profile->graph.detail == DETAIL_INSTRUCTIONS)
        plan->with_instructions = MIN(count, FUNCTIONS_WITH_INSTRUCTIONS);
    return NULL;
}

quern_error *page_plan_make(struct page_plan *plan)
{
    const quern_profile *profile = plan->page.profile, *base = plan->page.comparison->sides[BASE];
    TRY(page_begin(&plan->page));
    size_t arcs = estimated_arcs(profile) + (base ? estimated_arcs(base) : 0);
    plan->has_all_trees = arcs * (event_count(profile) - 1) <= ESTIMATE_BUDGET;
    // Two runs do not number their threads alike.
    if (!base)
        TRY(choose_threads(plan));
    return profile->origin.columns_in_any ? choose_listed(plan) : NULL;
}

void page_plan_free(struct page_plan *plan)
{
    for (size_t i = 0; i < plan->threads.count; i++)
        profile_clear(&plan->threads.items[i].part);
    array_free(&plan->threads);
    array_free(&plan->listed);
    page_free(&plan->page);
}
