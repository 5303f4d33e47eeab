// One thread at a time follows the machine through the records and hands out batches of samples,
// each with the mappings of its moment. Their stacks are walked side by side, and then added to the
// tree in order.
#include "formats/perf_data/tally.h"

#include "base/workers.h"

enum { BATCH_BYTES = 512 << 10, SPARE_BATCHES = 2, CALLERS_BYTES = 4 << 20 };

struct batched_sample {
    struct sample_context context;
    struct block *block;
    uint32_t thread;
    size_t weights_end, frames_end;
    uint64_t time;
    bool is_kept;
};

struct weight {
    uint32_t attribute;
    uint64_t period;
};

struct batch {
    ARRAY(struct batched_sample) samples;
    ARRAY(struct weight) weights;
    index_array frames; ///< Of each sample, the root first.
    struct walker walker;
    quern_error *error;
    struct worker_gap gap;
};

struct counting {
    struct tally *tally;
    struct record_order *order;
    bool has_ended, keeps_samples;
    tree_trail trail;
    /// Stacks mostly differ in their leaves, so recent lists of callers are kept with their nodes.
    struct pool callers;
    index_array node_of_callers;
    index_array first_rows; ///< By node, plus one. Most have no other, and need no search.
    SET(struct tally_key) later_keys;
    index_array later_rows;
    struct batch batches[MAX_WORKERS];
};

/// A sample that read several counters counts for each that has moved.
static quern_error *add_weights(struct recording *recording, const struct sample_record *sample,
                                struct batch *batch)
{
    if (!sample->readings.size)
        return array_push(&batch->weights, (struct weight){sample->attribute, sample->period});
    for (size_t at = 0; at < sample->readings.size; at += sample->reading_size) {
        uint64_t value = load_u64(sample->readings.data + at),
                 id = load_u64(sample->readings.data + at + sample->id_offset);
        struct counter *counter = &recording->counters.items[set_find(&recording->ids, &id)];
        if (value > counter->last_value)
            TRY(array_push(&batch->weights,
                           (struct weight){counter->attribute, value - counter->last_value}));
        counter->last_value = value;
    }
    return NULL;
}

static quern_error *read_time(struct clock *clock, uint64_t time)
{
    if (!time)
        return clock_stop(clock, "its samples have no time; record with --timestamp");
    clock_reach(clock, time);
    return clock_begin(clock, time, NANOSECONDS_PER_SECOND);
}

static quern_error *add_sample(struct counting *counting, struct batch *batch, struct record record)
{
    struct tally *tally = counting->tally;
    struct machine *machine = &tally->machine;
    struct sample_record sample;
    uint32_t thread = NO_INDEX;
    TRY(parse_sample(machine->recording, record, &sample));
    TRY(add_weights(machine->recording, &sample, batch));
    struct clock *clock = counting->order->reading->clock;
    if (clock_is_wanted(clock))
        TRY(read_time(clock, sample.time));
    bool is_kept = clock_keeps(clock, sample.time);
    if (is_kept && counting->order->reading->settings->keep_labels) {
        struct sampled_thread key = {machine_thread_name(machine, sample.thread), sample.process,
                                     sample.thread, sample.cpu};
        TRY(set_intern(&tally->threads, &key, &thread));
    }
    tally->sample_count++;
    struct sample_context context = {sample.stack, machine_snapshot(machine, sample.process),
                                     space_snapshot(&machine->kernel_space)};
    return array_push(&batch->samples,
                      (struct batched_sample){context, record.block, thread, batch->weights.count,
                                              .time = sample.time, .is_kept = is_kept});
}

static quern_error *fill_batch(struct counting *counting, struct batch *batch)
{
    struct machine *machine = &counting->tally->machine;
    for (size_t size = 0; size < BATCH_BYTES;) {
        struct record record;
        TRY(order_next(counting->order, &record));
        counting->has_ended = !record.bytes;
        if (!record.bytes)
            break;
        if (record_type(record) == PERF_RECORD_SAMPLE) {
            size += RECORD_HEADER_SIZE + record_body(record).size;
            TRY(add_sample(counting, batch, record));
        } else {
            size += RECORD_HEADER_SIZE;
            TRY(machine_apply(machine, record));
            block_release(&counting->order->blocks, record.block);
        }
    }
    TRY(input_check_held(counting->order->reading->input,
                         machine->regions.count * sizeof(struct region)));
    return machine_use_build_ids(machine);
}

static bool take_batch(void *context, size_t worker)
{
    struct counting *counting = context;
    struct batch *batch = &counting->batches[worker];
    if (counting->has_ended)
        return false;
    for (size_t i = 0; i < batch->samples.count; i++)
        block_release(&counting->order->blocks, batch->samples.items[i].block);
    batch->samples.count = batch->weights.count = batch->frames.count = 0;
    batch->walker.places = &counting->tally->places;
    batch->error = fill_batch(counting, batch);
    counting->has_ended |= batch->error != NULL;
    return true;
}

static void reverse(uint32_t *first, uint32_t *end)
{
    for (; first < --end; first++) {
        uint32_t held = *first;
        *first = *end;
        *end = held;
    }
}

