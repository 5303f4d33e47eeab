#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const quern_error no_memory = {"out of memory", ERROR_FAILURE, true};

quern_error *error_no_memory(void)
{
    return (quern_error *)&no_memory;
}

/// The message is `before`, the formatted text and `after`, in one block with the error.
PRINTF_LIKE(3, 0)
static quern_error *compose(quern_error like, const char *before, const char *format,
                            va_list arguments, const char *after)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = strlen(before) + (size_t)length + strlen(after) + 1;
    quern_error *error = length < 0 ? NULL : malloc(sizeof *error + size);
    if (!error)
        return error_no_memory();
    char *message = (char *)(error + 1);
    char *middle = stpcpy(message, before);
    vsnprintf(middle, (size_t)length + 1, format, arguments);
    stpcpy(middle + length, after);
    *error = like;
    error->message = message;
    return error;
}

quern_error *error_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = compose((quern_error){.kind = ERROR_FAILURE}, "", format, arguments, "");
    va_end(arguments);
    return error;
}

quern_error *error_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = compose((quern_error){.kind = ERROR_USAGE}, "", format, arguments, "");
    va_end(arguments);
    return error;
}

quern_error *error_damage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = compose((quern_error){.kind = ERROR_DAMAGE}, "", format, arguments, "");
    va_end(arguments);
    return error;
}

quern_error *error_overflow(void)
{
    return error_new("a sum of costs does not fit in 64 bits; read fewer inputs at once, or record "
                     "in a coarser unit");
}

quern_error *error_of_kind(enum error_kind kind, quern_error *error)
{
    if (error != &no_memory)
        error->kind = kind;
    return error;
}

quern_error *error_of_code(int code, quern_error *error)
{
    if (error != &no_memory)
        error->code = code;
    return error;
}

quern_error *error_system(const char *path, const char *action, int code)
{
    char text[128];
    quern_error *error = error_new("cannot %s: %s", action, strerror_r(code, text, sizeof text));
    return error_at(error_of_code(code, error), "%s", path);
}

quern_error *error_at(quern_error *error, const char *format, ...)
{
    if (!error || error->names_file)
        return error;
    quern_error *rest = error_new(": %s", error->message);
    quern_error like = {.kind = error->kind, .names_file = true, .code = error->code};
    quern_error_free(error);
    if (rest == &no_memory)
        return rest;
    va_list arguments;
    va_start(arguments, format);
    quern_error *placed = compose(like, "", format, arguments, rest->message);
    va_end(arguments);
    quern_error_free(rest);
    return placed;
}

quern_error *error_append(quern_error *error, const char *format, ...)
{
    if (error == &no_memory)
        return error;
    va_list arguments;
    va_start(arguments, format);
    quern_error *longer = compose(*error, error->message, format, arguments, "");
    va_end(arguments);
    quern_error_free(error);
    return longer;
}

quern_error *error_first(quern_error *first, quern_error *second)
{
    if (!first)
        return second;
    quern_error_free(second);
    return first;
}

const char *quern_error_message(const quern_error *error)
{
    return error->message;
}

quern_error_kind quern_error_kind_of(const quern_error *error)
{
    static const quern_error_kind kinds[] = {
        [ERROR_FAILURE] = QUERN_ERROR_INPUT, [ERROR_DAMAGE] = QUERN_ERROR_DAMAGE,
        [ERROR_USAGE] = QUERN_ERROR_USAGE,   [ERROR_REFUSED_DAMAGE] = QUERN_ERROR_DAMAGE,
        [ERROR_EMPTY] = QUERN_ERROR_EMPTY,   [ERROR_CANCELLED] = QUERN_ERROR_CANCELLED};
    return error == &no_memory ? QUERN_ERROR_MEMORY
           : error->code       ? QUERN_ERROR_SYSTEM
                               : kinds[error->kind];
}

int quern_error_errno(const quern_error *error)
{
    return error->code;
}

void quern_error_free(quern_error *error)
{
    if (error != &no_memory)
        free(error);
}
