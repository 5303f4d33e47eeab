// Runs jobs on several threads and joins their results in the order they were taken, so that
// the outcome does not depend on the number of threads.
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { MAX_WORKERS = 64 };

/// Ends a worker's state in an array of them. Workers that write to one cache line slow each other.
struct worker_gap {
    char bytes[128];
};

/// Each worker, numbered from 0, repeats take, work, join on state of its own. A worker is
/// not tied to a thread.
struct job_steps {
    /// One worker at a time. Returns false when no job is left.
    bool (*take)(void *context, size_t worker);
    /// Side by side with any other step. May be NULL.
    void (*work)(void *context, size_t worker);
    /// One worker at a time, in order. After an error no further job is joined.
    quern_error *(*join)(void *context, size_t worker);
    /// Workers beyond those asked for, if that is several. With them a thread goes on while its job
    /// awaits its turn.
    size_t spare_workers;
};

/// Uses a thread for each worker, the calling one among them, but no more than there are
/// processors. Threads that cannot be started are done without.
MUST_USE quern_error *workers_run(const struct job_steps *steps, void *context, size_t workers);

/// Starts jobs 0 to `count` - 1 in order, for those of uneven length that need no joining. The
/// error is that of the first job that fails. 0 workers mean one per processor.
MUST_USE quern_error *workers_run_each(quern_error *(*run)(void *context, size_t job),
                                       void *context, size_t count, size_t workers);

/// The number of processors that this process can use, at most MAX_WORKERS.
size_t workers_available(void);
