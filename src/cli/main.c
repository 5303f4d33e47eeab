#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/pages.h"
#include "cli/command.h"

/// Fresh pages are costly. So freed memory is kept for reuse, the heap grows in large steps, and
/// its first step gets huge pages.
static void tune_allocator(void)
{
#ifdef M_TOP_PAD
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, 40 << 20);
    void *volatile growth = malloc(256 << 10);
    prefer_huge_pages(start, (size_t)((char *)sbrk(0) - start));
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    free(growth);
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
