// The metadata is a table of strings and then a tree of elements, as in XML, which declares each
// class and its fields. A class that quern needs gets a kind by its name, and a field gets a role.
// The rest of the reader asks for kinds and roles, and so depends on no id and no order of fields.
#include "formats/jfr/metadata.h"

#include "base/number.h"

enum { MAX_METADATA_SIZE = 16 << 20, MAX_ELEMENT_DEPTH = 32 };
/// Classes stand under the root and "metadata".
enum { CLASS_DEPTH = 2, FIELD_DEPTH };

static const char *const kind_names[JFR_KINDS] = {
    [JFR_LONG] = "long",
    [JFR_INT] = "int",
    [JFR_SHORT] = "short",
    [JFR_CHAR] = "char",
    [JFR_BYTE] = "byte",
    [JFR_BOOLEAN] = "boolean",
    [JFR_FLOAT] = "float",
    [JFR_DOUBLE] = "double",
    [JFR_STRING] = "java.lang.String",
    [JFR_STACK] = "jdk.types.StackTrace",
    [JFR_FRAME] = "jdk.types.StackFrame",
    [JFR_METHOD] = "jdk.types.Method",
    [JFR_CLASS] = "java.lang.Class",
    [JFR_SYMBOL] = "jdk.types.Symbol",
    [JFR_FRAME_TYPE] = "jdk.types.FrameType",
    [JFR_THREAD_STATE] = "jdk.types.ThreadState",
    [JFR_THREAD] = "java.lang.Thread",
    [JFR_EXECUTION] = "jdk.ExecutionSample",
    [JFR_CPU_TIME] = "jdk.CPUTimeSample",
    [JFR_WALL_CLOCK] = "profiler.WallClockSample",
    [JFR_NATIVE_METHOD] = "jdk.NativeMethodSample",
    [JFR_NEW_TLAB] = "jdk.ObjectAllocationInNewTLAB",
    [JFR_OUTSIDE_TLAB] = "jdk.ObjectAllocationOutsideTLAB",
    [JFR_ALLOCATION] = "jdk.ObjectAllocationSample",
    [JFR_MONITOR] = "jdk.JavaMonitorEnter",
    [JFR_PARK] = "jdk.ThreadPark",
    [JFR_MALLOC] = "profiler.Malloc",
    [JFR_LOST_SAMPLES] = "jdk.CPUTimeSamplesLost",
};

static const char *const role_names[JFR_ROLES] = {
    [ROLE_STACK_TRACE] = "stackTrace",
    [ROLE_SAMPLED_THREAD] = "sampledThread",
    [ROLE_EVENT_THREAD] = "eventThread",
    [ROLE_START_TIME] = "startTime",
    [ROLE_TIME_SPAN] = "timeSpan",
    [ROLE_STATE] = "state",
    [ROLE_SAMPLES] = "samples",
    [ROLE_TLAB_SIZE] = "tlabSize",
    [ROLE_ALLOCATION_SIZE] = "allocationSize",
    [ROLE_WEIGHT] = "weight",
    [ROLE_DURATION] = "duration",
    [ROLE_SIZE] = "size",
    [ROLE_OBJECT_CLASS] = "objectClass",
    [ROLE_MONITOR_CLASS] = "monitorClass",
    [ROLE_PARKED_CLASS] = "parkedClass",
    [ROLE_TRUNCATED] = "truncated",
    [ROLE_FRAMES] = "frames",
    [ROLE_METHOD] = "method",
    [ROLE_LINE_NUMBER] = "lineNumber",
    [ROLE_TYPE] = "type",
    [ROLE_NAME] = "name",
    [ROLE_STRING] = "string",
    [ROLE_DESCRIPTION] = "description",
    [ROLE_JAVA_NAME] = "javaName",
    [ROLE_OS_NAME] = "osName",
    [ROLE_OS_THREAD_ID] = "osThreadId",
    [ROLE_JAVA_THREAD_ID] = "javaThreadId",
    [ROLE_LOST_SAMPLES] = "lostSamples",
};

struct parser {
    struct jfr_metadata *metadata;
    struct jfr_cursor cursor;
    struct pool texts;
    index_array strings;
};

struct element {
    struct span tag, name, id, class_id;
    bool is_key, is_array;
    size_t children;
};

/// 0 for a name that is not listed.
static unsigned place_of(struct span name, const char *const *names, unsigned count)
{
    for (unsigned i = 1; i < count; i++)
        if (span_is(name, names[i]))
            return i;
    return 0;
}

static quern_error *read_strings(struct parser *parser, struct jfr_decoder *decoder)
{
    for (size_t count = jfr_count(&parser->cursor); count; count--) {
        uint32_t id;
        TRY(jfr_take_string(decoder, &parser->cursor, &parser->texts, &id));
        TRY(array_push(&parser->strings, id));
    }
    return NULL;
}

