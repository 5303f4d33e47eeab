#include <malloc.h>
#include <signal.h>

#include "cli/command.h"

/// Fresh pages are costly, so freed memory is kept for reuse, and the heap grows in large steps.
static void tune_allocator(void)
{
#ifdef M_TOP_PAD
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

static void finish(struct run *run)
{
#ifdef QUERN_SANITIZED
    run_free(run);
#else
    // The exit frees the rest much faster.
    output_discard(&run->output);
#endif
}

int main(int count, char **words)
{
    tune_allocator();
    // A limit on file size is then a failed write like any other.
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);
    SCOPED(finish) struct run run = {0};
    quern_error *error = run_words(&run, count, words);
    if (!error) {
        show_warnings(&run);
        return (int)run.status;
    }
    tell("", error->message, 1);
    enum exit_status status = error->kind == ERROR_USAGE ? EXIT_BAD_USAGE : EXIT_FAILED;
    quern_error_free(error);
    return (int)status;
}
