// A plan first decides what fits into the page. Its parts are then written by jobs on several
// threads: first the stacks, the call graphs, the disassembly and the part Main, and then the
// timeline, the tables and the listings, which wait for what they need of those. Each job packs its
// parts into an output of its own, and these are joined in the order of the jobs, so the page is
// the same for any number of threads.
#include "render/page/report.h"

#include <pthread.h>

#include "base/workers.h"
#include "render/page/file.h"
#include "render/page/jobs.h"
#include "render/text/heading.h"

struct writer {
    struct page_plan plan;
    ARRAY(struct page_view) views;
    struct page_rows rows;
    struct code_set code;
    ARRAY(struct page_job) jobs;
    size_t early_jobs;
    struct output parts;

    pthread_mutex_t lock; ///< Guards what follows.
    pthread_cond_t changed;
    size_t awaited; ///< The early jobs that later ones need, and that have not ended.
    bool has_failed;
};

static void writer_free(struct writer *writer)
{
    for (size_t i = 0; i < writer->jobs.count; i++) {
        output_discard(&writer->jobs.items[i].parts);
        warnings_free(&writer->jobs.items[i].warnings);
    }
    array_free(&writer->jobs);
    for (size_t view = 0; view < writer->views.count; view++)
        page_view_free(&writer->views.items[view]);
    array_free(&writer->views);
    code_set_free(&writer->code);
    array_free(&writer->rows.stacks);
    array_free(&writer->rows.positions);
    page_plan_free(&writer->plan);
    output_discard(&writer->parts);
}

static bool ranks_lines(const struct page_plan *plan)
{
    return plan->page.profile->origin.columns & COLUMN_LINE;
}

static quern_error *write_main(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    const quern_profile *profile = plan->page.profile, *base = plan->page.comparison->sides[BASE];
    struct json_writer *json = &job->json;
    SCOPED_ARENA(scratch);
    struct span base_name = SPAN("");
    if (base)
        TRY(inputs_text(base, &scratch, &base_name));
    json_object(json, NULL);
    TRY(page_main(&plan->page, event_count(profile), json));
    json_object(json, "report");
    json_string(json, "command", profile_text(profile, profile->origin.command));
    json_string(json, "base", base_name);
    json_bool(json, "comparesCalls", base && diff_has_metric(&plan->page.functions, METRIC_CALLS));
    json_bool(json, "countsCalls", profile->origin.counts_calls);
    json_bool(json, "hasLines", plan->listed.count > 0);
    json_bool(json, "ranksLines", ranks_lines(plan));
    json_bool(json, "hasInstructions", plan->disassembled.count > 0);
    json_uint(json, "threadsLeftOut", plan->threads_left_out);
    json_array(json, "threads");
    for (size_t i = 0; i < plan->threads.count; i++)
        json_string(json, NULL, plan->threads.items[i].name);
    json_finish(json);
    return page_add_part(&job->parts, json, "main");
}

static quern_error *write_all_stacks(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    SCOPED(stack_table_free) struct stack_table table = {0};
    TRY(stack_table_of_events(&table, plan->page.profile, plan->view_of));
    TRY(page_stacks(&plan->page, &table, STACKS_BUDGET, &job->json));
    job->rows->are_cut = table.is_cut_out.count > 0;
    TRY(array_append(&job->rows->stacks, &table.row_of));
    return page_add_part(&job->parts, &job->json, "stacks");
}

static quern_error *write_stacks_of_event(struct page_job *job)
{
    const struct page_plan *plan = job->plan;
    SCOPED(stack_table_free) struct stack_table table = {0};
    struct comparison view = plan_view(plan, job->view);
    // All threads together have about as many stacks as the whole has.
    size_t tables = (plan->has_all_trees ? event_count(plan->page.profile) : 1) *
                    MIN(plan->threads.count + 1, 4);
    TRY(stack_table_of_event(&table, &view, job->event));
    TRY(page_stacks(&plan->page, &table,
                    stacks_budget(!job->view && job->event == plan->settings->event, tables),
                    &job->json));
    return page_add_part(&job->parts, &job->json, "stacks/%u/%u", job->view, job->event);
}

static bool shares_results(const struct page_job *job)
{
    return job->tables || job->rows || job->code;
}

/// Jobs start in order, so those are under way. Returns false if one has failed.
static bool await_early_jobs(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->awaited)
        pthread_cond_wait(&writer->changed, &writer->lock);
    bool has_failed = writer->has_failed;
    pthread_mutex_unlock(&writer->lock);
    return !has_failed;
}

