#include "query/save.h"

#include "analysis/compare/sides.h"
#include "analysis/transform/reshape.h"
#include "model/events.h"
#include "model/share.h"

struct needs needs_of_format(const struct format *format)
{
    struct needs needs = {format->written_detail,
                          format->writes_labels,
                          format->writes_one_event,
                          format->written_shape == SHAPE_STACKS,
                          .mappings = format->writes_mappings,
                          .spares_addresses = format->written_shape == SHAPE_STACKS};
    return format->writes_only_time_order ? needs_in_time_order(needs) : needs;
}

quern_error *format_of_sum(const quern_profile *profile, const struct format **format)
{
    const char *name = profile->origin.format;
    if (!name)
        return error_usage("the inputs have different formats; name the one to write with --to");
    *format = format_named(name);
    if ((*format)->merges_as)
        *format = format_named((*format)->merges_as);
    return (*format)->write
               ? NULL
               : error_usage(
                     "quern does not write the format %s; name another with --to, such as pprof",
                     name);
}

/// Formats that cannot name a default event take their first for it.
static quern_error *put_default_first(quern_profile *profile)
{
    uint32_t sources[MAX_EVENTS], first = (uint32_t)profile->default_event;
    for (uint32_t i = 0; i < event_count(profile); i++)
        sources[i] = i ? i - (i <= first) : first;
    return events_arrange(profile, sources, event_count(profile));
}

static quern_error *keep_written_events(struct query *query, const struct format *format)
{
    quern_profile *profile = &query->profile;
    if (!query->names_event && !format->writes_one_event && !profile->stacks.timeline.exists)
        return NULL;
    TRY(warn(&profile->warnings,
             !query->names_event && (events_stored(profile) > 1 || profile->origin.unread_events),
             "%s holds one event, so all but '%s' are left out; --event chooses another",
             format->name, event_name(profile, query->event).data));
    TRY(events_keep_one(profile, query->event));
    query->event = 0;
    return NULL;
}

static quern_error *reshape(quern_profile *profile, const struct format *format)
{
    if (format->written_shape == SHAPE_STACKS) {
        TRY(note_self_only_events(profile));
        // Stacks that are made of a graph would grow with its instructions.
        TRY(profile_limit_detail(profile, profile->shape == SHAPE_GRAPH
                                              ? MIN(format->written_detail, DETAIL_LINES)
                                              : format->written_detail));
        return profile_to_stacks(profile);
    }
    TRY(warn(&profile->warnings, profile->shape == SHAPE_STACKS && format->writes_arcs,
             "the output keeps all costs and calls, but not the exact stacks; --to pprof or --to "
             "folded keeps those"));
    TRY(put_default_first(profile));
    return profile_to_graph(profile);
}

quern_error *prepare_output(struct output *output, const struct format *format)
{
    if (format->writes_binary)
        return output_expect_binary(output, format->name);
    output_expect_raw_text(output);
    return NULL;
}

quern_error *query_save(struct query *query, const struct save_settings *settings,
                        struct output *output)
{
    // No format holds the states of a heap.
    if (query->profile.stacks.timeline.is_of_heap)
        profile_drop_timeline(&query->profile);
    const struct format *format = settings->format;
    TRY(prepare_output(output, format));
    if (settings->keeps_sides && format->holds_comparison)
        TRY(query_split_sides(query));
    if (!query_compares(query))
        TRY(keep_written_events(query, format));
    else if (format->written_shape == SHAPE_STACKS)
        TRY(query_compare_stacks(query));
    else
        TRY(sides_subtract(&query->base, &query->profile));
    size_t default_event = query->profile.default_event;
    TRY(reshape(&query->profile, format));
    struct write_settings written = {
        .event = query->event,
        .default_event = default_event,
        .frame_types = settings->frame_types,
        .comparison = query_compares(query) ? &query->comparison : NULL,
        .in_time_order = query->profile.stacks.timeline.exists,
        .by_thread = settings->by_thread,
    };
    return format->write(&query->profile, &written, output);
}
