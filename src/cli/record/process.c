#include "cli/record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "model/timeline.h"

enum { EXIT_NOT_RUN = 127 };

void supervisor_start(struct supervisor *supervisor)
{
    static const int passed_on[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
    sigemptyset(&supervisor->held);
    sigaddset(&supervisor->held, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        struct sigaction action;
        if (!sigaction(passed_on[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&supervisor->held, passed_on[i]);
    }
    // A profiler that dies must not take quern with it.
    sigaddset(&supervisor->held, SIGPIPE);
    sigprocmask(SIG_BLOCK, &supervisor->held, &supervisor->before);
    supervisor->is_started = true;
}

/// Returns false if none came in time. NULL waits for ever.
static bool take_signal(struct supervisor *supervisor, const struct timespec *patience,
                        siginfo_t *signal)
{
    int number = sigtimedwait(&supervisor->held, signal, patience);
    supervisor->is_interrupted |=
        number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP;
    return number > 0;
}

void supervisor_stop(struct supervisor *supervisor)
{
    siginfo_t signal;
    if (!supervisor->is_started)
        return;
    while (take_signal(supervisor, &(struct timespec){0}, &signal))
        continue;
    sigprocmask(SIG_SETMASK, &supervisor->before, NULL);
    supervisor->is_started = false;
}

static bool become_helper(const struct process_settings *settings)
{
    int output = settings->standard_output > 0 ? settings->standard_output : settings->log;
    for (size_t i = 0; i < COUNT_OF(settings->passed); i++)
        if (settings->passed[i] > 0 && fcntl(settings->passed[i], F_SETFD, 0))
            return false;
    return !setpgid(0, 0) && !prctl(PR_SET_PDEATHSIG, SIGINT) &&
           signal(SIGINT, SIG_DFL) != SIG_ERR && dup2(output, STDOUT_FILENO) >= 0 &&
           dup2(settings->log, STDERR_FILENO) >= 0;
}

static bool set_variables(const char *const *variables)
{
    for (; variables && *variables; variables++)
        if (putenv((char *)*variables))
            return false;
    return true;
}

/// It tells through the gate why it could not run. Running closes the gate instead.
static _Noreturn void run_when_released(int gate, const struct supervisor *supervisor,
                                        const struct process_settings *settings)
{
    char byte;
    if (read(gate, &byte, 1) != 1)
        _exit(EXIT_NOT_RUN);
    if (dup2(settings->standard_input, STDIN_FILENO) >= 0 && set_variables(settings->variables) &&
        (settings->log <= 0 || become_helper(settings))) {
        (void)signal(SIGXFSZ, SIG_DFL);
        sigprocmask(SIG_SETMASK, &supervisor->before, NULL);
        execvp(settings->arguments[0], (char *const *)settings->arguments);
    }
    int code = errno;
    send(gate, &code, sizeof code, MSG_NOSIGNAL);
    _exit(EXIT_NOT_RUN);
}

quern_error *process_create(struct process *process, const struct supervisor *supervisor,
                            const struct process_settings *settings)
{
    int ends[2];
    *process = (struct process){.name = settings->arguments[0]};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return error_system(process->name, "run", errno);
    pid_t id = fork();
    int code = errno;
    if (!id) {
        close(ends[0]);
        run_when_released(ends[1], supervisor, settings);
    }
    close(ends[1]);
    process->gate = ends[0];
    process->id = MAX(id, 0);
    return id < 0 ? error_system(process->name, "run", code) : NULL;
}

quern_error *process_release(struct process *process)
{
    int code = 0;
    bool has_failed =
        write(process->gate, "", 1) == 1 && read(process->gate, &code, sizeof code) > 0;
    descriptor_close(&process->gate);
    return has_failed ? error_system(process->name, "run", code) : NULL;
}

static bool has_ended(struct process *process, int flags)
{
    if (process->id && waitpid(process->id, &process->status, flags) > 0)
        process->id = 0;
    return !process->id;
}

void process_wait(struct process *process, struct supervisor *supervisor)
{
    for (siginfo_t signal; !has_ended(process, WNOHANG);) {
        // The terminal's own signals go to the whole group, and so the program has them already.
        if (take_signal(supervisor, NULL, &signal) && signal.si_code == SI_USER &&
            signal.si_pid != getpid() && signal.si_pid != process->id)
            kill(process->id, signal.si_signo);
    }
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

void process_watch(struct process *process, struct supervisor *supervisor, int64_t nanoseconds)
{
    siginfo_t signal;
    for (int64_t start = now(); !has_ended(process, WNOHANG) && !supervisor->is_interrupted;) {
        int64_t left = nanoseconds - (now() - start);
        struct timespec patience = {left / NANOSECONDS_PER_SECOND, left % NANOSECONDS_PER_SECOND};
        if (nanoseconds && left <= 0)
            return;
        take_signal(supervisor, nanoseconds ? &patience : NULL, &signal);
    }
}

void process_end(struct process *process, int number)
{
    if (process->id)
        kill(process->id, number);
    has_ended(process, 0);
}

void process_free(struct process *process)
{
    descriptor_close(&process->gate);
    process_end(process, SIGKILL);
}

static bool may_run(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

quern_error *find_program(const char *name, struct arena *arena, const char **path)
{
    const char *folders = getenv("PATH");
    *path = strchr(name, '/') && may_run(name) ? name : NULL;
    for (struct span rest = span_of(folders ? folders : "/bin:/usr/bin");
         rest.size && !*path && !strchr(name, '/');) {
        struct span folder = span_take_until(&rest, ':'), candidate;
        TRY(arena_format(arena, &candidate, "%.*s%s%s", (int)folder.size, folder.data,
                         folder.size ? "/" : "./", name));
        *path = may_run(candidate.data) ? candidate.data : NULL;
    }
    return NULL;
}

void descriptor_close(int *descriptor)
{
    if (*descriptor > 0)
        close(*descriptor);
    *descriptor = 0;
}
