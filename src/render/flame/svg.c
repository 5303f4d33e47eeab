#include <inttypes.h>

#include "analysis/compare/real_changes.h"
#include "model/events.h"
#include "render/assets.h"
#include "render/change_text.h"
#include "render/flame/flame.h"
#include "render/flame/legend.h"
#include "render/flame/search_table.h"
#include "render/markup.h"
#include "render/quantity.h"
#include "render/text/heading.h"
#include "symbols/name.h"
#include "symbols/name_labels.h"

/// In pixels. viewer/svg/zoom.js lays labels out by the same rule.
enum {
    DEFAULT_WIDTH = 1200,
    DEFAULT_ROW_HEIGHT = 16,
    MARGIN = 10,
    TITLE_HEIGHT = 36,
    NOTE_HEIGHT = 16,
    BAR_HEIGHT = 38,
    LABEL_INSET = 3,
    GLYPH_HUNDREDTHS = 665,
    LOWEST_LABELLED_ROW = 11,
    FEWEST_GLYPHS = 3,
};

struct picture {
    const quern_profile *profile;
    const struct flame_settings *settings;
    struct output *output;
    bool compares;
    struct stack_tree stacks;
    struct call_tree tree;
    struct arena arena;
    ARRAY(struct name_label) labels; ///< Of the boxes that have room for one, in their order.
    size_t labels_written;
    bool *has_parts; ///< By function: a box with the parts of its name is written.
    byte_array parts;
    struct coloring coloring;
    int8_t *real_changes; ///< By function, if there are runs.
    struct span notes[6];
    struct legend legend;
    int64_t width, row_height, top, height;
};

static void picture_free(struct picture *picture)
{
    stack_tree_free(&picture->stacks);
    call_tree_free(&picture->tree);
    array_free(&picture->labels);
    array_free(&picture->parts);
    arena_free(&picture->arena);
}

static void write_hundredths(struct output *output, const char *before, int64_t value)
{
    output_text(output, before);
    output_i64(output, value / 100);
    output_span(
        output,
        (struct span){(char[]){'.', (char)('0' + value / 10 % 10), (char)('0' + value % 10)}, 3});
}

static void write_number(struct output *output, const char *before, int64_t value)
{
    output_text(output, before);
    output_i64(output, value);
}

static void write_color(struct output *output, const char *before, uint32_t color)
{
    output_text(output, before);
    for (int shift = 20; shift >= 0; shift -= 4)
        output_char(output, "0123456789abcdef"[color >> shift & 0xf]);
}

static void write_cost(const struct picture *picture, int64_t cost)
{
    const quern_profile *profile = picture->profile;
    uint32_t event = picture->settings->event;
    const char *count_name = picture->settings->count_name;
    const struct event *described = &profile->events.items[event];
    output_text(picture->output,
                (count_name ? numeral_grouped(scale_rounded(cost, 1, MAX(described->divisor, 1)),
                                              described->scale)
                            : cost_text(profile, event, cost))
                    .text);
    if (count_name || !event_has_unit(profile, event)) {
        output_char(picture->output, ' ');
        markup_text(picture->output, count_name ? span_of(count_name) : event_name(profile, event));
    }
}

static void write_change(const struct picture *picture, struct weights total, const char *mark)
{
    struct output *output = picture->output;
    output_format(output, "before %s%s, after %s", mark,
                  cost_text(picture->profile, picture->settings->event, total.base).text, mark);
    write_cost(picture, total.cost);
    output_format(
        output, ", change %s%s, %s)</title>", mark,
        change_text(picture->profile, picture->settings->event, total.base, total.cost).text,
        !total.base   ? "new"
        : !total.cost ? "vanished"
                      : growth_text(total.base, total.cost, total.base).text);
}