static void walk_batch(void *context, size_t worker)
{
    struct batch *batch = &((struct counting *)context)->batches[worker];
    for (size_t i = 0; i < batch->samples.count && !batch->error; i++) {
        struct batched_sample *sample = &batch->samples.items[i];
        size_t start = batch->frames.count;
        if (sample->is_kept)
            batch->error = walk_stack(&batch->walker, &sample->context, &batch->frames);
        sample->frames_end = batch->frames.count;
        if (sample->is_kept && !batch->error)
            reverse(batch->frames.items + start, batch->frames.items + sample->frames_end);
    }
}

static quern_error *find_stack(struct counting *counting, const uint32_t *frames, size_t depth,
                               uint32_t *stack)
{
    struct tree *tree = &counting->tally->tree;
    index_array *nodes = &counting->node_of_callers;
    uint32_t id;
    TRY(pool_intern(&counting->callers,
                    (struct span){(const char *)frames, (depth - 1) * sizeof *frames}, &id));
    if (id >= nodes->count) {
        TRY(array_resize(nodes, (size_t)id + 1));
        TRY(tree_follow(tree, &counting->trail, frames, depth - 1, &nodes->items[id]));
    }
    *stack = nodes->items[id];
    return tree_descend(tree, stack, frames[depth - 1]);
}

static quern_error *find_row(struct counting *counting, struct tally_key key,
                             struct tally_row **row)
{
    struct tally *tally = counting->tally;
    if (key.stack >= counting->first_rows.count)
        TRY(array_resize(&counting->first_rows, 2 * tree_size(&tally->tree)));
    uint32_t *number = &counting->first_rows.items[key.stack], later;
    if (*number && memcmp(&tally->rows.items[*number - 1].key, &key, sizeof key) != 0) {
        TRY(set_intern(&counting->later_keys, &key, &later));
        TRY(array_resize(&counting->later_rows, counting->later_keys.count));
        number = &counting->later_rows.items[later];
    }
    if (!*number) {
        TRY(array_push(&tally->rows, (struct tally_row){key}));
        *number = (uint32_t)tally->rows.count;
    }
    *row = &tally->rows.items[*number - 1];
    return NULL;
}

static quern_error *add_weight(struct counting *counting, struct tally_key key, uint64_t period,
                               uint64_t time)
{
    struct tally *tally = counting->tally;
    struct tally_row *row;
    if (period > INT64_MAX)
        return error_overflow();
    TRY(find_row(counting, key, &row));
    if (counting->keeps_samples && key.stack != TREE_ROOT)
        TRY(array_push(&tally->samples, (struct tally_sample){time, (int64_t)period,
                                                              (size_t)(row - tally->rows.items)}));
    row->samples++;
    return cost_add(&row->period, (int64_t)period);
}

static quern_error *join_batch(void *context, size_t worker)
{
    struct counting *counting = context;
    struct tally *tally = counting->tally;
    struct batch *batch = &counting->batches[worker];
    quern_error *error = batch->error;
    batch->error = NULL;
    TRY(error);
    for (size_t i = 0, frame = 0, weight = 0; i < batch->samples.count; i++) {
        const struct batched_sample *sample = &batch->samples.items[i];
        struct tally_key key = {.thread = sample->thread};
        if (sample->is_kept && weight < sample->weights_end)
            TRY(find_stack(counting, batch->frames.items + frame, sample->frames_end - frame,
                           &key.stack));
        frame = sample->frames_end;
        for (; weight < sample->weights_end; weight++) {
            key.attribute = batch->weights.items[weight].attribute;
            TRY(add_weight(counting, key, batch->weights.items[weight].period, sample->time));
        }
    }
    if (pool_bytes(&counting->callers) > CALLERS_BYTES) {
        pool_free(&counting->callers);
        counting->node_of_callers.count = 0;
    }
    return input_check_held(counting->order->reading->input, set_bytes(&tally->tree.branches) +
                                                                 array_bytes(&tally->rows) +
                                                                 array_bytes(&tally->samples));
}

quern_error *tally_samples(struct tally *tally, struct record_order *order)
{
    static const struct job_steps steps = {take_batch, walk_batch, join_batch};
    tally->machine.recording = order->recording;
    tally->places = (struct shared_places){PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                           PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                           &order->reading->settings->symbol_paths};
    struct counting counting = {
        tally, order, .keeps_samples = order->reading->settings->time.timeline != TIMELINE_NONE};
    // Batches take uneven times, and spare ones keep a thread from waiting for an earlier one's
    // join.
    // They bring no more threads where all processors are in use.
    size_t workers = order->reading->workers;
    workers += workers > 1 && workers >= workers_available() ? SPARE_BATCHES : 0;
    quern_error *error = workers_run(&steps, &counting, workers);
    for (size_t i = 0; i < COUNT_OF(counting.batches); i++) {
        struct batch *batch = &counting.batches[i];
        array_free(&batch->samples);
        array_free(&batch->weights);
        array_free(&batch->frames);
        walker_free(&batch->walker);
        quern_error_free(batch->error);
    }
    array_free(&counting.trail);
    pool_free(&counting.callers);
    array_free(&counting.node_of_callers);
    array_free(&counting.first_rows);
    set_free(&counting.later_keys);
    array_free(&counting.later_rows);
    return error;
}

void tally_free(struct tally *tally)
{
    machine_free(&tally->machine);
    shared_places_free(&tally->places);
    tree_free(&tally->tree);
    set_free(&tally->threads);
    array_free(&tally->rows);
    array_free(&tally->samples);
    array_free(&tally->kernel_symbols);
}
