#include "base/heap.h"

/// Four children lie side by side, so a large heap misses the cache half as often as with two.
enum { CHILDREN = 4 };

static bool precedes(struct heap_entry a, struct heap_entry b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.index < b.index;
}

quern_error *heap_push(heap *queue, int64_t weight, uint32_t index)
{
    struct heap_entry entry = {weight, index};
    size_t at = queue->count;
    TRY(array_push(queue, entry));
    for (; at && precedes(entry, queue->items[(at - 1) / CHILDREN]); at = (at - 1) / CHILDREN)
        queue->items[at] = queue->items[(at - 1) / CHILDREN];
    queue->items[at] = entry;
    return NULL;
}

struct heap_entry heap_pop(heap *queue)
{
    struct heap_entry *entries = queue->items, first = entries[0], last = entries[--queue->count];
    size_t at = 0;
    for (size_t child; (child = CHILDREN * at + 1) < queue->count; at = child) {
        for (size_t other = child + 1, end = MIN(child + CHILDREN, queue->count); other < end;
             other++)
            child = precedes(entries[other], entries[child]) ? other : child;
        if (!precedes(entries[child], last))
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return first;
}
