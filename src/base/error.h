// Errors are values: a function returns NULL, or an error that its caller owns.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "quern/common.h"

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at, arguments_at) \
    __attribute__((format(printf, format_at, arguments_at)))
#define SCOPED(release) __attribute__((cleanup(release)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Passes an error on to the caller.
#define TRY(call) \
    do { \
        quern_error *tried_ = (call); \
        if (__builtin_expect(tried_ != NULL, 0)) \
            return tried_; \
    } while (0)

/// Starts a line of its own in a usage error that lists choices.
#define ERROR_LIST_ITEM "\n    "

enum error_kind {
    ERROR_FAILURE,        ///< Nothing can be kept.
    ERROR_DAMAGE,         ///< An input goes wrong at some place; what precedes it is sound.
    ERROR_USAGE,          ///< The request is at fault, not the data.
    ERROR_REFUSED_DAMAGE, ///< Damage from which nothing is to be salvaged any more.
    ERROR_EMPTY,
    ERROR_CANCELLED,
};

struct quern_error {
    const char *message;
    enum error_kind kind;
    bool names_file; ///< The message already starts with the file it is about.
    int code;        ///< An errno value, or 0.
};

__attribute__((returns_nonnull)) quern_error *error_no_memory(void);
__attribute__((returns_nonnull)) quern_error *error_overflow(void);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) quern_error *error_new(const char *format, ...);
__attribute__((returns_nonnull))
PRINTF_LIKE(1, 2) quern_error *error_usage(const char *format, ...);
__attribute__((returns_nonnull))
PRINTF_LIKE(1, 2) quern_error *error_damage(const char *format, ...);

/// "PATH: cannot ACTION: " and the text of the errno value `code`.
__attribute__((returns_nonnull)) quern_error *error_system(const char *path, const char *action,
                                                           int code);

/// Each gives `error` another member, and returns it.
__attribute__((returns_nonnull)) quern_error *error_of_kind(enum error_kind kind,
                                                            quern_error *error);
__attribute__((returns_nonnull)) quern_error *error_of_code(int code, quern_error *error);

/// Puts a place such as "FILE:LINE" before the message, unless it names its file already.
/// Takes over `error`, which may be NULL.
PRINTF_LIKE(2, 3) quern_error *error_at(quern_error *error, const char *format, ...);

/// Adds to the end of the message. Takes over `error`.
__attribute__((returns_nonnull))
PRINTF_LIKE(2, 3) quern_error *error_append(quern_error *error, const char *format, ...);

static inline bool error_is_damage(const quern_error *error)
{
    return error && error->kind == ERROR_DAMAGE;
}

/// Returns the first of two errors that is not NULL, and frees the other.
quern_error *error_first(quern_error *first, quern_error *second);
