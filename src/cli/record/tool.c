#include "cli/record/tool.h"

/// Whether an option's value has one of the words, which blanks follow.
static bool mentions(const char *value, const char *words)
{
    for (const char *at = value; at && *at;) {
        size_t size = strcspn(at, ",=+* ");
        for (struct span rest = span_of(words); rest.size;)
            if (span_equals(span_take_word(&rest), (struct span){at, size}))
                return true;
        at += MAX(size, 1);
    }
    return false;
}

bool names_any_event(const struct options *options, const char *events)
{
    bool is_named = mentions(options->event, events) || mentions(options->show, events);
    for (size_t i = 0; i < options->definitions.count; i++)
        is_named |= mentions(options->definitions.items[i], events);
    return is_named;
}
