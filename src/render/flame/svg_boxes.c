// Boxes are spelled in batches, side by side, and written in order.
#include "base/workers.h"
#include "model/events.h"
#include "render/change_text.h"
#include "render/flame/picture.h"
#include "render/markup.h"
#include "render/quantity.h"
#include "symbols/name.h"
#include "symbols/name_labels.h"

enum { BATCH_SIZE = 256 };

/// Where some text lies in a batch's output.
struct stretch {
    size_t start, end;
};

/// Most boxes are as wide as the one before and start where it does, and so repeat its numbers.
struct spelled {
    struct stretch extent, cost, x, width;
};

struct batch {
    size_t first, next_label;
    struct spelled last;
    struct output output;
    byte_array parts;
    struct worker_gap gap;
};

struct writer {
    const struct picture *picture;
    struct output *search_table;
    struct arena arena;
    ARRAY(struct name_label) labels; ///< Of the boxes that have room for one, in their order.
    index_array first_labels;        ///< By batch.
    uint32_t *first_boxes;           ///< By function.
    struct batch batches[MAX_WORKERS];
    size_t taken;
};

static void writer_free(struct writer *writer)
{
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        output_discard(&writer->batches[i].output);
        array_free(&writer->batches[i].parts);
    }
    array_free(&writer->labels);
    array_free(&writer->first_labels);
    arena_free(&writer->arena);
}

static inline void write_hundredths(struct output *output, const char *before, int64_t value)
{
    output_text(output, before);
    output_i64(output, value / 100);
    output_span(
        output,
        (struct span){(char[]){'.', (char)('0' + value / 10 % 10), (char)('0' + value % 10)}, 3});
}

static inline void write_number(struct output *output, const char *before, int64_t value)
{
    output_text(output, before);
    output_i64(output, value);
}

static void write_color(struct output *output, const char *before, uint32_t color)
{
    char digits[6];
    for (size_t i = 0; i < sizeof digits; i++)
        digits[i] = "0123456789abcdef"[color >> (20 - 4 * i) & 0xf];
    output_text(output, before);
    output_span(output, (struct span){digits, sizeof digits});
}

/// Writes the stretch again. If it is empty, or there is no room, it is begun anew instead.
static bool repeat_stretch(struct output *output, struct stretch *stretch)
{
    size_t size = stretch->end - stretch->start;
    if (size && output->buffer.capacity - output->buffer.count > size) {
        output_span(output, (struct span){output->buffer.items + stretch->start, size});
        return true;
    }
    stretch->start = output->buffer.count;
    return false;
}

static void write_cost(const struct picture *picture, struct output *output, int64_t cost)
{
    const quern_profile *profile = picture->profile;
    uint32_t event = picture->settings->event;
    const char *count_name = picture->settings->count_name;
    const struct event *described = &profile->events.items[event];
    output_text(output,
                (count_name ? numeral_grouped(scale_rounded(cost, 1, MAX(described->divisor, 1)),
                                              described->scale)
                            : cost_text(profile, event, cost))
                    .text);
    if (count_name || !event_has_unit(profile, event)) {
        output_char(output, ' ');
        markup_text(output, count_name ? span_of(count_name) : event_name(profile, event));
    }
}

static void write_change(const struct picture *picture, struct output *output, struct weights total,
                         const char *mark)
{
    output_format(output, "before %s%s, after %s", mark,
                  cost_text(picture->profile, picture->settings->event, total.base).text, mark);
    write_cost(picture, output, total.cost);
    output_format(
        output, ", change %s%s, %s)</title>", mark,
        change_text(picture->profile, picture->settings->event, total.base, total.cost).text,
        !total.base   ? "new"
        : !total.cost ? "vanished"
                      : growth_text(total.base, total.cost, total.base).text);
}

