// Recording with heaptrack. Its own script writes into the program's output, opens a window and
// dies of Ctrl+C, so quern starts its parts itself:
//
//     the program, with heaptrack's library -> a named pipe -> heaptrack_interpret -> gzip
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/record/tool.h"
#include "io/child.h"

/// The flags of a recorder.
enum { PRELOAD_VARIABLE, INTERPRETER };

bool wants_heaptrack_event(const struct options *options)
{
    return names_any_event(options, "peak-bytes peak-count alloc-bytes alloc-count leaked-bytes "
                                    "leaked-count temporary-count");
}

/// The script has their folders written into it, relative to its own.
static quern_error *find_part(struct arena *arena, const char *script, struct span text,
                              const char *variable, const char *name, const char **path)
{
    const char *at = span_search(text, span_of(variable));
    struct span rest = at ? span_between(at + strlen(variable), span_end(text)) : SPAN(""),
                folder = span_take_until(&rest, '"'), found;
    TRY(arena_format(arena, &found, "%.*s%.*s/%s",
                     (int)(span_base_name(span_of(script)).data - script), script,
                     SPAN_ARGS(folder), name));
    char *plain = realpath(found.data, NULL);
    quern_error *error =
        plain ? arena_copy(arena, span_of(plain), &found)
              : error_new("%s is there, but not its %s; install heaptrack again", script, name);
    free(plain);
    *path = found.data;
    return error;
}

static quern_error *prepare(struct recorder *recorder)
{
    struct arena *arena = &recorder->arena;
    const char *path, *library, *interpreter, *preloaded = getenv("LD_PRELOAD");
    char script[PATH_MAX];
    struct span text, variable;
    if (recorder->options->tool_options.count)
        return error_usage("heaptrack has no options to pass on");
    TRY(find_program("heaptrack", arena, &path));
    if (!path || !realpath(path, script))
        return error_new(
            "heaptrack is not on the PATH; install it, as with 'apt install heaptrack'");
    SCOPED(input_close) struct input input = {0};
    TRY(input_open(&input, script, NULL));
    TRY(input_peek_all(&input, &text));
    TRY(find_part(arena, script, text, "LIB_REL_PATH=\"", "libheaptrack_preload.so", &library));
    TRY(find_part(arena, script, text, "LIBEXEC_REL_PATH=\"", "heaptrack_interpret", &interpreter));
    TRY(arena_format(arena, &variable, "LD_PRELOAD=%s%s%s", library, preloaded ? ":" : "",
                     preloaded ? preloaded : ""));
    return ADD_WORDS(&recorder->flags, variable.data, interpreter);
}

struct session {
    struct process interpreter, packer;
    const char *pipe_path;
    int log, raw[2], named[2], file;
};

static void session_free(struct session *session)
{
    process_free(&session->interpreter);
    process_free(&session->packer);
    if (session->pipe_path)
        unlink(session->pipe_path);
    descriptor_close(&session->log);
    descriptor_close(&session->file);
    for (size_t end = 0; end < 2; end++) {
        descriptor_close(&session->raw[end]);
        descriptor_close(&session->named[end]);
    }
}

/// quern holds the pipe open too, so that the interpreter waits for a program that never writes.
static quern_error *open_pipes(struct session *session, struct arena *arena, const char *path)
{
    char whole[PATH_MAX];
    struct span name;
    if (!realpath(path, whole))
        return error_system(path, "write", errno);
    TRY(arena_format(arena, &name, "%s.pipe", whole));
    if (mkfifo(name.data, S_IRUSR | S_IWUSR))
        return error_system(name.data, "create", errno);
    session->pipe_path = name.data;
    session->raw[1] = open(name.data, O_RDWR | O_CLOEXEC);
    session->raw[0] = session->raw[1] < 0 ? -1 : open(name.data, O_RDONLY | O_CLOEXEC);
    session->file = open(path, O_WRONLY | O_CLOEXEC);
    session->log = memfd_create("log", MFD_CLOEXEC);
    return session->raw[0] < 0 || session->file < 0 || session->log < 0 ||
                   pipe2(session->named, O_CLOEXEC)
               ? error_system(path, "write", errno)
               : NULL;
}

static quern_error *start_helper(struct process *helper, const struct recorder *recorder,
                                 const char *program, int *input, int *output, int log)
{
    TRY(process_create(helper, &recorder->supervisor,
                       &(struct process_settings){(const char *const[]){program, NULL}, *input, log,
                                                  .standard_output = *output}));
    descriptor_close(input);
    descriptor_close(output);
    return process_release(helper);
}

static quern_error *check_helpers(const struct session *session)
{
    SCOPED(array_free) byte_array said = {0};
    if (!session->interpreter.status && !session->packer.status)
        return NULL;
    TRY(quote_log(session->log, NULL, &said));
    return error_new("%s failed%s", session->packer.status ? "gzip" : "heaptrack_interpret",
                     said.items);
}

static quern_error *check_recording(const char *path)
{
    SCOPED(input_close) struct input input = {0};
    TRY(input_open(&input, path, NULL));
    return span_starts_with(input_peek(&input, 1), SPAN("v"))
               ? NULL
               : error_new("heaptrack recorded nothing; it needs a program that is linked "
                           "dynamically, and is not set-user-ID");
}

static quern_error *record(struct recorder *recorder, struct take *take)
{
    SCOPED(session_free) struct session session = {0};
    SCOPED(process_free) struct process program = {0};
    struct span output;
    TRY(open_pipes(&session, &recorder->arena, take->path));
    TRY(start_helper(&session.packer, recorder, "gzip", &session.named[0], &session.file,
                     session.log));
    TRY(start_helper(&session.interpreter, recorder, recorder->flags.items[INTERPRETER],
                     &session.raw[0], &session.named[1], session.log));
    TRY(arena_format(&recorder->arena, &output, "DUMP_HEAPTRACK_OUTPUT=%s", session.pipe_path));
    const char *const variables[] = {recorder->flags.items[PRELOAD_VARIABLE], output.data, NULL};
    TRY(process_create(
        &program, &recorder->supervisor,
        &(struct process_settings){take->program, take->standard_input, .variables = variables}));
    TRY(process_release(&program));
    process_wait(&program, &recorder->supervisor);
    take->status = program.status;
    descriptor_close(&session.raw[1]);
    process_end(&session.interpreter, 0);
    process_end(&session.packer, 0);
    TRY(check_helpers(&session));
    return check_recording(take->path);
}

const struct tool heaptrack_tool = {"heaptrack.gz", true, prepare, record};
