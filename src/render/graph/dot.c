#include "render/graph/dot.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "io/child.h"
#include "render/quantity.h"
#include "render/text/heading.h"
#include "symbols/name.h"
#include "symbols/name_labels.h"

enum {
    NAME_LINE_WIDTH = 28,
    WIDEST_BASE = 36,
    WIDEST_OBJECT = 24,
    WIDEST_TITLE = 100,
    /// dot refuses a longer run in a string than 16 KiB.
    LONGEST_RUN = 2000,
};

struct drawing {
    const struct pruned_graph *graph;
    const quern_profile *profile;
    size_t event;
    struct output *output;
    const struct hints *hints;
    struct name_label *labels; ///< By node.
    struct arena arena;
};

static void drawing_free(struct drawing *drawing)
{
    arena_free(&drawing->arena);
}

/// Graphviz expands entities and backslashes in every string, and the latter twice in tooltips.
static void write_escaped(struct output *output, struct span text, bool is_tooltip)
{
    for (size_t run = 1; text.size; run++) {
        const char *start = text.data;
        uint32_t character = utf8_take(&text);
        if (character == '"')
            output_text(output, "\\\"");
        else if (character == '\\')
            output_text(output, is_tooltip ? "\\\\\\\\" : "\\\\");
        else if (character == '&')
            output_text(output, "&amp;");
        else
            print_safely(output, span_between(start, text.data));
        output_text(output, run % LONGEST_RUN ? "" : "\\\n");
    }
}

static void write_shortened(struct output *output, struct span text, size_t width)
{
    bool is_long = utf8_width(text) > width;
    write_escaped(output, is_long ? utf8_head(text, width * 2 / 3) : text, false);
    if (is_long) {
        output_text(output, "…");
        write_escaped(output, utf8_tail(text, width / 3), false);
    }
}

/// A long name has a line for its scopes, and as much of another as its base needs.
static quern_error *label_nodes(struct drawing *drawing)
{
    const struct pruned_graph *graph = drawing->graph;
    TRY(arena_new(&drawing->arena, &drawing->labels, graph->nodes.count));
    for (size_t i = 0; i < graph->nodes.count; i++) {
        struct name_label *label = &drawing->labels[i];
        const struct breakdown_row *row = call_graph_row(graph->whole, graph->nodes.items[i]);
        *label = (struct name_label){row->name, NAME_LINE_WIDTH, .place = row->file};
        if (utf8_width(label->name) <= NAME_LINE_WIDTH)
            continue;
        struct name name;
        name_parse(&name, label->name);
        label->room += MIN(utf8_width(name_section(&name, PART_BASE)), WIDEST_BASE);
        if (!name_section(&name, PART_OWNER).size)
            label->room = MIN(label->room, WIDEST_BASE);
        label->omits_parameters = true;
    }
    TRY(name_labels_drop_places(drawing->labels, graph->nodes.count));
    return name_labels_fit(drawing->labels, graph->nodes.count, &drawing->arena);
}

static void write_name(struct output *output, const struct name_label *label)
{
    size_t start = utf8_width(label->text) > NAME_LINE_WIDTH ? label->base_start : 0;
    write_escaped(output, span_first(label->text, start), false);
    output_text(output, start ? "\\n" : "");
    write_escaped(output, span_from(label->text, start), false);
    output_text(output, label->place.size ? "\\n" : "");
    write_shortened(output, label->place, NAME_LINE_WIDTH);
}

/// From 0 to 1,000: the square root of a cost's share, so that small costs still differ.
static int heat(const struct drawing *drawing, int64_t cost)
{
    int64_t total = weight_of(drawing->profile->totals.items[drawing->event]);
    int128 millionths = total ? MIN((int128)weight_of(cost) * 1000000 / total, 1000000) : 0;
    int root = 0;
    for (int step = 512; step; step /= 2)
        root += (root + step) * (root + step) <= millionths ? step : 0;
    return root;
}

enum { STOPS = 4 };
static const uint32_t fills[STOPS] = {0xf4f5f7, 0xfff0c2, 0xffc48a, 0xff8f73};
static const uint32_t strokes[STOPS] = {0x98a0ac, 0xbf9538, 0xd96b27, 0xb8200f};

static uint32_t blend(const uint32_t stops[STOPS], int heat)
{
    int stop = MIN(heat * (STOPS - 1) / 1000, STOPS - 2), part = heat * (STOPS - 1) - stop * 1000;
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= ((stops[stop] >> shift & 0xff) * (1000 - part) +
                  (stops[stop + 1] >> shift & 0xff) * part) /
                     1000
                 << shift;
    return color;
}

