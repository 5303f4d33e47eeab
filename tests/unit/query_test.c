// The pipeline: a selection leaves its profile whole, and both clients get the same out of it.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "quern/quern.h"
#include "query/save.h"
#include "unit/support.h"

/// What a client made of an input: the output, or the error, and then the warnings.
struct outcome {
    char path[64];
    char *bytes;
    size_t size;
    FILE *stream;
};

static void outcome_start(struct outcome *outcome, const char *extension)
{
    (void)snprintf(outcome->path, sizeof outcome->path, "query_test.%d%s", getpid(), extension);
    outcome->stream = open_memstream(&outcome->bytes, &outcome->size);
    assert_non_null(outcome->stream);
}

static void take_warning(void *outcome, const char *message)
{
    (void)fprintf(((struct outcome *)outcome)->stream, "%s\n", message);
}

static void outcome_end(struct outcome *outcome, quern_error *error)
{
    if (error)
        rewind(outcome->stream);
    FILE *file = fopen(outcome->path, "rb");
    for (int byte; file && (byte = getc(file)) != EOF;)
        (void)putc(byte, outcome->stream);
    assert_true(file ? !fclose(file) && !unlink(outcome->path) : error != NULL);
    (void)fputs(error ? quern_error_message(error) : "", outcome->stream);
    quern_error_free(error);
    assert_int_equal(fclose(outcome->stream), 0);
}

struct task {
    const char *command, *extension;
    const char *format; ///< To write.
    bool threads;
};

static void ask_command(struct outcome *outcome, struct task task, const char *input)
{
    const char *words[8] = {"quern", task.command, "-o", outcome->path, input};
    int count = 5;
    if (task.format) {
        words[count++] = "--to";
        words[count++] = task.format;
    }
    if (task.threads)
        words[count++] = "--threads";
    SCOPED(run_free) struct run run = {0};
    quern_error *error = run_words(&run, count, (char **)words);
    for (size_t i = 0; i < run.query.profile.warnings.list.count; i++)
        if (task.format || strcmp(task.command, "graph") != 0)
            take_warning(outcome, run.query.profile.warnings.list.items[i].message);
    outcome_end(outcome, error);
}

static void ask_library(struct outcome *outcome, struct task task, const char *input)
{
    bool is_graph = !strcmp(task.command, "graph");
    quern_profile *profile;
    assert_succeeds(quern_profile_new(&profile));
    quern_error *error = quern_profile_read(
        profile, input,
        &(quern_read_options){.on_warning = is_graph ? NULL : take_warning, .context = outcome});
    if (!error && task.format)
        error =
            quern_profile_write(profile, outcome->path, task.format,
                                &(quern_write_options){NULL, take_warning, outcome, task.threads});
    else if (!error && is_graph)
        error = quern_profile_draw_call_graph(profile, outcome->path, NULL);
    else if (!error)
        error = quern_profile_draw_flame_graph(
            profile, outcome->path, &(quern_flame_graph_options){NULL, take_warning, outcome});
    quern_profile_free(profile);
    outcome_end(outcome, error);
}

/// In the title of a call graph, only the command names its option.
static bool equal_but_for_hint(struct span command, struct span library)
{
    const struct span option = SPAN("past --max-nodes "), words = SPAN("past the limit of ");
    const char *hint = memmem(command.data, command.size, option.data, option.size);
    if (!hint)
        return span_equals(command, library);
    struct span before = span_between(command.data, hint);
    return span_take(&library, before) && span_take(&library, words) &&
           span_equals(span_from(command, before.size + option.size), library);
}

static bool clients_agree(struct task task, const char *input)
{
    struct outcome command, library;
    outcome_start(&command, task.extension);
    ask_command(&command, task, input);
    outcome_start(&library, task.extension);
    ask_library(&library, task, input);
    bool agree = equal_but_for_hint((struct span){command.bytes, command.size},
                                    (struct span){library.bytes, library.size});
    if (!agree)
        print_error("%s %s%s%s %s\n", task.command, task.format ? task.format : "", task.extension,
                    task.threads ? " --threads" : "", input);
    free(command.bytes);
    free(library.bytes);
    return agree;
}

