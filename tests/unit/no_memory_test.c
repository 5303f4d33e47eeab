// Fails each of quern's allocations in turn. LeakSanitizer watches the ways out.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "quern/quern.h"
#include "unit/support.h"

/// The allocation that takes this from 1 to 0 fails.
static atomic_long countdown;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names
#define WRAP(type, name, parameters, arguments, failure) \
    type __real_##name parameters; \
    type __wrap_##name parameters; \
    type __wrap_##name parameters \
    { \
        return countdown-- == 1 ? (failure) : __real_##name arguments; \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
// NOLINTEND(bugprone-reserved-identifier)

#define OUTPUT "no-memory.out"

/// Runs an attempt that writes OUTPUT, or else fails and leaves none.
static void fail_in_turn(quern_error *(*attempt)(const char *), const char *argument)
{
    SCOPED(array_free) byte_array expected = {0};
    for (long nth = 0, left = 0; nth < 2 || left <= 0; nth++) {
        unlink(OUTPUT);
        countdown = nth;
        quern_error *error = attempt(argument);
        left = atomic_exchange(&countdown, 0);
        if (error) {
            if (!nth || !strstr(error->message, "out of memory") || !access(OUTPUT, F_OK))
                fail_msg("%s, allocation %ld: %s", argument, nth, error->message);
            quern_error_free(error);
            continue;
        }
        SCOPED(input_close) struct input input = {0};
        assert_succeeds(input_open(&input, OUTPUT, NULL));
        if (!nth)
            assert_succeeds(bytes_append(&expected, input_peek(&input, SIZE_MAX)));
        if (!span_equals(input_peek(&input, SIZE_MAX), bytes_span(&expected)))
            fail_msg("%s, allocation %ld: another result, and no error", argument, nth);
    }
    unlink(OUTPUT);
}

/// A word that starts with '/' is a file of the test data.
static quern_error *run_line(const char *line)
{
    char texts[16][512], *words[20] = {"quern"};
    int count = 1;
    for (struct span rest = span_of(line), word; (word = span_take_word(&rest)).size; count++) {
        words[count] = texts[count];
        (void)snprintf(words[count], sizeof *texts, "%s%.*s", word.data[0] == '/' ? TEST_DATA : "",
                       SPAN_ARGS(word));
    }
    words[count++] = "-qj1";
    words[count++] = "-o" OUTPUT;
    SCOPED(run_free) struct run run = {0};
    return run_words(&run, count, words);
}

TEST(every_command_and_every_format)
{
    static const char *const lines[] = {
        "report /callgrind/rec.out /callgrind/rec-bb.out --by line",
        "report /callgrind/xdebug.out.gz /callgrind/xdebug.out.gz --csv --by file",
        "report /callgrind/derived-events.out --json --mod-funcname s/a/b/",
        "info /jfr/minimal.jfr /json/negative-deltas.cpuprofile",
        "calls main /callgrind/rec-callers100.out",
        "tree /perf/source-lines.txt --threads --hide main",
        "tree /callgrind/rec.out --reverse --focus main",
        "report /perf/group.data --symfs /symfs --by thread",
        "annotate /perf/unwound.data --symfs /symfs --instructions --top 1",
        "convert /perf/unwound.data /perf/group.data --symfs /symfs --to pprof",
        "report /pprof/nameless.pb --symfs /symfs",
        "report /callgrind/addresses.out --symfs /symfs --inline",
        "annotate /callgrind/jump-spellings.out",
        "flame /folded/suffixes.folded --name-style simple",
        "flame --tree /json/unsorted.trace.json --base /json/overlap.trace.json",
        "graph /callgrind/rec.out --max-nodes 3",
        "html /callgrind/threads-sep.out-02 /callgrind/threads-sep.out-03",
        "html /pprof/labels.pb --base /pprof/inlined-lines.pb",
        "html /jfr/odd-layout.jfr",
        "html /perf/unwound.data --symfs /symfs",
        "diff --markdown /callgrind/rec.out /callgrind/rec-recs1.out",
        "latency /xray/fdr-ring.xray.zst --instr-map /mill.yaml",
        "latency /json/overlap.trace.json --time 10%..",
        "timeline /xray/basic-v1.xray /xray/basic-v1.xray --threads --time ..90%",
        "diff /perf/period-weights.txt --base-time ..50% --time 50%..",
        "convert --to trace /jfr/odd-layout.jfr --fold-recursion",
        "convert --to speedscope --time-order /json/cpu-profile-events.trace.json",
        "html /json/unsorted.trace.json /json/overlap.trace.json",
        "merge /callgrind/cg-rec.out /callgrind/cg-rec.out /callgrind/cg-rec.out",
        "merge /callgrind/rec-bb.out /callgrind/rec.out",
        "merge /xray/basic-v1.xray /xray/prof-throws.xray /xray/small.trace.yaml",
        "convert --to pprof /json/mixed-units.speedscope.json /json/cpu-profile-events.trace.json",
        "convert --to speedscope /pprof/mutex-a.pb.gz",
        "merge --hide runtime /pprof/mutex-a.pb.gz /pprof/inlined-lines.pb",
        "report /memory/odd.heaptrack /memory/ad-hoc.dhat.json /memory/xtree.ms.gz",
        "timeline /memory/odd.heaptrack /memory/timed.massif --time 10%..",
        "timeline /memory/odd.massif",
        "html /memory/minimal.heaptrack",
        "report /memory/small.tc.heap /memory/small.je.heap /memory/small.prof",
        "report /pstats/region-3.13.pstats /gprof/mill-bsd.txt /stack-dumps/stackprof-graph.json",
        "report /firefox/tracing-ms.json /firefox/gecko-symfs.json --symfs /symfs --by thread",
        "tree /stack-dumps/bpftrace-debug-info.txt /stack-dumps/stackprof-raw.json --threads",
        "tree /stack-dumps/bcc-offcputime.txt /stack-dumps/dtrace-keys.txt --threads",
        ("diff --runs /runs/same-1.folded.zst /runs/same-2.folded.zst "
         "--base /runs/base-1.folded.zst --base /runs/base-2.folded.zst"),
        "convert --to folded /callgrind/go-pprof-call-tree.out",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        fail_in_turn(run_line, lines[i]);
}

static bool ignore_stack(void *context, const quern_stack_costs *costs)
{
    (void)context, (void)costs;
    return true;
}

static quern_error *use_library(const char *text)
{
    SCOPED_PROFILE(profile);
    uint32_t path;
    TRY(quern_profile_read_memory(&profile, "text", text, strlen(text), NULL));
    TRY(quern_path_intern(&profile, &(quern_function){"f"}, 1, &path));
    TRY(quern_path_add(&profile, path, 7, 1, (int64_t[]){5}));
    TRY(quern_profile_merge(&profile, &profile, QUERN_MERGE_BY_STACK));
    TRY(quern_profile_walk_stacks(&profile, ignore_stack, NULL));
    return quern_profile_write(&profile, OUTPUT, "callgrind", NULL);
}

struct results {
    quern_profile *part;
    quern_table *tables[6];
    quern_comparison *comparison;
    quern_buffer buffer;
};

static void results_free(struct results *results)
{
    quern_profile_free(results->part);
    for (size_t i = 0; i < COUNT_OF(results->tables); i++)
        quern_table_free(results->tables[i]);
    quern_comparison_free(results->comparison);
    quern_buffer_free(&results->buffer);
}

static quern_error *ask_library(const char *path)
{
    SCOPED_PROFILE(profile);
    SCOPED(results_free) struct results results = {0};
    quern_selection selection = {.times = (const char *[]){"10%..", NULL},
                                 .rename_functions = (const char *[]){"s/a/ /", NULL}};
    TRY(quern_profile_read(&profile, path,
                           &(quern_read_options){.threads = 1, .timing = QUERN_TIMING_EXACT}));
    TRY(quern_profile_select(&profile, &selection, NULL, NULL, &results.part));
    TRY(quern_profile_costs(results.part, QUERN_BY_THREAD, &results.tables[0]));
    TRY(quern_profile_calls(results.part, NULL, QUERN_CALLERS, &results.tables[1]));
    TRY(quern_profile_stacks(results.part, &results.tables[2]));
    TRY(quern_profile_timeline(results.part, 2, true, &results.tables[3]));
    const quern_profile *runs[] = {&profile, results.part};
    TRY(quern_compare(runs, 2, runs, 1, &(quern_compare_options){.runs = true},
                      &results.comparison));
    TRY(quern_comparison_gates(results.comparison, &results.tables[4]));
    TRY(quern_comparison_rows(results.comparison, &results.tables[5]));
    for (size_t i = 0; i < 2; i++) {
        SCOPED_PROFILE(copy);
        quern_buffer_free(&results.buffer);
        TRY(quern_profile_write(results.part, NULL, i ? "callgrind" : "pprof",
                                &(quern_write_options){.buffer = &results.buffer}));
        TRY(quern_profile_read_memory(&copy, "copy", results.buffer.bytes, results.buffer.size,
                                      &(quern_read_options){.threads = 1}));
    }
    return quern_comparison_write(results.comparison, OUTPUT, "text", NULL);
}

TEST(the_public_functions)
{
    fail_in_turn(ask_library, TEST_DATA "/perf/period-weights.txt");
    fail_in_turn(use_library, "main;f 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_and_every_format),
        cmocka_unit_test(the_public_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
