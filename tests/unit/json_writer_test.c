#include "io/json_writer.h"
#include "unit/support.h"

/// Also empties the output.
static void assert_written(struct output *output, const char *expected)
{
    output_char(output, '\0');
    assert_succeeds(output_take_fault(output));
    assert_string_equal(output->buffer.items, expected);
    output->buffer.count = 0;
}

static void write_nested(struct json_writer *json)
{
    json_object(json, NULL);
    json_array(json, "none");
    json_close(json);
    json_break(json);
    json_array(json, "rows");
    for (size_t row = 1; row <= 2; row++) {
        json_break(json);
        json_object(json, NULL);
        json_number_key(json, row);
        JSON_INTS(json, NULL, i, row, 10 * i);
        json_bool(json, "last", row == 2);
        json_close(json);
    }
    json_null(json, NULL);
    json_finish(json);
}

TEST(commas_and_brackets_follow_the_nesting)
{
    SCOPED_OUTPUT(output);
    write_nested(&(struct json_writer){&output, JSON_COMPACT});
    assert_written(&output, "{\"none\":[],\n"
                            "\"rows\":[\n"
                            "{\"1\":[0],\"last\":false},\n"
                            "{\"2\":[0,10],\"last\":true},null]}\n");
    write_nested(&(struct json_writer){&output, JSON_SPACED});
    assert_written(&output, "{\"none\": [],\n"
                            " \"rows\": [\n"
                            "  {\"1\": [0], \"last\": false},\n"
                            "  {\"2\": [0, 10], \"last\": true}, null]}\n");
}

TEST(a_second_document_starts_without_a_comma)
{
    SCOPED_OUTPUT(output);
    struct json_writer json = {&output};
    for (int i = 0; i < 2; i++) {
        json_array(&json, NULL);
        json_raw(&json, NULL);
        output_text(&output, "{}");
        json_string_or_null(&json, NULL, SPAN(""));
        json_close(&json);
        assert_written(&output, "[{},null]");
    }
}

TEST(numbers_are_exact)
{
    SCOPED_OUTPUT(output);
    struct json_writer json = {&output};
    json_array(&json, NULL);
    json_int(&json, NULL, INT64_MIN);
    json_uint(&json, NULL, UINT64_MAX);
    json_decimal(&json, NULL, (int128)1 << 64, 0);
    json_decimal(&json, NULL, -50, 3);
    json_decimal(&json, NULL, 3000, 3);
    json_hex(&json, NULL, UINT64_MAX - 1);
    json_close(&json);
    assert_written(&output, "[-9223372036854775808,18446744073709551615,18446744073709551616,"
                            "-0.05,3,\"fffffffffffffffe\"]");
}

TEST(a_long_array_survives_the_growth_of_its_buffer)
{
    SCOPED_OUTPUT(output);
    SCOPED_OUTPUT(expected);
    struct json_writer json = {&output};
    const int64_t values[] = {INT64_MAX, 0, -7, 42};
    JSON_INTS(&json, NULL, i, 4000, values[i % 4]);
    output_char(&expected, '[');
    output_repeat(&expected, "9223372036854775807,0,-7,42,", 999);
    output_text(&expected, "9223372036854775807,0,-7,42]");
    output_char(&expected, '\0');
    assert_written(&output, expected.buffer.items);
}

TEST(any_bytes_make_a_valid_string_or_key)
{
    SCOPED_OUTPUT(output);
    struct json_writer json = {&output};
    json_object(&json, NULL);
    json_key(&json, SPAN("a\"b\\"));
    json_string(&json, NULL, SPAN("\0\n\x7f größe \xff"));
    json_string(&json, "markup", SPAN("</script><!-- f<int> <"));
    json_string(&json, "empty", (struct span){0});
    json_close(&json);
    assert_written(&output, "{\"a\\\"b\\\\\":\"\\u0000\\u000a\\u007f größe \xef\xbf\xbd\","
                            "\"markup\":\"\\u003c/script>\\u003c!-- f<int> <\",\"empty\":\"\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_and_brackets_follow_the_nesting),
        cmocka_unit_test(a_second_document_starts_without_a_comma),
        cmocka_unit_test(numbers_are_exact),
        cmocka_unit_test(a_long_array_survives_the_growth_of_its_buffer),
        cmocka_unit_test(any_bytes_make_a_valid_string_or_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