static void end_awaited_job(struct writer *writer, bool has_failed)
{
    pthread_mutex_lock(&writer->lock);
    writer->awaited--;
    writer->has_failed |= has_failed;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

static quern_error *run_job(void *context, size_t index)
{
    struct writer *writer = context;
    struct page_job *job = &writer->jobs.items[index];
    if (index >= writer->early_jobs && !await_early_jobs(writer))
        return NULL;
    SCOPED_OUTPUT(text);
    job->json = (struct json_writer){&text};
    quern_error *error = job->run(job);
    job->json.output = NULL;
    if (index < writer->early_jobs && shares_results(job))
        end_awaited_job(writer, error);
    return error_first(error, output_take_fault(&job->parts));
}

static quern_error *list_stacks(struct writer *writer)
{
    const struct page_plan *plan = &writer->plan;
    TRY(array_resize(&writer->views, plan->threads.count + 1));
    bool has_one_table = page_has_one_table(&plan->page);
    if (has_one_table)
        TRY(array_push(&writer->jobs,
                       (struct page_job){write_all_stacks, plan, .rows = &writer->rows}));
    TRY(array_push(&writer->jobs, (struct page_job){page_find_code, plan, .code = &writer->code}));
    if (!plan->page.comparison->sides[BASE])
        TRY(array_push(&writer->jobs,
                       (struct page_job){page_write_positions, plan, .rows = &writer->rows}));
    for (uint32_t view = 0; view < writer->views.count; view++) {
        for (uint32_t event = 0; !has_one_table && event < event_count(plan->page.profile); event++)
            if (plan->has_all_trees || event == plan->settings->event)
                TRY(array_push(&writer->jobs,
                               (struct page_job){write_stacks_of_event, plan, view, event}));
        TRY(array_push(&writer->jobs, (struct page_job){page_fill_view, plan, view,
                                                        .tables = &writer->views.items[view]}));
        if (ranks_lines(plan))
            TRY(array_push(&writer->jobs, (struct page_job){page_write_lines, plan, view}));
    }
    return array_push(&writer->jobs, (struct page_job){write_main, plan});
}

/// These need the call graphs, or the stacks.
static quern_error *list_tables(struct writer *writer)
{
    const struct timeline *timeline = &writer->plan.page.profile->stacks.timeline;
    if (timeline->moments.count && timeline->from < timeline->to)
        TRY(array_push(&writer->jobs, (struct page_job){page_write_timeline, &writer->plan,
                                                        .rows = &writer->rows}));
    for (uint32_t view = 0; view < writer->views.count; view++) {
        // The longest comes first, so that the threads end together.
        struct page_job job = {page_write_listings, &writer->plan, view,
                               .tables = &writer->views.items[view], .code = &writer->code};
        if (writer->plan.listed.count)
            TRY(array_push(&writer->jobs, job));
        job.run = page_write_calls;
        TRY(array_push(&writer->jobs, job));
        job.run = page_write_costs;
        for (; job.event < event_count(writer->plan.page.profile); job.event++)
            TRY(array_push(&writer->jobs, job));
    }
    return NULL;
}

static quern_error *run_jobs(struct writer *writer, struct warnings *warnings)
{
    TRY(list_stacks(writer));
    for (; writer->early_jobs < writer->jobs.count; writer->early_jobs++)
        writer->awaited += shares_results(&writer->jobs.items[writer->early_jobs]);
    TRY(list_tables(writer));
    TRY(workers_run_each(run_job, writer, writer->jobs.count, writer->plan.settings->workers));
    for (size_t i = 0; i < writer->jobs.count; i++) {
        output_span(&writer->parts, bytes_span(&writer->jobs.items[i].parts.buffer));
        TRY(warnings_add(warnings, &writer->jobs.items[i].warnings));
    }
    return NULL;
}

quern_error *report_page_write(const struct comparison *comparison,
                               const struct report_page_settings *settings,
                               struct warnings *warnings, struct output *output)
{
    const quern_profile *profile = comparison->sides[NEW];
    struct flame_settings flame = {.event = settings->event, .inverted = true, .left_heavy = true};
    SCOPED(writer_free)
    struct writer writer = {{settings, {comparison, profile, &flame}},
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    struct span title = span_of(settings->title);
    if (!settings->title)
        TRY(inputs_text(profile, &writer.plan.page.arena, &title));
    flame.title = title.data;
    TRY(page_plan_make(&writer.plan));
    TRY(run_jobs(&writer, warnings));
    return page_write(PAGE_REPORT, title, &writer.parts, output);
}
