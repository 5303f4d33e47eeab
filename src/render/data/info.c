#include "render/data/info.h"

#include "analysis/views/overview.h"
#include "model/events.h"
#include "render/data/json.h"

static void write_text_line(struct json_writer *json, const char *key, struct span text)
{
    json_break(json);
    json_string_or_null(json, key, text);
}

static void write_flag_line(struct json_writer *json, const char *key, bool value)
{
    json_break(json);
    json_bool(json, key, value);
}

static void write_counts(struct json_writer *json, const struct origin *origin,
                         const struct overview *overview)
{
    json_break(json);
    json_uint(json, "inputs", origin->inputs);
    json_uint(json, "parts", origin->parts);
    json_uint(json, "threads", overview->threads);
    json_uint(json, "functions", overview->functions);
    json_uint(json, "files", overview->files);
    json_uint(json, "objects", overview->objects);
    json_uint(json, "arcs", overview->arcs);
    json_uint(json, "stacks", overview->stacks);
}

quern_error *info_write_json(const quern_profile *profile, struct event_list events,
                             struct output *output)
{
    const struct origin *origin = &profile->origin;
    struct overview overview;
    TRY(overview_make(&overview, profile));
    struct json_writer json = json_document(output);
    json_events(&json, profile, events);
    write_text_line(&json, "default_event", event_name(profile, profile->default_event));
    write_text_line(&json, "format", span_of(origin->format));
    write_text_line(&json, "creator", profile_text(profile, origin->creator));
    write_text_line(&json, "command", profile_text(profile, origin->command));
    write_text_line(&json, "shape", span_of(profile->shape == SHAPE_STACKS ? "stacks" : "graph"));
    write_flag_line(&json, "exact_stacks", overview.has_exact_stacks);
    write_flag_line(&json, "has_calls", origin->counts_calls);
    write_flag_line(&json, "has_lines", origin->columns & COLUMN_LINE);
    write_flag_line(&json, "has_addresses", origin->columns & COLUMN_ADDRESS);
    write_flag_line(&json, "sound", !warnings_count(&profile->warnings));
    write_counts(&json, origin, &overview);
    json_list(&json, "warnings");
    for (size_t i = 0; i < profile->warnings.list.count; i++)
        if (!profile->warnings.list.items[i].is_note)
            json_string(&json, NULL, span_of(profile->warnings.list.items[i].message));
    json_finish(&json);
    return NULL;
}
