// The processes of a recording. While they run, quern holds its signals and passes them on, so that
// the program acts on them as it would alone, and quern lives to report.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/arena.h"

struct supervisor {
    sigset_t held, before;
    bool is_started;
    bool is_interrupted; ///< A signal that asks to end has come.
};

void supervisor_start(struct supervisor *supervisor);
/// Signals that are still held are dropped.
void supervisor_stop(struct supervisor *supervisor);

struct process_settings {
    const char *const *arguments; ///< To a NULL. PATH finds the first.
    int standard_input;
    /// Above 0 for a helper, such as perf. Its output and its errors go here, the terminal's
    /// signals do not reach it, and it is interrupted if quern dies.
    int log;
    int passed[2];                ///< Those above 0 stay open in it.
    int standard_output;          ///< Above 0 for a helper whose output is no part of its log.
    const char *const *variables; ///< "NAME=VALUE", to a NULL, for its environment. May be NULL.
};

/// One that still runs when it is freed is killed.
struct process {
    pid_t id; ///< 0 once it has ended.
    int status;
    int gate; ///< While it is held; else 0.
    const char *name;
};

/// Makes a process that is held before it runs its program, so that a profiler can attach.
MUST_USE quern_error *process_create(struct process *process, const struct supervisor *supervisor,
                                     const struct process_settings *settings);
MUST_USE quern_error *process_release(struct process *process);
/// Waits for its end, and passes on the signals that were sent to quern alone.
void process_wait(struct process *process, struct supervisor *supervisor);
/// Waits for its end too, but no longer than `nanoseconds`, unless that is 0, or an interruption.
void process_watch(struct process *process, struct supervisor *supervisor, int64_t nanoseconds);
/// Sends the signal, unless that is 0 or it has ended, and waits for its end.
void process_end(struct process *process, int number);
void process_free(struct process *process);

/// Finds a program as the shell would. Sets `path` to NULL if there is none that may be run.
MUST_USE quern_error *find_program(const char *name, struct arena *arena, const char **path);

/// A descriptor that is closed with its scope, if it is above 0.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot stand in parentheses
#define SCOPED_DESCRIPTOR(name) SCOPED(descriptor_close) int name = 0
void descriptor_close(int *descriptor);
