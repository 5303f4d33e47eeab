// The self costs of lines, for the table of a report page to rank.
#include "base/number.h"
#include "render/page/file.h"
#include "render/page/jobs.h"

enum { LINE_BUDGET = 300000, LEAST_LINE_BUDGET = 20000 };

struct ranked_line {
    double share;  ///< The largest, of any event and side.
    uint32_t name; ///< Its function's, by rank. Comparing long names is slow.
    struct diff_row row;
};

static double largest_share(const struct diff *lines, const struct diff_row *row)
{
    double largest = 0;
    for (int side = BASE; side <= NEW; side++) {
        const quern_profile *profile = lines->profiles[side];
        for (size_t event = 0; row->sides[side] && event < event_count(profile); event++)
            largest = MAX(largest, (double)magnitude(row->sides[side]->self[event]) /
                                       (double)MAX(magnitude(profile->totals.items[event]), 1));
    }
    return largest;
}

static int compare_names(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct ranked_line *left = a, *right = b;
    return left->name != right->name
               ? ORDER(left->name, right->name)
               : breakdown_row_compare(diff_row_name(&left->row), diff_row_name(&right->row));
}

static int compare_shares(const void *a, const void *b, void *unused)
{
    const struct ranked_line *left = a, *right = b;
    return left->share != right->share ? ORDER(right->share, left->share)
                                       : compare_names(a, b, unused);
}

static uint32_t page_id_of(const struct page *page, const struct diff_row *row)
{
    enum side_id side = row->sides[NEW] ? NEW : BASE;
    return page->page_id[comparison_function(page->comparison, side, row->sides[side]->function)];
}

/// `*ranks` is by page id, and the page has its functions in the order of their names.
static quern_error *rank_names(const struct page *page, struct arena *arena, uint32_t **ranks)
{
    const struct diff_row *rows = page->functions.rows.items;
    TRY(arena_new(arena, ranks, page->functions.rows.count));
    for (size_t i = 1; i < page->functions.rows.count; i++)
        (*ranks)[i] = (*ranks)[i - 1] + !span_equals(diff_row_name(&rows[i - 1])->name,
                                                     diff_row_name(&rows[i])->name);
    return NULL;
}

static quern_error *write_places(const struct page *page, const struct ranked_line *lines,
                                 size_t count, struct json_writer *json)
{
    SCOPED(pool_free) struct pool files = {0};
    JSON_INTS(json, "function", i, count, page_id_of(page, &lines[i].row));
    JSON_INTS(json, "line", i, count, diff_row_name(&lines[i].row)->line);
    json_array(json, "file");
    for (uint32_t i = 0, file; i < count; i++) {
        TRY(pool_intern(&files, diff_row_name(&lines[i].row)->file, &file));
        json_int_item(json, file);
    }
    json_close(json);
    json_array(json, "files");
    for (uint32_t file = 0; file < pool_count(&files); file++)
        json_string(json, NULL, pool_get(&files, file));
    json_close(json);
    return NULL;
}

quern_error *page_write_lines(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    struct comparison view = plan_view(plan, job->view);
    struct json_writer *json = &job->json;
    SCOPED(diff_free) struct diff all = {0};
    SCOPED_ARENA(scratch);
    struct ranked_line *lines;
    TRY(diff_pair(&all, &view, BY_LINE));
    TRY(arena_new(&scratch, &lines, all.rows.count));
    uint32_t *ranks;
    TRY(rank_names(&plan->page, &scratch, &ranks));
    for (size_t i = 0; i < all.rows.count; i++) {
        const struct diff_row *row = &all.rows.items[i];
        lines[i] = (struct ranked_line){largest_share(&all, row),
                                        ranks[page_id_of(&plan->page, row)], *row};
    }
    size_t events = event_count(plan->page.profile),
           budget = MAX(LINE_BUDGET / (job->view ? plan->threads.count : 1), LEAST_LINE_BUDGET),
           count = MIN(all.rows.count, budget / (events + 3));
    if (count < all.rows.count)
        sort_first_items(lines, all.rows.count, count, sizeof *lines, compare_shares, NULL);
    // The page breaks ties by this order.
    sort_items(lines, count, sizeof *lines, compare_names, NULL);

    json_object(json, NULL);
    json_uint(json, "leftOut", all.rows.count - count);
    TRY(write_places(&plan->page, lines, count, json));
    for (int side = view.sides[BASE] ? BASE : NEW; side <= NEW; side++) {
        json_array(json, side == NEW ? "costs" : "base");
        for (size_t event = 0; event < events; event++)
            JSON_INTS(json, NULL, i, count,
                      lines[i].row.sides[side] ? lines[i].row.sides[side]->self[event] : 0);
        json_close(json);
    }
    json_close(json);
    return page_add_part(&job->parts, json, "lines/%u", job->view);
}