static void write_tooltip(const struct picture *picture, const struct box *box, struct span name)
{
    static const char *const tier_names[] = {"inlined", "C1", "interpreted"};
    struct output *output = picture->output;
    output_text(output, "<title>");
    markup_text(output, name);
    output_text(output, " (");
    const char *mark = picture->stacks.is_estimate && box->depth ? "~" : "";
    if (picture->compares) {
        write_change(picture, box->total, mark);
        return;
    }
    output_text(output, mark);
    write_cost(picture, box->total.cost);
    output_text(output, ", ");
    output_text(output, share_text(box->total.cost, picture->tree.boxes.items[0].total.cost).text);
    bool is_one_tier = box->tiers[TIER_INLINED] == box->total.cost ||
                       box->tiers[TIER_INTERPRETED] == box->total.cost;
    for (size_t tier = 0; tier < TIER_COUNT && !is_one_tier; tier++)
        if (box->tiers[tier])
            output_format(output, ", %s %s", share_text(box->tiers[tier], box->total.cost).text,
                          tier_names[tier]);
    output_text(output, box->type == FRAME_INLINED && is_one_tier ? ", inlined" : "");
    output_text(output, ")</title>");
}

static struct span box_name(const struct picture *picture, const struct box *box)
{
    return box->depth ? function_name(picture->profile, box->function) : SPAN("all");
}

/// In hundredths of a pixel.
static int64_t scale_to_picture(const struct picture *picture, int64_t width)
{
    return (int64_t)scale_rounded(width, 100 * (picture->width - 2 * MARGIN),
                                  MAX(picture->tree.boxes.items[0].total.width, 1));
}

static int64_t box_width(const struct picture *picture, const struct box *box)
{
    return box->depth ? scale_to_picture(picture, box->total.width)
                      : 100 * (picture->width - 2 * MARGIN);
}

/// In glyphs, and 0 if the box gets no label.
static size_t label_room(const struct picture *picture, int64_t width)
{
    int64_t room = (width - 200 * LABEL_INSET) / GLYPH_HUNDREDTHS;
    return room >= FEWEST_GLYPHS && picture->row_height >= LOWEST_LABELLED_ROW ? (size_t)room : 0;
}

static quern_error *label_boxes(struct picture *picture)
{
    // Most boxes are narrower than a pixel, which needs no exact scaling to see.
    int64_t pixel = picture->tree.boxes.items[0].total.width / picture->width;
    for (size_t i = 0; i < picture->tree.boxes.count; i++) {
        const struct box *box = &picture->tree.boxes.items[i];
        size_t room = box->total.width < pixel ? 0 : label_room(picture, box_width(picture, box));
        if (room)
            TRY(array_push(&picture->labels, (struct name_label){box_name(picture, box), room}));
    }
    TRY(arena_new(&picture->arena, &picture->has_parts, picture->profile->functions.count));
    return name_labels_fit(picture->labels.items, picture->labels.count, &picture->arena);
}

static void write_label(struct output *output, struct span label, int64_t x, int64_t y)
{
    write_hundredths(output, "<text x=\"", x + 100 * LABEL_INSET);
    write_number(output, "\" y=\"", y);
    output_text(output, "\">");
    markup_text(output, label);
    output_text(output, "</text>");
}

/// The script shortens names from their parts. Only a function's first box carries them.
static quern_error *write_parts(struct picture *picture, const struct box *box)
{
    if (!box->depth || picture->has_parts[box->function])
        return NULL;
    picture->has_parts[box->function] = true;
    struct name name;
    name_parse(&name, box_name(picture, box));
    TRY(name_encode(&name, &picture->parts));
    output_text(picture->output, picture->parts.count ? " " : "");
    output_span(picture->output, bytes_span(&picture->parts));
    return NULL;
}

/// Of " (", by which the script finds where the name ends in the tooltip.
static int64_t count_openings(struct span name)
{
    int64_t count = 0;
    for (size_t i = 1; i < name.size; i++)
        count += name.data[i] == '(' && is_blank(name.data[i - 1]);
    return count;
}

