#include <inttypes.h>
#include <stdio.h>

#include "base/dense_set.h"
#include "base/digraph.h"
#include "base/heap.h"
#include "base/merge_sort.h"
#include "base/number.h"
#include "base/pool.h"
#include "base/utf8.h"
#include "base/workers.h"
#include "model/records.h"
#include "unit/support.h"

TEST(whole_numbers_stop_at_64_bits)
{
    uint64_t value;
    assert_true(span_to_u64(SPAN("18446744073709551615"), &value));
    assert_true(value == UINT64_MAX);
    assert_true(span_to_u64(SPAN("000000000000000000000007"), &value));
    assert_int_equal(value, 7);
    assert_false(span_to_u64(SPAN("18446744073709551616"), &value));
    assert_false(span_to_u64(SPAN("184467440737095516150"), &value));
    assert_false(span_to_u64(SPAN(""), &value));
}

TEST(decimals_round_half_up_without_doubles)
{
    int128 value;
    assert_true(span_to_decimal(SPAN("9007199254740993.5"), 0, &value));
    assert_true(value == 9007199254740994);
    assert_true(span_to_decimal(SPAN("2.5e-1"), 2, &value));
    assert_true(value == 25);
    assert_false(span_to_decimal(SPAN("1e"), 0, &value));
    assert_string_equal(numeral_exact(-1750, 3).text, "-1.75");
    assert_string_equal(numeral_grouped(INT64_MIN, 0).text, "-9,223,372,036,854,775,808");
}

static void check_digits(uint64_t value)
{
    char expected[24], found[20];
    snprintf(expected, sizeof expected, "%" PRIu64, value);
    assert_true(span_is(span_between(found, put_u64(found, value)), expected));
}

TEST(digits_are_those_of_printf)
{
    uint64_t seed = 1;
    for (uint64_t value = 0; value < 20000; value++) {
        check_digits(value);
        check_digits(value * 10001);
        check_digits(next_random(&seed) * UINT64_C(0x9e3779b97f4a7c15) >> value % 64);
    }
    for (uint64_t power = 1, exponent = 0; exponent < 20; exponent++, power *= 10) {
        check_digits(power - 1);
        check_digits(power);
    }
    check_digits(UINT64_MAX);
}

TEST(a_heap_gives_the_heaviest_and_then_the_lowest_index)
{
    enum { COUNT = 1000, WEIGHTS = 10 };
    SCOPED(array_free) heap queue = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t index = i * 377 % COUNT;
        assert_succeeds(heap_push(&queue, -(int64_t)(index / (COUNT / WEIGHTS)), index));
    }
    for (uint32_t index = 0; index < COUNT; index++)
        assert_int_equal(heap_pop(&queue).index, index);
}

TEST(width_counts_columns)
{
    assert_int_equal(utf8_width(SPAN("größe")), 5);
    assert_int_equal(utf8_width(SPAN("関数")), 4);
    assert_true(span_is(utf8_head(SPAN("関数"), 3), "関"));
}

TEST(a_pool_gives_equal_text_one_id)
{
    SCOPED(pool_free) struct pool pool = {0};
    for (uint32_t i = 0, id; i < 3000; i++) {
        assert_succeeds(pool_intern(&pool, span_of(numeral_exact(i % 1000, 0).text), &id));
        assert_int_equal(id, i % 1000 + 1);
    }
    assert_int_equal(pool_find(&pool, SPAN("1000")), NO_INDEX);
}

struct pair {
    uint32_t other, rising;
};

TEST(a_dense_set_gives_the_ids_that_a_plain_one_gives)
{
    SCOPED_SET(struct pair) plain = {0};
    SCOPED_DENSE_SET(struct pair) dense = {0};
    uint64_t seed = 1;
    for (uint32_t i = 0, expected, id; i < 40000; i++) {
        uint32_t dice = (uint32_t)next_random(&seed) % 1000;
        // Ids lie beyond the array at first, and within it later. Some never do.
        struct pair key = {(uint32_t)next_random(&seed) % 10000, dice % 2};
        key.other = dice < 10 ? ~key.other : key.other;
        size_t known = plain.count;
        assert_succeeds(set_intern(&plain, &key, &expected));
        if (expected == known && dice % 3 == 0) {
            assert_succeeds(array_push(&dense, key));
            continue;
        }
        assert_succeeds(dense_set_intern(&dense, &key, &id));
        assert_int_equal(id, expected);
        assert_int_equal(dense_set_find(&dense, &key), expected);
    }
    assert_in_range(plain.count, 15000, 19000);
    assert_in_range(dense.dense.firsts.count, 9000, 11000);
}

static bool rises(const void *a, const void *b)
{
    return ((const struct pair *)a)->rising < ((const struct pair *)b)->rising;
}

