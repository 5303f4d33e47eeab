// The basic log: records of 32 bytes, in order of time within each thread. While one worker
// replays a chunk, another reads, decodes and pairs the next.
#include <stdlib.h>

#include "base/bytes.h"
#include "base/workers.h"
#include "formats/xray/replay.h"
#include "formats/xray/xray.h"

enum {
    RECORD_SIZE = 32,
    CHUNK_RECORDS = 8192,
    PAIRED_STOPS = 2 * CHUNK_RECORDS / REPLAY_BATCH,
    TYPE_FUNCTION = 0,
    TYPE_ARGUMENT = 1,
    MOST_WORKERS = 2,
    SPARE_WORKERS = 2
};

/// Offsets in a record, which starts with its type. The owner is the thread and then the process.
enum { KIND_AT = 3, ID_AT = 4, STAMP_AT = 8, OWNER_AT = 16 };
enum { FIRST_VERSION_WITH_PROCESS = 3 };

/// What the join has to look at: a change of thread, an argument, an id that may be unknown, or the
/// start of a batch.
struct stop {
    uint32_t place;   ///< Among all records of the chunk.
    uint32_t decoded; ///< The function records before it.
};

struct chunk {
    char bytes[CHUNK_RECORDS * RECORD_SIZE];
    size_t size;
    uint64_t offset;
    struct record records[CHUNK_RECORDS];
    struct stop stops[CHUNK_RECORDS + 1]; ///< The last is at the end, or at damage.
    size_t stop_count;
    struct calls calls[PAIRED_STOPS]; ///< Of the records after each of the first stops.
};

struct basic_reader {
    struct replay *replay;
    struct input *input;
    uint64_t owner_mask;  ///< For thread and process, which a record has side by side.
    uint32_t checked_ids; ///< All below this are in the map.
    bool pairs_early;
    char last_record[RECORD_SIZE];
    uint64_t orphans;
    struct chunk *chunks;
};

static bool take_chunk(void *context, size_t worker)
{
    struct basic_reader *reader = context;
    struct chunk *chunk = &reader->chunks[worker];
    chunk->offset = reader->input->offset;
    chunk->size = input_read(reader->input, chunk->bytes, sizeof chunk->bytes);
    return chunk->size > 0;
}

static struct record decode_record(const char *record)
{
    return (struct record){load_u64(record + STAMP_AT), load_u32(record + ID_AT),
                           (unsigned char)record[KIND_AT]};
}

/// Decodes up to `room` records that need no stop, after one of their thread. Returns how many.
static uint32_t decode_run(const struct basic_reader *reader, const char *before,
                           struct record *records, uint32_t room)
{
    const uint32_t other_types = UINT16_MAX,
                   other_kinds = ~(uint32_t)RECORD_ENTRY_WITH_ARGUMENT << 8 * KIND_AT;
    uint64_t owner = load_u64(before + OWNER_AT), owner_mask = reader->owner_mask;
    uint32_t count = 0, sound_ids = MAX(reader->checked_ids, 1) - 1;
    for (const char *record = before + RECORD_SIZE; count < room; count++, record += RECORD_SIZE) {
        if (load_u32(record) & (other_types | other_kinds) ||
            (load_u64(record + OWNER_AT) ^ owner) & owner_mask ||
            load_u32(record + ID_AT) - 1 >= sound_ids)
            break;
        records[count] = decode_record(record);
    }
    return count;
}

static void decode_chunk(const struct basic_reader *reader, struct chunk *chunk)
{
    uint32_t place = 0, decoded = 0, count = (uint32_t)(chunk->size / RECORD_SIZE);
    for (chunk->stop_count = 0; place < count; place++) {
        const char *record = chunk->bytes + place * RECORD_SIZE;
        struct record first = decode_record(record);
        uint32_t type = load_u16(record);
        if (type != TYPE_ARGUMENT &&
            (type != TYPE_FUNCTION || first.kind > RECORD_ENTRY_WITH_ARGUMENT || !first.id))
            break;
        chunk->stops[chunk->stop_count++] = (struct stop){place, decoded};
        if (type == TYPE_ARGUMENT)
            continue;
        chunk->records[decoded++] = first;
        uint32_t run = decode_run(reader, record, chunk->records + decoded,
                                  MIN(count - place, REPLAY_BATCH) - 1);
        place += run;
        decoded += run;
    }
    chunk->stops[chunk->stop_count] = (struct stop){place, decoded};
}

static size_t records_after(const struct stop *stop)
{
    return stop[1].decoded - stop->decoded;
}

