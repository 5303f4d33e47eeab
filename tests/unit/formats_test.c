// Holds each row of the table of formats to what the code around the table relies on.
#include "formats/format.h"
#include "unit/support.h"

TEST(every_row_has_a_name_of_its_own_and_a_use)
{
    for (const struct format *format = formats; format < formats + format_count; format++) {
        assert_ptr_equal(format_named(format->name), format);
        assert_non_null(format->title);
        assert_true(format->layouts[0].read || format->write);
        if (format->merges_as)
            assert_non_null(format_named(format->merges_as)->write);
    }
}

TEST(every_reader_can_be_named_and_is_in_the_message)
{
    quern_error *unknown = error_unknown_format();
    for (const struct format *format = formats; format < formats + format_count; format++) {
        bool is_read = format->layouts[0].read;
        assert_int_equal(format_is_read(format->family ? format->family : format->name), is_read);
        assert_int_equal(strstr(unknown->message, format->title) != NULL, is_read);
    }
    quern_error_free(unknown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_a_name_of_its_own_and_a_use),
        cmocka_unit_test(every_reader_can_be_named_and_is_in_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
