// A profiler that quern can run.
#pragma once

#include "cli/options.h"
#include "cli/record/process.h"

/// What all runs of one recording share.
struct recorder {
    const struct options *options;
    struct supervisor supervisor;
    text_list flags;  ///< For the profiler: quern's, and then the user's.
    int64_t duration; ///< Of attaching, in nanoseconds; 0 for no limit.
    struct arena arena;
};

/// One run.
struct take {
    const char *const *program; ///< To a NULL. NULL itself attaches to the process of --pid.
    int standard_input;
    const char *path; ///< An empty file, for the profile.
    int status;       ///< The program's, as waitpid() gives it.
};

struct tool {
    const char *extension;
    bool is_exact;
    /// Sets the flags, or says why the profiler cannot run and what would help.
    quern_error *(*prepare)(struct recorder *recorder);
    quern_error *(*record)(struct recorder *recorder, struct take *take);
};

extern const struct tool perf_tool, callgrind_tool, heaptrack_tool;

/// Whether the options name one of the events, which blanks separate.
bool names_any_event(const struct options *options, const char *events);
/// Whether they name one that only this profiler has.
bool wants_callgrind_event(const struct options *options);
bool wants_heaptrack_event(const struct options *options);

/// Appends words up to a NULL, but not that.
MUST_USE static inline quern_error *add_words(text_list *list, const char *const *words)
{
    for (; *words; words++)
        TRY(array_push(list, *words));
    return NULL;
}

#define ADD_WORDS(list, ...) add_words(list, (const char *const[]){__VA_ARGS__, NULL})
