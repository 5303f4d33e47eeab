#include <inttypes.h>

#include "analysis/compare/real_changes.h"
#include "base/workers.h"
#include "render/assets.h"
#include "render/change_text.h"
#include "render/flame/picture.h"
#include "render/markup.h"
#include "render/quantity.h"
#include "render/text/heading.h"

static void picture_free(struct picture *picture)
{
    stack_tree_free(&picture->stacks);
    call_tree_free(&picture->tree);
    name_costs_free(&picture->costs);
    arena_free(&picture->arena);
}

/// Browsers differ on modules in SVG, so these become one script, without imports and exports.
static void write_script(struct output *output)
{
    static const char *const modules[] = {"labels.js", "svg/search.js", "svg/zoom.js"};
    output_text(output, "<script><![CDATA[\n\"use strict\";\n");
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        for (struct span rest = asset_named(modules[i]); rest.size;) {
            struct span line = span_take_until(&rest, '\n'), code = span_trim_start(line);
            if (span_starts_with(line, SPAN("import ")) || span_starts_with(code, SPAN("//")))
                continue;
            span_take(&line, SPAN("export "));
            output_span(output, line);
            output_char(output, '\n');
        }
    }
    output_text(output, "]]></script>\n");
}

static void write_heading(const struct picture *picture, struct span title)
{
    struct output *output = picture->output;
    output_format(output,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%" PRId64
                  "\" height=\"%" PRId64 "\" viewBox=\"0 0 %" PRId64 " %" PRId64 "\">\n<style>\n",
                  picture->width, picture->height, picture->width, picture->height);
    output_span(output, asset_named("svg/style.css"));
    output_format(output,
                  "</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fbfaf7\"/>\n<text "
                  "id=\"title\" x=\"%" PRId64 "\" y=\"25\">",
                  picture->width / 2);
    markup_text(output, title);
    output_text(output, "</text>\n");
    int64_t y = TITLE_HEIGHT + 7;
    for (size_t i = 0; i < COUNT_OF(picture->notes); i++) {
        if (!picture->notes[i].size)
            continue;
        output_format(output, "<text class=\"note\" x=\"%" PRId64 "\" y=\"%" PRId64 "\">",
                      picture->width / 2, y);
        markup_text(output, picture->notes[i]);
        output_text(output, "</text>\n");
        y += NOTE_HEIGHT;
    }
    legend_write(&picture->legend, y, NOTE_HEIGHT, output);
}

/// The script fills it, and keeps it in sight. It comes last, to lie above the boxes.
static void write_bar(const struct picture *picture)
{
    int64_t top = picture->top - BAR_HEIGHT;
    output_format(picture->output,
                  "<g id=\"bar\"><rect y=\"%" PRId64
                  "\" width=\"100%%\" height=\"%d\" fill=\"#fbfaf7\"/>"
                  "<text x=\"%d\" y=\"%" PRId64 "\"><tspan id=\"search\"/><tspan id=\"reset\" "
                  "dx=\"16\"/><tspan id=\"matched\" dx=\"16\"/></text>"
                  "<text id=\"details\" x=\"%d\" y=\"%" PRId64 "\"/></g>\n",
                  top, BAR_HEIGHT - 1, MARGIN, top + 15, MARGIN, top + 31);
}

/// Empty room looks like self cost, so much of it needs a word, and most of it a note as well.
static quern_error *tell_of_narrow_boxes(struct picture *picture, struct span *text)
{
    const struct call_tree *tree = &picture->tree;
    int64_t whole = tree->boxes.items[0].total.width;
    if (!tree->hidden_width || !reaches_share(tree->hidden_width, whole, 10 * (percentage)PERCENT))
        return NULL;
    TRY(arena_format(&picture->arena, text, "%s box%s too narrow to draw, with %s of the width",
                     count_text((int64_t)tree->hidden_boxes).text,
                     tree->hidden_boxes == 1 ? " is" : "es are",
                     share_text(tree->hidden_width, whole).text));
    if (!reaches_share(tree->hidden_width, whole, 50 * (percentage)PERCENT))
        return NULL;
    return note(picture->warnings,
                "%s; add them up by leaving out threads or by hiding frames, or filter for the "
                "ones that you want",
                text->data);
}

