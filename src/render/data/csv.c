#include "render/data/csv.h"

#include "render/text/terminal.h"

void csv_text(struct output *output, struct span text)
{
    struct span visible = span_trim_start(text);
    bool is_formula = visible.size && span_find(SPAN("=+-@"), visible.data[0]);
    // Some spreadsheets cut at semicolons.
    bool needs_quotes =
        is_formula || span_find(text, ',') || span_find(text, '"') || span_find(text, ';');
    output_text(output, needs_quotes ? "\"" : "");
    output_text(output, is_formula ? "'" : "");
    for (const char *quote; (quote = span_find(text, '"'));
         text = span_between(quote + 1, span_end(text))) {
        print_safely(output, span_between(text.data, quote));
        output_text(output, "\"\"");
    }
    print_safely(output, text);
    output_text(output, needs_quotes ? "\"" : "");
}
