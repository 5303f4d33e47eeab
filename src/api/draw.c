// The public functions that draw a profile.
#include "api/shared.h"
#include "query/query.h"
#include "render/flame/flame.h"
#include "render/graph/dot.h"

quern_error *quern_profile_draw_flame_graph(const quern_profile *profile, const char *path,
                                            const quern_flame_graph_options *options)
{
    quern_flame_graph_options given = options ? *options : (quern_flame_graph_options){0};
    bool is_page = flame_names_page(path);
    SCOPED_QUERY(query);
    TRY(query_open(&query, &(struct request){needs_of_flame_graph(is_page), {given.event}}, profile,
                   NULL));
    struct flame_settings settings = {
        .event = query.event,
        .title = given.title,
        .subtitle = given.subtitle,
        .reverse = given.reverse,
        .inverted = given.inverted,
        .left_heavy = given.left_heavy,
        .width = given.width,
    };
    SCOPED_OUTPUT(output);
    struct warnings *warnings = &query.profile.warnings;
    TRY(output_open(&output, path));
    TRY((is_page ? flame_write_page : flame_write_svg)(&query.comparison, &settings, warnings,
                                                       &output));
    TRY(output_commit(&output));
    deliver_warnings(warnings, given.on_warning, given.context);
    return NULL;
}

quern_error *quern_profile_draw_call_graph(const quern_profile *profile, const char *path,
                                           const quern_call_graph_options *options)
{
    quern_call_graph_options given = options ? *options : (quern_call_graph_options){0};
    SCOPED_QUERY(query);
    SCOPED(call_graph_free) struct call_graph whole = {0};
    SCOPED(pruned_graph_free) struct pruned_graph pruned = {0};
    SCOPED(array_free) index_array focus = {0};
    SCOPED_OUTPUT(output);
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
    TRY(output_open(&output, path));
    TRY(dot_write_as_named(&pruned, path, &(struct hints){0}, &output));
    return output_commit(&output);
}
