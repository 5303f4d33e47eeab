// Every worker, the calling thread among them, repeats three steps. It takes a job under a lock,
// which numbers the job. It does the work with no lock. Then it waits until `turn` reaches that
// number, joins the result and passes the turn on. After a failure no job is taken or joined.
#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/array.h"

// A turn usually comes sooner than a sleeping thread would wake.
enum { YIELDS_BEFORE_SLEEP = 400, STACK_SIZE = 512 << 10 };

struct team {
    const struct job_steps *steps;
    void *context;
    pthread_mutex_t take_lock, turn_lock;
    pthread_cond_t turn_passed;
    size_t taken;
    atomic_size_t turn;
    atomic_bool failed;
    quern_error *error;
    cpu_set_t processors; ///< Empty if they are not known.
};

struct worker {
    struct team *team;
    size_t number;
    pthread_t thread;
};

static bool take_job(struct team *team, size_t worker, size_t *job)
{
    int tries = 0;
    while (tries < YIELDS_BEFORE_SLEEP && pthread_mutex_trylock(&team->take_lock)) {
        sched_yield();
        tries++;
    }
    if (tries == YIELDS_BEFORE_SLEEP)
        pthread_mutex_lock(&team->take_lock);
    bool took = !team->failed && team->steps->take(team->context, worker);
    *job = team->taken;
    team->taken += took;
    pthread_mutex_unlock(&team->take_lock);
    return took;
}

static void await_turn(struct team *team, size_t job)
{
    for (int tries = 0; tries < YIELDS_BEFORE_SLEEP; tries++) {
        if (team->turn == job)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&team->turn_lock);
    while (team->turn != job)
        pthread_cond_wait(&team->turn_passed, &team->turn_lock);
    pthread_mutex_unlock(&team->turn_lock);
}

static void pass_turn(struct team *team)
{
    pthread_mutex_lock(&team->turn_lock);
    team->turn++;
    pthread_cond_broadcast(&team->turn_passed);
    pthread_mutex_unlock(&team->turn_lock);
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct team *team = worker->team;
    for (size_t job; take_job(team, worker->number, &job);) {
        team->steps->work(team->context, worker->number);
        await_turn(team, job);
        if (!team->error)
            team->error = team->steps->join(team->context, worker->number);
        team->failed = team->error != NULL;
        pass_turn(team);
    }
    return NULL;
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
    const struct team *team = ((struct worker *)argument)->team;
    if (CPU_COUNT(&team->processors))
        sched_setaffinity(0, sizeof team->processors, &team->processors);
    return run_worker(argument);
}

quern_error *workers_run(const struct job_steps *steps, void *context, size_t workers)
{
    struct team team = {
        .steps = steps,
        .context = context,
        .take_lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
    };
    struct worker crew[MAX_WORKERS] = {{.team = &team}};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (workers > 1)
        start_elsewhere(&team, &attributes);
    size_t started = 1;
    for (; started < MIN(workers, MAX_WORKERS); started++) {
        crew[started] = (struct worker){.team = &team, .number = started};
        if (pthread_create(&crew[started].thread, &attributes, run_thread, &crew[started]))
            break;
    }
    pthread_attr_destroy(&attributes);
    run_worker(&crew[0]);
    while (--started)
        pthread_join(crew[started].thread, NULL);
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
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors))
        return 1;
    return MIN((size_t)CPU_COUNT(&processors), MAX_WORKERS);
}
