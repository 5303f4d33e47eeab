// From dictionaries to the library's structs of options.
#include "native.h"

enum kind { KIND_TEXT, KIND_LIST, KIND_FLAG, KIND_UNSIGNED, KIND_SIZE, KIND_REAL };

struct member {
    const char *name;
    size_t offset;
    enum kind kind;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a member cannot stand in parentheses
#define MEMBER(type, name) \
    {#name, offsetof(type, name), \
     _Generic(((type *)NULL)->name, const char *: KIND_TEXT, const char *const *: KIND_LIST, \
              bool: KIND_FLAG, unsigned: KIND_UNSIGNED, unsigned long: KIND_SIZE, double: KIND_REAL)}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

void *pointers_new(Py_ssize_t count, PyObject *kept)
{
    Py_ssize_t size = (count + 1) * (Py_ssize_t)sizeof(void *);
    PyObject *room = PyByteArray_FromStringAndSize(NULL, size);
    void *pointers = room && !PyList_Append(kept, room) ? PyByteArray_AsString(room) : NULL;
    Py_XDECREF(room);
    return pointers ? memset(pointers, 0, (size_t)size) : NULL;
}

const char *const *strings_of(PyObject *list, PyObject *kept)
{
    Py_ssize_t count = PyList_Size(list);
    char **strings = count < 0 ? NULL : pointers_new(count, kept);
    for (Py_ssize_t i = 0; strings && i < count; i++)
        if (PyBytes_AsStringAndSize(PyList_GetItem(list, i), &strings[i], NULL))
            return NULL;
    return (const char *const *)strings;
}

static void set_member(void *place, enum kind kind, PyObject *value, PyObject *kept)
{
    switch (kind) {
    case KIND_TEXT:
        PyBytes_AsStringAndSize(value, place, NULL);
        break;
    case KIND_LIST:
        *(const char *const **)place = strings_of(value, kept);
        break;
    case KIND_FLAG:
        *(bool *)place = PyObject_IsTrue(value) > 0;
        break;
    case KIND_UNSIGNED: {
        size_t number = PyLong_AsSize_t(value);
        *(unsigned *)place = number < UINT_MAX ? (unsigned)number : UINT_MAX;
        break;
    }
    case KIND_SIZE:
        *(size_t *)place = PyLong_AsSize_t(value);
        break;
    case KIND_REAL:
        *(double *)place = PyFloat_AsDouble(value);
    }
}

static bool fill(void *options, const struct member *members, size_t count, PyObject *values,
                 PyObject *kept)
{
    Py_ssize_t found = 0;
    for (size_t i = 0; i < count && !PyErr_Occurred(); i++) {
        PyObject *value = PyDict_GetItemString(values, members[i].name);
        found += value != NULL;
        if (value && value != Py_None)
            set_member((char *)options + members[i].offset, members[i].kind, value, kept);
    }
    if (!PyErr_Occurred() && found != PyDict_Size(values))
        PyErr_Format(PyExc_TypeError, "some of these options are unknown: %R", values);
    return !PyErr_Occurred();
}

bool fill_selection(quern_selection *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_selection, event),
        MEMBER(quern_selection, define),
        MEMBER(quern_selection, focus),
        MEMBER(quern_selection, ignore),
        MEMBER(quern_selection, hide),
        MEMBER(quern_selection, show_from),
        MEMBER(quern_selection, include),
        MEMBER(quern_selection, exclude),
        MEMBER(quern_selection, labels),
        MEMBER(quern_selection, times),
        MEMBER(quern_selection, rename_functions),
        MEMBER(quern_selection, rename_files),
        MEMBER(quern_selection, name_style),
        MEMBER(quern_selection, fold_recursion),
        MEMBER(quern_selection, threads),
        MEMBER(quern_selection, cpus),
        MEMBER(quern_selection, schedulers),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_read_options(quern_read_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_read_options, format),    MEMBER(quern_read_options, binary),
        MEMBER(quern_read_options, instr_map), MEMBER(quern_read_options, threads),
        MEMBER(quern_read_options, salvage),   MEMBER(quern_read_options, raw_names),
        MEMBER(quern_read_options, columns),   MEMBER(quern_read_options, symfs),
        MEMBER(quern_read_options, home),      MEMBER(quern_read_options, inlining),
        MEMBER(quern_read_options, timing),    MEMBER(quern_read_options, folded_event),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_write_options(quern_write_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_write_options, event),
        MEMBER(quern_write_options, threads),
        MEMBER(quern_write_options, frame_types),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_flame_graph_options(quern_flame_graph_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_flame_graph_options, event),      MEMBER(quern_flame_graph_options, title),
        MEMBER(quern_flame_graph_options, subtitle),   MEMBER(quern_flame_graph_options, width),
        MEMBER(quern_flame_graph_options, reverse),    MEMBER(quern_flame_graph_options, inverted),
        MEMBER(quern_flame_graph_options, left_heavy),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_call_graph_options(quern_call_graph_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_call_graph_options, event),
        MEMBER(quern_call_graph_options, focus),
        MEMBER(quern_call_graph_options, max_nodes),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_page_options(quern_page_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_page_options, event),          MEMBER(quern_page_options, title),
        MEMBER(quern_page_options, source_folders), MEMBER(quern_page_options, source_maps),
        MEMBER(quern_page_options, symfs),          MEMBER(quern_page_options, home),
        MEMBER(quern_page_options, no_source),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}

bool fill_compare_options(quern_compare_options *options, PyObject *values, PyObject *kept)
{
    static const struct member members[] = {
        MEMBER(quern_compare_options, event),     MEMBER(quern_compare_options, by),
        MEMBER(quern_compare_options, normalize), MEMBER(quern_compare_options, runs),
        MEMBER(quern_compare_options, has_limit), MEMBER(quern_compare_options, limit),
        MEMBER(quern_compare_options, functions),
    };
    return fill(options, members, COUNT_OF(members), values, kept);
}