static bool is_paired_early(const struct basic_reader *reader, const struct chunk *chunk,
                            size_t stop)
{
    return reader->pairs_early && stop < MIN(chunk->stop_count, PAIRED_STOPS) &&
           records_after(&chunk->stops[stop]);
}

static void prefetch_stop(const struct basic_reader *reader, const struct chunk *chunk, size_t stop,
                          enum access access)
{
    if (!is_paired_early(reader, chunk, stop))
        return;
    prefetch_calls(&chunk->calls[stop], records_after(&chunk->stops[stop]), access);
    prefetch(chunk->bytes + chunk->stops[stop].place * RECORD_SIZE);
}

static void prepare_chunk(void *context, size_t worker)
{
    const struct basic_reader *reader = context;
    struct chunk *chunk = &reader->chunks[worker];
    decode_chunk(reader, chunk);
    for (size_t i = 0; i < chunk->stop_count; i++) {
        prefetch_stop(reader, chunk, i + 1, TO_WRITE);
        if (is_paired_early(reader, chunk, i))
            pair_records(&chunk->calls[i], chunk->records + chunk->stops[i].decoded,
                         records_after(&chunk->stops[i]));
    }
}

static quern_error *look_at(struct basic_reader *reader, const char *record, const char *before)
{
    uint32_t id = load_u32(record + ID_AT);
    if (load_u16(record) == TYPE_ARGUMENT) {
        reader->orphans += load_u16(before) != TYPE_FUNCTION ||
                           before[KIND_AT] != RECORD_ENTRY_WITH_ARGUMENT ||
                           load_u32(before + ID_AT) != id;
        return NULL;
    }
    uint64_t owner = load_u64(record + OWNER_AT) & reader->owner_mask;
    TRY(xray_paths_check_id(reader->replay->paths, id));
    return replay_thread(reader->replay, (struct thread_key){owner >> 32, (uint32_t)owner});
}

static quern_error *replay_chunk(void *context, size_t worker)
{
    struct basic_reader *reader = context;
    const struct chunk *chunk = &reader->chunks[worker];
    for (size_t i = 0; i < chunk->stop_count; i++) {
        prefetch_stop(reader, chunk, i + 1, TO_READ);
        const struct stop *stop = &chunk->stops[i];
        const char *record = chunk->bytes + stop->place * RECORD_SIZE;
        quern_error *error =
            look_at(reader, record, stop->place ? record - RECORD_SIZE : reader->last_record);
        TRY(input_error_at_byte(reader->input, chunk->offset + stop->place * RECORD_SIZE, error));
        const struct record *records = chunk->records + stop->decoded;
        TRY(is_paired_early(reader, chunk, i)
                ? replay_paired(reader->replay, records, records_after(stop), &chunk->calls[i])
                : replay_records(reader->replay, records, records_after(stop)));
    }
    size_t end = chunk->stops[chunk->stop_count].place * RECORD_SIZE;
    if (end < chunk->size)
        return input_error_at_byte(reader->input, chunk->offset + end,
                                   error_damage(chunk->size - end < RECORD_SIZE
                                                    ? "the file ends inside this record"
                                                    : "this is no record of a basic log"));
    memcpy(reader->last_record, chunk->bytes + end - RECORD_SIZE, RECORD_SIZE);
    return NULL;
}

quern_error *xray_basic_read(struct replay *replay)
{
    static const struct job_steps steps = {take_chunk, prepare_chunk, replay_chunk, SPARE_WORKERS};
    const struct reading *reading = replay->paths->reading;
    struct input *input = reading->input;
    bool has_process_ids =
        load_u16(input_peek(input, XRAY_HEADER_SIZE).data) >= FIRST_VERSION_WITH_PROCESS;
    size_t workers = MIN(reading->workers, MOST_WORKERS);
    struct basic_reader reader = {replay,
                                  input,
                                  has_process_ids ? UINT64_MAX : UINT32_MAX,
                                  xray_sound_ids(xray_given_names(reading)),
                                  replay_only_sums(replay),
                                  .chunks =
                                      malloc((workers + SPARE_WORKERS) * sizeof *reader.chunks)};
    if (!reader.chunks)
        return error_no_memory();
    input_skip(input, XRAY_HEADER_SIZE);
    quern_error *error = workers_run(&steps, &reader, workers);
    free(reader.chunks);
    return error_first(
        error,
        warn(&reading->profile->warnings, reader.orphans,
             "%s: skipped an argument without its call, which was deeper than max_stack_depth",
             input->name));
}
