#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#include "base/processors.h"
#include "base/workers.h"
#include "unit/support.h"

enum { JOBS = 2000 };

struct numbers {
    size_t taken, joined, fails_at;
    size_t jobs[MAX_WORKERS], squares[MAX_WORKERS];
    bool is_in_order;
};

static bool take_number(void *context, size_t worker)
{
    struct numbers *numbers = context;
    numbers->jobs[worker] = numbers->taken;
    return numbers->taken++ < JOBS;
}

static void square_number(void *context, size_t worker)
{
    struct numbers *numbers = context;
    numbers->squares[worker] = numbers->jobs[worker] * numbers->jobs[worker];
    if (numbers->jobs[worker] % 97 == 0)
        usleep(300);
}

static quern_error *join_number(void *context, size_t worker)
{
    struct numbers *numbers = context;
    numbers->is_in_order &= numbers->squares[worker] == numbers->joined * numbers->joined;
    return ++numbers->joined == numbers->fails_at ? error_new("failed") : NULL;
}

TEST(jobs_are_joined_in_order_and_until_one_fails)
{
    for (size_t round = 0; round < 14; round++) {
        struct job_steps steps = {take_number, square_number, join_number,
                                  .spare_workers = round % 2 * 2};
        size_t workers = (size_t)1 << round / 2;
        struct numbers all = {.is_in_order = true}, some = {.fails_at = 700, .is_in_order = true};
        assert_succeeds(workers_run(&steps, &all, workers));
        assert_fails_with(workers_run(&steps, &some, workers), "failed");
        assert_true(all.is_in_order && some.is_in_order);
        assert_int_equal(all.joined, JOBS);
        assert_int_equal(some.joined, 700);
    }
}

/// Job 0 stands for a thread that has lost its processor: it ends only once job 1 has.
struct relay {
    size_t taken, jobs[2];
    sem_t second_is_done;
    pthread_t joiners[2];
};

static bool take_leg(void *context, size_t worker)
{
    struct relay *relay = context;
    relay->jobs[worker] = relay->taken;
    return relay->taken++ < 2;
}

static void run_leg(void *context, size_t worker)
{
    struct relay *relay = context;
    if (relay->jobs[worker]) {
        sem_post(&relay->second_is_done);
    } else {
        sem_wait(&relay->second_is_done);
        usleep(20000);
    }
}

static quern_error *join_leg(void *context, size_t worker)
{
    struct relay *relay = context;
    relay->joiners[relay->jobs[worker]] = pthread_self();
    return NULL;
}

TEST(a_thread_that_runs_joins_the_jobs_of_those_that_sleep)
{
    // On a busy machine the second thread may not have finished in time, so one success will do.
    bool has_joined_both = false;
    if (workers_available() < 2)
        skip();
    for (int round = 0; round < 200 && !has_joined_both; round++) {
        struct relay relay = {0};
        assert_int_equal(sem_init(&relay.second_is_done, 0, 0), 0);
        assert_succeeds(workers_run(&(struct job_steps){take_leg, run_leg, join_leg}, &relay, 2));
        has_joined_both = pthread_equal(relay.joiners[0], relay.joiners[1]);
        sem_destroy(&relay.second_is_done);
    }
    assert_true(has_joined_both);
}

static size_t quota_of(const char *membership)
{
    char path[256];
    (void)snprintf(path, sizeof path, TEST_DATA "/../unit/cgroups/%s", membership);
    return processors_in_quota(path, TEST_DATA "/../unit/cgroups/mount");
}

TEST(the_tightest_quota_holds)
{
    assert_int_equal(quota_of("without-quota"), SIZE_MAX);
    assert_int_equal(quota_of("under-a-slice"), 3); // The slice has 2.5 processors, the job 8.
    assert_int_equal(quota_of("version-1-container"), 1);
    assert_int_equal(quota_of("no-such-file"), SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_are_joined_in_order_and_until_one_fails),
        cmocka_unit_test(a_thread_that_runs_joins_the_jobs_of_those_that_sleep),
        cmocka_unit_test(the_tightest_quota_holds),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || workers_available() > 1 ? failures : TEST_SKIPPED;
}
