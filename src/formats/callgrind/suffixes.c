// Valgrind names a node base['level]{'caller}, and escapes nothing, while real names hold
// apostrophes too. So the suffixes are found from the arcs, breadth first from the roots.
#include "base/number.h"
#include "formats/callgrind/reader.h"
#include "model/builder.h"

struct search {
    struct reader *reader;
    quern_profile *profile;
    struct split_name *names;      ///< By node; `base` is 0 until it is settled.
    ARRAY(bool) is_outermost_base; ///< By string: the base of a settled node of level 1.
    index_array chain;
};

static void search_free(struct search *search)
{
    array_free(&search->is_outermost_base);
    array_free(&search->chain);
}

static struct span written_name(const struct search *search, uint32_t node)
{
    return pool_get(&search->reader->names, search->reader->nodes.items[node].name);
}

quern_error *intern_valgrind_name(struct reader *reader, struct span text, uint32_t hash,
                                  uint32_t *name)
{
    *name = pool_find_hashed(&reader->names, text, hash);
    if (*name != NO_INDEX)
        return NULL;
    if (span_find(text, '\''))
        return pool_intern_hashed(&reader->names, text, hash, name);
    quern_profile *profile = reader->profile;
    uint32_t string;
    TRY(profile_own_tables(profile));
    TRY(pool_intern_hashed(&profile->strings, text, hash, &string));
    TRY(pool_add_borrowed(&reader->names, profile_text(profile, string), hash, name));
    TRY(array_resize(&reader->plain_names, (size_t)*name + 1));
    array_last(&reader->plain_names) = string;
    return NULL;
}

static bool settle_plain(struct search *search, uint32_t node)
{
    const index_array *plain = &search->reader->plain_names;
    uint32_t name = search->reader->nodes.items[node].name;
    if (name < plain->count && plain->items[name])
        search->names[node] = (struct split_name){plain->items[name], .level = 1};
    return search->names[node].base;
}

static bool at_suffix_end(struct span rest)
{
    return !rest.size || rest.data[0] == '\'';
}

/// Moves past "'level" if the end or another suffix follows it.
static bool take_level(struct span *rest, uint32_t *level)
{
    uint64_t number;
    if (!span_take(rest, SPAN("'")) || span_starts_with(*rest, SPAN("0")) ||
        !span_take_u64(rest, &number) || number < 2 || number > UINT32_MAX || !at_suffix_end(*rest))
        return false;
    *level = (uint32_t)number;
    return true;
}

static bool is_known_base(const struct search *search, struct span name)
{
    uint32_t id = pool_find(&search->profile->strings, name);
    return (id < search->is_outermost_base.count && search->is_outermost_base.items[id]) ||
           pool_find(&search->reader->names, name) != NO_INDEX;
}

/// Settles a node, given what precedes its chain.
static quern_error *settle(struct search *search, uint32_t node, struct span head, uint32_t chain)
{
    struct split_name *name = &search->names[node];
    *name = (struct split_name){.level = 1, .chain = chain};
    const char *mark = span_find_last(head, '\'');
    if (mark && mark > head.data) {
        struct span base = span_between(head.data, mark),
                    suffix = span_between(mark, span_end(head));
        uint32_t level;
        if (take_level(&suffix, &level) && is_known_base(search, base)) {
            name->level = level;
            head = base;
        }
    }
    TRY(build_text(search->profile, head, &name->base));
    if (name->base >= search->is_outermost_base.count)
        TRY(array_resize(&search->is_outermost_base, (size_t)name->base + 1));
    search->is_outermost_base.items[name->base] |= name->level == 1;
    return NULL;
}

/// The leftmost "'base" that is a whole suffix of `name`, or NULL.
static const char *find_chain(struct span name, struct span base)
{
    struct span rest = span_from(name, 1);
    for (const char *mark; (mark = span_find(rest, '\''));) {
        struct span after = rest = span_between(mark + 1, span_end(name));
        if (span_take(&after, base) && at_suffix_end(after))
            return mark;
    }
    return NULL;
}

static quern_error *settle_callee(struct search *search, uint32_t caller, uint32_t callee)
{
    if (settle_plain(search, callee))
        return NULL;
    struct split_name outer = search->names[caller];
    struct span base = profile_text(search->profile, outer.base);
    struct span name = written_name(search, callee), rest = name;
    const struct raw_node *nodes = search->reader->nodes.items;
    if (nodes[caller].file == nodes[callee].file && nodes[caller].object == nodes[callee].object &&
        span_take(&rest, base) && take_level(&rest, &outer.level)) {
        search->names[callee] = outer;
        return NULL;
    }
    const char *start = find_chain(name, base);
    if (!start)
        return settle(search, callee, name, 0);

    search->chain.count = 0;
    TRY(array_push(&search->chain, outer.base));
    rest = span_between(start + 1 + base.size, span_end(name));
    struct chain callers = profile_chain(search->profile, outer.chain);
    for (size_t i = 0;
         i < callers.count && span_take(&rest, SPAN("'")) &&
         span_take(&rest, profile_text(search->profile, callers.names[i])) && at_suffix_end(rest);
         i++)
        TRY(array_push(&search->chain, callers.names[i]));
    uint32_t chain;
    TRY(build_chain(search->profile, (struct chain){search->chain.items, search->chain.count},
                    &chain));
    return settle(search, callee, span_between(name.data, start), chain);
}

quern_error *split_suffixes(struct reader *reader, struct split_name *names)
{
    SCOPED(search_free)
    struct search search = {.reader = reader, .profile = reader->profile, .names = names};
    const struct graph *graph = &reader->graph;
    size_t count = graph_node_count(graph), queued = 0;
    SCOPED_ARENA(scratch);
    bool *has_caller;
    uint32_t *queue;
    TRY(arena_new(&scratch, &has_caller, count));
    TRY(arena_new(&scratch, &queue, count));
    for (uint32_t node = 0; node < count; node++) {
        const struct node_records *records = graph_visit(graph, node);
        for (size_t i = 0; i < records->arcs.count; i++) {
            uint32_t callee = node_callee(graph, records, i);
            has_caller[callee] |= callee != node;
        }
    }
    for (uint32_t node = 0; node < count; node++) {
        // A node that is only jumped to says nothing about its callers.
        if (!has_caller[node] && reader->uses.items[node]) {
            TRY(settle(&search, node, written_name(&search, node), 0));
            queue[queued++] = node;
        }
    }
    for (size_t next = 0; next < queued; next++) {
        const struct node_records *records = &graph->records.items[queue[next]];
        prefetch(&graph->records.items[queue[MIN(next + 8, queued - 1)]].arcs);
        node_prefetch_arcs(graph, queue[MIN(next + 4, queued - 1)]);
        for (size_t i = 0; i < records->arcs.count; i++) {
            uint32_t callee = node_callee(graph, records, i);
            if (!names[callee].base) {
                TRY(settle_callee(&search, queue[next], callee));
                queue[queued++] = callee;
            }
        }
    }
    for (uint32_t node = 0; node < count; node++)
        if (!names[node].base)
            TRY(settle(&search, node, written_name(&search, node), 0));
    return NULL;
}
