// The command record: from a program to its report.
#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/record/files.h"
#include "cli/record/same_input.h"
#include "cli/record/tool.h"

enum { SAMPLED_REPEATS = 5 };

struct job {
    const struct tool *tool;
    struct recorder recorder;
    struct shelf shelf;
    struct same_input input;
    text_list program; ///< With its arguments and a NULL; empty to attach.
    size_t repeats;
    quern_error *failure; ///< The program's.
};

static void job_free(struct job *job)
{
    same_input_close(&job->input);
    supervisor_stop(&job->recorder.supervisor);
    shelf_free(&job->shelf);
    array_free(&job->program);
    array_free(&job->recorder.flags);
    arena_free(&job->recorder.arena);
    quern_error_free(job->failure);
}

/// Without --tool, an event may ask for one.
static const struct tool *asked_tool(const struct options *options)
{
    static const struct tool *const tools[] = {[TOOL_PERF] = &perf_tool,
                                               [TOOL_CALLGRIND] = &callgrind_tool,
                                               [TOOL_HEAPTRACK] = &heaptrack_tool};
    if (options->tool != TOOL_AUTO)
        return tools[options->tool];
    return wants_heaptrack_event(options)   ? &heaptrack_tool
           : wants_callgrind_event(options) ? &callgrind_tool
                                            : &perf_tool;
}

static quern_error *check_options(const struct options *options)
{
    bool attaches = options->process != NOT_GIVEN;
    if (attaches == (options->operands.count > 0))
        return error_usage(attaches ? "choose one of --pid and a program"
                                    : "name the program: quern record -- PROGRAM ARG...");
    if (attaches && (options->base_program || options->repeats != NOT_GIVEN))
        return error_usage("--pid records once, so it goes with neither --base nor --repeat");
    if (attaches && asked_tool(options) != &perf_tool)
        return error_usage("%s cannot attach to a running process; only perf can",
                           asked_tool(options) == &callgrind_tool ? "Callgrind" : "heaptrack");
    if (options->duration && !attaches)
        return error_usage("--duration goes with --pid; Ctrl+C ends a program early");
    if (!options->repeats)
        return error_usage("--repeat takes a number from 1 on");
    if (!options->base_program && (options->fail_above != NOT_GIVEN || options->functions.count))
        return error_usage("%s needs the program to compare with, as --base PROGRAM",
                           options->functions.count ? "--function" : "--fail-above");
    if (options->base_program && options->show && options->event)
        return error_usage("choose one of --event and --show");
    return check_common_options(options);
}

static quern_error *parse_duration(const char *text, int64_t *nanoseconds)
{
    SCOPED_ARENA(scratch);
    struct span with_unit = span_of(text);
    if (with_unit.size && is_digit(span_end(with_unit)[-1]))
        TRY(arena_format(&scratch, &with_unit, "%ss", text));
    return !text || (time_length_parse(with_unit, nanoseconds) && *nanoseconds > 0)
               ? NULL
               : error_usage("--duration takes a time such as 10, 500ms or 2m, not '%s'", text);
}

static quern_error *check_program(const char *name, struct arena *arena, const char **path)
{
    TRY(find_program(name, arena, path));
    if (*path)
        return NULL;
    if (strchr(name, '/'))
        return error_system(name, "run", access(name, X_OK) ? errno : EISDIR);
    return access(name, X_OK)
               ? error_new("there is no program %s on the PATH", name)
               : error_new("there is no program %s on the PATH; for the one here, write ./%s", name,
                           name);
}

static quern_error *choose_tool(struct job *job)
{
    const struct options *options = job->recorder.options;
    bool is_free =
        options->tool == TOOL_AUTO && job->program.count && !options->event && !options->show;
    job->tool = asked_tool(options);
    quern_error *refusal = job->tool->prepare(&job->recorder);
    if (!refusal || !is_free)
        return refusal;
    job->tool = &callgrind_tool;
    job->recorder.flags.count = 0;
    quern_error *error = job->tool->prepare(&job->recorder);
    if (error) {
        refusal = error_append(refusal, ". Also, %s", error->message);
        quern_error_free(error);
        return refusal;
    }
    refusal = error_append(refusal, ". So this uses Callgrind, which is exact, but far slower");
    if (!options->quiet)
        tell("note: ", refusal->message, 1);
    quern_error_free(refusal);
    return NULL;
}

static quern_error *prepare_shelf(struct job *job, const struct run *run)
{
    const struct options *options = &run->options;
    struct span stem, name = job->program.count ? span_base_name(span_of(job->program.items[0]))
                                                : SPAN("process");
    const char *folder = options->recording_folder;
    if (folder && mkdir(folder, ACCESSPERMS) && errno != EEXIST)
        return error_system(folder, "create", errno);
    // No command could take such a path for a file.
    const char *start = folder ? folder : name.data,
               *here = *start == '@' || *start == '-' ? "./" : "";
    TRY(arena_format(&job->shelf.arena, &stem, "%s%s%s%s", here, folder ? folder : "",
                     folder && !span_ends_with(span_of(folder), SPAN("/")) ? "/" : "", name.data));
    job->shelf.stem = stem.data;
    job->shelf.extension = job->tool->extension;
    job->shelf.sole_path = output_is_recording(run) ? options->output : NULL;
    job->shelf.has_runs = job->repeats > 1 || options->base_program;
    job->shelf.recordings.is_exact = job->tool->is_exact;
    return NULL;
}

