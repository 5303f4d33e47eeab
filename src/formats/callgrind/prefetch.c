// From a function's id or text to its name, and from there to its node, each step misses the cache.
// So the steps are first taken for a batch of tokens, without waiting, and only as guesses.
#include "formats/callgrind/reader.h"

/// The tables of fewer names stay in the cache.
enum { BATCH = 64, FEWEST_NAMES = 2048 };

static void fetch_name(const struct reader *reader, const struct token *token)
{
    const index_array *texts = &reader->ids.texts[SPACE_FUNCTION];
    if (token->number < texts->count)
        prefetch(&texts->items[token->number]);
    if (!token->text.size)
        return;
    prefetch(token->text.data);
    prefetch(span_end(token->text));
    index_prefetch(&reader->names.index, token->hash);
    index_prefetch(&reader->profile->strings.index, token->hash);
}

static uint32_t guess_name(const struct reader *reader, const struct token *token)
{
    const index_array *firsts = &reader->nodes.dense.firsts;
    uint32_t name = token->text.size
                        ? pool_guess(&reader->names, token->hash)
                        : name_ids_find(&reader->ids, SPACE_FUNCTION, token->number).text;
    if (name < firsts->count)
        prefetch(&firsts->items[name]);
    return name;
}

static void fetch_node(const struct reader *reader, const struct token *token, uint32_t name)
{
    uint32_t node = dense_index_first(&reader->nodes.dense, name);
    if (node == NO_INDEX)
        return;
    if (token->text.size)
        prefetch(pool_get(&reader->names, name).data);
    prefetch(&reader->nodes.items[node]);
    prefetch(&reader->nodes.items[node].follows_fault);
    prefetch(&reader->uses.items[node]);
    if (token->kind != TOKEN_FUNCTION)
        return;
    prefetch(&reader->graph.records.items[node].arcs);
    prefetch(graph_self(&reader->graph, node));
}

size_t prefetch_functions(const struct reader *reader, const struct scan *scan, size_t *next)
{
    size_t count = MIN(scan->functions.count - *next, BATCH);
    // The later files of a batch find their nodes by order.
    if (!count || pool_count(&reader->names) < FEWEST_NAMES || reader->profile->origin.inputs > 1)
        return SIZE_MAX;
    const uint32_t *places = scan->functions.items + *next;
    uint32_t names[BATCH];
    for (size_t i = 0; i < count; i++)
        fetch_name(reader, &scan->tokens.items[places[i]]);
    for (size_t i = 0; i < count; i++)
        names[i] = guess_name(reader, &scan->tokens.items[places[i]]);
    for (size_t i = 0; i < count; i++)
        fetch_node(reader, &scan->tokens.items[places[i]], names[i]);
    *next += count;
    return places[count - 1] + 1;
}
