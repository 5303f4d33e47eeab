// Tables as Python's values.
#include "native.h"

#define TABLE_CAPSULE "quern.table"

void shared_table_release(struct shared_table *shared)
{
    if (--shared->users)
        return;
    quern_table_free(shared->table);
    free(shared);
}

static void free_table(PyObject *capsule)
{
    shared_table_release(PyCapsule_GetPointer(capsule, TABLE_CAPSULE));
}

PyObject *wrap_table(quern_table *table, quern_error *error)
{
    if (error)
        return raise_error(error);
    struct shared_table *shared = malloc(sizeof *shared);
    if (!shared) {
        quern_table_free(table);
        return PyErr_NoMemory();
    }
    *shared = (struct shared_table){table, 1};
    PyObject *capsule = PyCapsule_New(shared, TABLE_CAPSULE, free_table);
    if (!capsule)
        shared_table_release(shared);
    return capsule;
}

int table_of(PyObject *capsule, void *shared)
{
    return (*(struct shared_table **)shared = PyCapsule_GetPointer(capsule, TABLE_CAPSULE)) != NULL;
}

bool is_real(const quern_column *column)
{
    return column->type == QUERN_COLUMN_REAL || column->scale;
}

double real_at(const quern_column *column, size_t row)
{
    if (column->type == QUERN_COLUMN_REAL)
        return column->reals[row];
    double divisor = 1;
    for (int i = 0; i < column->scale; i++)
        divisor *= 10;
    return (double)column->integers[row] / divisor;
}

/// Takes over `item`, which may be NULL, and drops the list if it is.
static void set_item(PyObject **list, size_t index, PyObject *item)
{
    if (!item || PyList_SetItem(*list, (Py_ssize_t)index, item))
        Py_CLEAR(*list);
}

static PyObject *list_of_texts(const char *const *texts, size_t count)
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *text = PyUnicode_FromString(texts[i]);
        // The same few names fill all stacks.
        if (text)
            PyUnicode_InternInPlace(&text);
        set_item(&list, i, text);
    }
    return list;
}

static PyObject *value_at(const quern_column *column, size_t row)
{
    if (column->is_missing[row])
        Py_RETURN_NONE;
    if (is_real(column))
        return PyFloat_FromDouble(real_at(column, row));
    switch (column->type) {
    case QUERN_COLUMN_TEXT:
        return PyUnicode_FromString(column->texts[row]);
    case QUERN_COLUMN_TEXT_LIST:
        return list_of_texts(column->texts + column->starts[row],
                             column->starts[row + 1] - column->starts[row]);
    case QUERN_COLUMN_BOOLEAN:
        return PyBool_FromLong(column->integers[row] != 0);
    default:
        return PyLong_FromLongLong(column->integers[row]);
    }
}

PyObject *native_table_shape(PyObject *module, PyObject *capsule)
{
    (void)module;
    struct shared_table *shared;
    if (!table_of(capsule, &shared))
        return NULL;
    size_t count = quern_table_column_count(shared->table);
    PyObject *names = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; names && i < count; i++)
        set_item(&names, i, PyUnicode_FromString(quern_table_column(shared->table, i)->name));
    return Py_BuildValue("nN", (Py_ssize_t)quern_table_row_count(shared->table), names);
}

PyObject *native_table_values(PyObject *module, PyObject *arguments)
{
    (void)module;
    struct shared_table *shared;
    Py_ssize_t index, start, end;
    if (!PyArg_ParseTuple(arguments, "O&nnn", table_of, &shared, &index, &start, &end))
        return NULL;
    const quern_column *column = quern_table_column(shared->table, (size_t)index);
    if (!column || start < 0 || start > end || (size_t)end > quern_table_row_count(shared->table))
        return PyErr_Format(PyExc_IndexError, "the table has no such cells");
    PyObject *values = PyList_New(end - start);
    for (size_t row = (size_t)start; values && row < (size_t)end; row++)
        set_item(&values, row - (size_t)start, value_at(column, row));
    return values;
}
