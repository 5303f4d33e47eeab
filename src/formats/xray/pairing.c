// Whether a record enters or leaves cannot be predicted, so no branch depends on it: each record is
// written down as both, and what was wrong is overwritten later.
#include "formats/xray/pairing.h"

#include <string.h>

/// The open calls, by depth.
struct stack {
    uint16_t calls[MOST_CALLS];
    uint64_t ticks[MOST_CALLS];
};

/// Each record may end one call that was open before.
static void assume_old_calls(struct stack *stack, size_t count)
{
    for (size_t call = 0; call < count; call++)
        stack->calls[call] = (uint16_t)call;
    memset(stack->ticks, 0, count * sizeof *stack->ticks);
}

void pair_records(struct calls *calls, const struct record *records, size_t count)
{
    struct stack stack;
    uint32_t last_ids[MOST_CALLS]; // Of the last record that came while the call was the innermost.
    size_t first_new = count + 1, next = first_new, depth = count, steps_back = 0;
    uint64_t stamp = calls->first_stamp = records[0].stamp;
    assume_old_calls(&stack, first_new);
    for (const struct record *at = records; at < records + count; at++) {
        struct record record = *at;
        size_t enters = !is_exit(record.kind), current = stack.calls[depth];
        steps_back += record.stamp < stamp;
        calls->ticks[current] = stack.ticks[depth] += record.stamp - stamp;
        stamp = record.stamp;
        last_ids[current] = calls->ids[next] = record.id;
        calls->callers[next] = (uint16_t)current;
        stack.calls[depth + 1] = (uint16_t)next;
        stack.ticks[depth + 1] = 0;
        next += enters;
        depth += 2 * enters - 1;
    }
    calls->last_stamp = stamp;
    calls->first_new = first_new;
    calls->end = next;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each depth was written on the way
    calls->innermost = stack.calls[depth];
    calls->ticks[calls->innermost] = stack.ticks[depth];
    for (; stack.calls[depth] >= first_new; depth--)
        last_ids[stack.calls[depth]] = calls->ids[stack.calls[depth]];
    calls->first_old = depth;
    memcpy(calls->ids + depth + 1, last_ids + depth + 1, (count - depth) * sizeof *last_ids);
    calls->is_regular = !steps_back && !memcmp(calls->ids + first_new, last_ids + first_new,
                                               (next - first_new) * sizeof *last_ids);
}

void prefetch_calls(const struct calls *calls, size_t count, enum access access)
{
    enum { USUAL_DEPTH = 16 };
    size_t first = count < USUAL_DEPTH ? 0 : count - USUAL_DEPTH,
           used = count / 2 + 2 * USUAL_DEPTH;
    prefetch_bytes(calls, offsetof(struct calls, callers), access);
    prefetch_bytes(calls->callers + first, used * sizeof *calls->callers, access);
    prefetch_bytes(calls->ids + first, used * sizeof *calls->ids, access);
    prefetch_bytes(calls->ticks + first, used * sizeof *calls->ticks, access);
}
