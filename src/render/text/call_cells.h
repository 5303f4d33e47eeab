// A function, its callers and its callees as the cells of a table.
#pragma once

#include "analysis/compare/calls.h"
#include "render/text/cost_cells.h"

/// The function itself with its inclusive cost, as a row among its neighbours.
struct neighbour function_as_neighbour(const struct diff_row *row, uint32_t function);
struct shown_cost cost_of_neighbour(const struct neighbour *neighbour, size_t event);

/// The cost, the calls and, with `per_call`, their quotient.
void call_columns(struct table *table, const struct cost_style *style, bool per_call);
void call_cells(struct table *table, const struct cost_style *style, bool per_call,
                const struct neighbour *neighbour);

/// A function's name, whether it is inlined, its file and its object.
void function_columns(struct table *table, const char *title);
void function_cells(struct table *table, const struct terminal *terminal, enum color color,
                    const struct breakdown_row *row);
