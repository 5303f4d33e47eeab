// Traces and instrumentation maps in YAML.
#include "base/number.h"
#include "formats/xray/replay.h"
#include "formats/xray/xray.h"
#include "formats/xray/yaml.h"

/// The first line that is more than a comment or a "---", without its comment.
static struct span first_content(struct input *input)
{
    struct span line;
    for (size_t offset = 0; input_peek_line(input, &offset, &line);) {
        const char *comment = span_search(line, SPAN(" #"));
        line = span_trim(comment ? span_between(line.data, comment) : line);
        if (line.size && line.data[0] != '#' && !span_is(line, "---"))
            return line;
    }
    return SPAN("");
}

static bool is_map(struct input *input)
{
    return span_starts_with(first_content(input), SPAN("- { id:"));
}

bool xray_yaml_detect(struct input *input)
{
    return span_is(first_content(input), "header:") || is_map(input);
}

static quern_error *parse_number(struct span text, const char *key, bool may_lack, uint64_t *value)
{
    *value = 0;
    return (may_lack && !text.size) || span_to_u64(text, value)
               ? NULL
               : error_damage("expected a whole number for '%s'", key);
}

static quern_error *parse_id(struct span text, const char *key, uint32_t *id)
{
    uint64_t value;
    TRY(parse_number(text, key, false, &value));
    *id = (uint32_t)value;
    return value && value <= UINT32_MAX ? NULL : error_damage("this is no id of a function");
}

enum { FREQUENCY, KIND, FUNCTION_ID, FUNCTION_NAME, THREAD, PROCESS, STAMP };

static quern_error *take_record(void *context, bool is_header, const struct span *values)
{
    static const char *const kinds[] = {"function-enter", "function-exit", "function-tail-exit",
                                        "function-enter-arg"};
    struct replay *replay = context;
    struct xray_paths *paths = replay->paths;
    if (is_header)
        return parse_number(values[FREQUENCY], "cycle-frequency", true, &paths->frequency);
    if (span_is(values[KIND], "custom-event") || span_is(values[KIND], "typed-event"))
        return NULL;
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(values[KIND], kinds[kind]))
        kind++;
    if (kind == COUNT_OF(kinds))
        return error_damage("'%.*s' is no kind of record", SPAN_ARGS(values[KIND]));
    uint32_t id;
    uint64_t stamp;
    struct thread_key key;

    TRY(parse_id(values[FUNCTION_ID], "func-id", &id));
    TRY(parse_number(values[STAMP], "tsc", false, &stamp));
    TRY(parse_number(values[THREAD], "thread", true, &key.thread));
    TRY(parse_number(values[PROCESS], "process", true, &key.process));
    TRY(xray_paths_check_id(paths, id));
    if (!span_equals(values[FUNCTION_NAME], values[FUNCTION_ID]))
        TRY(xray_names_add(&paths->own_names, id, values[FUNCTION_NAME]));
    TRY(input_check_held(paths->reading->input, pool_bytes(&paths->own_names.texts)));
    TRY(replay_thread(replay, key));
    return replay_records(replay, &(struct record){stamp, id, (uint32_t)kind}, 1);
}

static quern_error *read_trace(struct replay *replay)
{
    static const struct yaml_schema schema = {
        {"cycle-frequency", "kind", "func-id", "function", "thread", "process", "tsc"},
        true,
        take_record};
    return yaml_read_mappings(replay->paths->reading->input, &schema, replay);
}

quern_error *xray_yaml_read(const struct reading *reading)
{
    if (is_map(reading->input))
        return error_new("this is a map of XRay's names, not a profile; give it to --instr-map");
    return replay_input(reading, read_trace);
}

static quern_error *take_name(void *names, bool is_header, const struct span *values)
{
    (void)is_header;
    uint32_t id;
    TRY(parse_id(values[0], "id", &id));
    return xray_names_add(names, id, values[1]);
}

quern_error *xray_names_from_map(struct xray_names *names, const char *path)
{
    static const struct yaml_schema schema = {{"id", "function-name"}, false, take_name};
    SCOPED(input_close) struct input input = {0};
    names->source = path;
    TRY(input_open(&input, path, NULL));
    return input_explain(&input, yaml_read_mappings(&input, &schema, names));
}