static quern_error *lay_out(struct picture *picture)
{
    const quern_profile *base = picture->comparison->sides[BASE];
    const struct flame_settings *settings = picture->settings;
    picture->width = (int64_t)MAX(settings->width ? settings->width : DEFAULT_WIDTH, 3 * MARGIN);
    picture->row_height =
        (int64_t)(settings->row_height ? settings->row_height : DEFAULT_ROW_HEIGHT);
    // By default a box needs a tenth of a pixel.
    struct call_tree_settings shape = {settings->reverse, settings->left_heavy,
                                       settings->has_min_share ? settings->min_share
                                                               : (percentage)10 * PERCENT /
                                                                     (picture->width - 2 * MARGIN),
                                       .size_hint = settings->hints.fewer_boxes};
    TRY(call_tree_make(&picture->tree, picture->profile, &picture->stacks, &shape));
    picture->notes[0] = span_of(settings->subtitle);
    TRY(comparison_caveat_text(base, picture->profile, settings->event, &picture->arena,
                               &picture->notes[1]));
    if (picture->stacks.is_estimate)
        picture->notes[2] =
            picture->notes[1].size
                ? SPAN("Estimated from a call graph")
                : SPAN("Estimated from a call graph: the total and the self costs are "
                       "exact, the stacks are not");
    if (picture->compares)
        picture->notes[3] = SPAN("A stack is as wide as the larger of its two costs");
    TRY(tell_of_narrow_boxes(picture, &picture->notes[4]));
    picture->coloring = flame_coloring(settings, &picture->stacks);
    picture->legend = legend_make(&picture->tree, picture->compares, picture->real_changes,
                                  picture->coloring.palette, MARGIN, picture->width);
    picture->top = TITLE_HEIGHT - 4 + NOTE_HEIGHT * picture->legend.rows + BAR_HEIGHT;
    for (size_t i = 0; i < COUNT_OF(picture->notes); i++)
        picture->top += picture->notes[i].size ? NOTE_HEIGHT : 0;
    picture->height =
        picture->top + picture->row_height * ((int64_t)picture->tree.depth + 1) + MARGIN;
    return NULL;
}

static quern_error *prepare(void *context, size_t job)
{
    struct picture *picture = context;
    return job ? name_costs_make(&picture->costs, picture->comparison, picture->settings->event,
                                 &picture->stacks)
               : lay_out(picture);
}

quern_error *flame_write_svg(const struct comparison *comparison,
                             const struct flame_settings *settings, struct warnings *warnings,
                             struct output *output)
{
    const quern_profile *profile = comparison->sides[NEW];
    SCOPED(picture_free)
    struct picture picture = {profile, settings, comparison,
                              output,  warnings, comparison->sides[BASE] != NULL};
    struct span title;
    TRY(stack_tree_make(&picture.stacks, comparison,
                        &(struct stack_selection){settings->event, .drops_negative = true}));
    TRY(flame_warn(warnings, profile, picture.stacks.is_estimate, picture.stacks.dropped));
    TRY(flame_title(comparison, settings, &picture.arena, &title));
    TRY(real_changes_make(comparison, settings->event, &picture.arena, &picture.real_changes));
    TRY(runs_caption(comparison, settings->event, &picture.arena, &picture.notes[5]));
    TRY(workers_run_each(prepare, &picture, 2, settings->workers));
    write_heading(&picture, title);
    output_text(output, "<g id=\"boxes\">\n");
    SCOPED_OUTPUT(search_table);
    TRY(picture_write_boxes(&picture, &search_table));
    output_text(output, "</g>\n");
    write_bar(&picture);
    output_span(output, bytes_span(&search_table.buffer));
    write_script(output);
    output_text(output, "</svg>\n");
    return NULL;
}
