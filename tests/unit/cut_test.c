// Cuts a sample of each format at every length. What is left must be refused by name, or give a
// part of the whole.
#include <stdio.h>
#include <unistd.h>

#include "analysis/views/breakdown.h"
#include "model/events.h"
#include "query/load.h"
#include "unit/support.h"

struct specimen {
    const char *name;
    /// A caller gets the cost of the callees that were cut off, so only totals can be compared.
    bool moves_costs;
    /// Up to here it is a sound file of another content, such as the folded stack "app 71".
    uint16_t first_record;
    /// What is live at an earlier time is no part of what is live later.
    bool has_levels;
};

struct read {
    quern_profile profile;
    struct breakdown functions;
};

static void read_free(struct read *read)
{
    breakdown_free(&read->functions);
    profile_clear(&read->profile);
}

static bool is_accepted(struct read *read, struct span bytes, bool salvages)
{
    struct load_settings settings = {.read.salvage = salvages, .workers = 1};
    read_free(read);
    quern_error *error = load_memory(&read->profile, "cut", bytes, &settings);
    if (error) {
        assert_memory_equal(error->message, "cut:", 4);
        quern_error_free(error);
        return false;
    }
    assert_succeeds(breakdown_make(&read->functions, &read->profile, BY_FUNCTION));
    return true;
}

static int64_t self_cost(const struct read *read, struct span function, size_t event)
{
    int64_t sum = 0;
    for (size_t i = 0; event != NO_INDEX && i < read->functions.rows.count; i++)
        if (span_equals(read->functions.rows.items[i].name, function))
            sum += read->functions.rows.items[i].self[event];
    return sum;
}

static bool is_part(const struct read *part, const struct read *whole, struct specimen sample)
{
    for (size_t event = 0; event < event_count(&part->profile); event++) {
        if (sample.has_levels && event_kind(&part->profile, event) != EVENT_SUM)
            continue;
        uint32_t same = event_find(&whole->profile, event_name(&part->profile, event));
        if (part->profile.totals.items[event] >
            (same == NO_INDEX ? 0 : whole->profile.totals.items[same]))
            return false;
        for (size_t i = 0; !sample.moves_costs && i < part->functions.rows.count; i++) {
            // A sample that has lost all its frames is sound too.
            struct span name = part->functions.rows.items[i].name;
            if (!span_is(name, "[unknown]") &&
                self_cost(part, name, event) > self_cost(whole, name, same))
                return false;
        }
    }
    return true;
}

static void cut_everywhere(struct specimen sample)
{
    SCOPED(read_free) struct read whole = {0};
    SCOPED(read_free) struct read part = {0};
    char buffer[1 << 16];
    FILE *file = fopen(sample.name, "rbe");
    assert_non_null(file);
    struct span bytes = {buffer, fread(buffer, 1, sizeof buffer, file)};
    assert_int_equal(fclose(file), 0);
    assert_true(is_accepted(&whole, bytes, false));
    for (size_t size = 0; size < bytes.size; size++)
        for (int salvages = 0; salvages < 2; salvages++)
            if (is_accepted(&part, span_first(bytes, size), salvages) &&
                size >= sample.first_record && !is_part(&part, &whole, sample))
                fail_msg("%s, %zu bytes: it has costs that the whole lacks", sample.name, size);
}

TEST(a_cut_file_is_refused_or_gives_a_part_of_the_whole)
{
    static const struct specimen samples[] = {
        {"callgrind/rec.out"},
        {"callgrind/cg-rec.out"},
        {"callgrind/xdebug.out.gz"},
        {"callgrind/yappi.out"},
        {"folded/stackcollapse-perf.folded"},
        {"perf/period-weights.txt", .first_record = 80},
        {"perf/source-lines.txt", true, 140},
        {"perf/unwound.data"},
        {"pprof/labels.pb"},
        {"pprof/mutex-a.pb.gz"},
        {"jfr/minimal.jfr"},
        {"json/hit-counts-only.cpuprofile"},
        {"json/identical-spans.trace.json", true},
        {"json/no-closing-bracket.trace.json"},
        {"json/mixed-units.speedscope.json"},
        {"xray/basic-v1.xray"},
        {"xray/fdr-plain.xray"},
        {"xray/fdr-ring.xray.zst"},
        {"xray/prof-plain.xray", true},
        {"xray/small.trace.yaml"},
        {"memory/odd.heaptrack", .first_record = 12, .has_levels = true},
        {"memory/odd.massif", .has_levels = true},
        {"memory/rust.dhat.json"},
        {"memory/small.tc.heap", true, 48},
        {"memory/small.je.heap", true},
        {"memory/small.prof", true},
        {"pstats/region-3.13.pstats"},
        {"gprof/mill-bsd.txt", true, 30},
        {"firefox/tracing-ms.json"},
        {"firefox/gecko-symfs.json"},
        {"stack-dumps/bpftrace-debug-info.txt", .first_record = 20},
        {"stack-dumps/bcc-offcputime.txt", .first_record = 200},
        {"stack-dumps/dtrace-keys.txt", .first_record = 250},
        {"stack-dumps/stackprof-raw.json"},
    };
    assert_int_equal(chdir(TEST_DATA), 0);
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        cut_everywhere(samples[i]);
}

TEST(a_file_that_shrinks_while_it_is_read_is_refused)
{
    FILE *file = fopen("shrinking", "we");
    assert_non_null(file);
    for (int line = 0; line < 100000; line++)
        assert_true(fputs("main 1\n", file) >= 0);
    assert_int_equal(fclose(file), 0);

    SCOPED_PROFILE(profile);
    SCOPED(input_close) struct input input = {0};
    assert_succeeds(input_open(&input, "shrinking", NULL));
    assert_int_equal(truncate("shrinking", 7 * 50000), 0);
    assert_int_equal(unlink("shrinking"), 0);
    assert_fails_with(
        format_read(&(struct reading){&input, &profile, &(struct read_settings){0}, 2}, NULL,
                    &(struct format_states){0}),
        "shrank");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_shrinks_while_it_is_read_is_refused),
        cmocka_unit_test(a_cut_file_is_refused_or_gives_a_part_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
