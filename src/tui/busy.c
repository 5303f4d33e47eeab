#include "tui/busy.h"

#include <signal.h>

#include "base/waiting.h"

enum { FIRST_DELAY_MS = 25, SECOND_MS = 1000 };

/// The handler of a suspend draws too, so it has to run on the thread that may be drawing.
static void mask_suspend(int how)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    pthread_sigmask(how, &stop, NULL);
}

static void *show(void *argument)
{
    struct busy_notice *notice = argument;
    const struct screen *screen = notice->screen;
    mask_suspend(SIG_UNBLOCK);
    for (int seconds = 0; !wait_for_post(&notice->done, seconds ? SECOND_MS : FIRST_DELAY_MS);
         seconds++) {
        char text[64];
        snprintf(text, sizeof text, " Building the view %s… %.0d%s", notice->subject, seconds,
                 seconds ? " s" : "");
        struct area line = {0, screen->height - 1, screen->width, 1};
        screen_fill(screen, line, (struct look){0}, " ");
        screen_put(screen, 0, line.y, line.width, (struct look){COLOR_BOLD}, span_of(text));
        screen_show();
    }
    return NULL;
}

void busy_notice_start(struct busy_notice *notice)
{
    mask_suspend(SIG_BLOCK);
    notice->is_running =
        !sem_init(&notice->done, 0, 0) && !pthread_create(&notice->thread, NULL, show, notice);
}

void busy_notice_stop(struct busy_notice *notice)
{
    if (notice->is_running) {
        sem_post(&notice->done);
        pthread_join(notice->thread, NULL);
        sem_destroy(&notice->done);
    }
    mask_suspend(SIG_UNBLOCK);
}
