// A stack mostly goes on as it did when its last frame was last seen. Comparing the text with that
// guess is much cheaper than finding a line's end and looking the line up.
#include "formats/perf/scan.h"

#include "base/utf8.h"

/// Frame lines are forgotten past so many bytes, since each process may have other addresses. What
/// is known of each, here and in the join, counts too.
enum { MOST_KNOWN_BYTES = 48 << 20, BYTES_PER_LINE = 64 };
enum { HISTORY_SIZE = 1 << 16 };

static struct span take_line(struct span *text)
{
    struct span line = span_take_until(text, '\n');
    line.size -= line.size && line.data[line.size - 1] == '\r';
    span_take(&line, SPAN(BYTE_ORDER_MARK));
    return line;
}

static void remember(struct perf_memory *memory, uint32_t id)
{
    uint32_t place = memory->next_place, *history = memory->history.items;
    memory->sightings.items[history[(place - 1) % HISTORY_SIZE]].follower = history[place] = id;
    memory->sightings.items[id].place = place;
    memory->next_place = (place + 1) % HISTORY_SIZE;
}

/// Takes as many lines as repeat what followed the frame `id` before.
static quern_error *take_repeats(struct perf_scan *scan, struct perf_memory *memory, uint32_t id,
                                 struct span *text)
{
    const uint32_t *history = memory->history.items;
    struct span rest = *text;
    for (uint32_t place = memory->sightings.items[id].place;;) {
        bool is_in_history = history[place % HISTORY_SIZE] == id;
        uint32_t guess =
            is_in_history ? history[++place % HISTORY_SIZE] : memory->sightings.items[id].follower;
        remember(memory, id);
        struct span line = pool_get(&memory->lines, id = guess);
        if (!id || line.size >= rest.size || rest.data[line.size] != '\n' ||
            !span_starts_with(rest, line))
            break;
        TRY(array_push(&scan->stacks, id));
        rest = span_from(rest, line.size + 1);
        if (!is_in_history)
            place = memory->sightings.items[id].place;
    }
    *text = rest;
    return NULL;
}

/// `*id` is a frame line's number, or a place in `headers`.
static quern_error *look_at(struct perf_scan *scan, struct perf_memory *memory, struct span line,
                            enum line_kind *kind, uint32_t *id)
{
    struct header header;
    *kind = LINE_FRAME;
    *id = span_starts_with(line, SPAN("\t")) ? pool_find(&memory->lines, line) : NO_INDEX;
    if (*id != NO_INDEX)
        return NULL;
    *kind = classify_line(line, &header);
    if (*kind != LINE_FRAME) {
        *id = (uint32_t)scan->headers.count;
        return *kind == LINE_HEADER ? array_push(&scan->headers, header) : NULL;
    }
    TRY(pool_intern(&memory->lines, line, id));
    TRY(array_push(&scan->new_lines, line));
    return array_resize(&memory->sightings, pool_count(&memory->lines));
}

static quern_error *scan_lines(struct perf_scan *scan, struct perf_memory *memory, struct span text,
                               bool guesses)
{
    TRY(array_resize(&memory->history, HISTORY_SIZE));
    TRY(array_resize(&memory->sightings, pool_count(&memory->lines)));
    while (text.size) {
        struct span line = take_line(&text);
        enum line_kind kind;
        uint32_t id;
        TRY(look_at(scan, memory, line, &kind, &id));
        if (kind != LINE_FRAME) {
            TRY(array_push(&scan->tokens, (struct perf_token){line, kind, id}));
            continue;
        }
        if (!scan->tokens.count || array_last(&scan->tokens).kind != LINE_FRAME) {
            TRY(array_push(&scan->tokens,
                           (struct perf_token){line, kind, (uint32_t)scan->stacks.count}));
            remember(memory, 0);
        }
        TRY(array_push(&scan->stacks, id));
        if (guesses && !span_ends_with(line, SPAN("\r")))
            TRY(take_repeats(scan, memory, id, &text));
        array_last(&scan->tokens).count =
            (uint32_t)scan->stacks.count - array_last(&scan->tokens).first;
    }
    return NULL;
}

void perf_scan_piece(struct perf_scan *scan, struct perf_memory *memory, struct span text,
                     bool guesses)
{
    if (pool_bytes(&memory->lines) + pool_count(&memory->lines) * BYTES_PER_LINE > MOST_KNOWN_BYTES)
        perf_memory_free(memory);
    scan->tokens.count = scan->stacks.count = scan->headers.count = scan->new_lines.count = 0;
    scan->first_new = (uint32_t)pool_count(&memory->lines);
    scan->error = error_first(scan->error, scan_lines(scan, memory, text, guesses));
}

void perf_scan_free(struct perf_scan *scan)
{
    array_free(&scan->tokens);
    array_free(&scan->stacks);
    array_free(&scan->headers);
    array_free(&scan->new_lines);
    quern_error_free(scan->error);
}

void perf_memory_free(struct perf_memory *memory)
{
    pool_free(&memory->lines);
    array_free(&memory->history);
    array_free(&memory->sightings);
}
