// A file is chunks back to back. Each stands alone, and one is in memory at a time.
#include <inttypes.h>

#include "base/bytes.h"
#include "formats/jfr/chunk.h"
#include "formats/jfr/jfr.h"
#include "formats/jfr/samples.h"

#define MAGIC SPAN("FLR\0")

enum { CHUNK_STEP = 4 << 20 };
/// Offsets in a chunk's header, whose numbers are big-endian. Its state is 0 once it is finished.
enum {
    MAJOR_AT = 4,
    MINOR_AT = 6,
    SIZE_AT = 8,
    CHECKPOINT_AT = 16,
    METADATA_AT = 24,
    START_AT = 32,
    DURATION_AT = 40,
    START_TICKS_AT = 48,
    FREQUENCY_AT = 56,
    STATE_AT = 64,
    FLAGS_AT = 67
};
enum { HAS_VARINTS = 1 };

bool jfr_detect(struct input *input)
{
    return span_starts_with(input_peek(input, MAGIC.size), MAGIC);
}

static uint64_t load_big(const char *at)
{
    return __builtin_bswap64(load_u64(at));
}

static quern_error *read_header(struct span header, struct jfr_chunk *chunk)
{
    if (!span_starts_with(MAGIC, span_first(header, MAGIC.size)))
        return error_damage("no JFR chunk starts here");
    if (header.size < JFR_HEADER_SIZE)
        return error_damage("the file ends inside this chunk's header");
    unsigned major = __builtin_bswap16(load_u16(header.data + MAJOR_AT)),
             minor = __builtin_bswap16(load_u16(header.data + MINOR_AT));
    if (major != 2)
        return error_damage("this is JFR version %u.%u; quern reads version 2", major, minor);
    uint64_t checkpoint_at = load_big(header.data + CHECKPOINT_AT);
    *chunk = (struct jfr_chunk){.size = load_big(header.data + SIZE_AT),
                                .metadata_at = load_big(header.data + METADATA_AT),
                                .ticks_per_second = load_big(header.data + FREQUENCY_AT),
                                .start = (int64_t)load_big(header.data + START_AT),
                                .duration = (int64_t)load_big(header.data + DURATION_AT),
                                .start_ticks = (int64_t)load_big(header.data + START_TICKS_AT),
                                .is_finished = !header.data[STATE_AT]};
    if (!checkpoint_at || !chunk->metadata_at)
        return error_damage("this chunk was never closed, so its names are not in the file");
    if (!(header.data[FLAGS_AT] & HAS_VARINTS))
        return error_damage("this chunk has integers of fixed size, which quern does not read");
    if (MIN(checkpoint_at, chunk->metadata_at) < JFR_HEADER_SIZE ||
        MAX(checkpoint_at, chunk->metadata_at) >= chunk->size)
        return error_damage("this chunk's header points outside the chunk");
    return NULL;
}

/// In steps, since the size is only the header's claim.
static quern_error *peek_chunk(struct input *input, struct jfr_chunk *chunk)
{
    while (chunk->bytes.size < chunk->size) {
        size_t wanted = MIN(chunk->size, chunk->bytes.size + CHUNK_STEP);
        chunk->bytes = span_first(input_peek(input, wanted), chunk->size);
        if (chunk->bytes.size < wanted)
            return error_damage("the file ends inside this chunk");
        TRY(input_check_held(input, chunk->bytes.size));
    }
    return NULL;
}

static quern_error *read_next(const struct reading *reading, struct jfr_decoder *decoder,
                              struct jfr_chunk *chunk)
{
    struct input *input = reading->input;
    TRY(read_header(input_peek(input, JFR_HEADER_SIZE), chunk));
    TRY(peek_chunk(input, chunk));
    struct clock *clock = reading->clock;
    TRY(clock_begin(clock, chunk->start, NANOSECONDS_PER_SECOND));
    TRY(jfr_read_chunk(reading, decoder, chunk));
    clock_reach(clock, (int128)chunk->start + chunk->duration);
    TRY(warn(&reading->profile->warnings, clock_is_wanted(clock) && chunk->start < clock->start,
             "%s: a chunk starts before the first one, and what lies before that counts as on it",
             input->name));
    TRY(warn(&reading->profile->warnings, !chunk->is_finished,
             "%s: byte %" PRIu64 ": this chunk was still being written; read up to its last flush",
             input->name, input->offset));
    input_skip(input, chunk->size);
    return NULL;
}

/// Whole chunks are kept even without --salvage, unless it is the stream under them that broke.
static quern_error *keep_earlier_chunks(const struct reading *reading, quern_error *error)
{
    if (!error_is_damage(error) || !event_count(reading->profile))
        return error;
    if (input_proves_broken(reading->input))
        return reading_salvage(reading, error);
    reading->profile->origin.is_salvaged = true;
    quern_error *failure =
        warn(&reading->profile->warnings, 1, "%s; kept the chunks before it", error->message);
    quern_error_free(error);
    return failure;
}

static quern_error *read_chunks(const struct reading *reading, struct jfr_decoder *decoder,
                                int64_t *lost_samples)
{
    struct input *input = reading->input;
    while (input_peek(input, 1).size) {
        struct jfr_chunk chunk = {0};
        quern_error *error = read_next(reading, decoder, &chunk);
        if (error)
            return input_error_at_byte(input, input->offset + chunk.at, error);
        TRY(cost_add(lost_samples, chunk.lost_samples));
    }
    return NULL;
}

quern_error *jfr_read(const struct reading *reading)
{
    struct jfr_decoder decoder;
    int64_t lost_samples = 0;
    reading->profile->shape = SHAPE_STACKS;
    TRY(jfr_decoder_open(&decoder));
    quern_error *error = read_chunks(reading, &decoder, &lost_samples);
    jfr_decoder_close(&decoder);
    TRY(keep_earlier_chunks(reading, error));
    if (!event_count(reading->profile))
        return error_new(
            "it has no samples of CPU, wall clock, allocation, locks or native memory");
    TRY(jfr_order_events(reading->profile));
    return lost_samples ? jfr_report_lost(reading, lost_samples) : NULL;
}
