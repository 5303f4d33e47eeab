// A comparison that fits a comment on a pull request.
#include <inttypes.h>

#include "base/utf8.h"
#include "model/events.h"
#include "render/data/diff.h"
#include "render/quantity.h"
#include "render/text/diff.h"
#include "render/text/heading.h"
#include "symbols/name_labels.h"

enum { OPEN_ROWS = 10, WIDEST_NAME = 72, SIZE_LIMIT = 9500 };

/// In a code element with entities, nothing is a link, a mention, emphasis or the end of a cell.
static void write_escaped(struct output *output, struct span text)
{
    const char *plain = text.data;
    for (const char *at = text.data; at < span_end(text); at++) {
        bool is_inside_word =
            at > text.data && at + 1 < span_end(text) && is_letter(at[-1]) && is_letter(at[1]);
        bool starts_link = span_starts_with(span_between(at, span_end(text)), SPAN("://")) ||
                           span_starts_with(span_between(at, span_end(text)), SPAN("www."));
        if (starts_link ||
            (span_find(SPAN("\\`*_[]<>&|~!@#$"), *at) && !(*at == '_' && is_inside_word))) {
            print_safely(output, span_between(plain, at));
            output_format(output, "&#%d;", *at);
            plain = at + 1;
        }
    }
    print_safely(output, span_between(plain, span_end(text)));
}

static void write_code(struct output *output, struct span text)
{
    struct span shown =
        span_first(text, utf8_head(span_first(text, 4 * WIDEST_NAME), WIDEST_NAME).size);
    output_text(output, "<code>");
    write_escaped(output, shown);
    output_text(output, shown.size < text.size ? "…</code>" : "</code>");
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
static quern_error *label_names(const struct diff_view *view, struct arena *arena,
                                struct name_label **labels)
{
    size_t gates = view->verdict->gates.count;
    TRY(arena_new(arena, labels, gates + view->shown));
    for (size_t i = 0; i < gates + view->shown; i++) {
        const struct diff_row *row =
            i < gates ? view->verdict->gates.items[i].row : &view->diff->rows.items[i - gates];
        struct breakdown_row named = row ? *diff_row_name(row) : (struct breakdown_row){SPAN("")};
        (*labels)[i] = (struct name_label){named.name, WIDEST_NAME,
                                           .place = named.file.size ? named.file : named.object};
    }
    TRY(name_labels_drop_places(*labels, gates + view->shown));
    return name_labels_fit(*labels, gates + view->shown, arena);
}

static quern_error *write_verdict(const struct diff_view *view, const struct name_label *labels,
                                  struct arena *arena, struct output *output)
{
    const struct diff *diff = view->diff;
    for (size_t i = 0; i < view->verdict->gates.count; i++) {
        const struct gate *gate = &view->verdict->gates.items[i];
        struct span text;
        TRY(gate_text(view, gate, arena, &text));
        output_text(output, view->verdict->limit < 0 ? ""
                            : gate->fails            ? "❌ **Failed:** "
                                                     : "✅ **Passed:** ");
        output_text(output, !gate->row                                              ? "Total "
                            : event_has_inclusive(diff->profiles[NEW], diff->event) ? "Inclusive "
                                                                                    : "Self ");
        write_code(output, event_name(diff->profiles[NEW], diff->event));
        if (gate->row) {
            output_text(output, " of ");
            write_label(output, &labels[i]);
        }
        output_format(output, " %s.\n\n", text.data);
    }
    struct span filter;
    TRY(comparison_caveat_text(diff->profiles[BASE], diff->profiles[NEW], diff->event, arena,
                               &filter));
    write_escaped(output, filter);
    output_text(output, filter.size ? ".\n\n" : "");
    output_text(output,
                diff->is_normalized ? "The new side is scaled to the base's total.\n\n" : "");
    size_t base_files = diff->profiles[BASE]->origin.inputs,
           new_files = diff->profiles[NEW]->origin.inputs;
    if (base_files != new_files && !diff->is_normalized)
        output_format(
            output,
            "⚠️ The sides are sums of different numbers of files: %zu in the base and "
            "%zu in the new profile.\n\n",
            base_files, new_files);
    return NULL;
}

static void write_titles(const struct diff *diff, struct output *output)
{
    bool has_inclusive = diff_has_metric(diff, METRIC_INCLUSIVE),
         has_calls = diff_has_metric(diff, METRIC_CALLS);
    output_format(
        output,
        "| %s | Self before | Self after | Change | Of the base |%s%s\n|:--|--:|--:|--:|--:|%s%s\n",
        breakdown_title(diff->breakdowns[NEW].kind), has_inclusive ? " Inclusive change |" : "",
        has_calls ? " Calls change |" : "", has_inclusive ? "--:|" : "", has_calls ? "--:|" : "");
}

static void write_cell(struct output *output, struct numeral number)
{
    output_char(output, ' ');
    write_escaped(output, span_of(number.text));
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
    for (enum metric metric = 0; metric < METRIC_COUNT && diff_has_metric(diff, metric); metric++) {
        write_cell(output, diff_change_cell(diff, row, metric));
        if (metric == METRIC_SELF)
            write_cell(output, growth_text(diff_value(diff, row, BASE, metric),
                                           diff_value(diff, row, NEW, metric),
                                           diff->profiles[BASE]->totals.items[diff->event]));
    }
    output_char(output, '\n');
}

quern_error *diff_write_markdown(const struct diff_view *view, struct output *output)
{
    const struct diff *diff = view->diff;
    const char *noun = breakdown_noun(diff->breakdowns[NEW].kind);
    SCOPED_ARENA(scratch);
    SCOPED_OUTPUT(text);
    struct name_label *labels;
    TRY(label_names(view, &scratch, &labels));
    TRY(write_verdict(view, labels, &scratch, &text));
    size_t written = 0;
    for (; written < view->shown; written++) {
        size_t before = text.buffer.count;
        if (written == OPEN_ROWS)
            output_format(&text, "\n<details><summary>More %ss</summary>\n\n", noun);
        if (!written || written == OPEN_ROWS)
            write_titles(diff, &text);
        write_row(diff, &diff->rows.items[written], &labels[view->verdict->gates.count + written],
                  &text);
        if (view->has_size_limit && text.buffer.count > SIZE_LIMIT) {
            text.buffer.count = before;
            break;
        }
    }
    output_text(&text, written > OPEN_ROWS ? "\n</details>\n" : "");
    bool has_mark = false;
    for (size_t i = 0; i < written; i++)
        has_mark |= diff_is_inexact(diff, &diff->rows.items[i], METRIC_INCLUSIVE);
    output_text(&text,
                has_mark ? "\n&#126; marks a figure that rests on a bound or an estimate.\n" : "");
    if (written < diff->changed)
        output_format(&text, "\n%s more %s%s changed.\n",
                      count_text((int64_t)(diff->changed - written)).text, noun,
                      plural(diff->changed - written));
    if (!diff->changed)
        output_format(&text, "No %s changed.\n", noun);
    TRY(output_take_fault(&text));
    output_span(output, bytes_span(&text.buffer));
    return NULL;
}
