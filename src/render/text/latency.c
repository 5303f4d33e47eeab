#include "render/text/latency.h"

#include "render/data/csv.h"
#include "render/data/json.h"
#include "render/quantity.h"
#include "render/text/heading.h"

static const struct {
    enum latency_column column;
    const char *key, *title;
} columns[] = {
    {LATENCY_COUNT, "count", "Count"},    {LATENCY_MIN, "min", "Min"},
    {LATENCY_MEDIAN, "median", "Median"}, {LATENCY_P90, "p90", "90%"},
    {LATENCY_P99, "p99", "99%"},          {LATENCY_MAX, "max", "Max"},
    {LATENCY_SUM, "sum", "Sum"},          {LATENCY_ID, "id", "Id"},
};

static const struct event_list ticks = {(const uint32_t[]){0}, 1};

quern_error *latency_print(const quern_profile *profile, const latency_rows *rows, size_t shown,
                           const struct terminal *terminal, struct output *output)
{
    SCOPED_TABLE(table);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_column(&table, ALIGN_RIGHT, "%s", columns[i].title);
    table_column(&table, ALIGN_NAME, "Function");
    for (size_t row = 0; row < shown; row++) {
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            enum latency_column column = columns[i].column;
            int64_t value = rows->items[row].values[column];
            struct numeral text = column == LATENCY_ID      ? numeral_exact(value, 0)
                                  : column == LATENCY_COUNT ? count_text(value)
                                                            : cost_text(profile, 0, value);
            table_cell(&table, column == LATENCY_ID ? COLOR_DIM : COLOR_PLAIN, "%s", text.text);
        }
        table_function(&table, COLOR_NAME, SPAN(""),
                       function_name(profile, rows->items[row].function));
    }
    TRY(print_heading(profile, ticks, terminal, output));
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    print_paragraph(
        output, terminal, COLOR_DIM,
        "A call's duration includes its callees, so under recursion a sum can exceed the run.");
    if (shown < rows->count)
        print_paragraph(output, terminal, COLOR_DIM, "Left out: %s function%s. --top 0 shows all.",
                        count_text((int64_t)(rows->count - shown)).text,
                        plural(rows->count - shown));
    return NULL;
}

void latency_write_json(const quern_profile *profile, const latency_rows *rows, size_t shown,
                        struct output *output)
{
    json_begin(output, profile, ticks);
    output_text(output, ",\n \"rows\": [");
    for (size_t row = 0; row < shown; row++) {
        output_text(output, row ? ",\n  {\"name\": " : "\n  {\"name\": ");
        json_string(output, function_name(profile, rows->items[row].function));
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            output_format(output, ", \"%s\": ", columns[i].key);
            output_i64(output, rows->items[row].values[columns[i].column]);
        }
        output_char(output, '}');
    }
    output_text(output, "]}\n");
}

void latency_write_csv(const quern_profile *profile, const latency_rows *rows, size_t shown,
                       struct output *output)
{
    output_text(output, "name");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        output_format(output, ",%s", columns[i].key);
    output_char(output, '\n');
    for (size_t row = 0; row < shown; row++) {
        csv_text(output, function_name(profile, rows->items[row].function));
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            output_char(output, ',');
            output_i64(output, rows->items[row].values[columns[i].column]);
        }
        output_char(output, '\n');
    }
}
