// The other tests hold the widest path that a processor has to the portable one. This holds the
// narrower path to the wide one.
#include "formats/callgrind/scan_vector.h"
#include "io/pieces.h"
#include "unit/support.h"

enum { LINES = 6 };

static void add_line(byte_array *text, struct scan_layout layout, uint64_t *seed)
{
    static const char *const odd[] = {"+", "-", "*", " ", "0x", "\t", "."};
    for (uint32_t fields = next_random(seed) % (layout.positions + layout.events + 2); fields--;) {
        if (next_random(seed) % 16 == 0)
            assert_succeeds(bytes_append(text, span_of(odd[next_random(seed) % COUNT_OF(odd)])));
        for (uint32_t digits = next_random(seed) % 4 ? 1 : next_random(seed) % 10; digits--;)
            assert_succeeds(array_push(text, (char)('0' + next_random(seed) % 10)));
        assert_succeeds(bytes_append(text, span_first(SPAN(" "), fields)));
    }
    assert_succeeds(array_push(text, '\n'));
}

TEST(both_vector_paths_read_the_same_rows)
{
    if (!wide_vectors_are_available())
        skip();
    uint64_t seed = 1;
    size_t rows_read = 0;
    for (uint32_t round = 0; round < 30000; round++) {
        struct scan_layout layout = {1 + round % MAX_POSITIONS, 1 + round % MOST_WIDE_EVENTS};
        SCOPED(array_free) byte_array text = {0};
        for (int i = 0; i < LINES; i++)
            add_line(&text, layout, &seed);
        assert_succeeds(array_resize(&text, text.count + PIECE_PADDING));
        int64_t rows[2][(LINES + 1) * MAX_SUMMED_EVENTS], sums[2][MAX_SUMMED_EVENTS] = {0};
        const char *ends[] = {text.items, text.items};
        uint32_t count = vector_read_rows(&ends[0], layout, LINES, rows[0], sums[0]);
        assert_int_equal(wide_read_rows(&ends[1], layout, LINES, rows[1], sums[1]), count);
        assert_ptr_equal(ends[0], ends[1]);
        assert_memory_equal(rows[0], rows[1], count * row_words(layout) * sizeof(int64_t));
        assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
        rows_read += count;
    }
    assert_true(rows_read > 20000);
}

TEST(both_vector_paths_add_up_the_same_lines)
{
    static const char *const starts[] = {"0x4f", "jump=3 ", "jcnd=1/20 ", "+"};
    if (!wide_vectors_are_available())
        skip();
    uint64_t seed = 1;
    size_t lines_read = 0;
    for (uint32_t round = 0; round < 30000; round++) {
        struct scan_layout layout = {1 + round % MAX_POSITIONS, 1 + round % MOST_WIDE_EVENTS};
        SCOPED(array_free) byte_array text = {0};
        for (int i = 0; i < LINES; i++) {
            size_t start = next_random(&seed) % (4 * COUNT_OF(starts));
            assert_succeeds(
                bytes_append(&text, span_of(start < COUNT_OF(starts) ? starts[start] : "")));
            add_line(&text, layout, &seed);
        }
        assert_succeeds(array_resize(&text, text.count + PIECE_PADDING));
        int64_t sums[2][MAX_SUMMED_EVENTS] = {0};
        uint32_t lines[2] = {0};
        assert_ptr_equal(vector_sum_lines(text.items, layout, sums[0], &lines[0]),
                         wide_sum_lines(text.items, layout, sums[1], &lines[1]));
        assert_int_equal(lines[0], lines[1]);
        assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
        lines_read += lines[0];
    }
    assert_true(lines_read > 20000);
}

TEST(the_wide_path_adds_the_largest_costs_and_the_most)
{
    enum { REPEATS = 1000 };
    static const char *const lines[] = {"1 99999999\n", "1 7 7 7 7 7 7 7 7 7 7 7 7 7 7\n"};
    if (!wide_vectors_are_available())
        skip();
    SCOPED(array_free) byte_array text = {0};
    for (int i = 0; i < 2 * REPEATS; i++)
        assert_succeeds(bytes_append(&text, span_of(lines[i / REPEATS])));
    assert_succeeds(array_resize(&text, text.count + PIECE_PADDING));
    int64_t sums[MAX_SUMMED_EVENTS] = {0};
    uint32_t count = 0;
    wide_sum_lines(text.items, (struct scan_layout){1, MOST_WIDE_EVENTS}, sums, &count);
    assert_int_equal(count, 2 * REPEATS);
    assert_int_equal(sums[0], (int64_t)REPEATS * (99999999 + 7));
    for (size_t event = 1; event < MOST_WIDE_EVENTS; event++)
        assert_int_equal(sums[event], event < 14 ? 7 * REPEATS : 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_vector_paths_read_the_same_rows),
        cmocka_unit_test(both_vector_paths_add_up_the_same_lines),
        cmocka_unit_test(the_wide_path_adds_the_largest_costs_and_the_most),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || wide_vectors_are_available() ? failures : TEST_SKIPPED;
}
