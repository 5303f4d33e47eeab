#include "formats/v8/timed_samples.h"

#include "base/merge_sort.h"

struct timed_sample {
    int64_t time, weight;
    uint32_t node;
};

void timed_samples_free(struct timed_samples *samples)
{
    array_free(&samples->nodes);
    array_free(&samples->times);
    array_free(&samples->weights);
}

static struct timed_sample sample_at(const struct timed_samples *samples, size_t i)
{
    return (struct timed_sample){samples->times.items[i],
                                 samples->weights.count ? samples->weights.items[i] : 1,
                                 samples->nodes.items[i]};
}

static bool is_earlier(const void *a, const void *b)
{
    return ((const struct timed_sample *)a)->time < ((const struct timed_sample *)b)->time;
}

static quern_error *sort_samples(struct timed_samples *samples)
{
    size_t count = samples->nodes.count, sorted = 1;
    while (sorted < count && samples->times.items[sorted - 1] <= samples->times.items[sorted])
        sorted++;
    if (sorted >= count)
        return NULL;
    SCOPED_ARENA(scratch);
    struct timed_sample *records;
    TRY(arena_new(&scratch, &records, count));
    for (size_t i = 0; i < count; i++)
        records[i] = sample_at(samples, i);
    TRY(merge_sort(records, count, sizeof *records, is_earlier));
    for (size_t i = 0; i < count; i++) {
        samples->nodes.items[i] = records[i].node;
        samples->times.items[i] = records[i].time;
        if (samples->weights.count)
            samples->weights.items[i] = records[i].weight;
    }
    return NULL;
}

static inline quern_error *costs_of_sample(const struct timed_samples *samples, size_t i,
                                           int64_t end, int64_t costs[MEASURES])
{
    struct timed_sample sample = sample_at(samples, i);
    costs[MEASURE_SAMPLES] = sample.weight;
    return time_between(sample.time,
                        i + 1 < samples->nodes.count ? samples->times.items[i + 1]
                                                     : MAX(end, sample.time),
                        &costs[MEASURE_TIME]);
}

/// The lines of a node share its costs only once all are known, so no sample has a line.
static quern_error *add_sample(struct document *document, struct node_table *table, uint32_t labels,
                               const struct timed_sample *timed, const int64_t costs[MEASURES])
{
    struct clock *clock = document->reading->clock;
    struct row row = {.labels = labels};
    int64_t by_event[MEASURES];
    if (costs_are_zero(costs, MEASURES))
        return NULL;
    TRY(nodes_stack(document, table, timed->node, &row.stack));
    if (timed->node == NO_INDEX || !table->nodes.items[timed->node].ticks_count ||
        !clock_keeps(clock, timed->time))
        return document_add_sample(document, row, costs, timed->time);
    TRY(costs_add(table->nodes.items[timed->node].held, costs, MEASURES));
    if (!clock_keeps_timeline(clock))
        return NULL;
    struct sample sample = document_sample(document, row, costs, by_event);
    struct moment moment = {clock_offset(clock, timed->time)};
    document->profile->stacks.timeline.lacks_lines = true;
    TRY(build_sample(document->profile, &(struct sample){row.stack, row.labels}, &moment.row));
    return clock_note(clock, &sample, moment);
}

/// Where nobody asks for times, a sample need not visit more than its node's two sums.
static quern_error *add_sums(struct document *document, struct node_table *table, uint32_t labels,
                             const struct timed_samples *samples, int64_t end)
{
    enum { WIDTH = MEASURE_TIME + 1, AHEAD = 32 };
    const uint32_t *nodes = samples->nodes.items;
    SCOPED_ARRAY(uint32_t) sampled = {0};
    if (!table->sums.count)
        TRY(array_resize(&table->sums, (table->nodes.count + 1) * WIDTH));
    for (size_t i = 0; i < samples->nodes.count; i++) {
        // The row of NO_INDEX is the first.
        int64_t costs[MEASURES], *sums = cost_row(&table->sums, WIDTH, nodes[i] + 1);
        if (i + AHEAD < samples->nodes.count)
            prefetch(cost_row(&table->sums, WIDTH, nodes[i + AHEAD] + 1));
        TRY(costs_of_sample(samples, i, end, costs));
        if (costs_are_zero(sums, WIDTH) && !costs_are_zero(costs, WIDTH))
            TRY(array_push(&sampled, nodes[i]));
        TRY(costs_add(sums, costs, WIDTH));
    }
    for (size_t i = 0; i < sampled.count; i++) {
        int64_t *sums = cost_row(&table->sums, WIDTH, sampled.items[i] + 1);
        TRY(nodes_add_costs(document, table, sampled.items[i], labels,
                            (int64_t[MEASURES]){sums[MEASURE_SAMPLES], sums[MEASURE_TIME]}));
        memset(sums, 0, WIDTH * sizeof *sums);
    }
    return NULL;
}

quern_error *add_timed_samples(struct document *document, struct node_table *table, uint32_t labels,
                               struct timed_samples *samples, int64_t end)
{
    TRY(sort_samples(samples));
    if (!clock_is_wanted(document->reading->clock) && !document->reading->settings->portable)
        return add_sums(document, table, labels, samples, end);
    for (size_t i = 0; i < samples->nodes.count; i++) {
        int64_t costs[MEASURES] = {0};
        struct timed_sample sample = sample_at(samples, i);
        TRY(costs_of_sample(samples, i, end, costs));
        TRY(add_sample(document, table, labels, &sample, costs));
    }
    return NULL;
}
