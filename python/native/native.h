// The extension module quern._native. It only carries values across: objects of the library are
// capsules, and the package gives them their names and their manners.
#pragma once

#include <Python.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <quern/quern.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// task.c

#define TASK_CAPSULE "quern.task"

/// What a call that runs without the interpreter's lock shares with the thread that waits for it.
struct task {
    atomic_bool is_cancelled;
    atomic_uint_fast64_t bytes, bytes_in_all;
    atomic_size_t files, files_in_all;
    PyObject *warnings; ///< A list.
};

quern_warning_fn task_on_warning;
quern_progress_fn task_on_progress;
/// For "O&" in PyArg_ParseTuple().
int task_of(PyObject *capsule, void *task);
PyObject *native_new_task(PyObject *module, PyObject *warnings);
PyObject *native_cancel(PyObject *module, PyObject *capsule);
PyObject *native_progress(PyObject *module, PyObject *capsule);

/// Frees `error`, raises RuntimeError(kind, errno, message) and returns NULL.
PyObject *raise_error(quern_error *error);
/// For a message or a name, whose bytes may be anything.
PyObject *text_of(const char *text);

// options.c

/// Room for `count` pointers and a NULL, which lasts as long as the list `kept`.
void *pointers_new(Py_ssize_t count, PyObject *kept);
/// A list of bytes as C strings with a NULL after the last. It lasts as long as the list `kept`.
const char *const *strings_of(PyObject *list, PyObject *kept);

/// Each fills the members that a dictionary names. Texts are bytes, and last as long as both the
/// dictionary and `kept`. They return false with an exception set.
bool fill_selection(quern_selection *options, PyObject *values, PyObject *kept);
bool fill_read_options(quern_read_options *options, PyObject *values, PyObject *kept);
bool fill_write_options(quern_write_options *options, PyObject *values, PyObject *kept);
bool fill_flame_graph_options(quern_flame_graph_options *options, PyObject *values, PyObject *kept);
bool fill_call_graph_options(quern_call_graph_options *options, PyObject *values, PyObject *kept);
bool fill_page_options(quern_page_options *options, PyObject *values, PyObject *kept);
bool fill_compare_options(quern_compare_options *options, PyObject *values, PyObject *kept);

// table.c

/// Arrow's consumers may let go of a table on any thread, and without the interpreter's lock.
struct shared_table {
    quern_table *table;
    atomic_size_t users;
};

void shared_table_release(struct shared_table *shared);
/// Takes over both, of which one is NULL.
PyObject *wrap_table(quern_table *table, quern_error *error);
int table_of(PyObject *capsule, void *shared);
/// A cost with decimals is given as a float.
bool is_real(const quern_column *column);
double real_at(const quern_column *column, size_t row);
PyObject *native_table_shape(PyObject *module, PyObject *capsule);
PyObject *native_table_values(PyObject *module, PyObject *arguments);

// arrow.c
PyObject *native_table_stream(PyObject *module, PyObject *table);
