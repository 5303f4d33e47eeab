// Waiting for another thread, but not for long.
#pragma once

#include <errno.h>
#include <semaphore.h>
#include <stdbool.h>
#include <time.h>

/// Returns false if there was no post within `milliseconds`, or a signal came first.
static inline bool wait_for_post(sem_t *semaphore, long milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + milliseconds * 1000000;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    return !sem_timedwait(semaphore, &deadline) || (errno != ETIMEDOUT && errno != EINTR);
}
