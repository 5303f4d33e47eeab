#include "render/data/slices.h"

#include "model/events.h"
#include "render/data/csv.h"
#include "render/data/json.h"
#include "render/quantity.h"

static struct span hottest_name(const quern_profile *profile, const struct slice_row *row)
{
    return row->hottest == NO_INDEX ? SPAN("") : function_name(profile, row->hottest);
}

void slices_write_json(const quern_profile *profile, const struct slices *slices,
                       struct event_list events, struct output *output)
{
    struct json_writer json = json_document(output);
    json_events(&json, profile, events);
    if (profile->stacks.timeline.axis != AXIS_TIME)
        json_string(&json, "time_unit", span_of(time_axis_unit(profile->stacks.timeline.axis)));
    json_list(&json, "rows");
    for (size_t i = 0; i < slices->tracks.count; i++) {
        const struct slice_track *track = &slices->tracks.items[i];
        for (const struct slice_row *row = track->rows; row < track->rows + slices->count; row++) {
            json_row(&json);
            if (track->thread.size)
                json_string(&json, "thread", track->thread);
            json_int(&json, "from", row->from);
            json_int(&json, "to", row->to);
            json_costs(&json, "self", profile, events, row->self);
            json_string_or_null(&json, "hottest", hottest_name(profile, row));
            if (row->snapshot) {
                json_int(&json, "overhead", row->snapshot->overhead);
                json_int(&json, "stacks", row->snapshot->stack_size);
            }
            json_close(&json);
        }
    }
    json_finish(&json);
}

static void write_csv_row(const quern_profile *profile, const struct slice_row *row,
                          struct event_list events, struct output *output)
{
    output_i64(output, row->from);
    output_char(output, ',');
    output_i64(output, row->to);
    for (size_t i = 0; i < events.count; i++)
        output_format(output, ",%s",
                      cost_exact(profile, events.events[i], row->self[events.events[i]]).text);
    output_char(output, ',');
    csv_text(output, hottest_name(profile, row));
    output_char(output, '\n');
}

void slices_write_csv(const quern_profile *profile, const struct slices *slices,
                      struct event_list events, struct output *output)
{
    bool by_thread = !slices->tracks.count || slices->tracks.items[0].thread.size;
    output_text(output, by_thread ? "thread,from,to," : "from,to,");
    for (size_t i = 0; i < events.count; i++) {
        csv_text(output, event_name(profile, events.events[i]));
        output_char(output, ',');
    }
    output_text(output, "hottest\n");
    for (size_t i = 0; i < slices->tracks.count; i++) {
        const struct slice_track *track = &slices->tracks.items[i];
        for (const struct slice_row *row = track->rows; row < track->rows + slices->count; row++) {
            if (by_thread) {
                csv_text(output, track->thread);
                output_char(output, ',');
            }
            write_csv_row(profile, row, events, output);
        }
    }
}
