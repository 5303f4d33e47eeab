// The costs of one view of a report page: functions, files, objects and calls.
#include "base/number.h"
#include "render/page/file.h"
#include "render/page/jobs.h"

enum { EDGE_BUDGET = 1500000 };

static const char *const table_names[] = {"function", "file", "object"};

void page_view_free(struct page_view *view)
{
    call_graph_free(&view->calls);
    for (int table = 0; table < TABLES; table++)
        diff_free(&view->tables[table]);
    array_free(&view->edges);
}

static int compare_edges(const void *a, const void *b, void *context)
{
    const struct page_view *view = context;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = ORDER(magnitude(edge_costs(&view->calls, right)[view->event]),
                      magnitude(edge_costs(&view->calls, left)[view->event]));
    return order ? order : ORDER(left, right);
}

static quern_error *choose_edges(struct page_view *view, const struct page *page)
{
    const struct call_graph *calls = &view->calls;
    // Callers in the page's order compress best.
    for (size_t id = 0; id < page->functions.rows.count; id++) {
        const struct breakdown_row *row = page->functions.rows.items[id].sides[NEW];
        for (uint32_t i = row ? calls->outgoing.starts[row->function] : 0;
             row && i < calls->outgoing.starts[row->function + 1]; i++)
            TRY(array_push(&view->edges, calls->outgoing.members[i]));
    }
    size_t fitting = EDGE_BUDGET / (event_count(calls->profile) + 3);
    if (view->edges.count > fitting) {
        sort_items(view->edges.items, view->edges.count, sizeof(uint32_t), compare_edges, view);
        view->edges.count = fitting;
    }
    return NULL;
}

quern_error *page_fill_view(struct page_job *job)
{
    struct page_view *view = job->tables;
    const struct page *page = &job->plan->page;
    view->comparison = plan_view(job->plan, job->view);
    view->event = job->plan->settings->event;
    TRY(call_graph_make(&view->calls, view->comparison.sides[NEW]));
    for (size_t id = 0; id < page->functions.rows.count; id++) {
        struct diff_row row = page->functions.rows.items[id];
        if (row.sides[NEW])
            row.sides[NEW] = call_graph_row(&view->calls, row.sides[NEW]->function);
        TRY(array_push(&view->tables[TABLE_FUNCTIONS].rows, row));
    }
    TRY(diff_pair(&view->tables[TABLE_FILES], &view->comparison, BY_FILE));
    TRY(diff_pair(&view->tables[TABLE_OBJECTS], &view->comparison, BY_OBJECT));
    return choose_edges(view, page);
}

static void write_call_counts(struct json_writer *json, const struct page_view *view,
                              enum side_id side)
{
    for (int table = 0; table < TABLES; table++) {
        const struct diff_row *rows = view->tables[table].rows.items;
        size_t count = view->tables[table].rows.count;
        json_object(json, table_names[table]);
        JSON_INTS(json, "calls", i, count, rows[i].sides[side] ? rows[i].sides[side]->calls : 0);
        JSON_INTS(json, "isBound", i, count, rows[i].sides[side] && rows[i].sides[side]->is_bound);
        json_array(json, "path");
        for (size_t i = 0; table != TABLE_FUNCTIONS && i < count; i++) {
            const struct breakdown_row *row = rows[i].sides[side];
            if (row)
                json_string(json, NULL, table == TABLE_FILES ? row->file : row->object);
            else
                json_null(json, NULL);
        }
        json_close(json);
        json_close(json);
    }
}

static void write_calls(struct json_writer *json, const struct page_view *view,
                        const uint32_t *page_id)
{
    const struct call_graph *calls = &view->calls;
    const uint32_t *edges = view->edges.items;
    size_t count = view->edges.count;
    json_object(json, NULL);
    write_call_counts(json, view, NEW);
    if (view->comparison.sides[BASE]) {
        json_object(json, "base");
        write_call_counts(json, view, BASE);
        json_close(json);
    }
    json_object(json, "edges");
    json_uint(json, "leftOut", calls->edges.count - count);
    JSON_INTS(json, "caller", i, count, page_id[calls->ends.items[edges[i]].caller]);
    JSON_INTS(json, "callee", i, count, page_id[calls->ends.items[edges[i]].callee]);
    JSON_INTS(json, "calls", i, count, calls->edges.items[edges[i]].calls);
    JSON_INTS(json, "isBound", i, count, calls->edges.items[edges[i]].is_bound);
    json_close(json);
    json_close(json);
}

static void write_sums(struct json_writer *json, const struct page_view *view, enum side_id side,
                       size_t event)
{
    json_int(json, "total", view->comparison.sides[side]->totals.items[event]);
    for (int table = 0; table < TABLES; table++) {
        if (table != TABLE_FUNCTIONS)
            json_object(json, table_names[table]);
        page_costs(json, view->tables[table].rows.items, view->tables[table].rows.count, side,
                   event);
        if (table != TABLE_FUNCTIONS)
            json_close(json);
    }
}

quern_error *page_write_calls(struct page_job *job)
{
    write_calls(&job->json, job->tables, job->plan->page.page_id);
    return page_add_part(&job->parts, &job->json, "calls/%u", job->view);
}

quern_error *page_write_costs(struct page_job *job)
{
    const struct page_view *view = job->tables;
    struct json_writer *json = &job->json;
    json_object(json, NULL);
    write_sums(json, view, NEW, job->event);
    if (view->comparison.sides[BASE]) {
        json_object(json, "base");
        write_sums(json, view, BASE, job->event);
        json_close(json);
    }
    JSON_INTS(json, "edges", i, view->edges.count,
              edge_costs(&view->calls, view->edges.items[i])[job->event]);
    json_close(json);
    return page_add_part(&job->parts, json, "costs/%u/%u", job->view, job->event);
}
