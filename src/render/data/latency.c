#include "render/data/latency.h"

#include "render/data/csv.h"
#include "render/data/json.h"

static const struct {
    enum latency_column column;
    const char *key;
} columns[] = {
    {LATENCY_COUNT, "count"}, {LATENCY_MIN, "min"}, {LATENCY_MEDIAN, "median"},
    {LATENCY_P90, "p90"},     {LATENCY_P99, "p99"}, {LATENCY_MAX, "max"},
    {LATENCY_SUM, "sum"},     {LATENCY_ID, "id"},
};

static bool is_known(const quern_profile *profile, enum latency_column column)
{
    return column != LATENCY_ID || profile->origin.has_function_ids;
}

void latency_write_json(const quern_profile *profile, const latency_rows *rows, size_t shown,
                        struct output *output)
{
    uint32_t event = latency_event(profile);
    struct json_writer json = json_document(output);
    json_events(&json, profile, (struct event_list){&event, 1});
    json_list(&json, "rows");
    for (size_t row = 0; row < shown; row++) {
        json_row(&json);
        json_string(&json, "name", function_name(profile, rows->items[row].function));
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            if (is_known(profile, columns[i].column))
                json_int(&json, columns[i].key, rows->items[row].values[columns[i].column]);
            else
                json_null(&json, columns[i].key);
        }
        json_close(&json);
    }
    json_finish(&json);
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
            if (is_known(profile, columns[i].column))
                output_i64(output, rows->items[row].values[columns[i].column]);
        }
        output_char(output, '\n');
    }
}
