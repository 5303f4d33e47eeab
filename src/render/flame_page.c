#include "render/page.h"
#include "render/page_data.h"

enum { MOST_BOXES = 250000, MOST_BOXES_OF_OTHER_EVENTS = 40000 };

quern_error *flame_write_page(quern_profile *profile, const struct flame_settings *settings,
                              struct output *output)
{
    SCOPED(page_data_free) struct page_data data = {profile, settings};
    struct output *json = &data.json;
    struct span title;
    TRY(flame_title(profile, settings, &data.arena, &title));
    TRY(page_data_begin(&data));
    const struct breakdown_row *rows = data.functions.rows.items;
    output_text(json, ",\"figures\":[");
    for (size_t event = 0; event < profile_width(profile); event++) {
        output_text(json, event ? ",{\"total\":" : "{\"total\":");
        output_i64(json, profile->totals.items[event]);
        output_char(json, ',');
        JSON_NUMBERS(json, "self", i, profile->functions.count, rows[data.order[i]].self[event]);
        output_char(json, ',');
        JSON_NUMBERS(json, "inclusive", i, profile->functions.count,
                     rows[data.order[i]].inclusive[event]);
        output_text(json, ",\"tree\":");
        TRY(page_data_tree(&data,
                           &(struct stack_selection){event, NO_INDEX, .drops_negative = true},
                           event == settings->event ? MOST_BOXES : MOST_BOXES_OF_OTHER_EVENTS));
        output_char(json, '}');
    }
    output_char(json, ']');
    page_data_end(&data);
    return page_write(title, json, output);
}