static uint32_t box_change_color(const struct picture *picture, const struct box *box)
{
    struct weights total = box->total;
    bool is_real = !picture->real_changes || (box->depth && picture->real_changes[box->function] ==
                                                                ORDER(total.cost, total.base));
    return change_color(total.base, is_real ? total.cost : total.base);
}

static quern_error *write_box(struct picture *picture, const struct box *box)
{
    struct output *output = picture->output;
    struct span name = box_name(picture, box);
    int64_t x = 100 * MARGIN + scale_to_picture(picture, box->start);
    int64_t width = box_width(picture, box);
    bool is_icicle = picture->settings->reverse != picture->settings->inverted;
    int64_t y = picture->top +
                picture->row_height * (is_icicle ? box->depth : picture->tree.depth - box->depth);
    write_number(output, "<g data-box=\"", box->depth);
    write_number(output, " ", box->start);
    write_number(output, " ", box->total.width);
    if (picture->compares) {
        write_number(output, ",", box->total.cost);
        write_number(output, ",", box->total.base);
    }
    write_number(output, " ", count_openings(name));
    TRY(write_parts(picture, box));
    output_text(output, "\">");
    write_tooltip(picture, box, name);
    write_hundredths(output, "<rect x=\"", x);
    write_number(output, "\" y=\"", y);
    write_hundredths(output, "\" width=\"", width);
    write_number(output, "\" height=\"", MAX(picture->row_height - 1, 1));
    write_color(output, "\" fill=\"#",
                picture->compares ? box_change_color(picture, box)
                                  : frame_color(picture->coloring, name, box->type));
    output_text(output, "\" rx=\"2\"/>");
    if (label_room(picture, width))
        write_label(output, picture->labels.items[picture->labels_written++].text, x,
                    y + picture->row_height / 2 + 3);
    output_text(output, "</g>\n");
    return NULL;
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
static quern_error *tell_of_narrow_boxes(struct picture *picture, struct warnings *warnings,
                                         struct span *text)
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
    return note(warnings,
                "%s; add them up by leaving out threads or by hiding frames, or filter for the "
                "ones that you want",
                text->data);
}

static quern_error *lay_out(struct picture *picture, const quern_profile *base,
                            struct warnings *warnings)
{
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
    TRY(tell_of_narrow_boxes(picture, warnings, &picture->notes[4]));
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

quern_error *flame_write_svg(const struct comparison *comparison,
                             const struct flame_settings *settings, struct warnings *warnings,
                             struct output *output)
{
    const quern_profile *profile = comparison->sides[NEW];
    SCOPED(picture_free)
    struct picture picture = {profile, settings, output, comparison->sides[BASE] != NULL};
    struct span title;
    TRY(stack_tree_make(&picture.stacks, comparison,
                        &(struct stack_selection){settings->event, .drops_negative = true}));
    TRY(flame_warn(warnings, profile, picture.stacks.is_estimate, picture.stacks.dropped));
    TRY(flame_title(comparison, settings, &picture.arena, &title));
    TRY(real_changes_make(comparison, settings->event, &picture.arena, &picture.real_changes));
    TRY(runs_caption(comparison, settings->event, &picture.arena, &picture.notes[5]));
    TRY(lay_out(&picture, comparison->sides[BASE], warnings));
    TRY(label_boxes(&picture));
    write_heading(&picture, title);
    output_text(output, "<g id=\"boxes\">\n");
    for (size_t i = 0; i < picture.tree.boxes.count && !output->fault; i++)
        TRY(write_box(&picture, &picture.tree.boxes.items[i]));
    output_text(output, "</g>\n");
    write_bar(&picture);
    TRY(write_search_table(comparison, settings->event, &picture.stacks, &picture.tree, output));
    write_script(output);
    output_text(output, "</svg>\n");
    return NULL;
}
