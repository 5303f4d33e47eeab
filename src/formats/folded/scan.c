// A line's count comes off its end, and the rest is cut at each ';' that ends a frame. Whether one
// does may depend on later text, so each cut notes how many bytes decided it. The next line keeps
// the cuts that were decided inside the prefix that both lines share, and is cut only from there.
#include "formats/folded/scan.h"

#include "base/bytes.h"
#include "base/utf8.h"

int count_decimals(int128 count)
{
    int decimals = COUNT_DECIMALS;
    int64_t fraction =
        (int64_t)(count <= INT64_MAX ? (int64_t)count % 1000000000 : count % 1000000000);
    for (; fraction && fraction % 10 == 0; fraction /= 10)
        decimals--;
    return fraction ? decimals : 0;
}

typedef uint64_t word_pair __attribute__((vector_size(16), aligned(1), may_alias));

static size_t common_prefix(struct span a, struct span b)
{
    enum { PAIRS = 8, BLOCK = PAIRS * sizeof(word_pair), WORD = sizeof(uint64_t) };
    size_t size = MIN(a.size, b.size), same = 0;
    for (; same + BLOCK <= size; same += BLOCK) {
        const word_pair *left = (const void *)(a.data + same),
                        *right = (const void *)(b.data + same);
        word_pair differences = {0};
        for (size_t i = 0; i < PAIRS; i++)
            differences |= left[i] ^ right[i];
        if (differences[0] | differences[1])
            break;
    }
    for (; same + WORD <= size; same += WORD) {
        uint64_t differences = load_u64(a.data + same) ^ load_u64(b.data + same);
        if (differences)
            return same + (size_t)__builtin_ctzll(differences) / 8;
    }
    while (same < size && a.data[same] == b.data[same])
        same++;
    return same;
}

static size_t piece_end(struct span stack, size_t from)
{
    const char *separator = span_find(span_from(stack, from), ';');
    return separator ? (size_t)(separator - stack.data) : stack.size;
}

static bool ends_like_thread(struct span text)
{
    size_t end = text.size - 1, start = end;
    while (start && is_digit(text.data[start - 1]))
        start--;
    return text.data[end] == ']' && start < end &&
           span_ends_with(span_first(text, start), SPAN(" tid="));
}

struct splitter {
    struct span stack;
    size_t decided_by;
    bool may_end_in_count;       ///< The first of two columns.
    size_t bracket, bracket_end; ///< The last ']' that was looked for, and the end of its piece.
    bool ends_thread;
};

/// A ';' ends a frame, except in a thread's name and in Rust's "[u8; 32]".
static size_t frame_end(struct splitter *splitter, size_t start)
{
    struct span stack = splitter->stack;
    size_t end = piece_end(stack, start);
    if (start < end && stack.data[start] == '[' && end < stack.size) {
        if (splitter->bracket <= start) {
            const char *bracket = span_find(span_from(stack, start), ']');
            splitter->bracket = bracket ? (size_t)(bracket - stack.data) : stack.size;
            splitter->bracket_end = piece_end(stack, splitter->bracket);
            splitter->decided_by = MAX(splitter->decided_by, splitter->bracket_end + 2);
            struct span frames = span_first(stack, splitter->bracket_end);
            int128 count;
            if (bracket && frames.size == stack.size && splitter->may_end_in_count)
                span_take_last_decimal(&frames, 0, &count);
            splitter->ends_thread = bracket && ends_like_thread(frames);
        }
        if (splitter->ends_thread)
            end = splitter->bracket_end;
    }
    ptrdiff_t open = 0;
    for (size_t counted = start; end + 1 < stack.size && stack.data[end + 1] == ' ';
         end = piece_end(stack, end + 1)) {
        for (; counted < end; counted++)
            open += (stack.data[counted] == '[') - (stack.data[counted] == ']');
        if (open <= 0)
            break;
    }
    splitter->decided_by = MAX(splitter->decided_by, end + 2);
    return end;
}

