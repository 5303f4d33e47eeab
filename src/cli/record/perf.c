// Recording with perf. It attaches to the program instead of starting it, so that the program's
// output, signals and exit status stay its own.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/record/tool.h"
#include "io/child.h"

static quern_error *refuse_forbidden(void)
{
    return error_new(
        "the kernel does not let perf run; 'sudo sysctl kernel.perf_event_paranoid=2' allows it, "
        "and a container also needs the capability PERFMON");
}

static bool speaks_of_permission(const char *message)
{
    return strcasestr(message, "paranoid") || strcasestr(message, "permi");
}

/// What perf may count here. Most virtual machines have no hardware counters.
struct abilities {
    bool has_cycles, has_clock, is_user_only;
};

static quern_error *count_a_moment(struct abilities *abilities)
{
    static const char *const words[] = {
        "perf", "stat", "--log-fd",  "1", "-x,", "-e", "cycles,cpu-clock",
        "--",   "perf", "--version", NULL};
    SCOPED(input_close) struct input input = {0};
    TRY(input_open_child(&input, "perf", &(struct child_command){words, SPAN(""), "linux-perf"}));
    struct span line;
    for (size_t offset = 0; input_peek_line(&input, &offset, &line);) {
        bool has_count =
            line.size && is_digit(line.data[0]) && !span_starts_with(line, SPAN("0,,"));
        abilities->has_cycles |= has_count && span_search(line, SPAN("cycles"));
        abilities->has_clock |= has_count && span_search(line, SPAN("cpu-clock"));
        abilities->is_user_only |= has_count && span_search(line, SPAN("cpu-clock:u"));
    }
    return input_take_fault(&input);
}

static quern_error *find_abilities(struct abilities *abilities)
{
    quern_error *error = count_a_moment(abilities);
    if (error && !speaks_of_permission(error->message))
        return error;
    quern_error_free(error);
    return abilities->has_clock ? NULL : refuse_forbidden();
}

static bool user_gives(const struct options *options, const char *letter, const char *name)
{
    for (size_t i = 0; i < options->tool_options.count; i++) {
        struct span word = span_of(options->tool_options.items[i]);
        if (span_starts_with(word, span_of(letter)) || span_is(span_take_until(&word, '='), name))
            return true;
    }
    return false;
}

static quern_error *prepare(struct recorder *recorder)
{
    const struct options *options = recorder->options;
    const char *path, *named = options->show ? options->show : options->event;
    TRY(find_program("perf", &recorder->arena, &path));
    if (!path)
        return error_new("perf is not on the PATH; install it, as with 'apt install linux-perf'");
    struct abilities abilities = {0};
    TRY(find_abilities(&abilities));
    const char *event = abilities.has_cycles ? "cycles" : "cpu-clock";
    if (named && !options->definitions.count && !strstr(named, "samples"))
        event = named;
    // Stacks are unwound from copies, which needs no frame pointers.
    TRY(ADD_WORDS(&recorder->flags, "--call-graph=dwarf", "--no-bpf-event"));
    // Recent kernels refuse a request for their own frames, instead of leaving them out.
    if (abilities.is_user_only)
        TRY(ADD_WORDS(&recorder->flags, "--user-callchains"));
    if (!user_gives(options, "-e", "--event"))
        TRY(ADD_WORDS(&recorder->flags, "-e", event));
    // An odd rate does not beat in step with the program's own timers.
    if (!user_gives(options, "-F", "--freq") && !user_gives(options, "-c", "--count"))
        TRY(ADD_WORDS(&recorder->flags, "-F", "999"));
    return NULL;
}

struct session {
    struct process perf;
    int log, commands[2], answers[2], nothing;
};

static void session_free(struct session *session)
{
    process_free(&session->perf);
    descriptor_close(&session->log);
    descriptor_close(&session->nothing);
    for (size_t end = 0; end < 2; end++) {
        descriptor_close(&session->commands[end]);
        descriptor_close(&session->answers[end]);
    }
}

static quern_error *explain_failure(const struct session *session)
{
    SCOPED(array_free) byte_array said = {0};
    TRY(quote_log(session->log, NULL, &said));
    if (strstr(said.items, "perf_event_paranoid setting is"))
        return error_new("the kernel does not let perf record this; run quern with sudo, or lower "
                         "the limit, as with 'sudo sysctl kernel.perf_event_paranoid=1'");
    // After a wrong option, it lists all the others.
    const char *usage = strstr(said.items, ERROR_LIST_ITEM " Usage:");
    return error_new("perf failed%.*s", (int)(usage ? (size_t)(usage - said.items) : said.count),
                     said.items);
}

/// Returns once perf is taking samples.
static quern_error *attach(struct session *session, struct recorder *recorder, int64_t target,
                           const char *path)
{
    SCOPED(array_free) text_list words = {0};
    struct span control;
    session->log = memfd_create("log", MFD_CLOEXEC);
    session->nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (session->log < 0 || session->nothing < 0 || pipe2(session->commands, O_CLOEXEC) ||
        pipe2(session->answers, O_CLOEXEC))
        return error_system("perf", "run", errno);
    struct numeral id = numeral_exact(target, 0);
    TRY(arena_format(&recorder->arena, &control, "--control=fd:%d,%d", session->commands[0],
                     session->answers[1]));
    TRY(ADD_WORDS(&words, "perf", "record"));
    TRY(add_words(&words, recorder->flags.items));
    TRY(ADD_WORDS(&words, "-o", path, "-p", id.text, "--delay=-1", control.data));
    TRY(array_push(&words, NULL));
    TRY(process_create(&session->perf, &recorder->supervisor,
                       &(struct process_settings){words.items,
                                                  session->nothing,
                                                  session->log,
                                                  {session->commands[0], session->answers[1]}}));
    TRY(process_release(&session->perf));
    descriptor_close(&session->answers[1]);
    char answer[8];
    if (write(session->commands[1], "enable\n", strlen("enable\n")) > 0 &&
        read(session->answers[0], answer, sizeof answer) > 0)
        return NULL;
    process_end(&session->perf, SIGINT);
    return explain_failure(session);
}

static quern_error *detach(struct session *session)
{
    process_end(&session->perf, SIGINT);
    int status = session->perf.status;
    return !status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
               ? NULL
               : explain_failure(session);
}

static quern_error *check_target(int64_t id)
{
    if (id && !kill((pid_t)id, 0))
        return NULL;
    return id && errno == EPERM
               ? error_new("the process %" PRId64
                           " is another user's; record it as that user, or with sudo",
                           id)
               : error_new("there is no process %" PRId64, id);
}

static quern_error *record(struct recorder *recorder, struct take *take)
{
    SCOPED(session_free) struct session session = {0};
    SCOPED(process_free) struct process program = {0};
    if (!take->program) {
        TRY(check_target(recorder->options->process));
        TRY(attach(&session, recorder, recorder->options->process, take->path));
        process_watch(&session.perf, &recorder->supervisor, recorder->duration);
        return detach(&session);
    }
    TRY(process_create(&program, &recorder->supervisor,
                       &(struct process_settings){take->program, take->standard_input}));
    TRY(attach(&session, recorder, program.id, take->path));
    TRY(process_release(&program));
    process_wait(&program, &recorder->supervisor);
    take->status = program.status;
    return detach(&session);
}

const struct tool perf_tool = {"data", false, prepare, record};
