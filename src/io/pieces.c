// One worker at a time reads a block into its own slot and cuts it after the last line end. What
// follows the cut is carried over to the start of the next piece. The first piece is scanned and
// joined before any thread starts, so a small file needs none. After a huge line one worker does
// the rest, or each of them might come to hold such a line.
#include "io/pieces.h"

#include <stdatomic.h>

#include "base/workers.h"

enum { DEFAULT_PIECE_SIZE = 128 << 10, HUGE_LINE_SIZE = 16 << 20 };

struct slot {
    byte_array bytes;
    struct piece piece;
    quern_error *error;
};

struct cutter {
    struct input *input;
    const struct piece_steps *steps;
    void *context;
    size_t piece_size;
    byte_array carried; ///< What followed the last cut.
    bool at_end, has_huge_line, is_alone;
    atomic_bool is_scanning[MAX_WORKERS]; ///< By scanner.
    struct slot slots[MAX_WORKERS];
};

static void cutter_free(struct cutter *cutter)
{
    array_free(&cutter->carried);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        array_free(&cutter->slots[i].bytes);
        quern_error_free(cutter->slots[i].error);
    }
}

/// Reads until `bytes` holds a line end or the input is over. `*cut` follows the last one.
static quern_error *read_lines(struct cutter *cutter, byte_array *bytes, size_t *cut)
{
    for (*cut = 0; !*cut && !cutter->at_end;) {
        if (bytes->count > MAX_TEXT_SIZE)
            return error_line_too_long();
        TRY(input_check_held(cutter->input, bytes->count));
        cutter->has_huge_line |= bytes->count > HUGE_LINE_SIZE;
        size_t start = bytes->count;
        TRY(array_reserve(bytes, start + cutter->piece_size + 1 + PIECE_PADDING));
        struct span fresh = {bytes->items + start,
                             input_read(cutter->input, bytes->items + start, cutter->piece_size)};
        bytes->count += fresh.size;
        cutter->at_end = fresh.size < cutter->piece_size;
        const char *line_end = span_find_last(fresh, '\n');
        if (line_end)
            *cut = (size_t)(line_end + 1 - bytes->items);
    }
    return NULL;
}

static quern_error *cut_piece(struct cutter *cutter, struct slot *slot)
{
    byte_array *bytes = &slot->bytes;
    bytes->count = 0;
    // Room that is never written to costs nothing, and growing later would.
    TRY(array_reserve(bytes, 2 * cutter->piece_size));
    TRY(bytes_append(bytes, bytes_span(&cutter->carried)));
    cutter->carried.count = 0;
    size_t cut;
    TRY(read_lines(cutter, bytes, &cut));
    TRY(array_reserve(bytes, bytes->count + 1 + PIECE_PADDING));
    // Where the stream broke, the last line is only a part of one.
    bool is_unterminated = !cut && bytes->count && !cutter->input->fault;
    if (is_unterminated) {
        bytes->items[bytes->count] = '\n';
        cut = bytes->count + 1;
    } else if (cut) {
        TRY(bytes_append(&cutter->carried, span_from(bytes_span(bytes), cut)));
    }
    memset(bytes->items + cut, 0, PIECE_PADDING);
    slot->piece = (struct piece){{bytes->items, cut}, is_unterminated};
    return NULL;
}

static bool is_exhausted(const struct cutter *cutter)
{
    return cutter->at_end && !cutter->carried.count;
}

static bool take(void *context, size_t worker)
{
    struct cutter *cutter = context;
    struct slot *slot = &cutter->slots[worker];
    if (is_exhausted(cutter) || (cutter->has_huge_line && !cutter->is_alone))
        return false;
    slot->error = cut_piece(cutter, slot);
    if (slot->error) {
        cutter->at_end = true;
        cutter->carried.count = 0;
    }
    if (!slot->error && !slot->piece.text.size)
        return false;
    for (slot->piece.scanner = 0; cutter->is_scanning[slot->piece.scanner];)
        slot->piece.scanner++;
    cutter->is_scanning[slot->piece.scanner] = true;
    return true;
}

static void scan(void *context, size_t worker)
{
    struct cutter *cutter = context;
    const struct slot *slot = &cutter->slots[worker];
    if (!slot->error)
        cutter->steps->scan(cutter->context, worker, &slot->piece);
    cutter->is_scanning[slot->piece.scanner] = false;
}

static quern_error *join(void *context, size_t worker)
{
    struct cutter *cutter = context;
    struct slot *slot = &cutter->slots[worker];
    quern_error *error = slot->error;
    slot->error = NULL;
    return error ? error : cutter->steps->join(cutter->context, worker, &slot->piece);
}

quern_error *pieces_run(struct input *input, const struct piece_steps *steps, void *context,
                        size_t workers, size_t piece_size)
{
    const struct job_steps job_steps = {take, scan, join, steps->spare_workers};
    SCOPED(cutter_free)
    struct cutter cutter = {
        .input = input,
        .steps = steps,
        .context = context,
        .piece_size = piece_size ? piece_size : DEFAULT_PIECE_SIZE,
    };
    if (!take(&cutter, 0))
        return NULL;
    scan(&cutter, 0);
    TRY(join(&cutter, 0));
    TRY(workers_run(&job_steps, &cutter, cutter.at_end || cutter.has_huge_line ? 1 : workers));
    cutter.is_alone = true;
    return is_exhausted(&cutter) ? NULL : workers_run(&job_steps, &cutter, 1);
}
