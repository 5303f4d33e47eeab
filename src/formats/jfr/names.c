#include "formats/jfr/names.h"

/// A hidden class ends in an address or a hash, which differs from run to run.
static struct span without_tail(struct span name)
{
    for (size_t i = 0; i + 1 < name.size; i++) {
        char byte = name.data[i];
        if ((byte == '/' || byte == '.' || byte == '+') && is_digit(name.data[i + 1]))
            return span_first(name, i);
    }
    return name;
}

static quern_error *append_class(byte_array *text, struct span name, char separator)
{
    size_t start = text->count;
    TRY(bytes_append(text, without_tail(name)));
    for (size_t i = start; i < text->count; i++)
        if (text->items[i] == '/' || text->items[i] == '.')
            text->items[i] = separator;
    return NULL;
}

quern_error *jfr_method_name(byte_array *text, struct span class_name, struct span method)
{
    TRY(append_class(text, class_name, '.'));
    TRY(bytes_append(text, SPAN(".")));
    return bytes_append(text, method);
}

static struct span element_name(struct span code)
{
    static const char codes[] = "BCDFIJSZ";
    static const char *const names[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    const char *found = code.size == 1 ? memchr(codes, code.data[0], COUNT_OF(names)) : NULL;
    if (found)
        return span_of(names[found - codes]);
    return span_take(&code, SPAN("L")) ? span_take_until(&code, ';') : code;
}

quern_error *jfr_type_name(byte_array *text, struct span class_name)
{
    size_t dimensions = 0;
    while (span_take(&class_name, SPAN("[")))
        dimensions++;
    TRY(append_class(text, dimensions ? element_name(class_name) : class_name, '.'));
    while (dimensions--)
        TRY(bytes_append(text, SPAN("[]")));
    return NULL;
}

quern_error *jfr_source_path(byte_array *text, struct span class_name)
{
    TRY(append_class(text, span_take_until(&class_name, '$'), '/'));
    return bytes_append(text, SPAN(".java"));
}
