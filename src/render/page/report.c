// A plan first decides what fits into the page. Its parts are then written by jobs on several
// threads, in two rounds: the trees, the call graphs and the part Main, and then the tables and
// listings, which need those call graphs. Each job packs its parts into an output of its own, and
// these are joined in the order of the jobs, so the page is the same for any number of threads.
#include "render/page/report.h"

#include "base/workers.h"
#include "render/page/file.h"
#include "render/page/jobs.h"
#include "render/text/heading.h"

enum { BOXES_OF_FIRST_TREE = 120000, BOXES_OF_OTHER_TREES = 250000, FEWEST_BOXES = 5000 };

struct writer {
    struct page_plan plan;
    ARRAY(struct call_graph) calls; ///< By view.
    ARRAY(struct page_job) jobs;
    struct output parts;
};

static void clear_jobs(struct writer *writer)
{
    for (size_t i = 0; i < writer->jobs.count; i++) {
        output_discard(&writer->jobs.items[i].parts);
        warnings_free(&writer->jobs.items[i].warnings);
    }
    array_free(&writer->jobs);
}

static void writer_free(struct writer *writer)
{
    clear_jobs(writer);
    for (size_t view = 0; view < writer->calls.count; view++)
        call_graph_free(&writer->calls.items[view]);
    array_free(&writer->calls);
    page_plan_free(&writer->plan);
    output_discard(&writer->parts);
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
    json_bool(json, "hasInstructions", plan->with_instructions > 0);
    json_uint(json, "threadsLeftOut", plan->threads_left_out);
    json_array(json, "threads");
    for (size_t i = 0; i < plan->threads.count; i++)
        json_string(json, NULL, plan->threads.items[i].name);
    json_finish(json);
    return page_add_part(&job->parts, json, "main");
}

static quern_error *find_calls(struct page_job *job)
{
    return call_graph_make(job->calls, plan_view(job->plan, job->view).sides[NEW]);
}

static quern_error *write_tree(struct page_job *job)
{
    const struct page_plan *plan = job->plan;

    size_t events = plan->has_all_trees ? event_count(plan->page.profile) : 1;
    // All threads together have about as many boxes as the whole has.
    size_t share = BOXES_OF_OTHER_TREES / (events * MIN(plan->threads.count + 1, 4));
    bool is_first = !job->view && job->event == plan->settings->event;
    struct page_tree tree = {
        plan_view(plan, job->view),
        plan->page.page_id,
        job->event,
        is_first ? BOXES_OF_FIRST_TREE : MIN(MAX(share, FEWEST_BOXES), BOXES_OF_FIRST_TREE),
    };

    TRY(page_tree(tree, plan->page.settings, &job->json));
    return page_add_part(&job->parts, &job->json, "tree/%u/%u", job->view, job->event);
}

static quern_error *run_job(void *writer, size_t index)
{
    struct page_job *job = &((struct writer *)writer)->jobs.items[index];
    SCOPED_OUTPUT(text);
    job->json = (struct json_writer){&text};
    quern_error *error = job->run(job);
    job->json.output = NULL;
    return error_first(error, output_take_fault(&job->parts));
}

static quern_error *list_trees(struct writer *writer)
{
    const struct page_plan *plan = &writer->plan;
    TRY(array_resize(&writer->calls, plan->threads.count + 1));
    for (uint32_t view = 0; view < writer->calls.count; view++) {
        for (uint32_t event = 0; event < event_count(plan->page.profile); event++)
            if (plan->has_all_trees || event == plan->settings->event)
                TRY(array_push(&writer->jobs, (struct page_job){write_tree, plan, view, event}));
        TRY(array_push(&writer->jobs, (struct page_job){find_calls, plan, view,
                                                        .calls = &writer->calls.items[view]}));
    }
    return array_push(&writer->jobs, (struct page_job){write_main, plan});
}

/// These need the call graphs.
static quern_error *list_tables(struct writer *writer)
{
    for (uint32_t view = 0; view < writer->calls.count; view++) {
        struct page_job job = {page_write_costs, &writer->plan, view,
                               .calls = &writer->calls.items[view]};
        TRY(array_push(&writer->jobs, job));
        job.run = page_write_listings;
        if (writer->plan.listed.count)
            TRY(array_push(&writer->jobs, job));
    }
    return NULL;
}

static quern_error *run_jobs(struct writer *writer, struct warnings *warnings)
{
    TRY(workers_run_each(run_job, writer, writer->jobs.count, writer->plan.settings->workers));
    for (size_t i = 0; i < writer->jobs.count; i++) {
        output_span(&writer->parts, bytes_span(&writer->jobs.items[i].parts.buffer));
        TRY(warnings_add(warnings, &writer->jobs.items[i].warnings));
    }
    clear_jobs(writer);
    return NULL;
}

quern_error *report_page_write(const struct comparison *comparison,
                               const struct report_page_settings *settings,
                               struct warnings *warnings, struct output *output)
{
    const quern_profile *profile = comparison->sides[NEW];
    struct flame_settings flame = {.event = settings->event, .inverted = true, .left_heavy = true};
    SCOPED(writer_free) struct writer writer = {{settings, {comparison, profile, &flame}}};
    struct span title = span_of(settings->title);
    if (!settings->title)
        TRY(inputs_text(profile, &writer.plan.page.arena, &title));
    flame.title = title.data;
    TRY(page_plan_make(&writer.plan));
    TRY(list_trees(&writer));
    TRY(run_jobs(&writer, warnings));
    TRY(list_tables(&writer));
    TRY(run_jobs(&writer, warnings));
    return page_write(PAGE_REPORT, title, &writer.parts, output);
}