static void write_tooltip(const struct picture *picture, struct batch *batch, const struct box *box,
                          struct span name)
{
    static const char *const tier_names[] = {"inlined", "C1", "interpreted"};
    struct output *output = &batch->output;
    output_text(output, "<title>");
    markup_text(output, name);
    output_text(output, " (");
    const char *mark = picture->stacks.is_estimate && box->depth ? "~" : "";
    if (picture->compares) {
        write_change(picture, output, box->total, mark);
        return;
    }
    output_text(output, mark);
    if (!repeat_stretch(output, &batch->last.cost)) {
        write_cost(picture, output, box->total.cost);
        output_text(output, ", ");
        output_text(output,
                    share_text(box->total.cost, picture->tree.boxes.items[0].total.cost).text);
        batch->last.cost.end = output->buffer.count;
    }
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

static int64_t box_x(const struct picture *picture, const struct box *box)
{
    return 100 * MARGIN + scale_to_picture(picture, box->start);
}

/// In glyphs, and 0 if the box gets no label.
static size_t label_room(const struct picture *picture, const struct box *box)
{
    // Most boxes are narrower than a pixel, which needs no exact scaling to see.
    if ((int128)box->total.width * picture->width < picture->tree.boxes.items[0].total.width)
        return 0;
    int64_t room = (box_width(picture, box) - 200 * LABEL_INSET) / GLYPH_HUNDREDTHS;
    return room >= FEWEST_GLYPHS && picture->row_height >= LOWEST_LABELLED_ROW ? (size_t)room : 0;
}

static quern_error *label_boxes(struct writer *writer)
{
    const struct picture *picture = writer->picture;
    TRY(arena_new(&writer->arena, &writer->first_boxes, picture->profile->functions.count));
    for (size_t i = 0; i < picture->tree.boxes.count; i++) {
        const struct box *box = &picture->tree.boxes.items[i];
        if (i % BATCH_SIZE == 0)
            TRY(array_push(&writer->first_labels, (uint32_t)writer->labels.count));
        if (box->depth && !writer->first_boxes[box->function])
            writer->first_boxes[box->function] = (uint32_t)i;
        size_t room = label_room(picture, box);
        if (room)
            TRY(array_push(&writer->labels, (struct name_label){box_name(picture, box), room}));
    }
    return name_labels_fit(writer->labels.items, writer->labels.count, &writer->arena);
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
static quern_error *write_parts(struct batch *batch, struct span text)
{
    struct name name;
    name_parse(&name, text);
    TRY(name_encode(&name, &batch->parts));
    output_text(&batch->output, batch->parts.count ? " " : "");
    output_span(&batch->output, bytes_span(&batch->parts));
    return NULL;
}

/// Of " (", by which the script finds where the name ends in the tooltip.
static int64_t count_openings(struct span name)
{
    int64_t count = 0;
    for (const char *at; (at = span_find(span_from(name, 1), '('));
         name = span_between(at, span_end(name)))
        count += is_blank(at[-1]);
    return count;
}

static uint32_t box_change_color(const struct picture *picture, const struct box *box)
{
    struct weights total = box->total;
    bool is_real = !picture->real_changes || (box->depth && picture->real_changes[box->function] ==
                                                                ORDER(total.cost, total.base));
    return change_color(total.base, is_real ? total.cost : total.base);
}

static quern_error *write_box(const struct writer *writer, struct batch *batch, size_t place)
{
    const struct picture *picture = writer->picture;
    const struct box *box = &picture->tree.boxes.items[place];
    struct output *output = &batch->output;
    struct span name = box_name(picture, box);
    struct spelled *last = &batch->last;
    if (place == batch->first || place == 1 || box->total.width != box[-1].total.width ||
        box->total.cost != box[-1].total.cost)
        *last = (struct spelled){0};
    else if (box->start != box[-1].start)
        last->extent = last->x = (struct stretch){0};
    bool is_icicle = picture->settings->reverse != picture->settings->inverted;
    int64_t y = picture->top +
                picture->row_height * (is_icicle ? box->depth : picture->tree.depth - box->depth);
    write_number(output, "<g data-box=\"", box->depth);
    if (!repeat_stretch(output, &last->extent)) {
        write_number(output, " ", box->start);
        write_number(output, " ", box->total.width);
        last->extent.end = output->buffer.count;
    }
    if (picture->compares) {
        write_number(output, ",", box->total.cost);
        write_number(output, ",", box->total.base);
    }
    write_number(output, " ", count_openings(name));
    if (box->depth && writer->first_boxes[box->function] == place)
        TRY(write_parts(batch, name));
    output_text(output, "\">");
    write_tooltip(picture, batch, box, name);
    if (!repeat_stretch(output, &last->x)) {
        write_hundredths(output, "<rect x=\"", box_x(picture, box));
        last->x.end = output->buffer.count;
    }
    write_number(output, "\" y=\"", y);
    if (!repeat_stretch(output, &last->width)) {
        write_hundredths(output, "\" width=\"", box_width(picture, box));
        write_number(output, "\" height=\"", MAX(picture->row_height - 1, 1));
        last->width.end = output->buffer.count;
    }
    write_color(output, "\" fill=\"#",
                picture->compares ? box_change_color(picture, box)
                                  : frame_color(picture->coloring, name, box->type));
    output_text(output, "\" rx=\"2\"/>");
    if (label_room(picture, box))
        write_label(output, writer->labels.items[batch->next_label++].text, box_x(picture, box),
                    y + picture->row_height / 2 + 3);
    output_text(output, "</g>\n");
    return NULL;
}

static bool take_batch(void *context, size_t worker)
{
    struct writer *writer = context;
    if (writer->taken == writer->first_labels.count)
        return false;
    writer->batches[worker].first = writer->taken * BATCH_SIZE;
    writer->batches[worker].next_label = writer->first_labels.items[writer->taken++];
    return true;
}

static void spell_batch(void *context, size_t worker)
{
    struct writer *writer = context;
    struct batch *batch = &writer->batches[worker];
    size_t end = MIN(batch->first + BATCH_SIZE, writer->picture->tree.boxes.count);
    batch->output.buffer.count = 0;
    for (size_t box = batch->first; box < end && !batch->output.fault; box++) {
        quern_error *error = write_box(writer, batch, box);
        batch->output.fault = error_first(batch->output.fault, error);
    }
}

static quern_error *write_batch(void *context, size_t worker)
{
    struct writer *writer = context;
    struct output *spelled = &writer->batches[worker].output;
    TRY(output_take_fault(spelled));
    output_span(writer->picture->output, bytes_span(&spelled->buffer));
    return output_take_fault(writer->picture->output);
}

static quern_error *prepare(void *context, size_t job)
{
    struct writer *writer = context;
    return job ? write_search_table(writer->picture, writer->search_table) : label_boxes(writer);
}

quern_error *picture_write_boxes(const struct picture *picture, struct output *search_table)
{
    static const struct job_steps steps = {take_batch, spell_batch, write_batch,
                                           .spare_workers = 2};
    SCOPED(writer_free) struct writer writer = {picture, search_table};
    TRY(workers_run_each(prepare, &writer, 2, picture->settings->workers));
    size_t workers = picture->settings->workers ? picture->settings->workers : workers_available();
    return workers_run(&steps, &writer, MIN(workers, writer.first_labels.count));
}
