#include "quern/quern.h"
#include "unit/support.h"

// The "totals:" line of rec.out.
enum { REC_TOTAL = 19952 };

static void count_warning(void *count, const char *message)
{
    *(int *)count += strstr(message, "kept what precedes") != NULL;
}

TEST(reading_twice_adds_up)
{
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    for (int i = 0; i < 2; i++)
        assert_succeeds(quern_profile_read(profile, TEST_DATA "/callgrind/rec.out", NULL));
    assert_int_equal(quern_event_count(profile), 1);
    assert_string_equal(quern_event_name(profile, 0), "Ir");
    assert_int_equal(quern_event_total(profile, 0), 2 * REC_TOTAL);
    quern_profile_free(profile);
}

TEST(damage_is_an_error_or_with_salvage_a_warning)
{
    const char *path = TEST_DATA "/callgrind/truncated-mid-line.out";
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    assert_fails_with(quern_profile_read(profile, path, NULL), "truncated-mid-line.out:");
    quern_profile_free(profile);

    int warnings = 0;
    quern_read_options options = {
        .salvage = true, .on_warning = count_warning, .context = &warnings};
    assert_succeeds(quern_profile_new(&profile));
    assert_succeeds(quern_profile_read(profile, path, &options));
    assert_int_equal(warnings, 1);
    quern_profile_free(profile);
}

TEST(paths_are_interned_and_expanded)
{
    const quern_function stack[] = {{.name = "main", .file = "a.c"}, {.xray_id = 7}};
    quern_function found[2];
    quern_profile *profile;
    uint32_t path, again;
    size_t count;
    assert_succeeds(quern_profile_new(&profile));
    assert_succeeds(quern_path_intern(profile, stack, 2, &path));
    assert_succeeds(quern_path_intern(profile, stack, 2, &again));
    assert_int_equal(path, again);
    assert_succeeds(quern_path_expand(profile, path, NULL, 0, &count));
    assert_int_equal(count, 2);
    assert_succeeds(quern_path_expand(profile, path, found, 2, &count));
    assert_string_equal(found[0].file, "a.c");
    assert_string_equal(found[1].name, "#7");
    assert_int_equal(found[1].xray_id, 7);

    assert_fails_with(quern_path_intern(profile, stack, 0, &again), "at least one");
    assert_fails_with(quern_path_expand(profile, 0, found, 2, &count), "no path");
    assert_succeeds(quern_event_add(profile, "ticks", NULL));
    assert_fails_with(quern_path_add(profile, path + 1, 1, 1, (int64_t[]){1}), "no path");
    assert_succeeds(quern_path_add(profile, path, 1, 1, (int64_t[]){5}));
    assert_succeeds(quern_profile_merge(profile, profile, QUERN_MERGE_BY_STACK));
    assert_int_equal(quern_event_total(profile, 0), 10);
    assert_fails_with(quern_profile_write(profile, "/dev/null", "xray-profile", NULL), "ids");
    quern_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_twice_adds_up),
        cmocka_unit_test(paths_are_interned_and_expanded),
        cmocka_unit_test(damage_is_an_error_or_with_salvage_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
