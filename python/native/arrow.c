// A table as a stream of Arrow's C data interface. Every schema and array owns its parts, since a
// consumer may move any of them out of its parent.
#include "native.h"

// The layouts that the interface prescribes.

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

#define STREAM_CAPSULE "arrow_array_stream"
enum { IS_NULLABLE = 2 };
enum { VALIDITY, VALUES, BYTES };
/// A batch ends after the row that reaches either.
enum { BATCH_ROWS = 1 << 16, BATCH_TEXT = 16 << 20 };

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
        free(schema->children[i]);
    }
    free(schema->children);
    free(schema->private_data);
    schema->release = NULL;
}

/// It has to be released even if this fails. So it is with an array.
static bool start_schema(struct ArrowSchema *schema, const char *format, const char *name,
                         size_t children)
{
    char *own_name = strdup(name);
    *schema = (struct ArrowSchema){format,
                                   own_name,
                                   .flags = IS_NULLABLE,
                                   .children = calloc(children + 1, sizeof(void *)),
                                   .release = release_schema,
                                   .private_data = own_name};
    if (!own_name || !schema->children)
        return false;
    for (; (size_t)schema->n_children < children; schema->n_children++)
        if (!(schema->children[schema->n_children] = calloc(1, sizeof *schema)))
            return false;
    return true;
}

static bool describe_column(struct ArrowSchema *schema, const quern_column *column)
{
    static const char *const formats[] = {[QUERN_COLUMN_TEXT] = "u",
                                          [QUERN_COLUMN_INTEGER] = "l",
                                          [QUERN_COLUMN_BOOLEAN] = "b",
                                          [QUERN_COLUMN_TEXT_LIST] = "+l"};
    bool is_list = column->type == QUERN_COLUMN_TEXT_LIST;
    return start_schema(schema, is_real(column) ? "g" : formats[column->type], column->name,
                        is_list) &&
           (!is_list || start_schema(schema->children[0], "u", "item", 0));
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
        free(array->children[i]);
    }
    for (int64_t i = 0; array->buffers && i < array->n_buffers; i++)
        free(array->buffers[i]);
    free(array->children);
    free(array->buffers);
    array->release = NULL;
}

static bool start_array(struct ArrowArray *array, size_t length, size_t buffers, size_t children)
{
    *array = (struct ArrowArray){
        (int64_t)length, .n_buffers = (int64_t)buffers, .buffers = calloc(buffers, sizeof(void *)),
        .children = calloc(children + 1, sizeof(void *)), .release = release_array};
    if (!array->buffers || !array->children)
        return false;
    for (; (size_t)array->n_children < children; array->n_children++)
        if (!(array->children[array->n_children] = calloc(1, sizeof *array)))
            return false;
    return true;
}

static size_t text_size(const char *const *texts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(texts[i]);
    return size;
}

static bool fill_texts(struct ArrowArray *array, const char *const *texts, size_t count)
{
    if (!start_array(array, count, BYTES + 1, 0))
        return false;
    int32_t *offsets = array->buffers[VALUES] = calloc(count + 1, sizeof *offsets);
    char *bytes = array->buffers[BYTES] = malloc(text_size(texts, count) + 1), *end = bytes;
    for (size_t i = 0; offsets && bytes && i < count; i++) {
        end = stpcpy(end, texts[i]);
        offsets[i + 1] = (int32_t)(end - bytes);
    }
    return offsets && bytes;
}

static bool fill_lists(struct ArrowArray *array, const quern_column *column, size_t first,
                       size_t count)
{
    const size_t *starts = column->starts + first;
    if (!start_array(array, count, VALUES + 1, 1))
        return false;
    int32_t *offsets = array->buffers[VALUES] = calloc(count + 1, sizeof *offsets);
    for (size_t i = 0; offsets && i <= count; i++)
        offsets[i] = (int32_t)(starts[i] - starts[0]);
    return offsets &&
           fill_texts(array->children[0], column->texts + starts[0], starts[count] - starts[0]);
}

static void set_bit(uint8_t *bits, size_t index, bool value)
{
    bits[index / 8] |= (uint8_t)(value << index % 8);
}

