// Producers other than Valgrind often give a callee the wrong file or object, or none. Jump
// targets never have an object, and their file is the code's.
#include "base/number.h"
#include "formats/callgrind/reader.h"

#define ANY NO_INDEX
#define AMBIGUOUS (NO_INDEX - 1)

/// The functions with lines, under each of the keys that a callee is tried by.
struct candidates {
    SET(struct raw_node) keys;
    index_array nodes;
};

static void candidates_free(struct candidates *candidates)
{
    set_free(&candidates->keys);
    array_free(&candidates->nodes);
}

/// From the most exact key to the loosest.
static struct raw_node loosen(struct raw_node node, int step)
{
    return (struct raw_node){.object = step > 0 ? ANY : node.object,
                             .file = step > 1 ? ANY : node.file,
                             .name = node.name,
                             .labels = node.labels};
}

static quern_error *list_candidates(const struct reader *reader, struct candidates *candidates)
{
    for (uint32_t node = 0; node < reader->nodes.count; node++) {
        for (int step = 0; step < 3 && reader->uses.items[node] & NODE_HAS_LINES; step++) {
            struct raw_node key = loosen(reader->nodes.items[node], step);
            uint32_t slot;
            TRY(set_intern(&candidates->keys, &key, &slot));
            if (slot == candidates->nodes.count) {
                TRY(array_push(&candidates->nodes, node));
                continue;
            }
            // Variants of one function are no rivals.
            uint32_t *known = &candidates->nodes.items[slot];
            const struct raw_node *ours = &reader->nodes.items[node];
            if (*known != AMBIGUOUS && (reader->nodes.items[*known].file != ours->file ||
                                        reader->nodes.items[*known].object != ours->object))
                *known = AMBIGUOUS;
        }
    }
    return NULL;
}

/// pprof's call trees write "name [2/5]" in cfn=, but not in fn=.
static struct span without_copy_number(struct span name)
{
    const char *bracket = span_find_last(name, '[');
    if (!bracket || bracket == name.data || bracket[-1] != ' ')
        return name;
    struct span rest = span_between(bracket + 1, span_end(name));
    uint64_t number;
    bool is_numbered = span_take_u64(&rest, &number) && span_take(&rest, SPAN("/")) &&
                       span_take_u64(&rest, &number) && span_is(rest, "]");
    return is_numbered ? span_between(name.data, bracket - 1) : name;
}

static uint32_t find_meant(const struct reader *reader, const struct candidates *candidates,
                           uint32_t node)
{
    struct raw_node callee = reader->nodes.items[node], by_name = loosen(callee, 2);
    if (set_find(&candidates->keys, &by_name) == NO_INDEX)
        callee.name =
            pool_find(&reader->names, without_copy_number(pool_get(&reader->names, callee.name)));
    for (int step = 0; step < 3; step++) {
        struct raw_node key = loosen(callee, step);
        uint32_t slot = set_find(&candidates->keys, &key);
        if (slot != NO_INDEX && candidates->nodes.items[slot] != AMBIGUOUS)
            return candidates->nodes.items[slot];
    }
    return node;
}

quern_error *resolve_callees(const struct reader *reader, uint32_t *meant)
{
    SCOPED(candidates_free) struct candidates candidates = {0};
    for (uint32_t node = 0; node < reader->nodes.count; node++) {
        uint8_t use = reader->uses.items[node];
        meant[node] = node;
        if (use & NODE_HAS_BLOCK || (use & NODE_IS_CALLED && is_valgrind_like(reader)))
            continue;
        if (!candidates.keys.count)
            TRY(list_candidates(reader, &candidates));
        meant[node] = find_meant(reader, &candidates, node);
    }
    return NULL;
}
