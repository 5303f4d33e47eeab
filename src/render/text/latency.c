#include "render/text/latency.h"

#include "render/quantity.h"
#include "render/text/heading.h"

static const struct {
    enum latency_column column;
    const char *title;
} columns[] = {
    {LATENCY_COUNT, "Count"}, {LATENCY_MIN, "Min"}, {LATENCY_MEDIAN, "Median"},
    {LATENCY_P90, "90%"},     {LATENCY_P99, "99%"}, {LATENCY_MAX, "Max"},
    {LATENCY_SUM, "Sum"},     {LATENCY_ID, "Id"},
};

/// A column without any text is left out.
static struct numeral id_text(const quern_profile *profile, int64_t id)
{
    return profile->origin.has_function_ids ? numeral_exact(id, 0) : (struct numeral){""};
}

quern_error *latency_print(const quern_profile *profile, const latency_rows *rows, size_t shown,
                           const struct terminal *terminal, struct output *output)
{
    SCOPED_TABLE(table);
    uint32_t event = latency_event(profile);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_column(&table, ALIGN_RIGHT, "%s", columns[i].title);
    table_column(&table, ALIGN_NAME, "Function");
    for (size_t row = 0; row < shown; row++) {
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            enum latency_column column = columns[i].column;
            int64_t value = rows->items[row].values[column];
            struct numeral text = column == LATENCY_ID      ? id_text(profile, value)
                                  : column == LATENCY_COUNT ? count_text(value)
                                                            : cost_text(profile, event, value);
            table_cell(&table, column == LATENCY_ID ? COLOR_DIM : COLOR_PLAIN, "%s", text.text);
        }
        table_function(&table, COLOR_NAME, SPAN(""),
                       function_name(profile, rows->items[row].function));
    }
    TRY(print_heading(profile, (struct event_list){&event, 1}, terminal, output));
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    print_paragraph(
        output, terminal, COLOR_DIM,
        "A call's duration includes its callees, so under recursion a sum can exceed the run.");
    if (shown < rows->count)
        print_paragraph(output, terminal, COLOR_DIM, "Left out: %s function%s.%s",
                        count_text((int64_t)(rows->count - shown)).text,
                        plural(rows->count - shown),
                        hint_between(" ", terminal->hints.all_rows, ".").text);
    return NULL;
}
