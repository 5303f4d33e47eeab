/// Errors, warnings and progress.
#ifndef QUERN_COMMON_H
#define QUERN_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUERN_API __attribute__((visibility("default")))

typedef struct quern_error quern_error;
typedef struct quern_profile quern_profile;

/// The library's version, such as "0.2.0".
QUERN_API const char *quern_version(void);

/// Returns a one-line message, with the file and the place in it if the error has them.
/// The string is valid until `error` is freed.
QUERN_API const char *quern_error_message(const quern_error *error);
/// Frees `error`, which may be NULL.
QUERN_API void quern_error_free(quern_error *error);

/// Later versions may add kinds.
typedef enum quern_error_kind {
    QUERN_ERROR_INPUT,     ///< An input is of no use: unknown, too large, or unlike the others.
    QUERN_ERROR_DAMAGE,    ///< An input is damaged or cut short.
    QUERN_ERROR_EMPTY,     ///< The inputs have no bytes. One among others is only skipped.
    QUERN_ERROR_USAGE,     ///< The request is at fault, as when it names no event of the profile.
    QUERN_ERROR_SYSTEM,    ///< A file could not be opened, read or written.
    QUERN_ERROR_MEMORY,    ///< Memory ran out.
    QUERN_ERROR_CANCELLED, ///< The progress callback returned false.
} quern_error_kind;

QUERN_API quern_error_kind quern_error_kind_of(const quern_error *error);
/// Returns the errno value of a QUERN_ERROR_SYSTEM, and 0 for any other.
QUERN_API int quern_error_errno(const quern_error *error);

/// Receives a warning. `message` is valid only during the call.
typedef void quern_warning_fn(void *context, const char *message);

typedef struct quern_progress {
    uint64_t bytes, bytes_in_all; ///< Read or written, as stored. The latter is 0 if it is unknown.
    size_t files, files_in_all;   ///< Both are 0 for an output.
} quern_progress;

/// Is called as bytes are read or written, on any of the call's threads, but never on two at once.
/// Return false to cancel the call. That leaves a profile as it was, and writes no file.
typedef bool quern_progress_fn(void *context, const quern_progress *progress);

#ifdef __cplusplus
}
#endif

#endif
