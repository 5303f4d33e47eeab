#include "base/warnings.h"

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

PRINTF_LIKE(3, 0)
static quern_error *record_formatted(struct warnings *warnings, struct warning warning,
                                     const char *format, va_list arguments)
{
    SCOPED_ARENA(scratch);
    struct span message;
    TRY(arena_format_list(&scratch, &message, format, arguments));
    warning.cause = format;
    warning.message = message.data;
    return record(warnings, warning);
}

quern_error *warn(struct warnings *warnings, uint64_t times, const char *format, ...)
{
    if (!times)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    quern_error *error =
        record_formatted(warnings, (struct warning){.count = times}, format, arguments);
    va_end(arguments);
    return error;
}

quern_error *note(struct warnings *warnings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = record_formatted(warnings, (struct warning){.count = 1, .is_note = true},
                                          format, arguments);
    va_end(arguments);
    return error;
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

size_t warnings_count(const struct warnings *warnings)
{
    size_t count = 0;
    for (size_t i = 0; i < warnings->list.count; i++)
        count += !warnings->list.items[i].is_note;
    return count;
}