TEST(the_library_writes_what_the_command_writes)
{
    static const struct task tasks[] = {
        {"flame", ".svg"},
        {"flame", ".html"},
        {"graph", ".dot"},
        {"convert", "", "folded"},
        {"convert", "", "folded", .threads = true},
        {"convert", "", "pprof"},
        {"convert", "", "speedscope"},
        {"convert", "", "callgrind"},
        {"convert", "", "cachegrind"},
        {"convert", "", "xray-profile", .threads = true},
    };
    glob_t inputs;
    size_t differences = 0;
    assert_int_equal(glob(TEST_DATA "/*/*", 0, NULL, &inputs), 0);
    for (size_t i = 0; i < inputs.gl_pathc; i++)
        for (size_t task = 0; task < COUNT_OF(tasks); task++)
            differences += !clients_agree(tasks[task], inputs.gl_pathv[i]);
    globfree(&inputs);
    assert_int_equal(differences, 0);
}

static void load_text(quern_profile *profile, const char *text)
{
    assert_succeeds(quern_profile_read_memory(profile, "text", text, strlen(text), NULL));
}

static void assert_stacks(const quern_profile *profile, const char *expected)
{
    const struct format *format = format_named("folded");
    SCOPED_QUERY(query);
    SCOPED_OUTPUT(output);
    assert_succeeds(query_open(&query, &(struct request){needs_of_format(format)}, profile, NULL));
    assert_succeeds(query_save(&query, &(struct save_settings){format}, &output));
    output_char(&output, '\0');
    assert_string_equal(output.buffer.items, expected);
}

static void narrow(struct query *query, const quern_profile *whole, enum filter_kind kind,
                   const char *text)
{
    struct request request = {0};
    assert_succeeds(filters_add(&request.selection.filters, kind, text));
    assert_succeeds(query_open(query, &request, whole, NULL));
    filters_free(&request.selection.filters);
}

static void check_selections(const char *text)
{
    SCOPED_PROFILE(whole);
    SCOPED_QUERY(first);
    SCOPED_QUERY(second);
    load_text(&whole, text);
    narrow(&first, &whole, FILTER_IGNORE, "parse");
    narrow(&second, &first.profile, FILTER_HIDE, "draw");
    assert_stacks(&second.profile, "main 2\nmain;fill 4\n");
    assert_stacks(&first.profile, "main;draw 2\nmain;draw;fill 4\n");
    assert_stacks(&whole, "main;draw 2\nmain;draw;fill 4\nmain;parse 1\n");

    assert_int_equal(whole.functions.count, 4);
    for (uint32_t id = 0; id < whole.functions.count; id++) {
        struct span name = function_name(&whole, id);
        assert_string_equal(function_name(&second.profile, id).data, name.data);
        assert_true(function_is_present(&whole, id));
        assert_int_equal(function_is_present(&second.profile, id),
                         span_is(name, "main") || span_is(name, "fill"));
    }
}

TEST(selections_stack_and_leave_the_profile_whole)
{
    check_selections("main;parse 1\nmain;draw 2\nmain;draw;fill 4\n");
    check_selections("events: Ir\n"
                     "fn=parse\n0 1\n"
                     "fn=fill\n0 4\n"
                     "fn=draw\n0 2\ncfn=fill\ncalls=1 0\n0 4\n"
                     "fn=main\ncfn=parse\ncalls=1 0\n0 1\ncfn=draw\ncalls=1 0\n0 6\n");
}

TEST(a_comparison_leaves_both_profiles_whole)
{
    SCOPED_PROFILE(before);
    SCOPED_PROFILE(after);
    SCOPED_QUERY(query);
    SCOPED_OUTPUT(output);
    load_text(&before, "main;gone 6\nmain;work.isra.0 2\n");
    load_text(&after, "main;work 4\n");
    assert_succeeds(
        query_open(&query, &(struct request){.selection.normalize = true}, &after, &before));
    assert_succeeds(query_save(&query, &(struct save_settings){format_named("folded")}, &output));
    output_char(&output, '\0');
    assert_string_equal(output.buffer.items, "main;gone 6 0\nmain;work 2 8\n");
    assert_stacks(&before, "main;gone 6\nmain;work.isra.0 2\n");
    assert_stacks(&after, "main;work 4\n");
    assert_int_equal(after.functions.count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_writes_what_the_command_writes),
        cmocka_unit_test(selections_stack_and_leave_the_profile_whole),
        cmocka_unit_test(a_comparison_leaves_both_profiles_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
