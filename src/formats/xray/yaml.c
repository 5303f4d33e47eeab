#include "formats/xray/yaml.h"

#include <yaml.h>

struct walker {
    struct input *input;
    const struct yaml_schema *schema;
    void *context;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t line;
    byte_array values[MOST_YAML_FIELDS];
};

static void walker_free(struct walker *walker)
{
    yaml_event_delete(&walker->event);
    yaml_parser_delete(&walker->parser);
    for (size_t i = 0; i < MOST_YAML_FIELDS; i++)
        array_free(&walker->values[i]);
}

static int read_bytes(void *context, unsigned char *bytes, size_t room, size_t *size)
{
    struct walker *walker = context;
    *size = input_read(walker->input, (char *)bytes, room);
    return walker->parser.mark.index - walker->event.end_mark.index < MAX_RECORD_SIZE;
}

static quern_error *advance(struct walker *walker)
{
    yaml_parser_t *parser = &walker->parser;
    yaml_event_t next;
    if (yaml_parser_parse(parser, &next)) {
        yaml_event_delete(&walker->event);
        walker->event = next;
        walker->line = next.start_mark.line + 1;
        return NULL;
    }
    if (parser->error == YAML_MEMORY_ERROR)
        return error_no_memory();
    // The context is where the unfinished record or text began.
    walker->line = (parser->context ? parser->context_mark : parser->mark).line + 1;
    if (parser->mark.index - walker->event.end_mark.index >= MAX_RECORD_SIZE)
        return error_damage("a record is longer than %d MiB; look for a missing quote",
                            MAX_RECORD_SIZE >> 20);
    return error_damage("this is no valid YAML: %s",
                        parser->problem ? parser->problem : "it cannot be read");
}

static quern_error *require(const struct walker *walker, yaml_event_type_t type)
{
    return walker->event.type == type ? NULL
                                      : error_damage("this is not the YAML that llvm-xray writes");
}

static quern_error *expect(struct walker *walker, yaml_event_type_t type)
{
    TRY(advance(walker));
    return require(walker, type);
}

static struct span scalar(const struct walker *walker)
{
    return (struct span){(const char *)walker->event.data.scalar.value,
                         walker->event.data.scalar.length};
}

static quern_error *read_value(struct walker *walker, byte_array *value)
{
    TRY(advance(walker));
    if (walker->event.type != YAML_SEQUENCE_START_EVENT) {
        TRY(require(walker, YAML_SCALAR_EVENT));
        return value ? bytes_append(value, scalar(walker)) : NULL;
    }
    do
        TRY(advance(walker));
    while (walker->event.type == YAML_SCALAR_EVENT);
    return require(walker, YAML_SEQUENCE_END_EVENT);
}

static quern_error *read_mapping(struct walker *walker, bool is_header)
{
    const char *const *keys = walker->schema->keys;
    size_t first_line = walker->line;
    TRY(require(walker, YAML_MAPPING_START_EVENT));
    for (size_t i = 0; i < MOST_YAML_FIELDS; i++)
        walker->values[i].count = 0;
    for (;;) {
        TRY(advance(walker));
        if (walker->event.type == YAML_MAPPING_END_EVENT)
            break;
        TRY(require(walker, YAML_SCALAR_EVENT));
        size_t field = 0;
        while (keys[field] && !span_is(scalar(walker), keys[field]))
            field++;
        if (keys[field])
            walker->values[field].count = 0;
        TRY(read_value(walker, keys[field] ? &walker->values[field] : NULL));
    }
    struct span values[MOST_YAML_FIELDS];
    for (size_t i = 0; i < MOST_YAML_FIELDS; i++)
        values[i] = bytes_span(&walker->values[i]);
    walker->line = first_line;
    return walker->schema->take(walker->context, is_header, values);
}

static bool is_empty(const struct walker *walker)
{
    return walker->event.type == YAML_SCALAR_EVENT && !scalar(walker).size;
}

static quern_error *read_list(struct walker *walker)
{
    if (is_empty(walker))
        return NULL;
    TRY(require(walker, YAML_SEQUENCE_START_EVENT));
    for (;;) {
        TRY(advance(walker));
        if (walker->event.type == YAML_SEQUENCE_END_EVENT)
            return NULL;
        TRY(read_mapping(walker, false));
    }
}

static quern_error *read_header_and_records(struct walker *walker)
{
    TRY(require(walker, YAML_MAPPING_START_EVENT));
    for (;;) {
        TRY(advance(walker));
        if (walker->event.type == YAML_MAPPING_END_EVENT)
            return NULL;
        TRY(require(walker, YAML_SCALAR_EVENT));
        bool is_header = span_is(scalar(walker), "header");
        if (!is_header && !span_is(scalar(walker), "records"))
            return error_damage("expected 'header:' or 'records:'");
        TRY(advance(walker));
        TRY(is_header ? read_mapping(walker, true) : read_list(walker));
    }
}

/// A spare "---", as where it closes the file in place of "...", starts an empty document.
static quern_error *read_stream(struct walker *walker)
{
    bool has_content = false;
    TRY(expect(walker, YAML_STREAM_START_EVENT));
    TRY(expect(walker, YAML_DOCUMENT_START_EVENT));
    while (walker->event.type == YAML_DOCUMENT_START_EVENT) {
        TRY(advance(walker));
        if (!is_empty(walker)) {
            if (has_content)
                return error_damage("a second YAML document starts here; if files were joined, "
                                    "name them one by one");
            has_content = true;
            TRY(walker->schema->has_header ? read_header_and_records(walker) : read_list(walker));
        }
        TRY(expect(walker, YAML_DOCUMENT_END_EVENT));
        TRY(advance(walker));
    }
    return has_content || !walker->schema->has_header
               ? NULL
               : error_damage("expected 'header:' or 'records:'");
}

quern_error *yaml_read_mappings(struct input *input, const struct yaml_schema *schema,
                                void *context)
{
    SCOPED(walker_free) struct walker walker = {input, schema, context};
    if (!yaml_parser_initialize(&walker.parser))
        return error_no_memory();
    yaml_parser_set_input(&walker.parser, read_bytes, &walker);
    quern_error *error = read_stream(&walker);
    return input_error_at_line(input, walker.line, error);
}
