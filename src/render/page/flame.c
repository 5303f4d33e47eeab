#include "render/page/data.h"
#include "render/page/file.h"

static void write_sums(struct json_writer *json, const struct page *page, enum side_id side,
                       size_t event)
{
    json_int(json, "total", page->comparison->sides[side]->totals.items[event]);
    page_costs(json, page->functions.rows.items, page->functions.rows.count, side, event);
}

static size_t count_negatives(const struct stack_table *table, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < table->costs.count; i++)
        count += table->costs.items[i] < 0 && i % table->width >= first && i % table->width < end;
    return count;
}

static quern_error *write_stacks(const struct page *page, uint32_t event, struct warnings *warnings,
                                 struct json_writer *json, struct output *parts)
{
    SCOPED(stack_table_free) struct stack_table table = {0};
    bool has_all = page_has_one_table(page), is_first = event == page->settings->event;
    TRY(has_all ? stack_table_of_events(&table, page->profile, NULL)
                : stack_table_of_event(&table, page->comparison, event));
    if (is_first)
        TRY(flame_warn(
            warnings, page->profile, table.is_estimate,
            count_negatives(&table, has_all ? event : 0, has_all ? event + 1 : table.width)));
    TRY(page_stacks(page, &table, stacks_budget(is_first, event_count(page->profile)), json));
    return has_all ? page_add_part(parts, json, "stacks")
                   : page_add_part(parts, json, "stacks/0/%u", event);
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
        if (!page_has_one_table(&page) || event == settings->event)
            TRY(write_stacks(&page, event, warnings, &json, &parts));
    }
    return page_write(PAGE_FLAME, title, &parts, output);
}