static struct numeral share_of(const struct drawing *drawing, int64_t cost)
{
    return share_text(cost, drawing->profile->totals.items[drawing->event]);
}

static void write_calls(const struct drawing *drawing, const char *before, int64_t calls)
{
    if (drawing->profile->origin.counts_calls && calls)
        output_format(drawing->output, "%s%s×", before, count_text(calls).text);
}

static bool is_in_focus(const struct prune_settings *settings, uint32_t function)
{
    for (size_t i = 0; i < settings->focus_count; i++)
        if (settings->focus[i] == function)
            return true;
    return false;
}

static void write_node(const struct drawing *drawing, uint32_t function, uint32_t number)
{
    struct output *output = drawing->output;
    const struct breakdown_row *row = call_graph_row(drawing->graph->whole, function);
    int64_t self = row->self[drawing->event], inclusive = row->inclusive[drawing->event];
    const char *mark = inexact_mark(drawing->profile, row->is_bound);
    output_format(output, "  n%" PRIu32 " [label=\"", number);
    write_name(output, &drawing->labels[number - 1]);
    output_text(output, row->inlined == INLINED_ALWAYS ? "\\n(inlined)" : "");
    output_format(output, "\\n%s / %s%s", share_of(drawing, self).text, mark,
                  share_of(drawing, inclusive).text);
    if (row->object.size) {
        output_text(output, "\\n");
        write_shortened(output, span_base_name(row->object), WIDEST_OBJECT);
    }
    write_calls(drawing, row->object.size ? "  " : "\\n", row->calls);
    output_text(output, "\", tooltip=\"");
    write_escaped(output, row->name, true);
    const struct span places[] = {row->file, row->object};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        output_text(output, places[i].size ? "\\n" : "");
        write_escaped(output, places[i], true);
    }
    output_format(output, "\\nself %s, inclusive %s%s\"",
                  cost_text(drawing->profile, drawing->event, self).text, mark,
                  cost_text(drawing->profile, drawing->event, inclusive).text);
    output_format(output,
                  ", fillcolor=\"#%06" PRIx32 "\", color=\"#%06" PRIx32 "\", fontsize=%d%s];\n",
                  blend(fills, heat(drawing, inclusive)), blend(strokes, heat(drawing, inclusive)),
                  12 + MIN(heat(drawing, self) / 45, 10),
                  is_in_focus(&drawing->graph->settings, function) ? ", penwidth=3" : "");
}

static void write_link(const struct drawing *drawing, const struct link *link,
                       const uint32_t *number_of)
{
    struct output *output = drawing->output;
    bool is_direct = link->edge != NO_INDEX;
    struct edge edge =
        is_direct ? drawing->graph->whole->edges.items[link->edge] : (struct edge){0};
    const char *mark = is_direct ? inexact_mark(drawing->profile, edge.is_bound) : "~";
    int level = heat(drawing, link->cost), tenths = (is_direct ? 10 : 18) + level * level / 22000;
    output_format(output, "  n%" PRIu32 " -> n%" PRIu32 " [label=\" %s%s", number_of[link->caller],
                  number_of[link->callee], mark, share_of(drawing, link->cost).text);
    write_calls(drawing, "\\n ", edge.calls);
    output_format(
        output, "\", tooltip=\"%s%s\", color=\"#%06" PRIx32 "\", penwidth=%d.%d, weight=%d%s];\n",
        mark, cost_text(drawing->profile, drawing->event, link->cost).text, blend(strokes, level),
        tenths / 10, tenths % 10, 1 + level / 50, is_direct ? "" : ", style=dotted");
}

quern_error *dot_omissions(const struct pruned_graph *graph, const struct hints *hints,
                           struct arena *arena, struct span *text)
{
    *text = SPAN("");
    if (graph->below_threshold)
        TRY(arena_format(arena, text, ", %s function%s below %s%%",
                         count_text((int64_t)graph->below_threshold).text,
                         plural(graph->below_threshold),
                         numeral_exact(graph->settings.threshold, 9).text));
    if (graph->over_limit)
        TRY(arena_format(arena, text, "%s, %s function%s past %s %zu", text->data,
                         count_text((int64_t)graph->over_limit).text, plural(graph->over_limit),
                         hints->max_nodes ? hints->max_nodes : "the limit of",
                         graph->settings.max_nodes));
    if (graph->links_left_out)
        TRY(arena_format(arena, text, "%s, %s light edge%s", text->data,
                         count_text((int64_t)graph->links_left_out).text,
                         plural(graph->links_left_out)));
    return text->size ? arena_format(arena, text, "Left out:%s", text->data + 1) : NULL;
}

