#include "query/query.h"

#include "analysis/compare/sides.h"
#include "analysis/transform/reshape.h"
#include "analysis/views/slices.h"
#include "model/builder.h"
#include "model/events.h"
#include "model/share.h"
#include "query/load_runs.h"
#include "query/select.h"

static quern_error *match_sides(struct query *query)
{
    return sides_match(&query->comparison, &query->base, &query->profile, &query->arena);
}

static bool holds_comparison(const quern_profile *profile)
{
    for (size_t i = 0; i < format_count; i++)
        if (formats[i].holds_comparison && formats[i].holds_comparison(profile))
            return true;
    return false;
}

quern_error *query_split_sides(struct query *query)
{
    if (query_compares(query) || query->names_event || !holds_comparison(&query->profile))
        return NULL;
    TRY(sides_split(&query->base, &query->profile));
    return match_sides(query);
}

static quern_error *keep_event_of_sides(struct query *query, uint32_t event_of_base)
{
    TRY(events_keep_one(&query->base, event_of_base));
    TRY(events_keep_one(&query->profile, query->event));
    query->event = 0;
    return NULL;
}

quern_error *query_compare_stacks(struct query *query)
{
    TRY(keep_event_of_sides(query, query->event));
    TRY(warn(&query->profile.warnings,
             !profile_has_exact_stacks(&query->base) && profile_has_exact_stacks(&query->profile),
             "the base's stacks are an estimate, since it holds only a call graph"));
    return sides_to_stacks(&query->comparison, &query->base, &query->profile);
}

static quern_error *run_on_one(struct query *query, const struct request *request)
{
    query->comparison = comparison_without_base(&query->profile);
    TRY(select_event(&query->profile, &request->selection, &query->event));
    TRY(select_costs(&query->profile, request, NEW, &query->event));
    return request->needs.sides ? query_split_sides(query) : NULL;
}

static quern_error *select_sides(struct query *query, const struct request *request)
{
    uint32_t event_of_base = query->event;
    TRY(select_costs(&query->base, request, BASE, &event_of_base));
    TRY(select_costs(&query->profile, request, NEW, &query->event));
    return event_count(&query->base) == event_count(&query->profile)
               ? NULL
               : keep_event_of_sides(query, event_of_base);
}

static quern_error *run_on_sides(struct query *query, const struct request *request)
{
    quern_profile *base = &query->base, *now = &query->profile;
    TRY(sides_align(base, now, request->selection.event));
    TRY(select_event(now, &request->selection, &query->event));
    base->default_event = now->default_event = query->event;

    if (request->has_runs)
        TRY(sides_to_means(base, now, query->runs[BASE].list.count, query->runs[NEW].list.count));
    else
        TRY(select_sides(query, request));
    TRY(warnings_add(&now->warnings, &base->warnings));
    warnings_free(&base->warnings);

    if (request->selection.normalize && !request->needs.selects_later)
        TRY(sides_normalize(base, now));
    if (!request->selection.normalize && !request->has_runs)
        TRY(warn(
            &now->warnings, base->origin.inputs != now->origin.inputs,
            "the sides are sums of different numbers of files, %zu in the base and %zu in the new "
            "profile, so their costs may not be comparable; give both the same number of runs",
            base->origin.inputs, now->origin.inputs));
    if (request->needs.stacks)
        TRY(keep_event_of_sides(query, query->event));
    TRY(match_sides(query));
    query->comparison.is_normalized = request->selection.normalize;
    for (enum side_id side = BASE; request->has_runs && side <= NEW; side++)
        query->comparison.runs[side] = &query->runs[side];
    return NULL;
}

static quern_error *run(struct query *query, const struct request *request, bool has_base)
{
    query->names_event = request->selection.event != NULL;
    return (has_base ? run_on_sides : run_on_one)(query, request);
}

quern_error *query_open(struct query *query, const struct request *request,
                        const quern_profile *whole, const quern_profile *base)
{
    TRY(profile_share(&query->profile, whole));
    TRY(definitions_apply(&request->selection.definitions, &query->profile));
    if (base) {
        TRY(profile_share(&query->base, base));
        TRY(definitions_apply(&request->selection.definitions, &query->base));
    }
    return run(query, request, base != NULL);
}

static quern_error *name_time_ranges(quern_profile *profile, const time_ranges *ranges)
{
    SCOPED(array_free) byte_array text = {0};
    for (size_t i = 0; i < ranges->count; i++) {
        TRY(bytes_append(&text, i ? SPAN(", ") : SPAN("")));
        TRY(bytes_append(&text, span_of(ranges->items[i].text)));
    }
    return text.count ? build_text(profile, bytes_span(&text), &profile->origin.time_ranges) : NULL;
}

