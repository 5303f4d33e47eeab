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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_vector_paths_read_the_same_rows)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || wide_vectors_are_available() ? failures : TEST_SKIPPED;
}
