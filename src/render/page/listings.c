// The costs by line and by instruction in a report page.
#include "analysis/transform/reshape.h"
#include "model/remap.h"
#include "model/share.h"
#include "render/page/embedded.h"
#include "render/page/file.h"
#include "render/page/jobs.h"

struct lister {
    const struct page_plan *plan;
    quern_profile as_graph; ///< Of a view that holds stacks.
    struct call_graph calls;
    struct buckets nodes;
    SET(uint32_t) files;
    struct arena arena;
    struct embedded embedded;
    bool embeds;
    const struct code_set *code; ///< Empty if the page holds no source.
};

static void lister_free(struct lister *lister)
{
    profile_clear(&lister->as_graph);
    set_free(&lister->files);
    arena_free(&lister->arena);
    embedded_free(&lister->embedded);
}

static void write_addresses(struct json_writer *json, const struct listing *listing)
{
    json_array(json, "address");
    for (size_t i = 0; i < listing->entries.count; i++)
        json_hex(json, NULL, listing->entries.items[i].site.address);
    json_close(json);
    json_object(json, "jumps");
    for (size_t i = 0; i < listing->entries.count; i++) {
        const struct jump *jump = &listing->entries.items[i].jump;
        if (listing->entries.items[i].kind != ENTRY_JUMP)
            continue;
        json_number_key(json, i);
        json_array(json, NULL);
        json_hex(json, NULL, jump->target.address);
        json_int(json, NULL, jump->taken);
        json_int(json, NULL, jump->executed);
        json_close(json);
    }
    json_close(json);
}

static quern_error *write_listing(struct lister *lister, const struct listing *listing,
                                  bool by_instruction, struct json_writer *json)
{
    const struct listing_entry *entries = listing->entries.items;
    size_t count = listing->entries.count;
    SCOPED_ARENA(scratch);
    uint32_t *files;
    TRY(arena_new(&scratch, &files, count));
    for (size_t i = 0; i < count; i++)
        TRY(set_intern(&lister->files, &entries[i].site.file, &files[i]));
    json_object(json, NULL);
    JSON_INTS(json, "file", i, count, files[i]);
    JSON_INTS(json, "line", i, count, entries[i].site.line);
    JSON_INTS(json, "callee", i, count,
              entries[i].kind == ENTRY_SELF
                  ? -1
                  : (int64_t)lister->plan->page.page_id[entries[i].function]);
    JSON_INTS(json, "calls", i, count, entries[i].calls);
    JSON_INTS(json, "isBound", i, count, entries[i].is_bound);
    JSON_INTS(json, "isInlined", i, count, entries[i].is_inlined);
    json_array(json, "costs");
    for (size_t event = 0; event < event_count(lister->calls.profile); event++)
        JSON_INTS(json, NULL, i, count, entries[i].costs[event]);
    json_close(json);
    if (by_instruction)
        write_addresses(json, listing);
    json_close(json);
    return NULL;
}

static quern_error *write_listings(struct lister *lister, bool by_instruction,
                                   struct json_writer *json)
{
    const struct page_plan *plan = lister->plan;
    const index_array *functions = by_instruction ? &plan->disassembled : &plan->listed;
    json_object(json, by_instruction ? "instructions" : "lines");
    for (size_t i = 0; i < functions->count; i++) {
        SCOPED(listing_free) struct listing listing = {0};
        uint32_t function = functions->items[i], id = plan->page.page_id[function];
        TRY(listing_make(&listing, &lister->calls, &lister->nodes, function, by_instruction));
        if (by_instruction && i < lister->code->functions.count)
            TRY(fit_listing(lister->code, i, &lister->calls, &listing));
        if (!by_instruction && lister->embeds)
            TRY(embed_lines(&lister->embedded, &listing));
        json_number_key(json, id);
        TRY(write_listing(lister, &listing, by_instruction, json));
    }
    json_close(json);
    return NULL;
}

quern_error *page_write_listings(struct page_job *job)
{
    const struct call_graph *calls = &job->tables->calls;
    const struct page_plan *plan = job->plan;
    struct json_writer *json = &job->json;
    SCOPED(lister_free)
    struct lister lister = {
        .plan = plan,
        .code = job->code,
        .calls = *calls,
        .embedded.finder = {calls->profile, plan->settings->sources, &job->warnings,
                            &plan->settings->hints},
        .embeds = !job->view && plan->settings->sources,
    };
    if (calls->profile->shape == SHAPE_STACKS) {
        TRY(profile_share_timeless(&lister.as_graph, calls->profile));
        TRY(stacks_drop_labels(&lister.as_graph));
        TRY(profile_to_graph(&lister.as_graph));
        lister.calls.profile = &lister.as_graph;
    }
    TRY(nodes_by_function(lister.calls.profile, &lister.arena, &lister.nodes));
    json_object(json, NULL);
    TRY(write_listings(&lister, false, json));
    TRY(write_listings(&lister, true, json));
    json_array(json, "files");
    for (size_t i = 0; i < lister.files.count; i++)
        json_string(json, NULL, profile_text(calls->profile, lister.files.items[i]));
    json_close(json);
    json_close(json);
    TRY(page_add_part(&job->parts, json, "listings/%u", job->view));
    if (!lister.embeds)
        return NULL;
    TRY(embedded_write(&lister.embedded, lister.code, plan->page.page_id, json));
    return page_add_part(&job->parts, json, "code");
}
