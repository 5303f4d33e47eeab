#include "formats/perf_data/order.h"

#include "formats/perf_data/fields.h"

enum { BATCH = 64, UPDATE_OF_NAME = 2 };

quern_error *order_add_source(struct record_order *order, struct input *input)
{
    return array_push(&order->sources, (struct record_source){{input, &order->blocks}});
}

static quern_error *note_floors(struct record_order *order, struct record_stream *stream)
{
    struct record_source *source = &array_last(&order->sources);
    for (size_t count = 0;; count++) {
        struct record record;
        uint64_t time = 0;
        if (count % BATCH == 0)
            TRY(array_push(&source->floors, UINT64_MAX - 1));
        TRY(stream_next(stream, &record));
        if (!record.bytes)
            return NULL;
        if (record_type(record) < RECORD_ATTRIBUTE)
            TRY(check_record(order->recording, record, &time));
        // What perf made up, in the first file, has no time and goes before all else.
        if (time || order->sources.count == 1)
            array_last(&source->floors) = MIN(array_last(&source->floors), time);
    }
}

quern_error *order_preview_source(struct record_order *order, struct input *input)
{
    SCOPED(stream_close) struct record_stream stream = {input, &order->blocks};
    quern_error *error = note_floors(order, &stream);
    // Damage is told when the records are read in earnest.
    if (error && !error_is_damage(error))
        return error;
    quern_error_free(error);
    uint64_t *floors = array_last(&order->sources).floors.items;
    for (size_t i = array_last(&order->sources).floors.count; i-- > 1;)
        floors[i - 1] = MIN(floors[i - 1], floors[i]);
    return NULL;
}

static bool precedes(const struct waiting_record *a, const struct waiting_record *b)
{
    return a->time != b->time ? a->time < b->time : a->number < b->number;
}

static quern_error *hold_back(struct record_order *order, struct waiting_record added)
{
    TRY(array_push(&order->waiting, added));
    struct waiting_record *heap = order->waiting.items;
    size_t at = order->waiting.count - 1;
    for (; at && precedes(&added, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
    added.record.block->holders++;
    return NULL;
}

static struct record take_earliest(struct record_order *order)
{
    struct waiting_record *heap = order->waiting.items, first = heap[0],
                          last = heap[--order->waiting.count];
    size_t at = 0, count = order->waiting.count;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first.record;
}

static quern_error *use_own_record(struct record_order *order, struct record record)
{
    struct recording *recording = order->recording;
    struct fields fields = {record_body(record)};
    switch (record_type(record)) {
    case RECORD_ROUND:
        if (!recording->is_folder)
            order->limit = order->latest_of_last_round;
        order->latest_of_last_round = order->latest;
        return NULL;
    case RECORD_ATTRIBUTE: {
        size_t size = fields.rest.size >= 8 ? load_u32(fields.rest.data + 4) : 0;
        struct span attribute = take_items(&fields, size, 1);
        return recording_add_attribute(recording, attribute, fields.rest);
    }
    case RECORD_BUILD_ID:
        return recording_add_build_id(recording, record_misc(record), fields.rest);
    case RECORD_EVENT_UPDATE: {
        uint64_t kind = take_u64(&fields), id = take_u64(&fields);
        return kind == UPDATE_OF_NAME ? recording_name_event(recording, id, before_nul(fields.rest))
                                      : NULL;
    }
    case RECORD_FEATURE: {
        uint64_t feature = take_u64(&fields);
        return recording_add_feature(recording, feature, fields.rest);
    }
    case RECORD_AUX_INFO:
    case RECORD_AUX:
        return leave_to_perf(recording, "hardware traces");
    default:
        return NULL;
    }
}

static quern_error *read_record(struct record_order *order, struct record_source *source)
{
    struct record record;
    uint64_t time;
    TRY(stream_next(&source->stream, &record));
    source->has_ended = !record.bytes;
    source->count++;
    if (!record.bytes)
        return NULL;
    if (record_type(record) >= RECORD_ATTRIBUTE)
        return use_own_record(order, record);
    TRY(check_record(order->recording, record, &time));
    time = time == UINT64_MAX ? 0 : time;
    order->latest = MAX(order->latest, time);
    order->has_samples |= record_type(record) == PERF_RECORD_SAMPLE;
    return hold_back(order, (struct waiting_record){time, order->count++, record});
}

static uint64_t floor_of(const struct record_source *source)
{
    size_t batch = source->count / BATCH;
    return source->has_ended              ? UINT64_MAX
           : batch < source->floors.count ? source->floors.items[batch]
                                          : 0;
}

/// Goes on with the file whose records may be the earliest.
static void choose_source(struct record_order *order)
{
    for (size_t i = 0; i < order->sources.count; i++)
        if (floor_of(&order->sources.items[i]) < floor_of(&order->sources.items[order->current]))
            order->current = i;
    order->limit = floor_of(&order->sources.items[order->current]);
}

static quern_error *read_on(struct record_order *order)
{
    struct record_source *source = &order->sources.items[order->current];
    quern_error *error = read_record(order, source);
    if (error) {
        source->has_ended = true;
        // Where the header told of damage already, the end of the records is no news.
        if (order->is_salvaged && error_is_damage(error))
            quern_error_free(error);
        else
            TRY(reading_salvage_if(
                order->reading, order->has_samples,
                input_error_at_byte(source->stream.input, source->stream.offset, error)));
    }
    if (source->has_ended || (source->floors.count && source->count % BATCH == 0))
        choose_source(order);
    return source->count % BATCH
               ? NULL
               : input_check_held(order->reading->input, blocks_bytes(&order->blocks));
}

quern_error *order_next(struct record_order *order, struct record *record)
{
    while (!order->waiting.count || order->waiting.items[0].time > order->limit) {
        if (order->sources.items[order->current].has_ended) {
            *record = (struct record){0};
            return NULL;
        }
        TRY(read_on(order));
    }
    *record = take_earliest(order);
    return NULL;
}

void order_free(struct record_order *order)
{
    for (size_t i = 0; i < order->sources.count; i++) {
        stream_close(&order->sources.items[i].stream);
        array_free(&order->sources.items[i].floors);
    }
    array_free(&order->sources);
    array_free(&order->waiting);
    blocks_free(&order->blocks);
}
