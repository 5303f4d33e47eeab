#include "base/digraph.h"
#include "base/number.h"
#include "base/pool.h"
#include "base/utf8.h"
#include "base/workers.h"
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
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(a_pool_gives_equal_text_one_id),
        cmocka_unit_test(sorting_the_first_items_agrees_with_sorting_all),
        cmocka_unit_test(a_long_ring_is_one_component),
        cmocka_unit_test(workers_join_in_order_and_stop_at_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
