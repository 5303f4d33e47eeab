// The costs by line and by instruction in a report page.
#include <inttypes.h>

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
};

static void lister_free(struct lister *lister)
{
    profile_clear(&lister->as_graph);
    set_free(&lister->files);
    arena_free(&lister->arena);
    embedded_free(&lister->embedded);
}

static void write_addresses(struct output *json, const struct listing *listing)
{
    output_text(json, ",\"address\":[");
    for (size_t i = 0; i < listing->entries.count; i++)
        output_format(json, "%s\"%" PRIx64 "\"", i ? "," : "",
                      listing->entries.items[i].site.address);
    output_text(json, "],\"jumps\":{");
    for (size_t i = 0, written = 0; i < listing->entries.count; i++) {
        const struct jump *jump = &listing->entries.items[i].jump;
        if (listing->entries.items[i].kind == ENTRY_JUMP)
            output_format(json, "%s\"%zu\":[\"%" PRIx64 "\",%" PRId64 ",%" PRId64 "]",
                          written++ ? "," : "", i, jump->target.address, jump->taken,
                          jump->executed);
    }
    output_char(json, '}');
}

static quern_error *write_listing(struct lister *lister, const struct listing *listing,
                                  bool by_instruction, struct output *json)
{
    const struct listing_entry *entries = listing->entries.items;
    size_t count = listing->entries.count;
    SCOPED_ARENA(scratch);
    uint32_t *files;
    TRY(arena_new(&scratch, &files, count));
    for (size_t i = 0; i < count; i++)
        TRY(set_intern(&lister->files, &entries[i].site.file, &files[i]));
    JSON_NUMBERS(json, "{\"file\":", i, count, files[i]);
    JSON_NUMBERS(json, ",\"line\":", i, count, entries[i].site.line);
    JSON_NUMBERS(json, ",\"callee\":", i, count,
                 entries[i].kind == ENTRY_SELF
                     ? -1
                     : (int64_t)lister->plan->page.page_id[entries[i].function]);
    JSON_NUMBERS(json, ",\"calls\":", i, count, entries[i].calls);
    JSON_NUMBERS(json, ",\"isBound\":", i, count, entries[i].is_bound);
    output_text(json, ",\"costs\":[");
    for (size_t event = 0; event < event_count(lister->calls.profile); event++) {
        output_text(json, event ? "," : "");
        JSON_NUMBERS(json, "", i, count, entries[i].costs[event]);
    }
    output_char(json, ']');
    if (by_instruction)
        write_addresses(json, listing);
    output_char(json, '}');
    return NULL;
}

static quern_error *write_listings(struct lister *lister, size_t count, bool by_instruction,
                                   struct output *json)
{
    const struct page_plan *plan = lister->plan;
    for (size_t i = 0; i < count; i++) {
        SCOPED(listing_free) struct listing listing = {0};
        uint32_t function = plan->listed.items[i], id = plan->page.page_id[function];
        TRY(listing_make(&listing, &lister->calls, &lister->nodes, function, by_instruction));
        output_format(json, "%s\"%" PRIu32 "\":", i ? "," : "", id);
        TRY(write_listing(lister, &listing, by_instruction, json));
        if (lister->embeds)
            TRY(by_instruction ? embed_instructions(&lister->embedded, &listing, id)
                               : embed_lines(&lister->embedded, &listing));
    }
    return NULL;
}

quern_error *page_write_listings(struct page_job *job)
{
    const struct call_graph *calls = job->calls;
    const struct page_plan *plan = job->plan;
    struct output *json = &job->json;
    SCOPED(lister_free)
    struct lister lister = {
        .plan = plan,
        .calls = *calls,
        .embedded.finder = {calls->profile, plan->settings->sources, &job->warnings},
        .embeds = !job->view && plan->settings->sources,
    };
    if (calls->profile->shape == SHAPE_STACKS) {
        TRY(profile_share(&lister.as_graph, calls->profile));
        TRY(stacks_drop_labels(&lister.as_graph));
        TRY(profile_to_graph(&lister.as_graph));
        lister.calls.profile = &lister.as_graph;
    }
    TRY(nodes_by_function(lister.calls.profile, &lister.arena, &lister.nodes));
    output_text(json, "{\"lines\":{");
    TRY(write_listings(&lister, plan->listed.count, false, json));
    output_text(json, "},\"instructions\":{");
    TRY(write_listings(&lister, plan->with_instructions, true, json));
    output_text(json, "},\"files\":[");
    for (size_t i = 0; i < lister.files.count; i++)
        json_text_after(json, i ? "," : "", profile_text(calls->profile, lister.files.items[i]));
    output_text(json, "]}");
    TRY(page_add_part(&job->parts, json, "listings/%u", job->view));
    if (!lister.embeds)
        return NULL;
    TRY(embedded_write(&lister.embedded, json));
    return page_add_part(&job->parts, json, "code");
}
