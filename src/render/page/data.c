#include "render/page/data.h"

#include "analysis/compare/real_changes.h"
#include "model/events.h"
#include "render/change_text.h"
#include "render/data/json.h"
#include "render/event_meaning.h"
#include "render/text/heading.h"
#include "symbols/name.h"

/// The state that the page opens in. Its values are text, as they are in the page's address.
static void write_start(const struct flame_settings *settings, struct json_writer *json)
{
    json_object(json, "start");
    json_string(json, "event", span_of(numeral_exact(settings->event, 0).text));
    json_string(json, "view", span_of(settings->opens_tree ? "tree" : "flame"));
    json_string(json, "reverse", span_of(settings->reverse ? "true" : ""));
    json_string(json, "inverted", span_of(settings->inverted ? "true" : ""));
    json_string(json, "heavy", span_of(settings->left_heavy ? "true" : ""));
    struct span palettes = SPAN(PALETTE_NAMES), palette = SPAN("");
    for (size_t i = 0; i <= settings->coloring.palette; i++)
        palette = span_take_until(&palettes, '|');
    json_string(json, "colors", palette);
    json_close(json);
}

static quern_error *write_about(const struct page *page, struct arena *arena,
                                struct json_writer *json)
{
    const struct flame_settings *settings = page->settings;
    struct span inputs;
    TRY(inputs_text(page->profile, arena, &inputs));
    json_object(json, "about");
    json_string(json, "profile", inputs);
    json_string(json, "subtitle", span_of(settings->subtitle));
    json_string(json, "countName", span_of(settings->count_name));
    json_decimal(json, "minShare", settings->has_min_share ? settings->min_share : 0, 9);
    json_uint(json, "rowHeight", settings->row_height);
    json_close(json);
    write_start(settings, json);
    return NULL;
}

static quern_error *write_runs(const struct page *page, size_t event, struct arena *arena,
                               struct json_writer *json)
{
    const struct diff_row *rows = page->functions.rows.items;
    struct span caption;
    int8_t *signs;
    TRY(runs_caption(page->comparison, event, arena, &caption));
    TRY(real_changes_make(page->comparison, event, arena, &signs));
    json_object(json, "runs");
    json_uint(json, "divisor", page->profile->events.items[event].divisor);
    json_string(json, "caption", caption);
    JSON_INTS(json, "signs", i, page->functions.rows.count,
              signs[diff_row_function(page->comparison, &rows[i])]);
    json_close(json);
    return NULL;
}

static quern_error *write_events(const struct page *page, size_t count, struct arena *arena,
                                 struct json_writer *json)
{
    const quern_profile *profile = page->profile;
    struct flame_settings settings = *page->settings;
    settings.reverse = false;
    json_array(json, "events");
    for (settings.event = 0; settings.event < count; settings.event++) {
        const struct event *event = &profile->events.items[settings.event];
        struct span title, filter;
        TRY(flame_title(page->comparison, &settings, arena, &title));
        TRY(caveat_text(profile, settings.event, arena, &filter));
        int128 nanoseconds =
            (int128)unit_nanoseconds(event_unit(profile, settings.event)) * 1000000000;
        if (event->frequency)
            nanoseconds = (int128)1000000000 * 1000000000 / event->frequency;
        json_object(json, NULL);
        json_event_members(json, profile, settings.event);
        json_int(json, "scale", event->scale);
        json_bool(json, "isLevel", event_kind(profile, settings.event) != EVENT_SUM);
        json_decimal(json, "nanoseconds", nanoseconds, 9);
        json_string(json, "meaning", event_meaning(profile, settings.event));
        json_string(json, "title", title);
        json_string(json, "filter", filter);
        if (page->comparison->runs[NEW])
            TRY(write_runs(page, settings.event, arena, json));
        json_close(json);
    }
    json_close(json);
    return NULL;
}

static quern_error *write_name_parts(const struct page *page, struct json_writer *json)
{
    SCOPED(array_free) byte_array code = {0};
    json_array(json, "parts");
    for (size_t i = 0; i < page->functions.rows.count; i++) {
        struct name name;
        name_parse(&name, diff_row_name(&page->functions.rows.items[i])->name);
        TRY(name_encode(&name, &code));
        json_string(json, NULL, bytes_span(&code));
    }
    json_close(json);
    return NULL;
}

static quern_error *write_functions(const struct page *page, struct arena *arena,
                                    struct json_writer *json)
{
    const struct diff_row *rows = page->functions.rows.items;
    size_t count = page->functions.rows.count;
    const quern_profile *base = page->functions.profiles[BASE];
    SCOPED(pool_free) struct pool paths = {0};
    uint32_t *files, *objects;
    TRY(arena_new(arena, &files, count));
    TRY(arena_new(arena, &objects, count));
    json_object(json, "functions");
    json_array(json, "name");
    for (size_t i = 0; i < count; i++) {
        const struct breakdown_row *row = diff_row_name(&rows[i]);
        json_string(json, NULL, row->name);
        TRY(pool_intern(&paths, row->file, &files[i]));
        TRY(pool_intern(&paths, row->object, &objects[i]));
    }
    json_close(json);
    TRY(write_name_parts(page, json));
    JSON_INTS(json, "file", i, count, files[i]);
    JSON_INTS(json, "object", i, count, objects[i]);
    JSON_INTS(json, "isBound", i, count, diff_row_name(&rows[i])->is_bound);
    json_int(json, "bound", 1 + (int)page->profile->origin.bound);
    JSON_INTS(json, "inlined", i, count, diff_row_name(&rows[i])->inlined);
    JSON_INTS(json, "shade", i, count,
              name_shade(diff_row_name(&rows[i])->name, page->settings->coloring.by_prefix));
    json_bool(json, "isEstimate",
              page->profile->origin.is_estimate || (base && base->origin.is_estimate));
    json_close(json);
    json_array(json, "paths");
    for (uint32_t path = 0; path < pool_count(&paths); path++)
        json_string(json, NULL, pool_get(&paths, path));
    json_close(json);
    return NULL;
}

quern_error *page_main(const struct page *page, size_t events, struct json_writer *json)
{
    SCOPED_ARENA(scratch);
    TRY(write_about(page, &scratch, json));
    TRY(write_events(page, events, &scratch, json));
    return write_functions(page, &scratch, json);
}

void page_costs(struct json_writer *json, const struct diff_row *rows, size_t count,
                enum side_id side, size_t event)
{
    JSON_INTS(json, "self", i, count, rows[i].sides[side] ? rows[i].sides[side]->self[event] : 0);
    JSON_INTS(json, "inclusive", i, count,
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
