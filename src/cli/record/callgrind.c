// Recording with Callgrind. Each process writes files of its own, which are added up.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/record/tool.h"
#include "io/child.h"

#define CACHE_EVENTS "CEst L1m LLm Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw"
#define BRANCH_EVENTS "CEst Bm Bc Bcm Bi Bim"

bool wants_callgrind_event(const struct options *options)
{
    return names_any_event(options, "Ir " CACHE_EVENTS " " BRANCH_EVENTS);
}

static quern_error *prepare(struct recorder *recorder)
{
    const char *path;
    TRY(find_program("valgrind", &recorder->arena, &path));
    if (!path)
        return error_new("valgrind is not on the PATH; install it, as with 'apt install valgrind'");
    // A child would count all that its parent had done, unless that is written out before.
    TRY(ADD_WORDS(&recorder->flags, "-q", "--dump-instr=yes", "--collect-jumps=yes",
                  "--trace-children=yes", "--dump-before=fork"));
    if (names_any_event(recorder->options, CACHE_EVENTS))
        TRY(ADD_WORDS(&recorder->flags, "--cache-sim=yes"));
    return names_any_event(recorder->options, BRANCH_EVENTS)
               ? ADD_WORDS(&recorder->flags, "--branch-sim=yes")
               : NULL;
}

/// Where Valgrind writes. It lies beside the profile, and is removed with all that it holds.
struct workshop {
    char *folder; ///< Absolute, since the program may change its own.
    struct dirent **entries;
    int count;
};

static int is_file_name(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void workshop_free(struct workshop *workshop)
{
    SCOPED_DESCRIPTOR(folder);
    folder = workshop->folder ? open(workshop->folder, O_DIRECTORY | O_CLOEXEC) : 0;
    for (int i = 0; i < workshop->count; i++) {
        unlinkat(folder, workshop->entries[i]->d_name, 0);
        free(workshop->entries[i]);
    }
    if (workshop->folder)
        rmdir(workshop->folder);
    free((void *)workshop->entries);
    free(workshop->folder);
}

static quern_error *workshop_make(struct workshop *workshop, struct arena *arena, const char *path)
{
    struct span name;
    TRY(arena_format(arena, &name, "%s.XXXXXX", path));
    if (!mkdtemp((char *)name.data) || !(workshop->folder = realpath(name.data, NULL)))
        return error_system(name.data, "create", errno);
    return NULL;
}

/// In Valgrind's file names, %p is the process and %% a percent sign.
static quern_error *add_file_option(text_list *words, struct arena *arena, const char *option,
                                    const char *folder, const char *name)
{
    struct span word = span_of(option);
    for (const char *at = folder; *at; at++)
        TRY(arena_format(arena, &word, *at == '%' ? "%s%c%%" : "%s%c", word.data, *at));
    TRY(arena_format(arena, &word, "%s/%s.%%p", word.data, name));
    return array_push(words, word.data);
}

static quern_error *run_valgrind(struct recorder *recorder, struct take *take, const char *folder)
{
    SCOPED(array_free) text_list words = {0};
    SCOPED(process_free) struct process valgrind = {0};
    TRY(ADD_WORDS(&words, "valgrind", "--tool=callgrind"));
    TRY(add_words(&words, recorder->flags.items));
    TRY(add_file_option(&words, &recorder->arena, "--callgrind-out-file=", folder, "out"));
    TRY(add_file_option(&words, &recorder->arena, "--log-file=", folder, "log"));
    TRY(ADD_WORDS(&words, "--"));
    TRY(add_words(&words, take->program));
    TRY(array_push(&words, NULL));
    TRY(process_create(&valgrind, &recorder->supervisor,
                       &(struct process_settings){words.items, take->standard_input}));
    TRY(process_release(&valgrind));
    process_wait(&valgrind, &recorder->supervisor);
    take->status = valgrind.status;
    return NULL;
}

static quern_error *explain_nothing(const char *log, int status)
{
    SCOPED(array_free) byte_array said = {0};
    SCOPED_DESCRIPTOR(descriptor);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return error_new("the program was killed before Callgrind could write a profile");
    descriptor = open(log, O_RDONLY | O_CLOEXEC);
    TRY(quote_log(descriptor, NULL, &said));
    return error_new("Callgrind wrote no profile%s", said.items);
}

static quern_error *add_up(const struct options *options, text_list parts, const char *path)
{
    if (parts.count == 1)
        return rename(parts.items[0], path) ? error_system(path, "write", errno) : NULL;
    SCOPED(inner_run_free) struct run merge = {options_unset()};
    merge.options.operands = parts;
    merge.options.output = path;
    merge.options.jobs = options->jobs;
    merge.options.quiet = merge.options.raw_names = true;
    return run_inner(&merge, &merge_command);
}

static quern_error *record(struct recorder *recorder, struct take *take)
{
    SCOPED(workshop_free) struct workshop workshop = {0};
    SCOPED(array_free) text_list parts = {0};
    const char *log = "/dev/null";
    size_t unwritten = 0;
    TRY(workshop_make(&workshop, &recorder->arena, take->path));
    TRY(run_valgrind(recorder, take, workshop.folder));
    workshop.count = scandir(workshop.folder, &workshop.entries, is_file_name, versionsort);
    for (int i = 0; i < workshop.count; i++) {
        struct span path;
        struct stat status;
        bool is_log = !strncmp(workshop.entries[i]->d_name, "log", strlen("log"));
        TRY(arena_format(&recorder->arena, &path, "%s/%s", workshop.folder,
                         workshop.entries[i]->d_name));
        if (stat(path.data, &status) || !status.st_size)
            unwritten += !is_log;
        else if (is_log)
            log = path.data;
        else
            TRY(array_push(&parts, path.data));
    }
    if (!parts.count)
        return explain_nothing(log, take->status);
    if (unwritten && !recorder->options->quiet)
        tell("warning: ", "a process was killed or is still running, so its cost is missing",
             unwritten);
    return add_up(recorder->options, parts, take->path);
}

const struct tool callgrind_tool = {"callgrind", true, prepare, record};
