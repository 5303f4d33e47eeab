// A comparison that fits a comment on a pull request.
#include <inttypes.h>

#include "base/utf8.h"
#include "model/events.h"
#include "render/change_text.h"
#include "render/data/diff.h"
#include "render/quantity.h"
#include "render/text/diff.h"
#include "render/text/heading.h"
#include "render/text/markdown.h"
#include "symbols/name_labels.h"

enum { OPEN_ROWS = 10, WIDEST_NAME = 72, SIZE_LIMIT = 9900 };
/// What follows the rows of one event takes no more bytes.
enum { CLOSING_SIZE = 400 };

static void write_code(struct output *output, struct span text)
{
    struct span shown =
        span_first(text, utf8_head(span_first(text, 4 * WIDEST_NAME), WIDEST_NAME).size);
    markdown_code(output, shown);
    output_text(output, shown.size < text.size ? "…" : "");
}

static void write_label(struct output *output, const struct name_label *label)
{
    write_code(output, label->text);
    if (label->place.size) {
        output_text(output, " in ");
        write_code(output, utf8_tail(label->place, WIDEST_NAME));
    }
}

/// A label for each gate, and then one for each row shown.
static quern_error *label_names(const struct diff_section *section, struct arena *arena,
                                struct name_label **labels)
{
    size_t gates = section->verdict.gates.count, count = gates + section->shown;
    TRY(arena_new(arena, labels, count));
    for (size_t i = 0; i < count; i++) {
        const struct diff_row *row =
            i < gates ? section->verdict.gates.items[i].row : &section->diff.rows.items[i - gates];
        struct breakdown_row named = row ? *diff_row_name(row) : (struct breakdown_row){SPAN("")};
        (*labels)[i] = (struct name_label){named.name, WIDEST_NAME,
                                           .place = named.file.size ? named.file : named.object};
    }
    TRY(name_labels_drop_places(*labels, count));
    return name_labels_fit(*labels, count, arena);
}

static quern_error *write_gate(const struct diff_section *section, const struct gate *gate,
                               const struct name_label *label, struct arena *arena,
                               struct output *output)
{
    static const char *const signs[] = {"✅", "❔", "❌"};
    const struct diff *diff = &section->diff;
    const char *title = gate_title(&section->verdict, gate);
    struct span text, advice;
    TRY(gate_text(diff, &section->verdict, gate, arena, &text));
    TRY(gate_advice(&section->verdict, gate, arena, &advice));
    if (title)
        output_format(output, "%s **%s:** ", signs[gate->outcome], title);
    output_text(output, !gate->row                                              ? "Total "
                        : event_has_inclusive(diff->profiles[NEW], diff->event) ? "Inclusive "
                                                                                : "Self ");
    write_code(output, event_name(diff->profiles[NEW], diff->event));
    if (gate->row) {
        output_text(output, " of ");
        write_label(output, label);
    }
    output_format(output, " %s.%s%s\n\n", text.data, advice.size ? " " : "", advice.data);
    return NULL;
}

static quern_error *write_caveats(const struct diff_section *section, struct arena *arena,
                                  struct output *output)
{
    const struct diff *diff = &section->diff;
    struct span filter, runs[2];
    TRY(comparison_caveat_text(diff->profiles[BASE], diff->profiles[NEW], diff->event, arena,
                               &filter));
    markdown_text(output, filter);
    output_text(output, filter.size ? ".\n\n" : "");
    size_t base_files = diff->profiles[BASE]->origin.inputs,
           new_files = diff->profiles[NEW]->origin.inputs;
    if (diff->has_runs) {
        TRY(runs_text(&section->verdict, BASE, arena, &runs[BASE]));
        TRY(runs_text(&section->verdict, NEW, arena, &runs[NEW]));
        output_format(output, "Costs are means: the base has %s, and the new side %s.\n\n",
                      runs[BASE].data, runs[NEW].data);
    } else if (diff->is_normalized) {
        output_text(output, "The new side is scaled to the base's total.\n\n");
    } else if (base_files != new_files) {
        output_format(
            output,
            "⚠️ The sides are sums of different numbers of files: %zu in the base and "
            "%zu in the new profile.\n\n",
            base_files, new_files);
    }
    return NULL;
}

static void write_titles(const struct diff *diff, struct output *output)
{
    const char *const titles[] = {"Self before",
                                  "Self after",
                                  "Change",
                                  "Of itself",
                                  diff->has_runs ? "Interval" : NULL,
                                  "Of the total",
                                  diff_shows_metric(diff, METRIC_INCLUSIVE) ? "Inclusive change"
                                                                            : NULL,
                                  diff_shows_metric(diff, METRIC_CALLS) ? "Calls change" : NULL};
    output_format(output, "| %s |", breakdown_title(diff->breakdowns[NEW].kind));
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i])
            output_format(output, " %s |", titles[i]);
    output_text(output, "\n|:--|");
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        output_text(output, titles[i] ? "--:|" : "");
    output_char(output, '\n');
}

