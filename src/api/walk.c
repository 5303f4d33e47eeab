// The public functions that tell what a profile holds.
#include "analysis/transform/reshape.h"
#include "analysis/views/report.h"
#include "api/shared.h"
#include "model/events.h"
#include "model/share.h"

size_t quern_event_count(const quern_profile *profile)
{
    return event_count(profile);
}

const char *quern_event_name(const quern_profile *profile, size_t event)
{
    return event_name(profile, event).data;
}

int64_t quern_event_total(const quern_profile *profile, size_t event)
{
    return profile->totals.items[event];
}

size_t quern_event_default(const quern_profile *profile)
{
    return profile->default_event;
}

const char *quern_event_unit(const quern_profile *profile, size_t event)
{
    return event_unit(profile, event).data;
}

int quern_event_scale(const quern_profile *profile, size_t event)
{
    return profile->events.items[event].scale;
}

bool quern_event_has_inclusive(const quern_profile *profile, size_t event)
{
    return event_has_inclusive(profile, event);
}

quern_bound quern_profile_bound(const quern_profile *profile)
{
    static const quern_bound bounds[] = {[BOUND_UPPER] = QUERN_UPPER_BOUND,
                                         [BOUND_LOWER] = QUERN_LOWER_BOUND,
                                         [BOUND_ESTIMATE] = QUERN_ESTIMATE};
    return bounds[profile_bound(profile)];
}

quern_error *quern_profile_walk_functions(const quern_profile *profile, quern_function_fn *visit,
                                          void *context)
{
    if (!event_count(profile))
        return NULL;
    uint32_t event = (uint32_t)profile->default_event;
    SCOPED(report_free) struct report report = {0};
    TRY(report_make(&report, profile, &(struct report_settings){.sort = {&event, 1}}));
    for (size_t i = 0; i < report.breakdown.rows.count; i++) {
        const struct breakdown_row *row = &report.breakdown.rows.items[i];
        bool is_exact = !row->is_bound && !profile->origin.is_estimate;
        quern_function_costs costs = {describe_function(profile, row->function),
                                      row->self,
                                      row->inclusive,
                                      profile->origin.counts_calls ? row->calls : -1,
                                      is_exact,
                                      is_exact ? QUERN_EXACT : quern_profile_bound(profile)};
        costs.function.file = row->file.size ? row->file.data : NULL;
        if (!visit(context, &costs))
            break;
    }
    return NULL;
}

quern_error *quern_profile_walk_stacks(const quern_profile *profile, quern_stack_fn *visit,
                                       void *context)
{
    SCOPED_PROFILE(plain);
    SCOPED_ARRAY(quern_function) functions = {0};
    TRY(profile_share_timeless(&plain, profile));
    TRY(profile_to_plain_stacks(&plain));
    for (size_t i = 0; i < plain.stacks.rows.count; i++) {
        struct row row = plain.stacks.rows.items[i];
        struct label_set set = profile_labels(&plain, row.labels);
        quern_stack_costs costs = {
            .thread = set.count ? profile_text(&plain, set.labels[0].text).data : NULL,
            .self = row_costs(&plain, i),
            .calls = plain.origin.counts_calls ? plain.stacks.calls.items[i] : -1,
            .is_exact = !plain.origin.is_estimate,
            .bound = plain.origin.is_estimate ? QUERN_ESTIMATE : QUERN_EXACT,
        };
        if (costs.calls <= 0 && costs_are_zero(costs.self, event_count(&plain)))
            continue;
        TRY(quern_path_expand(&plain, row.stack, NULL, 0, &costs.depth));
        TRY(array_resize(&functions, costs.depth));
        TRY(quern_path_expand(&plain, row.stack, functions.items, costs.depth, &costs.depth));
        costs.functions = functions.items;
        if (!visit(context, &costs))
            break;
    }
    return NULL;
}