static struct span take_text(struct parser *parser)
{
    uint64_t index = jfr_varint(&parser->cursor);
    if (index < parser->strings.count)
        return pool_get(&parser->texts, parser->strings.items[index]);
    jfr_fail(&parser->cursor, "the metadata refers to a string that it lacks");
    return SPAN("");
}

static struct element take_element(struct parser *parser)
{
    struct element element = {take_text(parser), SPAN(""), SPAN(""), SPAN(""), .children = 0};
    for (size_t count = jfr_count(&parser->cursor); count; count--) {
        struct span key = take_text(parser);
        struct span value = take_text(parser);
        if (span_is(key, "name"))
            element.name = value;
        else if (span_is(key, "id"))
            element.id = value;
        else if (span_is(key, "class"))
            element.class_id = value;
        else if (span_is(key, "constantPool"))
            element.is_key = span_is(value, "true");
        else if (span_is(key, "dimension"))
            element.is_array = span_is(value, "1");
    }
    element.children = jfr_count(&parser->cursor);
    return element;
}

static quern_error *parse_id(struct span text, uint64_t *id)
{
    return text.size <= 20 && span_to_u64(text, id)
               ? NULL
               : error_damage("a class id in the metadata is not a number");
}

static quern_error *add_type(struct jfr_metadata *metadata, const struct element *element)
{
    uint64_t id = 0;
    uint32_t index;
    TRY(parse_id(element->id, &id));
    TRY(set_intern(&metadata->ids, &id, &index));
    if (index < metadata->types.count)
        return error_damage("two classes in the metadata have the same id");
    struct jfr_type type = {.kind = place_of(element->name, kind_names, JFR_KINDS),
                            .first_field = (uint32_t)metadata->fields.count};
    return array_push(&metadata->types, type);
}

static quern_error *add_field(struct jfr_metadata *metadata, const struct element *element)
{
    struct jfr_field field = {.role = place_of(element->name, role_names, JFR_ROLES),
                              .is_key = element->is_key,
                              .is_array = element->is_array};
    TRY(parse_id(element->class_id, &field.class_id));
    TRY(array_push(&metadata->fields, field));
    array_last(&metadata->types).field_count++;
    return NULL;
}

static quern_error *read_elements(struct parser *parser)
{
    size_t left[MAX_ELEMENT_DEPTH] = {1}, depth = 0;
    bool in_class = false;
    while (depth || left[0]) {
        if (!left[depth]) {
            depth--;
            continue;
        }
        left[depth]--;
        struct element element = take_element(parser);
        TRY(jfr_check(&parser->cursor));
        if (depth == CLASS_DEPTH)
            in_class = span_is(element.tag, "class");
        if (in_class && depth == CLASS_DEPTH)
            TRY(add_type(parser->metadata, &element));
        else if (in_class && depth == FIELD_DEPTH && span_is(element.tag, "field"))
            TRY(add_field(parser->metadata, &element));
        if (++depth == MAX_ELEMENT_DEPTH)
            return error_damage("the metadata is nested too deeply, to %d levels; check the file "
                                "with 'jfr summary'",
                                MAX_ELEMENT_DEPTH);
        left[depth] = element.children;
    }
    return NULL;
}

/// Comes last, since a field may name a class that is declared later.
static void link_fields(struct jfr_metadata *metadata, struct jfr_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        struct jfr_field *field = &metadata->fields.items[type->first_field + i];
        field->type = set_find(&metadata->ids, &field->class_id);
        if (field->type != NO_INDEX)
            field->kind = metadata->types.items[field->type].kind;
        if (field->role && !type->by_role[field->role])
            type->by_role[field->role] = field;
        else
            field->role = ROLE_NONE;
    }
}

static void parser_free(struct parser *parser)
{
    pool_free(&parser->texts);
    array_free(&parser->strings);
}

quern_error *jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_decoder *decoder,
                               struct jfr_cursor payload)
{
    if (jfr_left(&payload) > MAX_METADATA_SIZE)
        return error_damage("the metadata is larger than %d MiB; check the file with 'jfr summary'",
                            MAX_METADATA_SIZE >> 20);
    SCOPED(parser_free) struct parser parser = {.metadata = metadata, .cursor = payload};
    for (int i = 0; i < 3; i++) // Its start, duration and id.
        jfr_varint(&parser.cursor);
    TRY(read_strings(&parser, decoder));
    TRY(read_elements(&parser));
    for (size_t i = 0; i < metadata->types.count; i++)
        link_fields(metadata, &metadata->types.items[i]);
    return NULL;
}

void jfr_metadata_free(struct jfr_metadata *metadata)
{
    set_free(&metadata->ids);
    array_free(&metadata->types);
    array_free(&metadata->fields);
}
