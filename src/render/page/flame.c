#include "render/page/data.h"
#include "render/page/file.h"

enum { MOST_BOXES = 250000, MOST_BOXES_OF_OTHER_EVENTS = 40000 };

static void write_sums(struct json_writer *json, const struct page *page, enum side_id side,
                       size_t event)
{
    json_int(json, "total", page->comparison->sides[side]->totals.items[event]);
    page_costs(json, page->functions.rows.items, page->functions.rows.count, side, event);
}

quern_error *flame_write_page(const struct comparison *comparison,
                              const struct flame_settings *settings, struct warnings *warnings,
                              struct output *output)
{
    SCOPED(page_free) struct page page = {comparison, comparison->sides[NEW], settings};
    SCOPED_OUTPUT(parts);
    SCOPED_OUTPUT(text);
    struct json_writer json = {&text};
    bool compares = comparison->sides[BASE] != NULL;
    size_t events = event_count(page.profile);
    struct span title;
    TRY(flame_title(comparison, settings, &page.arena, &title));
    TRY(page_begin(&page));
    json_object(&json, NULL);
    TRY(page_main(&page, events, &json));
    json_close(&json);
    TRY(page_add_part(&parts, &json, "main"));

    for (uint32_t event = 0; event < events; event++) {
        json_object(&json, NULL);
        write_sums(&json, &page, NEW, event);
        if (compares) {
            json_object(&json, "base");
            write_sums(&json, &page, BASE, event);
            json_close(&json);
        }
        json_close(&json);
        TRY(page_add_part(&parts, &json, "costs/0/%u", event));
        bool is_first = event == settings->event;
        TRY(page_tree((struct page_tree){*comparison, page.page_id, event,
                                         is_first ? MOST_BOXES : MOST_BOXES_OF_OTHER_EVENTS,
                                         is_first ? warnings : NULL},
                      settings, &json));
        TRY(page_add_part(&parts, &json, "tree/0/%u", event));
    }
    return page_write(PAGE_FLAME, title, &parts, output);
}