/// One line can have more frames than there is memory for.
static quern_error *check_depth(const struct folded_scan *scan, struct span stack)
{
    enum { HARMLESS_SIZE = 1 << 20, BYTES_PER_FRAME = 64 };
    if (stack.size < HARMLESS_SIZE)
        return NULL;
    size_t frames = 0;
    for (size_t i = 0; i < stack.size; i++)
        frames += stack.data[i] == ';';
    return input_check_held(scan->input, stack.size + frames * BYTES_PER_FRAME);
}

static quern_error *intern_waiting(struct folded_scan *scan)
{
    size_t first = scan->frames.count, count = scan->waiting_count;
    scan->waiting_count = 0;
    TRY(array_resize(&scan->frames, first + count));
    return pool_intern_all(scan->texts, scan->waiting, count, scan->frames.items + first);
}

/// Sorted files repeat most of each line in the next, which then need not be cut up again.
static quern_error *add_stack(struct folded_scan *scan, struct span stack, size_t same,
                              struct folded_line line)
{
    while (scan->ends.count && array_last(&scan->ends).decided_by > same)
        scan->ends.count--;
    struct frame_end last = scan->ends.count ? array_last(&scan->ends) : (struct frame_end){0};
    struct splitter splitter = {stack, last.decided_by, scan->columns != 1};
    line.shared = (uint32_t)scan->ends.count;
    for (size_t start = last.next; start < stack.size; line.fresh++) {
        size_t end = frame_end(&splitter, start);
        if (scan->waiting_count == POOL_BATCH)
            TRY(intern_waiting(scan));
        scan->waiting[scan->waiting_count++] = span_between(stack.data + start, stack.data + end);
        start = end + 1;
        TRY(array_push(&scan->ends, (struct frame_end){start, splitter.decided_by}));
    }
    return array_push(&scan->lines, line);
}

bool ends_in_count(struct span stack)
{
    int128 count;
    return span_take_last_decimal(&stack, 0, &count);
}

static quern_error *scan_lines(struct folded_scan *scan, struct span text)
{
    struct span previous = SPAN("");
    uint32_t first_new = (uint32_t)pool_count(scan->texts);
    while (text.size) {
        // What a line shares with the last stack has no line end, and so need not be searched.
        const char *start = text.data;
        size_t same = common_prefix(text, previous);
        text = span_from(text, same);
        struct span stack = span_between(start, span_end(span_take_until(&text, '\n')));
        struct folded_line line = {.number = ++scan->line_count};
        span_take(&stack, SPAN(BYTE_ORDER_MARK));
        stack = span_trim_end(stack);
        struct span visible = span_trim_start(stack);
        bool starts_with_hash = span_take(&visible, SPAN("#"));
        if (!visible.size || (starts_with_hash && is_blank(visible.data[0])))
            continue;
        if (!span_take_last_decimal(&stack, COUNT_DECIMALS, &line.count) ||
            (scan->columns == 2 && !ends_in_count(span_trim_start(stack)))) {
            if (!starts_with_hash && !scan->bad_lines++)
                scan->first_bad_line = line.number;
            continue;
        }
        stack = span_trim_start(stack);
        scan->has_one_column = scan->has_one_column || scan->columns == 1 || !ends_in_count(stack);
        scan->has_separator = scan->has_separator || span_find(stack, ';');
        scan->decimals = MAX(scan->decimals, count_decimals(line.count));
        TRY(check_depth(scan, stack));
        TRY(add_stack(scan, stack,
                      stack.data == start ? MIN(same, stack.size) : common_prefix(stack, previous),
                      line));
        previous = stack;
    }
    TRY(intern_waiting(scan));
    for (uint32_t id = first_new; id < pool_count(scan->texts); id++)
        TRY(array_push(&scan->new_texts, pool_get(scan->texts, id)));
    return NULL;
}

void folded_scan_piece(struct folded_scan *scan, struct pool *texts, struct span text)
{
    scan->texts = texts;
    scan->new_texts.count = 0;
    scan->frames.count = scan->waiting_count = scan->lines.count = scan->ends.count = 0;
    scan->line_count = scan->bad_lines = 0;
    quern_error_free(scan->error);
    scan->error = scan_lines(scan, text);
}

void folded_scan_free(struct folded_scan *scan)
{
    array_free(&scan->new_texts);
    array_free(&scan->frames);
    array_free(&scan->lines);
    array_free(&scan->ends);
    quern_error_free(scan->error);
}