static void write_cell(struct output *output, struct numeral number)
{
    output_char(output, ' ');
    markdown_text(output, span_of(number.text));
    output_text(output, " |");
}

static void write_row(const struct diff *diff, const struct diff_row *row,
                      const struct name_label *label, struct output *output)
{
    const char *status = diff_row_status(row);
    output_text(output, "| ");
    write_label(output, label);
    if (diff_row_name(row)->line)
        output_format(output, " line %" PRIu32, diff_row_name(row)->line);
    output_format(output, "%s%s%s |", *status ? " (" : "", status, *status ? ")" : "");
    write_cell(output, diff_cell(diff, row, BASE, METRIC_SELF));
    write_cell(output, diff_cell(diff, row, NEW, METRIC_SELF));
    write_cell(output, diff_change_cell(diff, row, METRIC_SELF));
    write_cell(output, diff_growth_cell(diff, row, false));
    if (diff->has_runs)
        write_cell(output, row_interval_text(diff, row));
    write_cell(output, diff_growth_cell(diff, row, true));
    for (enum metric metric = METRIC_INCLUSIVE; diff_shows_metric(diff, metric); metric++)
        write_cell(output, diff_change_cell(diff, row, metric));
    output_char(output, '\n');
}

/// Those whose self cost changed. A row that only contains them would distract from the cause.
static size_t count_open_rows(const struct diff_section *section)
{
    const struct diff *diff = &section->diff;
    size_t count = 0;
    while (count < MIN(section->shown, OPEN_ROWS) &&
           diff_value(diff, &diff->rows.items[count], BASE, METRIC_SELF) !=
               diff_value(diff, &diff->rows.items[count], NEW, METRIC_SELF))
        count++;
    return count ? count : OPEN_ROWS;
}

/// Returns how many fit below `size_limit`.
static size_t write_rows(const struct diff_section *section, const struct name_label *labels,
                         size_t size_limit, struct output *text)
{
    const struct diff *diff = &section->diff;
    size_t written = 0, open = count_open_rows(section);
    bool has_mark = false;
    for (; written < section->shown; written++) {
        size_t before = text->buffer.count;
        if (written == open)
            output_format(text, "\n<details><summary>More %ss</summary>\n\n",
                          breakdown_noun(diff->breakdowns[NEW].kind));
        if (!written || written == open)
            write_titles(diff, text);
        write_row(diff, &diff->rows.items[written], &labels[written], text);
        if (text->buffer.count > size_limit) {
            text->buffer.count = before;
            break;
        }
        has_mark |= diff_is_inexact(diff, &diff->rows.items[written],
                                    diff->has_runs ? METRIC_SELF : METRIC_INCLUSIVE);
    }
    output_text(text, written > open ? "\n</details>\n" : "");
    output_text(text,
                has_mark ? "\n&#126; marks a figure that rests on a bound or an estimate.\n" : "");
    return written;
}

static quern_error *write_section(const struct diff_section *section, size_t size_limit,
                                  struct output *output)
{
    const struct diff *diff = &section->diff;
    const char *noun = breakdown_noun(diff->breakdowns[NEW].kind);
    SCOPED_ARENA(scratch);
    SCOPED_OUTPUT(text);
    struct name_label *labels;
    struct span summary;
    TRY(label_names(section, &scratch, &labels));
    for (size_t i = 0; i < section->verdict.gates.count; i++)
        TRY(write_gate(section, &section->verdict.gates.items[i], labels++, &scratch, &text));
    TRY(write_caveats(section, &scratch, &text));
    size_t written = write_rows(section, labels, size_limit, &text);
    if (written < diff->changed)
        output_format(&text, "\n%s more %s%s changed.\n",
                      count_text((int64_t)(diff->changed - written)).text, noun,
                      plural(diff->changed - written));
    if (diff->has_runs) {
        TRY(diff_runs_summary(diff, &scratch, &summary));
        output_format(&text, "%s%s\n", diff->changed ? "\n" : "", summary.data);
    } else if (!diff->changed) {
        output_format(&text, "No %s changed.\n", noun);
    }
    TRY(output_take_fault(&text));
    output_span(output, bytes_span(&text.buffer));
    return NULL;
}

quern_error *diff_write_markdown(const struct diff_view *view, struct output *output)
{
    size_t count = view->sections.count;
    for (size_t i = 0; i < count; i++) {
        output_text(output, i ? "\n" : "");
        TRY(write_section(
            &view->sections.items[i],
            view->has_size_limit ? MAX(SIZE_LIMIT / count, CLOSING_SIZE) - CLOSING_SIZE : SIZE_MAX,
            output));
    }
    return NULL;
}
