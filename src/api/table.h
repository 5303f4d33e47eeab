// Filling a table: add its columns, and then put its cells, row by row and in that order. The first
// failure is kept and later steps do nothing, so only table_finish() needs a check.
#pragma once

#include "analysis/views/breakdown.h"
#include "quern/table.h"

struct table_column {
    quern_column public;
    ARRAY(bool) is_missing;
    ARRAY(const char *) texts;
    cost_array integers;
    ARRAY(double) reals;
    ARRAY(size_t) starts;
};

struct quern_table {
    ARRAY(struct table_column) columns;
    size_t rows, next_column;
    struct pool texts;
    byte_array repaired;
    quern_error *fault;
};

#define SCOPED_TABLE(name) SCOPED(table_clear) quern_table name = {0}

void table_clear(quern_table *table);
/// Moves it to where the caller of a public function gets it.
MUST_USE quern_error *table_finish(quern_table *table, quern_table **result);

void table_add(quern_table *table, const char *name, quern_column_type type);
void table_add_cost(quern_table *table, struct span name, const quern_profile *profile,
                    size_t event);
/// One for each event, whose name follows `prefix`.
void table_add_costs(quern_table *table, const char *prefix, const quern_profile *profile);

/// The table's own copy.
const char *table_text(quern_table *table, struct span text);

void table_put_missing(quern_table *table);
/// Empty text is missing.
void table_put_text(quern_table *table, struct span text);
void table_put_integer(quern_table *table, int64_t value);
void table_put_real(quern_table *table, double value);
void table_put_cost(quern_table *table, const quern_profile *profile, size_t event, int64_t cost);
/// One for each event. They are missing if `costs` is NULL.
void table_put_costs(quern_table *table, const quern_profile *profile, const int64_t *costs);
/// Missing if the profile counts none.
void table_put_calls(quern_table *table, const quern_profile *profile, int64_t calls);
/// Its name, file and object.
void table_put_names(quern_table *table, const struct breakdown_row *row);
/// Returns room for `count` results of table_text(), or NULL.
const char **table_put_list(quern_table *table, size_t count);

/// Refuses a number that is no quern_grouping.
MUST_USE quern_error *breakdown_kind_of(quern_grouping by, enum breakdown_kind *kind);
