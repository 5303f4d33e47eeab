// Holds the sample files, what the fuzzers found, and odd lines to the rules of fuzz/check.h.
#include <glob.h>

#include "formats/callgrind/scan_vector.h"
#include "fuzz/check.h"
#include "io/input.h"
#include "unit/support.h"

static void check(const char *name, const char *format, struct span bytes)
{
    const char *broken =
        span_is(span_of(format), "symfs") ? check_binary(bytes) : check_input(format, bytes);
    if (broken)
        fail_msg("%s, %zu bytes: %s", name, bytes.size, broken);
}

TEST(every_sample_keeps_the_rules)
{
    glob_t found;
    assert_int_equal(glob(TEST_DATA "/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (strstr(path, "/data/symfs/"))
            continue;
        // The fuzzers name what they find READER-KIND-HASH.
        char format[32] = "";
        struct span name = span_base_name(span_of(path));
        struct span reader = span_first(span_take_until(&name, '-'), sizeof format - 1);
        memcpy(format, reader.data, reader.size);
        SCOPED(input_close) struct input input = {0};
        assert_succeeds(input_open(&input, path, NULL));
        check(path, strstr(path, "/data/found/") ? format : NULL, input_peek(&input, SIZE_MAX));
    }
    globfree(&found);
}

TEST(the_vector_path_agrees_with_its_twin_on_odd_lines)
{
    static const char *const heads[] = {"",        "",          "",         "",         "", "",
                                        "jump=3 ", "jcnd=1/2 ", "jcnd=/2 ", "calls=1 ", " "};
    static const char *const positions[] = {
        "7",  "+3", "-1", "*",  "0x1f", "0xffffffffffffffff", "123456789", "0x10000000000000000",
        "0x", "+",  "*1", "0xg"};
    static const char *const costs[] = {"0",         "1",  "00",   "42", "99999999",
                                        "100000000", ".",  "0x10", "-4", "1.5",
                                        "",          "+1", "*",    "\t", "1x"};
    if (!vectors_are_available())
        skip();
    uint64_t seed = 7;
    for (int round = 0; round < 3000; round++) {
        char text[4096], *at = text;
        uint32_t columns = 1 + next_random(&seed) % 3;
        at = stpcpy(stpcpy(at, "positions: "),
                    (const char *[]){"line", "instr line", "instr bb line"}[columns - 1]);
        at = stpcpy(at, "\nevents: A B C D E\nfn=f\n");
        for (int line = 0; line < 12; line++) {
            bool is_odd = next_random(&seed) % 8 == 0;
            at = stpcpy(at, heads[next_random(&seed) % COUNT_OF(heads)]);
            for (uint32_t i = is_odd && next_random(&seed) % 4 == 0; i < columns; i++)
                at = stpcpy(
                    stpcpy(at, positions[next_random(&seed) % (is_odd ? COUNT_OF(positions) : 5)]),
                    " ");
            for (uint32_t i = next_random(&seed) % (is_odd ? 8 : 6); i > 0; i--)
                at = stpcpy(stpcpy(at, costs[next_random(&seed) % (is_odd ? COUNT_OF(costs) : 5)]),
                            " ");
            at = stpcpy(at - next_random(&seed) % 2, "\n");
        }
        check(text, NULL, span_of(text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_keeps_the_rules),
        cmocka_unit_test(the_vector_path_agrees_with_its_twin_on_odd_lines),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || vectors_are_available() ? failures : TEST_SKIPPED;
}
