#include "cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "render/quantity.h"

enum { FIRST_DELAY_MS = 500, DELAY_MS = 100, BAR_WIDTH = 24 };

/// Returns false if the work ends within `milliseconds`.
static bool is_still_working(struct progress_bar *bar, long milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + milliseconds * 1000000;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;
    return sem_timedwait(&bar->done, &deadline) && (errno == ETIMEDOUT || errno == EINTR);
}

static void draw(const struct progress *progress)
{
    uint64_t bytes = progress->bytes_read, in_all = progress->bytes_in_all;
    char line[256], *at = stpcpy(line, "\rReading ");
    if (in_all) {
        int percent = (int)(MIN(bytes, in_all) * 100 / in_all);
        for (int i = 0; i < BAR_WIDTH; i++)
            at = stpcpy(at, i < percent * BAR_WIDTH / 100 ? "█" : "░");
        snprintf(at, sizeof " 100% ", " %3d%% ", percent);
    }
    (void)fprintf(stderr, "%s %s", line, bytes_text((int64_t)bytes).text);
    if (progress->files_in_all > 1)
        (void)fprintf(stderr, ", %s of %s files", count_text((int64_t)progress->files_read).text,
                      count_text((int64_t)progress->files_in_all).text);
    (void)fputs("\033[K", stderr);
}

static void *tick(void *argument)
{
    struct progress_bar *bar = argument;
    if (!is_still_working(bar, FIRST_DELAY_MS))
        return NULL;
    do
        draw(&bar->progress);
    while (is_still_working(bar, DELAY_MS));
    (void)fputs("\r\033[K", stderr);
    return NULL;
}

struct progress *progress_bar_start(struct progress_bar *bar)
{
    bar->is_running = isatty(STDERR_FILENO) && !sem_init(&bar->done, 0, 0) &&
                      !pthread_create(&bar->thread, NULL, tick, bar);
    return bar->is_running ? &bar->progress : NULL;
}

void progress_bar_stop(struct progress_bar *bar)
{
    if (!bar->is_running)
        return;
    sem_post(&bar->done);
    pthread_join(bar->thread, NULL);
    sem_destroy(&bar->done);
    bar->is_running = false;
}