static quern_error *prepare(struct job *job, struct run *run)
{
    const struct options *options = &run->options;
    struct recorder *recorder = &job->recorder;
    const char *base;
    TRY(check_options(options));
    TRY(parse_duration(options->duration, &recorder->duration));
    TRY(check_output(run));
    for (size_t i = 0; options->operands.count && i <= options->operands.count; i++)
        TRY(array_push(&job->program,
                       i < options->operands.count ? options->operands.items[i] : NULL));
    if (job->program.count)
        TRY(check_program(job->program.items[0], &recorder->arena, &job->shelf.recordings.program));
    if (options->base_program)
        TRY(check_program(options->base_program, &recorder->arena, &base));
    TRY(choose_tool(job));
    for (size_t i = 0; i <= options->tool_options.count; i++)
        TRY(array_push(&recorder->flags,
                       i < options->tool_options.count ? options->tool_options.items[i] : NULL));
    job->repeats = count_or(options->repeats,
                            options->base_program && !job->tool->is_exact ? SAMPLED_REPEATS : 1);
    TRY(prepare_shelf(job, run));
    job->input.start = -1;
    return job->shelf.has_runs ? same_input_open(&job->input) : NULL;
}

static quern_error *describe_failure(const char *program, int status)
{
    return WIFSIGNALED(status)
               ? error_new("%s was ended by signal %d (%s)", program, WTERMSIG(status),
                           strsignal(WTERMSIG(status)))
               : error_new("%s failed with status %d", program, WEXITSTATUS(status));
}

static quern_error *record_once(struct job *job, enum side_id side)
{
    const struct options *options = job->recorder.options;
    text_list *paths = &job->shelf.recordings.paths[side];
    if (job->program.count)
        job->program.items[0] = side == BASE ? options->base_program : options->operands.items[0];
    TRY(same_input_rewind(&job->input));
    TRY(shelf_add(&job->shelf, side));
    if (job->repeats > 1 && !options->quiet && isatty(STDERR_FILENO)) {
        struct span progress;
        TRY(arena_format(&job->recorder.arena, &progress, "run %zu of %zu: %s", paths->count,
                         job->repeats, job->program.items[0]));
        tell("", progress.data, 1);
    }
    struct take take = {job->program.items, job->input.descriptor, array_last(paths)};
    quern_error *error = job->tool->record(&job->recorder, &take);
    if (error)
        shelf_drop(&job->shelf, side);
    else if (take.status && !job->recorder.supervisor.is_interrupted)
        job->failure = describe_failure(job->program.items[0], take.status);
    return error;
}

/// The sides take turns, so that a drift of the machine meets both alike.
static quern_error *record_all(struct job *job)
{
    struct supervisor *supervisor = &job->recorder.supervisor;
    enum side_id first = job->recorder.options->base_program ? BASE : NEW;
    supervisor_start(supervisor);
    for (size_t turn = 0; turn < job->repeats; turn++) {
        for (enum side_id side = first; side <= NEW; side++) {
            TRY(record_once(job, side));
            // A run that was cut short would pass for a fast one.
            if (supervisor->is_interrupted && (turn || first == BASE))
                shelf_drop(&job->shelf, side);
            if (supervisor->is_interrupted || job->failure)
                return NULL;
        }
    }
    return NULL;
}

static quern_error *take_failure(struct job *job)
{
    quern_error *failure = job->failure;
    job->failure = NULL;
    return failure;
}

static quern_error *run_record(struct run *run)
{
    const struct options *options = &run->options;
    SCOPED(job_free) struct job job = {.recorder = {options}};
    const text_list *paths = job.shelf.recordings.paths;
    TRY(prepare(&job, run));
    TRY(record_all(&job));
    same_input_close(&job.input);
    supervisor_stop(&job.recorder.supervisor);
    if (options->base_program && job.failure)
        return error_append(take_failure(&job), ", so nothing is compared");
    if (!paths[NEW].count)
        return error_new("interrupted before both programs had run, so nothing is compared");
    TRY(shelf_finish(&job.shelf));
    quern_error *error = show_results(run, &job.shelf.recordings);
    // A program that fails at once leaves no samples, and its failure is what has to be told.
    if (error && job.failure) {
        job.failure = error_append(job.failure, "; %s", error->message);
        quern_error_free(error);
        return take_failure(&job);
    }
    TRY(error);
    if (paths[NEW].count < job.repeats && options->fail_above != NOT_GIVEN &&
        run->status == EXIT_DONE)
        job.failure = error_new("interrupted after %zu of %zu runs, so the gate has not passed",
                                paths[NEW].count, job.repeats);
    if (job.failure)
        show_warnings(run);
    return take_failure(&job);
}

const struct command record_command = {
    .name = "record",
    .id = RECORD,
    .operands = "-- PROGRAM ARG...",
    .summary = "Profile a program, or compare two builds of it",
    .description =
        "Runs the program under perf, or under Callgrind where perf may not run, keeps\n"
        "the recording, and prints its report. With --base it runs two programs in turn,\n"
        "and tells a real change from noise. -o also writes a page (.html), a flame\n"
        "graph (.svg), Markdown (.md) or a profile in any format that quern writes.\n",
    .examples = "  quern record -- ./server --once\n"
                "  quern record --tool callgrind -o profile.html -- ./bench\n"
                "  quern record --tool heaptrack -- ./server --once\n"
                "  quern record --pid 1234 --duration 10 --browse\n"
                "  quern record --repeat 10 --base old/bench --fail-above 2 -- new/bench\n",
    .run = run_record,
};
