#include "render/flame/flame.h"

#include "analysis/compare/diff.h"
#include "cli/command.h"
#include "model/events.h"
#include "model/match_events.h"

/// Moves between a weight and the event that counts its samples.
static quern_error *choose_counter(struct run *run, uint32_t *event)
{
    quern_profile *profile = &run->profile;
    const struct event *events = profile->events.items;
    bool has_pair = false;
    for (uint32_t other = 0; other < event_count(profile) && !has_pair; other++) {
        bool is_count = events[*event].counted_by == events[other].name,
             is_weight = events[other].counted_by == events[*event].name;
        has_pair = is_count || is_weight;
        if ((is_count && run->options.samples) || (is_weight && run->options.total))
            *event = other;
    }
    if (has_pair || (!run->options.samples && !run->options.total))
        return NULL;
    return note(&profile->warnings, "the event '%s' has no count and weight to choose between",
                event_name(profile, *event).data);
}

static quern_error *run_flame(struct run *run)
{
    const struct options *options = &run->options;
    bool is_page =
        flame_names_page(options->output) || (options->opens_tree && !output_is(run, ".svg"));
    if (options->samples && options->total)
        return error_usage("choose one of --samples and --total");
    if (options->normalize && !options->bases.count)
        return error_usage("--normalize needs a --base");
    if (options->opens_tree && !is_page)
        return error_usage("--tree needs an HTML page; name the output NAME.html");
    if (output_is(run, ".png") || output_is(run, ".pdf"))
        return error_usage(
            "flame writes SVG or HTML; rsvg-convert turns the SVG into other pictures");
    struct flame_settings settings = {
        .base_event = NO_INDEX,
        .title = options->title,
        .subtitle = options->subtitle,
        .count_name = options->count_name,
        .reverse = options->reverse,
        .inverted = options->inverted,
        .left_heavy = options->left_heavy,
        .opens_tree = options->opens_tree,
        .has_min_share = options->threshold != NOT_GIVEN,
        .min_share = options->threshold,
        .width = count_or(options->width, 0),
        .row_height = count_or(options->row_height, 0),
        .coloring = {(enum palette)options->palette, options->hash},
    };
    TRY(open_output(run));
    bool compares = options->bases.count > 0;
    TRY((compares ? load_sides : load_operands)(
        run, (struct needs){DETAIL_FUNCTIONS, .one_event = !is_page || compares, .stacks = true}));
    TRY(chosen_event(run, &settings.event));
    TRY(choose_counter(run, &settings.event));
    if (compares) {
        run->base.default_event = run->profile.default_event = settings.event;
        TRY(diff_combine_stacks(&run->base, &run->profile));
    }
    if (compares || holds_comparison(run)) {
        settings.event = 0;
        settings.base_event = 1;
        TRY(match_units(&run->profile, 0, &run->profile, 1));
    }
    return (is_page ? flame_write_page : flame_write_svg)(&run->profile, &settings,
                                                          &run->profile.warnings, &run->output);
}

const struct command flame_command = {
    .name = "flame",
    .id = FLAME,
    .operands = "FILE...",
    .summary = "A flame graph, as SVG or as a page",
    .description =
        "Draws the stacks, each as wide as its cost. The output is SVG, or for a name\n"
        "that ends in .html a page. Stacks of a call graph are an estimate, and say so.\n",
    .examples = "  quern flame -o flame.html callgrind.out.1234\n"
                "  quern flame --colors java --title 'Start-up' <out.folded >flame.svg\n"
                "  quern flame --reverse --threads -X '*epoll*' -o flame.svg profile.gz\n",
    .run = run_flame,
};