/// With `needs.one_event`, a reader may keep its default event alone if that is `event`, or if
/// `event` is NULL.
static quern_error *load_side(struct query *query, const struct request *request, enum side_id side,
                              const char *event)
{
    quern_profile *profile = side == BASE ? &query->base : &query->profile;
    const struct definitions *definitions = &request->selection.definitions;
    struct inputs inputs = request->inputs[side];
    struct load_settings settings = request->settings;
    settings.read.detail = request->needs.detail;
    settings.read.keep_labels =
        request->needs.labels || selection_needs_labels(&request->selection);
    settings.read.keep_mappings = request->needs.mappings;
    settings.read.keep_files = request->needs.files;
    settings.read.keep_durations = request->needs.durations;
    settings.read.default_event_only = request->needs.one_event && inputs.count == 1 &&
                                       !definitions->count && !request->has_runs &&
                                       request->selection.counter == COUNTER_AS_NAMED;
    settings.read.only_event = event;
    settings.read.time =
        (struct time_settings){request->times[side], request->needs.timeline,
                               .never_slices = request->settings.read.time.never_slices};
    if (request->needs.timeline == TIMELINE_SLICED) {
        struct interval extent;
        TRY(load_extent(inputs.paths, inputs.count, &settings, &extent));
        settings.read.time.slicing = slicing_of(extent, request->needs.slices);
    }
    if (request->has_runs) {
        TRY(load_runs(profile, &query->runs[side], request, side, settings));
    } else {
        TRY(load_inputs(profile, inputs, &settings));
        if (definitions->count && profile->stacks.timeline.is_of_heap &&
            request->needs.timeline > TIMELINE_IF_ANY)
            return error_usage("the timeline of a heap has no events of --define");
        TRY(definitions_apply(definitions, profile));
    }
    TRY(name_time_ranges(profile, &request->times[side]));
    if (request->needs.timeline > TIMELINE_IF_ANY && !profile->stacks.timeline.exists)
        return error_new("the clocks of the inputs run at different rates, or only some are of a "
                         "heap, so they have no common timeline; name them one at a time");
    return warn(&profile->warnings,
                profile->origin.has_time_range && !profile->stacks.rows.count &&
                    !profile->nodes.count,
                "the time range keeps nothing of %s; quern timeline shows how long it is",
                side == BASE ? "the base" : "the profile");
}

/// Which event the sides share is known only once both are read. As a rule it is the default one
/// of both, so the base is read for that alone, and is read again where that was not enough.
static quern_error *load_by_default_events(struct query *query, const struct request *request)
{
    quern_profile *base = &query->base, *now = &query->profile;
    struct request whole = *request;
    whole.needs.one_event = false;
    TRY(load_side(query, can_load_again(request->inputs[BASE].paths[0]) ? request : &whole, BASE,
                  NULL));
    struct span event = event_name(base, base->default_event);
    TRY(load_side(query, request, NEW, event.data));
    if (!base->origin.unread_events || span_equals(event, event_name(now, now->default_event)))
        return NULL;
    profile_clear(base);
    return load_side(query, &whole, BASE, NULL);
}

static quern_error *load_sides(struct query *query, const struct request *request)
{
    const char *event = request->selection.event;
    bool has_base = request->inputs[BASE].count > 0;
    if (has_base && !event && request->needs.one_event) {
        TRY(load_by_default_events(query, request));
    } else {
        if (has_base)
            TRY(load_side(query, request, BASE, event));
        TRY(load_side(query, request, NEW, event));
    }
    return run(query, request, has_base);
}

static bool are_files(struct inputs inputs)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (!can_load_again(inputs.paths[i]))
            return false;
    return true;
}

quern_error *query_load(struct query *query, const struct request *request)
{
    SCOPED(pipe_copies_free) pipe_copies copies = {0};
    struct inputs inputs = request->inputs[NEW];
    bool is_both_sides = inputs.paths && request->inputs[BASE].paths == inputs.paths;
    if (request->needs.timeline == TIMELINE_SLICED || is_both_sides)
        TRY(pipe_copies_make(&copies, inputs.paths, inputs.count));
    struct request repeatable = *request;
    repeatable.settings.copies = copies;
    repeatable.settings.read.defers_addresses =
        request->needs.spares_addresses && are_files(inputs) && are_files(request->inputs[BASE]);
    return load_sides(query, &repeatable);
}

void query_free(struct query *query)
{
    profile_clear(&query->profile);
    profile_clear(&query->base);
    runs_free(&query->runs[BASE]);
    runs_free(&query->runs[NEW]);
    arena_free(&query->arena);
}

void request_free(struct request *request)
{
    array_free(&request->times[BASE]);
    array_free(&request->times[NEW]);
    renames_free(&request->settings.renames);
    filters_free(&request->selection.filters);
}
