#include "formats/callgrind/write_text.h"

#include "base/number.h"
#include "model/events.h"

quern_error *line_text(struct arena *arena, struct span text, struct span *clean)
{
    if (span_find(text, '\n') || span_find(text, '\r')) {
        TRY(arena_copy(arena, text, &text));
        for (char *at = (char *)text.data; at < span_end(text); at++)
            *at = *at == '\n' || *at == '\r' ? ' ' : *at;
    }
    text = span_trim(text);
    *clean = text.size ? text : SPAN("???");
    return NULL;
}

void write_event_name(struct output *output, struct span name)
{
    for (size_t i = 0; i < name.size; i++)
        output_char(output, (unsigned char)name.data[i] <= ' ' ? '_' : name.data[i]);
    if (!name.size)
        output_char(output, '_');
}

quern_error *write_events(struct output *output, const quern_profile *profile)
{
    SCOPED(pool_free) struct pool names = {0};
    output_text(output, "events:");
    for (uint32_t event = 0, id; event < events_stored(profile); event++) {
        SCOPED_OUTPUT(name);
        write_event_name(&name, event_name(profile, event));
        TRY(output_take_fault(&name));
        TRY(pool_intern(&names, bytes_span(&name.buffer), &id));
        if (id <= event)
            return error_new("two events would both be written as '%s'; --event chooses one",
                             pool_get(&names, id).data);
        output_format(output, " %s", pool_get(&names, id).data);
    }
    output_char(output, '\n');
    return NULL;
}

quern_error *write_header(struct output *output, const char *key, struct span text)
{
    SCOPED_ARENA(scratch);
    if (text.size)
        TRY(line_text(&scratch, text, &text));
    output_format(output, "%s: ", key);
    output_span(output, text);
    output_char(output, '\n');
    return NULL;
}

void write_cost_list(struct output *output, const int64_t *costs, size_t count, bool wraps)
{
    char line[MAX_EVENTS * sizeof " -18446744073709551615"], *at = line;
    for (size_t i = 0; i < count; i++) {
        *at++ = ' ';
        if ((uint64_t)costs[i] < 10) {
            *at++ = (char)('0' + costs[i]);
            continue;
        }
        if (costs[i] < 0 && !wraps)
            *at++ = '-';
        at = put_u64(at, wraps ? (uint64_t)costs[i] : magnitude(costs[i]));
    }
    *at++ = '\n';
    output_span(output, span_between(line, at));
}
