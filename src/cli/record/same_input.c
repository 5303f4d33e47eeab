#include "cli/record/same_input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/retry.h"

quern_error *same_input_open(struct same_input *input)
{
    struct stat status;
    input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (fstat(STDIN_FILENO, &status) || !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return NULL;
    input->kept = memfd_create("input", MFD_CLOEXEC);
    return input->kept < 0 ? error_system("standard input", "keep", errno) : NULL;
}

/// The feeder can be ended only while it waits, so no byte is lost between reading and keeping.
static bool keep_more(int kept, char *bytes, size_t room)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &all, NULL);
    ssize_t size;
    do {
        ppoll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, NULL, &none);
        size = read(STDIN_FILENO, bytes, room);
    } while (size < 0 && errno == EAGAIN);
    bool is_kept = size > 0 && write(kept, bytes, (size_t)size) == size;
    sigprocmask(SIG_SETMASK, &none, NULL);
    return is_kept;
}

static _Noreturn void feed(int kept, int pipe)
{
    char bytes[1 << 16];
    sigset_t none;
    sigemptyset(&none);
    (void)signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (off_t sent = 0;;) {
        ssize_t size = pread(kept, bytes, sizeof bytes, sent);
        if (size > 0 ? (size = write(pipe, bytes, (size_t)size)) < 0
                     : size < 0 || !keep_more(kept, bytes, sizeof bytes))
            _exit(0);
        sent += size;
    }
}

static void stop_feeding(struct same_input *input)
{
    descriptor_close(&input->descriptor);
    process_end(&input->feeder, SIGTERM);
}

quern_error *same_input_rewind(struct same_input *input)
{
    int ends[2];
    if (input->start >= 0)
        lseek(STDIN_FILENO, input->start, SEEK_SET);
    if (!input->kept)
        return NULL;
    stop_feeding(input);
    if (pipe2(ends, O_CLOEXEC))
        return error_system("standard input", "pass on", errno);
    pid_t id = fork();
    int code = errno;
    if (!id) {
        close(ends[0]);
        feed(input->kept, ends[1]);
    }
    close(ends[1]);
    input->descriptor = ends[0];
    input->feeder.id = MAX(id, 0);
    return id < 0 ? error_system("standard input", "pass on", code) : NULL;
}

void same_input_close(struct same_input *input)
{
    stop_feeding(input);
    descriptor_close(&input->kept);
}
