// The parts of viewer/data.js that both kinds of page have.
#pragma once

#include "analysis/compare/diff.h"
#include "analysis/views/stack_table.h"
#include "io/json_writer.h"
#include "render/flame/flame.h"

struct page {
    const struct comparison *comparison;
    const quern_profile *profile; ///< Its new side.
    const struct flame_settings *settings;
    struct diff functions; ///< In the order of their names, by which the page numbers them.
    uint32_t *page_id;     ///< For each function of the profile.
    struct arena arena;
};

/// Fills in the functions, which include those that only the base has.
MUST_USE quern_error *page_begin(struct page *page);
void page_free(struct page *page);

/// Writes the members of the part Main that describe the first `events` events and the functions.
MUST_USE quern_error *page_main(const struct page *page, size_t events, struct json_writer *json);
/// Writes the members "self" and "inclusive" of one side of some rows.
void page_costs(struct json_writer *json, const struct diff_row *rows, size_t count,
                enum side_id side, size_t event);

/// How many numbers the stacks of a page may take, each about a byte and a half: those that it
/// opens with, and all others together.
enum { STACKS_BUDGET = 1600000, OTHER_STACKS_BUDGET = 2000000, LEAST_STACKS_BUDGET = 20000 };

static inline size_t stacks_budget(bool is_first, size_t tables)
{
    return is_first ? STACKS_BUDGET
                    : MIN(MAX(OTHER_STACKS_BUDGET / tables, LEAST_STACKS_BUDGET), STACKS_BUDGET);
}

/// Whether one table holds the stacks of all events and threads. Else each pair has its own.
static inline bool page_has_one_table(const struct page *page)
{
    return page->profile->shape == SHAPE_STACKS && !page->comparison->sides[BASE];
}

/// Cuts the table to size, and writes it as a StackTable. Its `row_of` then has the rows as
/// written.
MUST_USE quern_error *page_stacks(const struct page *page, struct stack_table *table,
                                  size_t most_numbers, struct json_writer *json);
