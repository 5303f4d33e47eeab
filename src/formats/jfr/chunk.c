// A chunk is records, each with its size and type. Events refer to pools that may come later, and
// neither can be decoded without the metadata. So the metadata is read first, from where the header
// points, and two passes over the records follow: one for the pools and one for the events.
#include "formats/jfr/chunk.h"

#include "formats/jfr/samples.h"

enum { METADATA_RECORD, CHECKPOINT_RECORD };

struct record {
    uint64_t size, type;
    struct jfr_cursor payload;
};

static inline quern_error *open_record(const struct jfr_chunk *chunk, struct record *record)
{
    const char *start = chunk->bytes.data + chunk->at;
    struct jfr_cursor cursor = {start, span_end(chunk->bytes), NULL};
    uint64_t size = jfr_varint(&cursor), type = jfr_varint(&cursor);
    if (cursor.problem || size > chunk->bytes.size - chunk->at)
        return error_damage("this record runs past the end of its chunk");
    if (start + size < cursor.at)
        return error_damage("this record is smaller than its header");
    *record = (struct record){size, type, {cursor.at, start + size, NULL}};
    return NULL;
}

static quern_error *read_metadata(struct jfr_chunk *chunk, struct jfr_pools *pools)
{
    struct record record = {0};
    chunk->at = chunk->metadata_at;
    TRY(open_record(chunk, &record));
    if (record.type != METADATA_RECORD)
        return error_damage("the chunk's header points here, but this is not its metadata");
    return jfr_metadata_read(&pools->metadata, pools->decoder, record.payload);
}

static quern_error *read_checkpoints(struct jfr_chunk *chunk, struct jfr_pools *pools)
{
    struct record record = {0};
    for (chunk->at = JFR_HEADER_SIZE; chunk->at < chunk->size; chunk->at += record.size) {
        TRY(open_record(chunk, &record));
        if (record.type == CHECKPOINT_RECORD)
            TRY(jfr_read_checkpoint(pools, record.payload));
    }
    return NULL;
}

static quern_error *read_events(struct jfr_chunk *chunk, struct jfr_samples *samples)
{
    struct record record = {0};
    TRY(jfr_samples_start(samples));
    for (chunk->at = JFR_HEADER_SIZE; chunk->at < chunk->size; chunk->at += record.size) {
        TRY(open_record(chunk, &record));
        if (record.type > CHECKPOINT_RECORD)
            TRY(jfr_samples_add(samples, record.type, record.payload));
    }
    return NULL;
}

quern_error *jfr_read_chunk(const struct reading *reading, struct jfr_decoder *decoder,
                            struct jfr_chunk *chunk)
{
    SCOPED(jfr_pools_free)
    struct jfr_pools pools = {reading, .chunk = chunk->bytes, .decoder = decoder};
    SCOPED(jfr_samples_free)
    struct jfr_samples samples = {.pools = &pools,
                                  .chunk = chunk,
                                  .clock = reading->clock,
                                  .keeps_threads = reading->settings->keep_labels};
    TRY(read_metadata(chunk, &pools));
    TRY(read_checkpoints(chunk, &pools));
    TRY(read_events(chunk, &samples));
    chunk->at = 0;
    chunk->lost_samples = samples.lost;
    return jfr_samples_commit(&samples, reading->profile);
}