static bool fill_numbers(struct ArrowArray *array, const quern_column *column, size_t first,
                         size_t count)
{
    if (!start_array(array, count, VALUES + 1, 0))
        return false;
    void *values = array->buffers[VALUES] = calloc(count + 1, sizeof(int64_t));
    for (size_t i = 0; values && i < count; i++) {
        if (is_real(column))
            ((double *)values)[i] = real_at(column, first + i);
        else if (column->type == QUERN_COLUMN_BOOLEAN)
            set_bit(values, i, column->integers[first + i]);
        else
            ((int64_t *)values)[i] = column->integers[first + i];
    }
    return values;
}

static bool fill_column(struct ArrowArray *array, const quern_column *column, size_t first,
                        size_t count)
{
    bool is_filled =
        column->type == QUERN_COLUMN_TEXT        ? fill_texts(array, column->texts + first, count)
        : column->type == QUERN_COLUMN_TEXT_LIST ? fill_lists(array, column, first, count)
                                                 : fill_numbers(array, column, first, count);
    uint8_t *validity = is_filled ? array->buffers[VALIDITY] = calloc(count / 8 + 1, 1) : NULL;
    for (size_t i = 0; validity && i < count; i++) {
        set_bit(validity, i, !column->is_missing[first + i]);
        array->null_count += column->is_missing[first + i];
    }
    return validity;
}

struct cursor {
    struct shared_table *shared;
    size_t next_row;
    const char *error;
};

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    const quern_table *table = ((struct cursor *)stream->private_data)->shared->table;
    size_t width = quern_table_column_count(table);
    bool succeeds = start_schema(schema, "+s", "", width);
    for (size_t i = 0; succeeds && i < width; i++)
        succeeds = describe_column(schema->children[i], quern_table_column(table, i));
    if (!succeeds)
        release_schema(schema);
    return succeeds ? 0 : ENOMEM;
}

static size_t row_text_size(const quern_table *table, size_t row)
{
    size_t size = 0;
    const quern_column *column;
    for (size_t i = 0; (column = quern_table_column(table, i)); i++) {
        if (column->type == QUERN_COLUMN_TEXT)
            size += strlen(column->texts[row]);
        else if (column->type == QUERN_COLUMN_TEXT_LIST)
            size += text_size(column->texts + column->starts[row],
                              column->starts[row + 1] - column->starts[row]);
    }
    return size;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    struct cursor *cursor = stream->private_data;
    const quern_table *table = cursor->shared->table;
    size_t first = cursor->next_row, left = quern_table_row_count(table) - first,
           width = quern_table_column_count(table), count = 0, text = 0;
    *batch = (struct ArrowArray){0};
    for (; count < left && count < BATCH_ROWS && text < BATCH_TEXT; count++)
        text += row_text_size(table, first + count);
    if (text > INT32_MAX) {
        cursor->error = "a row of the table has more than 2 GiB of text";
        return ERANGE;
    }
    if (!count)
        return 0;
    bool succeeds = start_array(batch, count, VALIDITY + 1, width);
    for (size_t i = 0; succeeds && i < width; i++)
        succeeds = fill_column(batch->children[i], quern_table_column(table, i), first, count);
    if (succeeds)
        cursor->next_row += count;
    else
        release_array(batch);
    return succeeds ? 0 : ENOMEM;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return ((struct cursor *)stream->private_data)->error;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    shared_table_release(((struct cursor *)stream->private_data)->shared);
    free(stream->private_data);
    stream->release = NULL;
}

static void free_stream(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE);
    if (stream->release)
        stream->release(stream);
    free(stream);
}

PyObject *native_table_stream(PyObject *module, PyObject *table)
{
    (void)module;
    struct shared_table *shared;
    if (!table_of(table, &shared))
        return NULL;
    struct ArrowArrayStream *stream = calloc(1, sizeof *stream);
    struct cursor *cursor = malloc(sizeof *cursor);
    PyObject *capsule =
        stream && cursor ? PyCapsule_New(stream, STREAM_CAPSULE, free_stream) : PyErr_NoMemory();
    if (!capsule || !stream || !cursor) {
        free(stream);
        free(cursor);
        return NULL;
    }
    shared->users++;
    *cursor = (struct cursor){shared, .error = "out of memory"};
    *stream =
        (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, cursor};
    return capsule;
}
