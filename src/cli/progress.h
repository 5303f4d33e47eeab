// A progress bar on standard error, which appears once work has taken half a second.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "io/input.h"

struct progress_bar {
    struct progress progress;
    pthread_t thread;
    sem_t done;
    bool is_running;
};

/// Returns the counters to advance, or NULL where standard error is no terminal.
struct progress *progress_bar_start(struct progress_bar *bar);
/// Wipes the bar. Accepts one that is zeroed.
void progress_bar_stop(struct progress_bar *bar);
