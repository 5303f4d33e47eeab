#include "render/data/report.h"

#include "model/events.h"
#include "render/data/csv.h"
#include "render/data/json.h"
#include "render/quantity.h"

void report_write_json(const struct report *report, struct output *output)
{
    struct json_writer json = json_document(output);
    json_events(&json, report->profile, report->settings.shown);
    json_list(&json, "rows");
    for (size_t i = 0; i < report->shown_rows; i++) {
        json_row(&json);
        json_row_members(&json, report->profile, report->settings.shown,
                         &report->breakdown.rows.items[i]);
        json_close(&json);
    }
    json_finish(&json);
}

static quern_error *write_csv_titles(const struct report *report, const char *kind,
                                     struct output *output)
{
    SCOPED_ARENA(scratch);
    for (size_t i = 0; i < report->settings.shown.count; i++) {
        struct span title;
        TRY(arena_format(&scratch, &title, "%s %s", kind,
                         event_name(report->profile, report->settings.shown.events[i]).data));
        output_char(output, ',');
        csv_text(output, title);
    }
    return NULL;
}

static void write_csv_costs(const struct report *report, const int64_t *costs,
                            struct output *output)
{
    for (size_t i = 0; i < report->settings.shown.count; i++) {
        uint32_t event = report->settings.shown.events[i];
        output_char(output, ',');
        output_text(output, cost_exact(report->profile, event, costs[event]).text);
    }
}

quern_error *report_write_csv(const struct report *report, struct output *output)
{
    const quern_profile *profile = report->profile;
    bool by_line = report->settings.by == BY_LINE;
    output_text(output, by_line ? "name,file,object,line" : "name,file,object,calls");
    TRY(write_csv_titles(report, "self", output));
    if (!by_line)
        TRY(write_csv_titles(report, "inclusive", output));
    output_text(output, by_line ? "\n" : ",exact\n");
    for (size_t i = 0; i < report->shown_rows; i++) {
        const struct breakdown_row *row = &report->breakdown.rows.items[i];
        const struct span texts[] = {row->name, row->file, row->object};
        for (size_t j = 0; j < COUNT_OF(texts); j++) {
            csv_text(output, texts[j]);
            output_char(output, ',');
        }
        if (by_line || profile->origin.counts_calls)
            output_i64(output, by_line ? row->line : row->calls);
        write_csv_costs(report, row->self, output);
        if (!by_line) {
            write_csv_costs(report, row->inclusive, output);
            output_text(output, row->is_bound || profile->origin.is_estimate ? ",false" : ",true");
        }
        output_char(output, '\n');
    }
    return NULL;
}
