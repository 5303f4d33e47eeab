// What fits into a report page. Each budget counts numbers, which take about a byte each.
#include "analysis/transform/filter.h"
#include "base/number.h"
#include "model/share.h"
#include "model/threads.h"
#include "render/page/jobs.h"

enum {
    MOST_THREADS = 64,
    THREAD_BUDGET = 2000000,
    /// Each event's stacks are estimated on their own, at a few microseconds per arc.
    ESTIMATE_BUDGET = 150000,
    LISTING_BUDGET = 600000,
    /// A profile whose instructions all fit into the first has them all. Any other gets the second.
    WHOLE_CODE_BUDGET = 2500000,
    HOTTEST_CODE_BUDGET = 800000,
    NUMBERS_PER_SITE = 5,         ///< Beside its costs.
    NUMBERS_PER_INSTRUCTION = 12, ///< What its address and its text come to.
    INSTRUCTIONS_PER_LINE = 3,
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
    if (pool_count(&profile->label_sets) < 2)
        return NULL;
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
        TRY(profile_share_timeless(&thread->part, profile));
        TRY(profile_keep_labels(&thread->part, labels));
    }
    return NULL;
}

static size_t estimated_arcs(const quern_profile *profile)
{
    return profile->origin.has_full_chains ? 0 : graph_arc_count(&profile->graph);
}

static const struct breakdown_row *row_of(const struct page_plan *plan, uint32_t function)
{
    return plan->page.functions.rows.items[plan->page.page_id[function]].sides[NEW];
}

/// A function's heat is its largest share of any event. Callers matter too, but a function that
/// spends the cost itself matters more.
static void add_heats(const struct page_plan *plan, size_t event, double *heats)
{
    const index_array *listed = &plan->listed;
    // The event's total will not do, since costs may be negative.
    double whole = 0;
    for (size_t i = 0; i < listed->count; i++)
        whole += (double)magnitude(row_of(plan, listed->items[i])->self[event]);
    for (size_t i = 0; whole > 0 && i < listed->count; i++) {
        uint32_t function = listed->items[i];
        const struct breakdown_row *row = row_of(plan, function);
        double self = (double)magnitude(row->self[event]),
               inclusive = (double)magnitude(row->inclusive[event]);
        heats[function] = MAX(heats[function], MAX(self, inclusive / 256) / whole);
    }
}

static int compare_heat(const void *a, const void *b, void *context)
{
    const double *heats = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(heats[right], heats[left]);
    return order ? order : ORDER(left, right);
}

/// By place in `listed`.
struct code_choice {
    size_t *sizes, room;
    bool *is_taken;
};

/// Passes over a function that does not fit, so that one giant leaves room for the others.
static void take_if_it_fits(struct code_choice *choice, size_t place)
{
    if (choice->is_taken[place] || choice->sizes[place] > choice->room)
        return;
    choice->is_taken[place] = true;
    choice->room -= choice->sizes[place];
}

/// An event that is spread thin has no hot function, but should have one to look at.
static void take_top_of_event(const struct page_plan *plan, size_t event,
                              struct code_choice *choice)
{
    size_t top = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < plan->listed.count; i++) {
        uint64_t self = magnitude(row_of(plan, plan->listed.items[i])->self[event]);
        if (self > most && (choice->is_taken[i] || choice->sizes[i] <= choice->room / 3)) {
            top = i;
            most = self;
        }
    }
    take_if_it_fits(choice, top);
}

static quern_error *choose_with_instructions(struct page_plan *plan, bool lists_all)
{
    const quern_profile *profile = plan->page.profile;
    const index_array *listed = &plan->listed;
    SCOPED_ARENA(scratch);
    struct sites *sites;
    struct code_choice choice = {0};
    TRY(sites_of_functions(profile, listed->items, listed->count, &scratch, &sites));
    TRY(arena_new(&scratch, &choice.sizes, listed->count));
    TRY(arena_new(&scratch, &choice.is_taken, listed->count));
    for (size_t i = 0; i < listed->count; i++) {
        bool is_inlined = row_of(plan, listed->items[i])->inlined;
        choice.sizes[i] = sites[i].count * (event_count(profile) + NUMBERS_PER_SITE) +
                          estimate_instructions(sites[i], is_inlined) * NUMBERS_PER_INSTRUCTION;
        choice.room += choice.sizes[i];
    }
    if (!lists_all || choice.room > WHOLE_CODE_BUDGET)
        choice.room = HOTTEST_CODE_BUDGET;
    // The hottest is in at any size, and leaves half of the room to the others.
    choice.is_taken[0] = true;
    choice.room -= MIN(choice.sizes[0], choice.room / 2);
    for (size_t event = 0; event < event_count(profile); event++)
        take_top_of_event(plan, event, &choice);
    for (size_t i = 0; i < listed->count; i++) {
        take_if_it_fits(&choice, i);
        if (choice.is_taken[i])
            TRY(array_push(&plan->disassembled, listed->items[i]));
    }
    return NULL;
}

static quern_error *choose_listed(struct page_plan *plan)
{
    const quern_profile *profile = plan->page.profile;
    SCOPED_ARENA(scratch);
    size_t *entries, used = 0, count = 0;
    TRY(arena_new(&scratch, &entries, profile->functions.count));
    bool has_addresses =
        profile->origin.columns & COLUMN_ADDRESS && profile->graph.detail == DETAIL_INSTRUCTIONS;
    size_t per_line = has_addresses ? INSTRUCTIONS_PER_LINE : 1;
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = &profile->graph.records.items[node];
        entries[profile->nodes.items[node].function] +=
            (records->self.count + per_line - 1) / per_line + records->arcs.count;
    }
    // A line of a stack profile has a self cost, a few calls, or both.
    for (size_t i = 0; i < profile->stacks.locations.count; i++)
        entries[profile->stacks.locations.items[i].function] += 2;

    index_array *listed = &plan->listed;
    double *heats;
    TRY(arena_new(&scratch, &heats, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++)
        if (function_is_present(profile, function))
            TRY(array_push(listed, function));
    for (size_t event = 0; event < event_count(profile); event++)
        add_heats(plan, event, heats);
    sort_items(listed->items, listed->count, sizeof *listed->items, compare_heat, heats);
    for (; count < listed->count && used < LISTING_BUDGET; count++)
        used += entries[listed->items[count]] * (event_count(profile) + 2);
    bool lists_all = count == listed->count;
    listed->count = count;
    return has_addresses && count ? choose_with_instructions(plan, lists_all) : NULL;
}

quern_error *page_find_code(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    struct code_set *code = job->code;
    const struct report_page_settings *settings = plan->settings;
    if (!settings->sources || !plan->disassembled.count)
        return NULL;
    code->skips_symbols = true;
    for (size_t i = 0; i < plan->disassembled.count; i++)
        TRY(array_push(&code->functions,
                       (struct function_code){row_of(plan, plan->disassembled.items[i])}));
    return find_code((struct code_finder){plan->page.profile, settings->sources, &job->warnings,
                                          &settings->hints},
                     code);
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
    return profile->origin.columns ? choose_listed(plan) : NULL;
}

void page_plan_free(struct page_plan *plan)
{
    for (size_t i = 0; i < plan->threads.count; i++)
        profile_clear(&plan->threads.items[i].part);
    array_free(&plan->threads);
    array_free(&plan->listed);
    array_free(&plan->disassembled);
    page_free(&plan->page);
}