TEST(a_merge_sort_keeps_equal_items_in_order)
{
    uint64_t seed = 1;
    for (uint32_t count = 0; count < 300; count++) {
        struct pair pairs[300];
        for (uint32_t i = 0; i < count; i++)
            pairs[i] = (struct pair){i, (count % 2 ? i : 0) + (uint32_t)next_random(&seed) % 9};
        assert_succeeds(merge_sort(pairs, count, sizeof *pairs, rises));
        for (uint32_t i = 1; i < count; i++)
            assert_true(
                rises(&pairs[i - 1], &pairs[i]) ||
                (pairs[i - 1].rising == pairs[i].rising && pairs[i - 1].other < pairs[i].other));
    }
}

TEST(packed_records_keep_words_of_every_size)
{
    enum { COUNT = 50, WORDS = 10 };
    struct record_layout layout = {1, WORDS - 1};
    int64_t words[COUNT][WORDS];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        words[i][0] = INT64_MAX - COUNT + i;
        words[i][1] = 0;
        for (int bytes = 1; bytes <= 8; bytes++)
            words[i][1 + bytes] =
                (int64_t)((uint64_t)next_random(&seed) * 0x9e3779b97f4a7c15 >> (64 - 8 * bytes));
    }
    SCOPED(records_free) struct records packed = {0};
    assert_succeeds(
        records_pack(&packed, layout, &(struct records){.words = words[0], COUNT, COUNT, COUNT}));
    assert_true(records_bytes(&packed, layout) < sizeof words * 2 / 3);
    for (size_t i = 0; i < COUNT; i++)
        assert_memory_equal(record_get(&packed, layout, i, &(struct record_room){0}), words[i],
                            sizeof words[i]);
    assert_succeeds(records_unpack(&packed, layout));
    assert_memory_equal(packed.words, words, sizeof words);
}

static int compare_words(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

TEST(sorting_the_first_items_agrees_with_sorting_all)
{
    uint64_t seed = 1;
    for (size_t wanted = 0; wanted <= 200; wanted += 5) {
        uint32_t some[200], all[200];
        for (size_t i = 0; i < COUNT_OF(all); i++)
            some[i] = all[i] = next_random(&seed) % 150;
        sort_first_items(some, COUNT_OF(some), wanted, sizeof *some, compare_words, NULL);
        sort_items(all, COUNT_OF(all), sizeof *all, compare_words, NULL);
        assert_true(!memcmp(some, all, wanted * sizeof *all));
        sort_items(some, COUNT_OF(some), sizeof *some, compare_words, NULL);
        assert_memory_equal(some, all, sizeof all);
    }
}

TEST(a_long_ring_is_one_component)
{
    enum { SIZE = 300000 };
    SCOPED_ARENA(arena);
    struct buckets graph = {.count = SIZE + 1};
    assert_succeeds(arena_new(&arena, &graph.starts, SIZE + 2));
    assert_succeeds(arena_new(&arena, &graph.members, SIZE + 1));
    for (uint32_t vertex = 0; vertex <= SIZE; vertex++) {
        graph.starts[vertex + 1] = vertex + 1;
        graph.members[vertex] = (vertex + 1) % SIZE;
    }
    uint32_t *component_of;
    size_t count;
    assert_succeeds(strong_components(&graph, &arena, &component_of, &count));
    assert_int_equal(count, 2);
    assert_int_equal(component_of[0], component_of[SIZE - 1]);
    assert_true(component_of[SIZE] > component_of[0]);
}

struct jobs {
    size_t taken, joined, current[MAX_WORKERS];
};

static bool take(void *context, size_t worker)
{
    struct jobs *jobs = context;
    jobs->current[worker] = jobs->taken++;
    return true;
}

static void work(void *context, size_t worker)
{
    (void)context, (void)worker;
}

static quern_error *join(void *context, size_t worker)
{
    struct jobs *jobs = context;
    if (jobs->current[worker] != jobs->joined++)
        return error_new("out of order");
    return jobs->joined == 500 ? error_new("enough") : NULL;
}

TEST(workers_join_in_order_and_stop_at_an_error)
{
    struct jobs jobs = {0};
    assert_fails_with(workers_run(&(struct job_steps){take, work, join}, &jobs, 5), "enough");
    assert_int_equal(jobs.joined, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_stop_at_64_bits),
        cmocka_unit_test(decimals_round_half_up_without_doubles),
        cmocka_unit_test(digits_are_those_of_printf),
        cmocka_unit_test(a_heap_gives_the_heaviest_and_then_the_lowest_index),
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(a_pool_gives_equal_text_one_id),
        cmocka_unit_test(a_dense_set_gives_the_ids_that_a_plain_one_gives),
        cmocka_unit_test(a_merge_sort_keeps_equal_items_in_order),
        cmocka_unit_test(packed_records_keep_words_of_every_size),
        cmocka_unit_test(sorting_the_first_items_agrees_with_sorting_all),
        cmocka_unit_test(a_long_ring_is_one_component),
        cmocka_unit_test(workers_join_in_order_and_stop_at_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
