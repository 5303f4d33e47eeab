// Cachegrind as both versions of cg_merge read it: with a desc: line and with every count.
#include "formats/callgrind/callgrind.h"
#include "formats/callgrind/write_text.h"
#include "model/events.h"

/// One line of one function, with names given by their bytewise ranks.
struct entry {
    uint32_t file, function, line;
    uint32_t node, record;
};

struct writer {
    const quern_profile *profile;
    struct output *output;
    bool has_lines;
    struct arena arena;
    struct pool names; ///< As written.
    uint32_t *rank_of_string, *name_of_rank;
    ARRAY(struct entry) entries;
};

static void writer_free(struct writer *writer)
{
    arena_free(&writer->arena);
    pool_free(&writer->names);
    array_free(&writer->entries);
}

static quern_error *rank_strings(struct writer *writer)
{
    size_t count = pool_count(&writer->profile->strings);
    uint32_t *ranks;
    TRY(arena_new(&writer->arena, &writer->rank_of_string, count));
    for (uint32_t id = 0; id < count; id++) {
        struct span text;
        TRY(line_text(&writer->arena, profile_text(writer->profile, id), &text));
        TRY(pool_intern(&writer->names, text, &writer->rank_of_string[id]));
    }
    TRY(pool_ranks(&writer->names, &writer->arena, &ranks, &writer->name_of_rank));
    for (uint32_t id = 0; id < count; id++)
        writer->rank_of_string[id] = ranks[writer->rank_of_string[id]];
    return NULL;
}

static int compare_entries(const void *a, const void *b, void *unused)
{
    (void)unused;
    const struct entry *left = a, *right = b;
    if (left->file != right->file)
        return ORDER(left->file, right->file);
    return left->function != right->function ? ORDER(left->function, right->function)
                                             : ORDER(left->line, right->line);
}

static quern_error *list_entries(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = &profile->graph.records.items[node];
        uint32_t name = profile->functions.items[profile->nodes.items[node].function].name;
        for (uint32_t i = 0; i < records->self.count; i++) {
            struct position position = node_self_position(&profile->graph, records, i);
            struct entry entry = {writer->rank_of_string[position.file],
                                  writer->rank_of_string[name],
                                  writer->has_lines ? position.line : 0, node, i};
            TRY(array_push(&writer->entries, entry));
        }
    }
    sort_items(writer->entries.items, writer->entries.count, sizeof(struct entry), compare_entries,
               NULL);
    return NULL;
}

static void write_name(const struct writer *writer, const char *key, uint32_t rank)
{
    struct span name = pool_get(&writer->names, writer->name_of_rank[rank]);
    output_text(writer->output, key);
    // Cachegrind has no ids, but its readers take "(7) x" for the definition of one.
    output_text(writer->output,
                name.size > 1 && name.data[0] == '(' && is_digit(name.data[1]) ? "(0) " : "");
    output_span(writer->output, name);
    output_char(writer->output, '\n');
}

static quern_error *write_entries(const struct writer *writer)
{
    const struct graph *graph = &writer->profile->graph;
    const struct entry *entries = writer->entries.items;
    size_t width = events_stored(writer->profile), count = writer->entries.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        if (!first || entries[first].file != entries[first - 1].file ||
            entries[first].function != entries[first - 1].function) {
            write_name(writer, "fl=", entries[first].file);
            write_name(writer, "fn=", entries[first].function);
        }
        int64_t sums[MAX_EVENTS];
        memset(sums, 0, width * sizeof *sums);
        for (; end < count && !compare_entries(&entries[first], &entries[end], NULL); end++) {
            struct record_room room;
            const struct node_records *records = &graph->records.items[entries[end].node];
            TRY(costs_add(sums, node_self(graph, records, entries[end].record, &room).costs,
                          width));
        }
        output_u64(writer->output, entries[first].line);
        write_cost_list(writer->output, sums, width, false);
    }
    return NULL;
}

static quern_error *write_headers(const quern_profile *profile, struct output *output)
{
    const struct origin *origin = &profile->origin;
    for (size_t i = 0; i < origin->descriptions.count; i++)
        TRY(write_header(output, "desc", profile_text(profile, origin->descriptions.items[i])));
    if (!origin->descriptions.count)
        output_text(output, "desc: Written by quern\n");
    TRY(write_header(output, "cmd",
                     origin->command ? profile_text(profile, origin->command) : SPAN("???")));
    TRY(write_events(output, profile));
    return NULL;
}

quern_error *cachegrind_write(quern_profile *profile, const struct write_settings *settings,
                              struct output *output)
{

    bool has_arcs = false;
    for (size_t node = 0; node < profile->nodes.count; node++)
        has_arcs |= profile->graph.records.items[node].arcs.count > 0;
    TRY(warn(&profile->warnings, has_arcs && !settings->comparison,
             "Cachegrind files hold self costs only, so calls and inclusive costs are lost; --to "
             "callgrind keeps them"));
    TRY(warn_of_scales(profile));

    SCOPED(writer_free)
    struct writer writer = {
        .profile = profile, .output = output, .has_lines = !settings->comparison};
    TRY(rank_strings(&writer));
    TRY(list_entries(&writer));
    TRY(write_headers(profile, output));
    TRY(write_entries(&writer));
    output_text(output, "summary:");
    write_cost_list(output, profile->totals.items, events_stored(profile), false);
    return NULL;
}
