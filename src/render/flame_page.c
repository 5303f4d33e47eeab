#include "render/page.h"
#include "render/page_data.h"

enum { MOST_BOXES = 250000, MOST_BOXES_OF_OTHER_EVENTS = 40000 };

static void write_sums(struct page_data *data, size_t event)
{
    const struct breakdown_row *rows = data->functions.rows.items;
    struct output *json = &data->json;
    output_text(json, "{\"total\":");
    output_i64(json, data->profile->totals.items[event]);
    output_char(json, ',');
    JSON_NUMBERS(json, "self", i, data->functions.rows.count, rows[data->order[i]].self[event]);
    output_char(json, ',');
    JSON_NUMBERS(json, "inclusive", i, data->functions.rows.count,
                 rows[data->order[i]].inclusive[event]);
}

quern_error *flame_write_page(quern_profile *profile, const struct flame_settings *settings,
                              struct output *output)
{
    SCOPED(page_data_free) struct page_data data = {profile, settings};
    struct output *json = &data.json;
    struct span title;
    TRY(flame_title(profile, settings, &data.arena, &title));
    TRY(page_data_begin(&data));

    output_text(json, ",\"figures\":[");
    for (size_t event = 0; event < page_event_count(&data); event++) {
        output_text(json, event ? "," : "");
        write_sums(&data, event);
        if (settings->base_event != NO_INDEX) {
            output_text(json, ",\"base\":");
            write_sums(&data, settings->base_event);
            output_char(json, '}');
        }
        output_text(json, ",\"tree\":");
        TRY(page_data_tree(
            &data, &(struct stack_selection){event, settings->base_event, .drops_negative = true},
            event == settings->event ? MOST_BOXES : MOST_BOXES_OF_OTHER_EVENTS));
        output_char(json, '}');
    }
    output_char(json, ']');
    page_data_end(&data);
    return page_write(title, json, output);
}
