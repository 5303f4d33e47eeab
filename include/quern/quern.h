/// quern reads the files that profilers write, adds them up and converts them.
///
/// Functions that can fail return NULL on success, or an error that the caller frees with
/// quern_error_free(). The library never prints or exits, and has no global state: separate
/// profiles may be used from separate threads.
#ifndef QUERN_QUERN_H
#define QUERN_QUERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUERN_API __attribute__((visibility("default")))

typedef struct quern_error quern_error;
typedef struct quern_profile quern_profile;

/// The library's version, such as "0.1.0".
QUERN_API const char *quern_version(void);

/// One line that names the file and the place, if any. It lives as long as `error`.
QUERN_API const char *quern_error_message(const quern_error *error);
/// Accepts NULL.
QUERN_API void quern_error_free(quern_error *error);

/// Makes an empty profile, which the caller frees with quern_profile_free().
QUERN_API quern_error *quern_profile_new(quern_profile **profile);
/// Accepts NULL.
QUERN_API void quern_profile_free(quern_profile *profile);

/// Receives a warning. `message` lives until the function returns.
typedef void quern_warning_fn(void *context, const char *message);

/// Zeroed options, and NULL in their place, mean the defaults.
typedef struct quern_read_options {
    const char *format;           ///< As the command's --from. NULL: tell by the content.
    quern_warning_fn *on_warning; ///< NULL: drop warnings.
    void *context;                ///< For `on_warning`.
    unsigned threads;             ///< 0: one per processor.
    bool salvage;                 ///< Keep what precedes damage, and warn.
    bool raw_names;               ///< No demangling, and no folding of Valgrind's suffixes.
    void *reserved[16];           ///< Room for later options. Leave it zeroed.
} quern_read_options;

/// Adds the costs in the file at `path` ("-" is standard input) to `profile`.
/// After an error, `profile` may only be freed.
QUERN_API quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                          const quern_read_options *options);

/// Events are numbered from 0. The functions that take one need it to be below this count.
QUERN_API size_t quern_event_count(const quern_profile *profile);
/// Lives until `profile` is changed or freed.
QUERN_API const char *quern_event_name(const quern_profile *profile, size_t event);
/// The sum of all self costs.
QUERN_API int64_t quern_event_total(const quern_profile *profile, size_t event);

#ifdef __cplusplus
}
#endif

#endif
