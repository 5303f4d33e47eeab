#include "render/flame/flame.h"

#include "cli/command.h"

static quern_error *run_flame(struct run *run)
{
    const struct options *options = &run->options;
    bool is_page =
        flame_names_page(options->output) || (options->opens_tree && !output_is(run, ".svg"));
    if (options->samples && options->total)
        return error_usage("choose one of --samples and --total");
    if (options->opens_tree && !is_page)
        return error_usage("--tree needs an HTML page; name the output NAME.html");
    if (output_is(run, ".png") || output_is(run, ".pdf"))
        return error_usage(
            "flame writes SVG or HTML; rsvg-convert turns the SVG into other pictures");
    TRY(open_output(run));
    struct needs needs = needs_of_flame_graph(is_page);
    needs.one_event |= options_compare(options);
    TRY(run_query(run, needs));
    struct flame_settings settings = {
        .event = run->query.event,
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
        .hints = option_hints,
        .workers = count_or(options->jobs, 0),
        .coloring = {(enum palette)options->palette, options->hash},
    };

    return (is_page ? flame_write_page : flame_write_svg)(
        &run->query.comparison, &settings, &run->query.profile.warnings, &run->output);
}

const struct command flame_command = {
    .name = "flame",
    .id = FLAME,
    .operands = "FILE...",
    .summary = "Draw a flame graph, as SVG or HTML",
    .description =
        "Draws a flame graph, in which each stack is as wide as its cost. The output is\n"
        "SVG, or an interactive page if its name ends in .html. If the profile has only\n"
        "a call graph, the stacks are estimated, and the picture says so.\n",
    .examples = "  quern flame -o flame.html callgrind.out.1234\n"
                "  quern flame --colors java --title 'Start-up' <out.folded >flame.svg\n"
                "  quern flame --reverse --threads -X '*epoll*' -o flame.svg profile.gz\n",
    .run = run_flame,
};
