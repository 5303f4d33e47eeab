#include "base/warnings.h"

#include <stdio.h>

enum { LONGEST_MESSAGE = 8192 };

static quern_error *record(struct warnings *warnings, struct warning warning)
{
    for (size_t i = 0; i < warnings->list.count; i++) {
        struct warning *known = &warnings->list.items[i];
        if (!strcmp(known->cause, warning.cause)) {
            known->count += warning.is_note ? 0 : warning.count;
            return NULL;
        }
    }
    struct span copy;
    TRY(arena_copy(&warnings->text, span_of(warning.message), &copy));
    warning.message = copy.data;
    return array_push(&warnings->list, warning);
}

quern_error *warn(struct warnings *warnings, uint64_t times, const char *format, ...)
{
    if (!times)
        return NULL;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return record(warnings, (struct warning){format, message, times, false});
}

quern_error *note(struct warnings *warnings, const char *format, ...)
{
    SCOPED_ARENA(scratch);
    struct span message;
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = arena_format_list(&scratch, &message, format, arguments);
    va_end(arguments);
    return error ? error : record(warnings, (struct warning){format, message.data, 1, true});
}

quern_error *warnings_add(struct warnings *into, const struct warnings *from)
{
    for (size_t i = 0; i < from->list.count; i++)
        TRY(record(into, from->list.items[i]));
    return NULL;
}

void warnings_free(struct warnings *warnings)
{
    arena_free(&warnings->text);
    array_free(&warnings->list);
}
