#include "render/page/data.h"

#include <inttypes.h>

#include "model/events.h"
#include "render/data/json.h"
#include "render/text/heading.h"

static quern_error *write_about(const struct page *page, struct arena *arena, struct output *json)
{
    const struct flame_settings *settings = page->settings;
    struct span inputs;
    TRY(inputs_text(page->profile, arena, &inputs));
    json_text_after(json, "{\"about\":{\"profile\":", inputs);
    json_text_after(json, ",\"subtitle\":", span_of(settings->subtitle));
    json_text_after(json, ",\"countName\":", span_of(settings->count_name));
    output_format(json,
                  ",\"rowHeight\":%zu},\"start\":{\"event\":\"%" PRIu32
                  "\",\"view\":\"%s\",\"reverse\":\"%s\",\"inverted\":\"%s\",\"heavy\":\"%s\"}",
                  settings->row_height, settings->event, settings->opens_tree ? "tree" : "flame",
                  settings->reverse ? "true" : "", settings->inverted ? "true" : "",
                  settings->left_heavy ? "true" : "");
    return NULL;
}

static quern_error *write_events(const struct page *page, size_t count, struct arena *arena,
                                 struct output *json)
{
    const quern_profile *profile = page->profile;
    struct flame_settings settings = *page->settings;
    settings.reverse = false;
    output_text(json, ",\"events\":[");
    for (settings.event = 0; settings.event < count; settings.event++) {
        const struct event *event = &profile->events.items[settings.event];
        struct span title, filter;
        TRY(flame_title(page->comparison, &settings, arena, &title));
        TRY(filter_text(profile, settings.event, arena, &filter));
        int128 nanoseconds =
            (int128)unit_nanoseconds(event_unit(profile, settings.event)) * 1000000000;
        if (event->frequency)
            nanoseconds = (int128)1000000000 * 1000000000 / event->frequency;
        output_text(json, settings.event ? ",{" : "{");
        json_event_members(&(struct json_writer){json, JSON_SPACED}, profile, settings.event);
        output_format(json, ",\"scale\":%d,\"nanoseconds\":%s", event->scale,
                      numeral_exact(nanoseconds, 9).text);
        json_text_after(json, ",\"title\":", title);
        json_text_after(json, ",\"filter\":", filter);
        output_char(json, '}');
    }
    output_char(json, ']');
    return NULL;
}

static quern_error *write_functions(const struct page *page, struct arena *arena,
                                    struct output *json)
{
    const struct diff_row *rows = page->functions.rows.items;
    size_t count = page->functions.rows.count;
    const quern_profile *base = page->functions.profiles[BASE];
    SCOPED(pool_free) struct pool paths = {0};
    uint32_t *files, *objects;
    TRY(arena_new(arena, &files, count));
    TRY(arena_new(arena, &objects, count));
    output_text(json, ",\"functions\":{\"name\":[");
    for (size_t i = 0; i < count; i++) {
        const struct breakdown_row *row = diff_row_name(&rows[i]);
        json_text_after(json, i ? "," : "", row->name);
        TRY(pool_intern(&paths, row->file, &files[i]));
        TRY(pool_intern(&paths, row->object, &objects[i]));
    }
    JSON_NUMBERS(json, "],\"file\":", i, count, files[i]);
    JSON_NUMBERS(json, ",\"object\":", i, count, objects[i]);
    JSON_NUMBERS(json, ",\"isBound\":", i, count, diff_row_name(&rows[i])->is_bound);
    output_format(
        json, ",\"isEstimate\":%s},\"paths\":[",
        page->profile->origin.is_estimate || (base && base->origin.is_estimate) ? "true" : "false");
    for (uint32_t path = 0; path < pool_count(&paths); path++)
        json_text_after(json, path ? "," : "", pool_get(&paths, path));
    output_char(json, ']');
    return NULL;
}

quern_error *page_main(const struct page *page, size_t events, struct output *json)
{
    SCOPED_ARENA(scratch);
    TRY(write_about(page, &scratch, json));
    TRY(write_events(page, events, &scratch, json));
    return write_functions(page, &scratch, json);
}

void page_costs(struct output *json, const struct diff_row *rows, size_t count, enum side_id side,
                size_t event)
{
    JSON_NUMBERS(json, "\"self\":", i, count,
                 rows[i].sides[side] ? rows[i].sides[side]->self[event] : 0);
    JSON_NUMBERS(json, ",\"inclusive\":", i, count,
                 rows[i].sides[side] ? rows[i].sides[side]->inclusive[event] : 0);
}

static int compare_names(const void *a, const void *b, void *unused)
{
    (void)unused;
    return breakdown_row_compare(diff_row_name(a), diff_row_name(b));
}

quern_error *page_begin(struct page *page)
{
    struct diff *functions = &page->functions;
    TRY(diff_pair(functions, page->comparison, BY_FUNCTION));
    sort_items(functions->rows.items, functions->rows.count, sizeof(struct diff_row), compare_names,
               NULL);
    TRY(arena_new(&page->arena, &page->page_id, page->profile->functions.count));
    for (int side = BASE; side <= NEW; side++) {
        for (uint32_t id = 0; id < functions->rows.count; id++) {
            const struct breakdown_row *row = functions->rows.items[id].sides[side];
            if (row)
                page->page_id[comparison_function(page->comparison, (enum side_id)side,
                                                  row->function)] = id;
        }
    }
    return NULL;
}

void page_free(struct page *page)
{
    diff_free(&page->functions);
    arena_free(&page->arena);
}
