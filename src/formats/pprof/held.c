// Each sample spells out its whole stack, so 12,000 stacks that each add a frame to the last take
// 72 million ids. A list of ids ends at the root, and where a long list ends as the one before it
// does, that end is left out. The two lengths in front of it are lowered in place, which leaves a
// valid file whose size follows the number of distinct frames.
#include "formats/pprof/held.h"

#include <stdlib.h>

#include "base/workers.h"

/// One worker unpacks a chunk while another goes through the one before.
enum { LONG_LIST = 32, CHUNK_SIZE = 1 << 18, MOST_WORKERS = 2 };

struct chunk {
    size_t size;
    char bytes[CHUNK_SIZE];
};

struct holder {
    struct held_file *held;
    struct input *input;
    struct chunk *chunks;
    byte_array waiting; ///< The start of a field.
    struct span last;
    byte_array room;
};

static void holder_free(struct holder *holder)
{
    free(holder->chunks);
    array_free(&holder->waiting);
    array_free(&holder->room);
}

static bool take_ids(struct span *sample, struct span *ids)
{
    struct field field;
    if (!take_field(sample, &field) || field.number != SAMPLE_LOCATION || field.type != WIRE_BYTES)
        return false;
    *ids = field.bytes;
    return true;
}

/// Makes `*list` into `start` and then its own last `kept` bytes, at the end of `room`.
static quern_error *replace_start(byte_array *room, struct span *list, struct span start,
                                  size_t kept)
{
    size_t size = start.size + kept, old_count = room->count;
    if (size > old_count) {
        TRY(array_resize(room, 2 * size));
        memmove(room->items + room->count - kept, room->items + old_count - kept, kept);
    }
    *list = (struct span){memcpy(room->items + room->count - size, start.data, start.size), size};
    return NULL;
}

static size_t common_end(struct span a, struct span b)
{
    size_t size = 0, most = MIN(a.size, b.size);
    while (size + 8 <= most && !memcmp(span_end(a) - size - 8, span_end(b) - size - 8, 8))
        size += 8;
    return size;
}

/// Lowers the length of the field at `start`, without changing how many bytes the length takes.
static void shorten_field(char *start, const char *body, size_t length)
{
    while (*start++ & 0x80) {
    }
    for (; start < body; start++, length >>= 7)
        *start = (char)((length & 0x7f) | (start + 1 < body ? 0x80 : 0));
}

static quern_error *hold_field(struct holder *holder, struct span whole, const struct field *field)
{
    struct held_file *held = holder->held;
    struct span after = field->bytes, ids;
    if (field->number != PROFILE_SAMPLE || field->type != WIRE_BYTES || after.size < LONG_LIST ||
        !take_ids(&after, &ids) || ids.size < LONG_LIST)
        return bytes_append(&held->bytes, whole);
    size_t shared = common_end(ids, holder->last), start = held->bytes.count;
    struct span own = span_first(ids, ids.size - shared);
    TRY(replace_start(&holder->room, &holder->last, own, shared));
    if (shared < LONG_LIST)
        return bytes_append(&held->bytes, whole);

    TRY(bytes_append(&held->bytes, span_between(whole.data, span_end(own))));
    char *copy = held->bytes.items + start, *sample = copy + (field->bytes.data - whole.data);
    shorten_field(copy, sample, field->bytes.size - shared);
    shorten_field(sample, copy + (ids.data - whole.data), own.size);
    uint64_t before = held->gaps.count ? array_last(&held->gaps).left_out : 0;
    TRY(array_push(&held->gaps, (struct gap){held->bytes.count, shared, before + shared}));
    return bytes_append(&held->bytes, after);
}

static bool read_chunk(void *context, size_t worker)
{
    struct holder *holder = context;
    struct chunk *chunk = &holder->chunks[worker];
    chunk->size = input_read(holder->input, chunk->bytes, sizeof chunk->bytes);
    return chunk->size;
}

static quern_error *hold_chunk(void *context, size_t worker)
{
    struct holder *holder = context;
    struct held_file *held = holder->held;
    byte_array *waiting = &holder->waiting;
    TRY(bytes_append(waiting,
                     (struct span){holder->chunks[worker].bytes, holder->chunks[worker].size}));
    struct span rest = bytes_span(waiting);
    struct field field;
    for (const char *at = rest.data; take_field(&rest, &field); at = rest.data)
        TRY(hold_field(holder, span_between(at, rest.data), &field));
    if (rest.size < waiting->count)
        memmove(waiting->items, rest.data, waiting->count = rest.size);
    return input_check_held(holder->input,
                            held->bytes.count + rest.size + array_bytes(&held->gaps));
}

quern_error *held_read(struct held_file *held, struct input *input, size_t workers)
{
    static const struct job_steps steps = {read_chunk, NULL, hold_chunk};
    SCOPED(holder_free)
    struct holder holder = {held, input, malloc(MOST_WORKERS * sizeof(struct chunk))};
    if (!holder.chunks)
        return error_no_memory();
    bool is_small = input_peek(input, CHUNK_SIZE).size < CHUNK_SIZE;
    TRY(workers_run(&steps, &holder, is_small ? 1 : MIN(workers, MOST_WORKERS)));
    TRY(bytes_append(&held->bytes, bytes_span(&holder.waiting)));
    input_drop_peeked(input);
    return input->fault && !error_is_damage(input->fault) ? input_take_fault(input) : NULL;
}

void held_free(struct held_file *held)
{
    array_free(&held->bytes);
    array_free(&held->gaps);
}

uint64_t held_offset(const struct held_file *held, const char *at)
{
    size_t place = (size_t)(at - bytes_span(&held->bytes).data), passed = 0;
    for (size_t end = held->gaps.count; passed < end;) {
        size_t middle = (passed + end) / 2;
        if (held->gaps.items[middle].at <= place)
            passed = middle + 1;
        else
            end = middle;
    }
    return place + (passed ? held->gaps.items[passed - 1].left_out : 0);
}

quern_error *held_take_ids(const struct held_file *held, struct gap_filler *filler,
                           struct span *sample, struct span *ids)
{
    struct span after = *sample, own;
    size_t shared = 0;
    *ids = (struct span){0};
    if (filler->next_gap == held->gaps.count || !take_ids(&after, &own))
        return NULL;
    if (filler->next_gap < held->gaps.count &&
        held->bytes.items + held->gaps.items[filler->next_gap].at == after.data)
        shared = held->gaps.items[filler->next_gap++].size;
    if (own.size + shared < LONG_LIST)
        return NULL;
    TRY(replace_start(&filler->room, &filler->last, own, shared));
    *ids = filler->last;
    *sample = after;
    return NULL;
}
