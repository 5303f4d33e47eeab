// The public functions that write and draw a profile.
#include "analysis/transform/reshape.h"
#include "api/shared.h"
#include "model/share.h"
#include "query/save.h"
#include "render/flame/flame.h"
#include "render/graph/dot.h"
#include "render/page/report.h"

/// Threads or lines that are kept apart would change an estimate, and which costs cancel out.
static quern_error *share_for(quern_profile *part, const quern_profile *whole, struct needs needs)
{
    SCOPED(array_free) index_array no_labels = {0};
    if (needs.timeline && !whole->stacks.timeline.slicing.count)
        return profile_share(part, whole);
    TRY(profile_share_sum(part, whole));
    if (needs.stacks && part->shape == SHAPE_STACKS)
        TRY(profile_limit_detail(part, needs.detail));
    TRY(array_resize(&no_labels, pool_count(&whole->label_sets)));
    return needs.stacks && !needs.labels && no_labels.count > 1
               ? profile_keep_labels(part, no_labels.items)
               : NULL;
}

static const struct format *choose_format(const quern_profile *profile, const char *path,
                                          const char *name)
{
    const struct format *format = name ? format_named(name) : format_of_path(path);
    return format || name ? format
                          : format_named(profile->shape == SHAPE_STACKS ? "pprof" : "callgrind");
}

quern_error *quern_profile_write(const quern_profile *profile, const char *path,
                                 const char *format_name, const quern_write_options *options)
{
    quern_write_options given = options ? *options : (quern_write_options){0};
    const struct format *format = choose_format(profile, path, format_name);
    if (!format || !format->write)
        return error_usage("quern writes no format '%s'", format_name);
    struct request request = {needs_of_format(format),
                              {given.event, .leading.threads = given.threads}};
    SCOPED_PROFILE(whole);
    SCOPED_QUERY(query);
    SCOPED_DELIVERY(delivery, given);
    request.needs.labels |= given.threads;
    TRY(share_for(&whole, profile, request.needs));
    TRY(query_open(&query, &request, &whole, NULL));
    TRY(delivery_open(&delivery, path));
    struct save_settings settings = {format, given.frame_types, given.threads};
    TRY(delivery_finish(&delivery, query_save(&query, &settings, &delivery.output)));
    deliver_warnings(&query.profile.warnings, given.on_warning, given.context);
    return NULL;
}

quern_error *draw_flame_graph(const struct comparison *comparison, uint32_t event, const char *path,
                              quern_flame_graph_options options, struct warnings *warnings)
{
    struct flame_settings settings = {
        .event = event,
        .title = options.title,
        .subtitle = options.subtitle,
        .reverse = options.reverse,
        .inverted = options.inverted,
        .left_heavy = options.left_heavy,
        .width = options.width,
    };
    SCOPED_DELIVERY(delivery, options);
    TRY(delivery_open(&delivery, path));
    TRY(delivery_finish(&delivery, (flame_names_page(path) ? flame_write_page : flame_write_svg)(
                                       comparison, &settings, warnings, &delivery.output)));
    deliver_warnings(warnings, options.on_warning, options.context);
    return NULL;
}

quern_error *quern_profile_draw_flame_graph(const quern_profile *profile, const char *path,
                                            const quern_flame_graph_options *options)
{
    quern_flame_graph_options given = options ? *options : (quern_flame_graph_options){0};
    struct request request = {needs_of_flame_graph(flame_names_page(path)), {given.event}};
    SCOPED_PROFILE(whole);
    SCOPED_QUERY(query);
    TRY(share_for(&whole, profile, request.needs));
    TRY(query_open(&query, &request, &whole, NULL));
    return draw_flame_graph(&query.comparison, query.event, path, given, &query.profile.warnings);
}

quern_error *draw_page(const struct comparison *comparison, uint32_t event, const char *path,
                       quern_page_options options, struct warnings *warnings)
{
    SCOPED(sources_free) struct sources sources = {0};
    SCOPED_DELIVERY(delivery, options);
    TRY(delivery_open(&delivery, path));
    sources.search = (struct source_search){options.source_maps,
                                            list_length(options.source_maps),
                                            options.source_folders,
                                            list_length(options.source_folders),
                                            delivery.output.target.file,
                                            options.symfs,
                                            options.home};
    TRY(source_search_check(&sources.search));
    struct report_page_settings settings = {event, options.no_source ? NULL : &sources,
                                            options.title};
    TRY(delivery_finish(&delivery,
                        report_page_write(comparison, &settings, warnings, &delivery.output)));
    deliver_warnings(warnings, options.on_warning, options.context);
    return NULL;
}

quern_error *quern_profile_draw_page(const quern_profile *profile, const char *path,
                                     const quern_page_options *options)
{
    quern_page_options given = options ? *options : (quern_page_options){0};
    struct request request = {{DETAIL_INSTRUCTIONS, .sides = true}, {given.event}};
    SCOPED_QUERY(query);
    TRY(query_open(&query, &request, profile, NULL));
    return draw_page(&query.comparison, query.event, path, given, &query.profile.warnings);
}

quern_error *quern_profile_draw_call_graph(const quern_profile *profile, const char *path,
                                           const quern_call_graph_options *options)
{
    quern_call_graph_options given = options ? *options : (quern_call_graph_options){0};
    SCOPED_QUERY(query);
    SCOPED(call_graph_free) struct call_graph whole = {0};
    SCOPED(pruned_graph_free) struct pruned_graph pruned = {0};
    SCOPED(array_free) index_array focus = {0};
    SCOPED_DELIVERY(delivery, given);
    TRY(query_open(&query, &(struct request){needs_of_call_graph(), {given.event}}, profile, NULL));
    TRY(call_graph_make(&whole, &query.profile));
    if (given.focus)
        TRY(call_graph_find(&whole, given.focus, query.event, &focus));
    struct prune_settings settings = prune_defaults(query.event, &focus);
    if (given.max_nodes) {
        settings.max_nodes = given.max_nodes;
        settings.threshold = 0;
    }
    TRY(pruned_graph_make(&pruned, &whole, &settings));
    TRY(delivery_open(&delivery, path));
    return delivery_finish(&delivery,
                           dot_write_as_named(&pruned, path, &(struct hints){0}, &delivery.output));
}
