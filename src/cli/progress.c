#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/waiting.h"
#include "render/quantity.h"

enum { FIRST_DELAY_MS = 500, DELAY_MS = 100, BAR_WIDTH = 24 };

static void draw(const struct progress *progress)
{
    uint64_t bytes = progress->bytes, in_all = progress->bytes_in_all;
    char line[256], *at = stpcpy(line, "\rReading ");
    if (in_all) {
        int percent = (int)(MIN(bytes, in_all) * 100 / in_all);
        for (int i = 0; i < BAR_WIDTH; i++)
            at = stpcpy(at, i < percent * BAR_WIDTH / 100 ? "█" : "░");
        snprintf(at, sizeof " 100% ", " %3d%% ", percent);
    }
    (void)fprintf(stderr, "%s %s", line, bytes_text((int64_t)bytes).text);
    if (progress->files_in_all > 1)
        (void)fprintf(stderr, ", %s of %s files", count_text((int64_t)progress->files).text,
                      count_text((int64_t)progress->files_in_all).text);
    (void)fputs("\033[K", stderr);
}

static void *tick(void *argument)
{
    struct progress_bar *bar = argument;
    if (wait_for_post(&bar->done, FIRST_DELAY_MS))
        return NULL;
    do
        draw(&bar->progress);
    while (!wait_for_post(&bar->done, DELAY_MS));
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
