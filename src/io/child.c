#include "io/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/target.h"

/// The child's input and errors are files in memory, so neither side can block on them.
struct child {
    pid_t process; ///< 0 once it has been waited for.
    int descriptors[3];
    char program[64];
};

/// What waitpid() leaves if the process ignores SIGCHLD.
enum { STATUS_UNKNOWN = -1 };

static int wait_for(struct child *child)
{
    int status = STATUS_UNKNOWN;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    child->process = 0;
    return status;
}

static quern_error *read_log(int log, byte_array *text)
{
    char part[4096];
    for (ssize_t size; (size = pread(log, part, sizeof part, (off_t)text->count)) > 0;) {
        for (ssize_t i = 0; i < size; i++)
            part[i] = part[i] ? part[i] : ' ';
        TRY(bytes_append(text, (struct span){part, (size_t)size}));
    }
    return NULL;
}

quern_error *quote_log(int log, const char *skipped, byte_array *quote)
{
    SCOPED(array_free) byte_array text = {0};
    TRY(read_log(log, &text));
    for (struct span rest = span_trim_start(bytes_span(&text)); rest.size;) {
        struct span line = span_trim_end(span_take_until(&rest, '\n'));
        if (!line.size || (skipped && span_starts_with(line, span_of(skipped))))
            continue;
        TRY(bytes_append(quote, quote->count ? SPAN(ERROR_LIST_ITEM) : SPAN(": ")));
        TRY(bytes_append(quote, line));
    }
    return array_push(quote, '\0');
}

quern_error *child_quote_errors(const struct input *input, const char *skipped, byte_array *quote)
{
    const struct child *child = input->state;
    return quote_log(child->descriptors[STDERR_FILENO], skipped, quote);
}

static quern_error *explain_failure(const struct child *child, int status)
{
    SCOPED(array_free) byte_array said = {0};
    TRY(quote_log(child->descriptors[STDERR_FILENO], NULL, &said));
    if (status == STATUS_UNKNOWN)
        return error_new("cannot tell whether %s succeeded, since SIGCHLD is ignored%s",
                         child->program, said.items);
    if (WIFSIGNALED(status))
        return error_new("%s was ended by signal %d%s", child->program, WTERMSIG(status),
                         said.items);
    return error_new("%s failed%s", child->program, said.items);
}

static size_t produce_from_child(struct input *input, char *bytes, size_t room)
{
    struct child *child = input->state;
    ssize_t size;
    do
        size = read(child->descriptors[STDOUT_FILENO], bytes, room);
    while (size < 0 && errno == EINTR);
    if (size < 0)
        input->fault = error_system(child->program, "read its output", errno);
    int status = size ? 0 : wait_for(child);
    if (status)
        input->fault = error_at(explain_failure(child, status), "%s", input->name);
    return (size_t)MAX(size, 0);
}

static void release_child(void *state)
{
    struct child *child = state;
    for (size_t i = 0; i < COUNT_OF(child->descriptors); i++)
        if (child->descriptors[i] >= 0)
            close(child->descriptors[i]);
    if (child->process) {
        kill(child->process, SIGKILL);
        wait_for(child);
    }
    free(child);
}

/// Returns 0 or an errno value.
static int spawn(struct child *child, const char *const *arguments)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return errno;
    child->descriptors[STDOUT_FILENO] = ends[0];
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3 && !code; i++)
        code = posix_spawn_file_actions_adddup2(
            &actions, i == STDOUT_FILENO ? ends[1] : child->descriptors[i], i);
    if (!code)
        code = posix_spawnp(&child->process, arguments[0], &actions, NULL, (char *const *)arguments,
                            environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return code;
}

quern_error *input_open_child(struct input *input, const char *name,
                              const struct child_command *command)
{
    const char *program = command->arguments[0];
    struct child *child = malloc(sizeof *child);
    *input = (struct input){
        .name = name, .produce = produce_from_child, .release = release_child, .state = child};
    if (!child)
        return error_no_memory();
    *child = (struct child){.descriptors = {memfd_create("input", MFD_CLOEXEC), -1,
                                            memfd_create("errors", MFD_CLOEXEC)}};
    strncat(child->program, program, sizeof child->program - 1);
    if (child->descriptors[STDIN_FILENO] < 0 || child->descriptors[STDERR_FILENO] < 0)
        return error_system(program, "run", errno);
    TRY(target_write(
        &(struct target){.descriptor = child->descriptors[STDIN_FILENO], .name = program},
        command->standard_input));
    lseek(child->descriptors[STDIN_FILENO], 0, SEEK_SET);
    int code = spawn(child, command->arguments);
    if (code == ENOENT)
        return error_at(error_new("this needs the program %s, which is not on the PATH; install "
                                  "it, as with 'apt install %s'",
                                  program, command->package),
                        "%s", name);
    return code ? error_system(program, "run", code) : NULL;
}