static quern_error *write_title(struct drawing *drawing)
{
    const quern_profile *profile = drawing->profile;
    struct output *output = drawing->output;
    struct span title = profile_text(profile, profile->origin.command), total, omissions;
    if (!title.size)
        TRY(inputs_text(profile, &drawing->arena, &title));
    TRY(total_text(profile, drawing->event, &drawing->arena, &total));
    TRY(dot_omissions(drawing->graph, drawing->hints, &drawing->arena, &omissions));
    output_text(output, "  label=\"");
    write_shortened(output, title, WIDEST_TITLE);
    output_text(output, "  ·  ");
    write_shortened(output, total, WIDEST_TITLE);
    TRY(caveat_text(profile, drawing->event, &drawing->arena, &title));
    output_text(output, title.size ? "\\l" : "");
    write_shortened(output, title, WIDEST_TITLE);
    output_text(output, "\\l \\l\";\n  legend [shape=plaintext, style=\"\", fontsize=11, "
                        "fontcolor=\"#555b66\", tooltip=\"Legend\", label=\""
                        "Box: self / inclusive cost, object, calls\\l"
                        "Colour and width: inclusive cost\\lText size: self cost\\l"
                        "Dotted: through functions left out\\l");
    output_text(output, drawing->profile->origin.bound == BOUND_LOWER
                            ? "≥ lower bound\\l"
                            : "≤ upper bound, ~ estimate\\l");
    for (const char *comma; omissions.size;
         omissions = span_between(comma ? comma + 2 : span_end(omissions), span_end(omissions))) {
        comma = span_search(omissions, SPAN(", "));
        output_span(output, comma ? span_between(omissions.data, comma + 1) : omissions);
        output_text(output, "\\l");
    }
    output_text(output, "\"];\n");
    return NULL;
}

static quern_error *dot_write(const struct pruned_graph *graph, const struct hints *hints,
                              struct output *output)
{
    SCOPED(drawing_free)
    struct drawing drawing = {graph, graph->whole->profile, graph->settings.event, output, hints};
    uint32_t *number_of;
    TRY(arena_new(&drawing.arena, &number_of, graph->whole->profile->functions.count));
    output_text(output, "digraph profile {\n"
                        "  graph [fontname=\"Helvetica\", fontsize=18, labelloc=t, labeljust=l, "
                        "ranksep=0.15, nodesep=0.2, pad=0.2];\n"
                        "  node [fontname=\"Helvetica\", shape=box, style=\"rounded,filled\", "
                        "margin=\"0.1,0.05\"];\n"
                        "  edge [fontname=\"Helvetica\", fontsize=11, arrowsize=0.55];\n");
    TRY(write_title(&drawing));
    TRY(label_nodes(&drawing));
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        number_of[graph->nodes.items[i]] = i + 1;
        write_node(&drawing, graph->nodes.items[i], i + 1);
    }
    for (size_t i = 0; i < graph->links.count; i++)
        write_link(&drawing, &graph->links.items[i], number_of);
    output_text(output, "}\n");
    return NULL;
}

static quern_error *dot_draw(const struct pruned_graph *graph, const char *type, const char *name,
                             const struct hints *hints, struct output *output)
{
    if (strcmp(type, "svg") != 0)
        TRY(output_expect_binary(output, type));
    SCOPED_OUTPUT(text);
    TRY(dot_write(graph, hints, &text));
    TRY(output_take_fault(&text));
    const char *const arguments[] = {"dot", "-T", type, NULL};
    SCOPED(input_close) struct input picture = {0};
    TRY(input_open_child(&picture, name,
                         &(struct child_command){arguments, bytes_span(&text.buffer), "graphviz"}));
    struct span bytes = input_peek(&picture, SIZE_MAX);
    TRY(input_take_fault(&picture));
    output_span(output, bytes);
    return NULL;
}

const char *dot_picture_type(const char *path)
{
    static const char *const extensions[] = {".svg", ".png", ".pdf"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (output_has_extension(path, extensions[i]))
            return extensions[i] + 1;
    return NULL;
}

quern_error *dot_write_as_named(const struct pruned_graph *graph, const char *path,
                                const struct hints *hints, struct output *output)
{
    const char *type = dot_picture_type(path);
    return type ? dot_draw(graph, type, path, hints, output) : dot_write(graph, hints, output);
}
