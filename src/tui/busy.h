// A notice on the bottom line, which appears once work has taken longer than a key should.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "tui/screen.h"

/// Nothing else may draw between its start and its stop.
struct busy_notice {
    const struct screen *screen;
    const char *subject; ///< Such as "Flame".
    pthread_t thread;
    sem_t done;
    bool is_running;
};

void busy_notice_start(struct busy_notice *notice);
void busy_notice_stop(struct busy_notice *notice);
