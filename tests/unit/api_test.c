#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

static void count_column_warning(void *count, const char *message)
{
    *(int *)count += strstr(message, "comes twice") != NULL;
}

TEST(the_columns_of_folded_stacks_can_be_given)
{
    _Static_assert(sizeof(quern_read_options) ==
                       offsetof(quern_read_options, columns) + 16 * sizeof(void *),
                   "options must come out of the reserved room");
    static const char text[] = "thread 7001 12\nthread 7002 30\n";
    for (size_t columns = 0; columns <= 3; columns++) {
        int warnings = 0;
        quern_read_options options = {
            .columns = columns, .on_warning = count_column_warning, .context = &warnings};
        quern_profile *profile;
        assert_succeeds(quern_profile_new(&profile));
        quern_error *error =
            quern_profile_read_memory(profile, "ids", text, strlen(text), &options);
        if (columns == 3) {
            assert_fails_with(error, "1 or 2 columns");
        } else {
            assert_succeeds(error);
            assert_int_equal(quern_event_count(profile), columns == 1 ? 1 : 2);
            assert_int_equal(warnings, !columns);
        }
        quern_profile_free(profile);
    }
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

static bool describe_stack(void *text, const quern_stack_costs *costs)
{
    char *end = strchr(text, '\0');
    end = stpcpy(end, costs->thread ? costs->thread : "-");
    for (size_t i = 0; i < costs->depth; i++)
        end = stpcpy(stpcpy(end, " "), costs->functions[i].name);
    return sprintf(end, " %d%s\n", (int)costs->self[0], costs->is_exact ? "" : "~") > 0;
}

static void assert_stacks(const char *file, const char *expected)
{
    char text[200] = "";
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    assert_succeeds(quern_profile_read_memory(profile, "file", file, strlen(file), NULL));
    assert_succeeds(quern_profile_walk_stacks(profile, describe_stack, text));
    assert_string_equal(text, expected);
    quern_profile_free(profile);
}

TEST(stacks_are_walked_by_thread_and_not_by_line)
{
    assert_stacks("events: A\nfn=main\n1 2\n2 3\ncfn=f\ncalls=1 1\n2 4\nfn=f\n1 4\n",
                  "- main 5~\n- main f 4~\n");
    assert_stacks("app 7 [000] 1.000000: cycles:\n\t1 f (/a)\n\t2 main (/a)\n\n"
                  "app 7 [001] 1.000001: cycles:\n\t3 f (/a)\n\t2 main (/a)\n\n"
                  "app 8 [001] 1.000002: cycles:\n\t2 main (/a)\n\n",
                  "[app tid=7] main f 2\n[app tid=8] main 1\n");
}

TEST(an_empty_profile_cannot_be_written_or_drawn)
{
    char text[9] = "";
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    assert_fails_with(quern_profile_write(profile, "/dev/null", "folded", NULL), "is empty");
    assert_fails_with(quern_profile_draw_flame_graph(profile, "/dev/null", NULL), "is empty");
    assert_fails_with(quern_profile_draw_call_graph(profile, "/dev/null", NULL), "is empty");
    assert_succeeds(quern_profile_walk_stacks(profile, describe_stack, text));
    assert_string_equal(text, "");
    assert_fails_with(quern_profile_read_memory(profile, "none", NULL, 0, NULL),
                      "none: the file is empty");
    quern_profile_free(profile);
}

TEST(a_drawn_call_graph_names_no_option_of_the_command)
{
    const char stacks[] = "a;b;c 3\na;d 2\n";
    char path[] = "/tmp/quern-graph-XXXXXX", text[4096] = "";
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    assert_succeeds(quern_profile_read_memory(profile, "stacks", stacks, strlen(stacks), NULL));
    assert_int_equal(close(mkstemp(path)), 0);
    assert_succeeds(
        quern_profile_draw_call_graph(profile, path, &(quern_call_graph_options){.max_nodes = 1}));
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    unlink(path);
    assert_non_null(strstr(text, "3 functions past the limit of 1"));
    assert_null(strstr(text, "--"));
    quern_profile_free(profile);
}

static bool add_self(void *sum, const quern_function_costs *costs)
{
    *(int64_t *)sum += costs->self[0];
    return true;
}

struct user {
    const quern_profile *shared;
    int64_t sum;
    quern_error *error;
};

static void *use_profiles(void *argument)
{
    struct user *user = argument;
    quern_profile *own;
    quern_error *error = quern_profile_new(&own);
    error = error ? error : quern_profile_read(own, TEST_DATA "/callgrind/rec.out", NULL);
    error = error ? error : quern_profile_merge(own, user->shared, QUERN_MERGE_BY_STACK);
    error = error ? error : quern_profile_draw_flame_graph(user->shared, "/dev/null", NULL);
    error = error ? error : quern_profile_draw_call_graph(user->shared, "/dev/null", NULL);
    quern_table *table = NULL;
    error = error ? error : quern_profile_stacks(user->shared, &table);
    quern_table_free(table);
    error = error ? error : quern_profile_write(own, "/dev/null", "pprof", NULL);
    user->error = error ? error : quern_profile_walk_functions(own, add_self, &user->sum);
    quern_profile_free(own);
    return NULL;
}

TEST(threads_have_profiles_of_their_own_and_share_a_constant_one)
{
    quern_profile *shared;
    struct user users[4];
    pthread_t threads[COUNT_OF(users)];
    assert_succeeds(quern_profile_new(&shared));
    assert_succeeds(quern_profile_read(shared, TEST_DATA "/callgrind/rec.out", NULL));
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        users[i] = (struct user){shared};
        assert_int_equal(pthread_create(&threads[i], NULL, use_profiles, &users[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_succeeds(users[i].error);
        assert_int_equal(users[i].sum, 2 * REC_TOTAL);
    }
    quern_profile_free(shared);
}

static quern_profile *parse(const char *text)
{
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    assert_succeeds(quern_profile_read_memory(profile, "text", text, strlen(text), NULL));
    return profile;
}

static void assert_kind(quern_error *error, quern_error_kind kind, int code)
{
    assert_non_null(error);
    assert_int_equal(quern_error_kind_of(error), kind);
    assert_int_equal(quern_error_errno(error), code);
    quern_error_free(error);
}

TEST(an_error_has_its_kind)
{
    quern_profile *profile = parse("main 1\n"), *part;
    assert_kind(quern_profile_read(profile, TEST_DATA "/none", NULL), QUERN_ERROR_SYSTEM, ENOENT);
    assert_kind(quern_profile_write(profile, "/dev/full", NULL, NULL), QUERN_ERROR_SYSTEM, ENOSPC);
    assert_kind(quern_profile_read(profile, TEST_DATA "/callgrind/truncated-mid-line.out", NULL),
                QUERN_ERROR_DAMAGE, 0);
    assert_kind(quern_profile_read_memory(profile, "text", "", 0, NULL), QUERN_ERROR_EMPTY, 0);
    assert_kind(quern_profile_read_memory(profile, "text", "no\n", 3, NULL), QUERN_ERROR_INPUT, 0);
    assert_kind(quern_profile_select(profile, &(quern_selection){"Ir"}, NULL, NULL, &part),
                QUERN_ERROR_USAGE, 0);
    quern_profile_free(profile);
}

struct watcher {
    int calls_left;
    quern_progress last;
};

static bool watch(void *context, const quern_progress *progress)
{
    struct watcher *watcher = context;
    watcher->last = *progress;
    return watcher->calls_left-- > 0;
}

TEST(cancelling_at_any_time_leaves_the_profile_as_it_was)
{
    const char *path = TEST_DATA "/callgrind/cg-rec.out";
    const char *const paths[] = {path, path, path, path};
    quern_profile *profile = parse("main 1\n");
    struct watcher watcher;
    quern_read_options options = {.context = &watcher, .salvage = true, .on_progress = watch};
    quern_error *error;
    int allowed = 0;
    do {
        assert_int_equal(quern_event_count(profile), 1);
        watcher = (struct watcher){allowed++};
        error = quern_profile_read_files(profile, paths, COUNT_OF(paths), &options);
        if (error)
            assert_kind(error, QUERN_ERROR_CANCELLED, 0);
    } while (error);
    assert_true(allowed > 2 && watcher.last.bytes && watcher.last.files_in_all == COUNT_OF(paths));

    watcher.calls_left = 0;
    assert_kind(
        quern_profile_write(profile, "cancelled", NULL,
                            &(quern_write_options){.context = &watcher, .on_progress = watch}),
        QUERN_ERROR_CANCELLED, 0);
    assert_int_not_equal(access("cancelled", F_OK), 0);
    quern_profile_free(profile);
}

TEST(a_selection_and_a_table_outlast_their_profile)
{
    quern_profile *whole = parse("main;f 1.5\nmain;g;f 2\nmain;h 4\n"), *part;
    quern_selection selection = {.focus = (const char *[]){"^f$", NULL},
                                 .rename_functions = (const char *[]){"s/main/start/", NULL}};
    quern_table *table;
    assert_succeeds(quern_profile_select(whole, &selection, NULL, NULL, &part));
    assert_int_equal(quern_event_total(whole, 0), 75);
    quern_profile_free(whole);
    assert_succeeds(quern_profile_stacks(part, &table));
    quern_profile_free(part);

    const quern_column *stacks = quern_table_column(table, 0);
    const quern_column *costs = quern_table_find(table, "self_samples");
    assert_int_equal(quern_table_row_count(table), 2);
    assert_memory_equal(stacks->starts, ((size_t[]){0, 3, 5}), 3 * sizeof(size_t));
    assert_string_equal(stacks->texts[3], "start");
    assert_true(costs->scale == 1 && costs->integers[0] == 20 && costs->integers[1] == 15);
    assert_true(quern_table_find(table, "calls")->is_missing[1]);
    assert_null(quern_table_column(table, quern_table_column_count(table)));
    quern_table_free(table);
}

TEST(output_to_memory_is_compressed_as_its_name_says)
{
    quern_profile *profile = parse("main;f 2\n");
    quern_buffer buffer;
    quern_write_options options = {.buffer = &buffer};
    assert_succeeds(quern_profile_write(profile, NULL, "folded", &options));
    assert_string_equal(buffer.bytes, "main;f 2\n");
    quern_buffer_free(&buffer);
    assert_succeeds(quern_profile_write(profile, "memory.folded.gz", NULL, &options));
    assert_memory_equal(buffer.bytes, "\x1f\x8b", 2);
    assert_int_not_equal(access("memory.folded.gz", F_OK), 0);
    assert_succeeds(quern_profile_read_memory(profile, "again", buffer.bytes, buffer.size, NULL));
    assert_int_equal(quern_event_total(profile, 0), 4);
    quern_buffer_free(&buffer);
    quern_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_twice_adds_up),
        cmocka_unit_test(an_error_has_its_kind),
        cmocka_unit_test(cancelling_at_any_time_leaves_the_profile_as_it_was),
        cmocka_unit_test(a_selection_and_a_table_outlast_their_profile),
        cmocka_unit_test(output_to_memory_is_compressed_as_its_name_says),
        cmocka_unit_test(stacks_are_walked_by_thread_and_not_by_line),
        cmocka_unit_test(an_empty_profile_cannot_be_written_or_drawn),
        cmocka_unit_test(a_drawn_call_graph_names_no_option_of_the_command),
        cmocka_unit_test(threads_have_profiles_of_their_own_and_share_a_constant_one),
        cmocka_unit_test(the_columns_of_folded_stacks_can_be_given),
        cmocka_unit_test(paths_are_interned_and_expanded),
        cmocka_unit_test(damage_is_an_error_or_with_salvage_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
