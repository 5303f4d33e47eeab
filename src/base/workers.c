// A job passes through three steps in the state of one worker, but any thread may do any step that
// is due. So a thread never waits for its turn: whichever finishes the oldest job joins it, and the
// finished jobs after it. On a busy machine, a thread that has a processor goes on alone, unless
// another lost its own in the middle of a job. After a failure no job is taken or joined.
#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "base/array.h"
#include "base/processors.h"

/// Waking a thread takes about as long as a whole step, so one thread spins for a few steps first.
/// Yielding instead would give a busy neighbour the processor for a whole time slice.
enum { SPIN_NANOSECONDS = 2000000, STACK_SIZE = 512 << 10 };

struct team {
    const struct job_steps *steps;
    void *context;
    cpu_set_t processors; ///< Empty if they are not known.

    pthread_mutex_t lock; ///< Guards what follows. No step runs under it.
    pthread_cond_t changed;
    atomic_size_t changes;
    size_t sleepers;
    bool has_spinner;

    size_t idle[MAX_WORKERS], idle_count; ///< Workers without a job.
    size_t worker_of[MAX_WORKERS];        ///< By job, modulo MAX_WORKERS.
    bool is_finished[MAX_WORKERS];        ///< By worker.
    size_t taken, joined;
    bool is_taking, is_joining, is_exhausted;
    quern_error *error;
};

static bool can_take(const struct team *team)
{
    return !team->is_taking && !team->is_exhausted && team->idle_count;
}

static bool can_join(const struct team *team)
{
    return !team->is_joining && team->joined < team->taken &&
           team->is_finished[team->worker_of[team->joined % MAX_WORKERS]];
}

/// The threads that still hold jobs will see to the rest.
static bool is_over(const struct team *team)
{
    return team->is_exhausted && !can_join(team);
}

/// Lets go of the lock for a step, and calls on other threads if they have cause to wake.
static void leave_for_step(struct team *team)
{
    bool has_work = can_take(team) || can_join(team),
         wakes = has_work && !team->has_spinner && team->sleepers;
    team->changes += has_work;
    pthread_mutex_unlock(&team->lock);
    if (wakes)
        pthread_cond_signal(&team->changed);
}

static void take_and_work(struct team *team)
{
    size_t worker = team->idle[--team->idle_count];
    team->is_taking = true;
    leave_for_step(team);
    bool took = team->steps->take(team->context, worker);
    pthread_mutex_lock(&team->lock);
    team->is_taking = false;
    team->is_exhausted |= !took;
    if (!took)
        return;
    team->worker_of[team->taken++ % MAX_WORKERS] = worker;
    leave_for_step(team);
    if (team->steps->work)
        team->steps->work(team->context, worker);
    pthread_mutex_lock(&team->lock);
    team->is_finished[worker] = true;
}

static void join_oldest(struct team *team)
{
    size_t worker = team->worker_of[team->joined % MAX_WORKERS];
    quern_error *error = team->error;
    team->is_joining = true;
    leave_for_step(team);
    if (!error)
        error = team->steps->join(team->context, worker);
    pthread_mutex_lock(&team->lock);
    team->is_joining = team->is_finished[worker] = false;
    team->joined++;
    team->idle[team->idle_count++] = worker;
    team->error = error;
    team->is_exhausted |= error != NULL;
}

static int64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void await_change(struct team *team)
{
    size_t seen = team->changes;
    if (!team->has_spinner && CPU_COUNT(&team->processors) > 1) {
        team->has_spinner = true;
        pthread_mutex_unlock(&team->lock);
        for (int64_t end = nanoseconds_now() + SPIN_NANOSECONDS;
             team->changes == seen && nanoseconds_now() < end;)
            continue;
        pthread_mutex_lock(&team->lock);
        team->has_spinner = false;
    }
    if (team->changes != seen)
        return;
    team->sleepers++;
    pthread_cond_wait(&team->changed, &team->lock);
    team->sleepers--;
}

/// The other threads would rather take a job, so what is joined mostly stays in the caller's cache.
static void run_steps(struct team *team, bool is_caller)
{
    pthread_mutex_lock(&team->lock);
    while (!is_over(team)) {
        if (can_join(team) && (is_caller || !can_take(team)))
            join_oldest(team);
        else if (can_take(team))
            take_and_work(team);
        else
            await_change(team);
    }
    team->changes++;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->changed);
}

/// The scheduler may leave a new thread beside its parent for as long as a whole job takes.
static void start_elsewhere(struct team *team, pthread_attr_t *attributes)
{
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof team->processors, &team->processors))
        return;
    cpu_set_t others = team->processors;
    CPU_CLR(current, &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

static void *run_thread(void *argument)
{
    struct team *team = argument;
    if (CPU_COUNT(&team->processors))
        sched_setaffinity(0, sizeof team->processors, &team->processors);
    run_steps(team, false);
    return NULL;
}

quern_error *workers_run(const struct job_steps *steps, void *context, size_t workers)
{
    struct team team = {
        .steps = steps,
        .context = context,
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    workers = MIN(MAX(workers, 1), MAX_WORKERS);
    size_t states = workers > 1 ? MIN(workers + steps->spare_workers, MAX_WORKERS) : 1;
    for (size_t worker = states; worker--;)
        team.idle[team.idle_count++] = worker;

    pthread_t threads[MAX_WORKERS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (workers > 1)
        start_elsewhere(&team, &attributes);

    // More threads than processors would only keep each other waiting.
    size_t started = 0, wanted = workers > 1 ? workers_available() : 1;
    while (started + 1 < MIN(workers, wanted) &&
           !pthread_create(&threads[started], &attributes, run_thread, &team))
        started++;
    pthread_attr_destroy(&attributes);
    run_steps(&team, true);
    while (started)
        pthread_join(threads[--started], NULL);
    return team.error;
}

struct job_list {
    quern_error *(*run)(void *context, size_t job);
    void *context;
    size_t count;
    atomic_size_t next;
    ARRAY(quern_error *) errors;
};

/// A shift lasts until no job is left.
static bool take_shift(void *context, size_t worker)
{
    (void)worker;
    struct job_list *list = context;
    return list->next < list->count;
}

static void work_shift(void *context, size_t worker)
{
    (void)worker;
    struct job_list *list = context;
    for (size_t job; (job = list->next++) < list->count;)
        if ((list->errors.items[job] = list->run(list->context, job)))
            list->next = list->count;
}

static quern_error *end_shift(void *context, size_t worker)
{
    (void)context, (void)worker;
    return NULL;
}

quern_error *workers_run_each(quern_error *(*run)(void *context, size_t job), void *context,
                              size_t count, size_t workers)
{
    struct job_list list = {run, context, count};
    TRY(array_resize(&list.errors, count));
    quern_error *error = workers_run(&(struct job_steps){take_shift, work_shift, end_shift}, &list,
                                     MIN(workers ? workers : workers_available(), count));
    for (size_t job = 0; job < count; job++)
        error = error_first(error, list.errors.items[job]);
    array_free(&list.errors);
    return error;
}

size_t workers_available(void)
{
    return MIN(processors_available(), MAX_WORKERS);
}
