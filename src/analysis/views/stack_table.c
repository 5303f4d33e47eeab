#include "analysis/views/stack_table.h"

#include "base/number.h"

/// No stack with a larger share is cut.
#define LARGEST_CUT 0.001

static quern_error *add_row(struct stack_table *table, struct table_row row, const int64_t *costs)
{
    uint32_t id;
    if (costs_are_zero(costs, table->width) && !table->keeps_empty_rows)
        return NULL;
    TRY(set_intern(&table->rows, &row, &id));
    TRY(array_resize(&table->costs, table->rows.count * table->width));
    return costs_add(cost_row(&table->costs, table->width, id), costs, table->width);
}

static quern_error *add_frame(struct stack_table *table, struct table_frame frame, uint32_t *stack)
{
    uint32_t id;
    TRY(set_intern(&table->frames, &frame, &id));
    return tree_descend(&table->tree, stack, id);
}

static quern_error *add_stacks(struct stack_table *table, const quern_profile *profile,
                               const struct stack_tree *stacks, struct arena *arena,
                               uint32_t **stack_of)
{
    table->is_estimate = stacks->is_estimate;
    table->has_types = stacks->has_types;
    TRY(arena_new(arena, stack_of, stacks->nodes.count));
    uint32_t *frame_of; ///< By function: its last frame, which saves most searches.
    TRY(arena_new_indexes(arena, &frame_of, profile->functions.count));
    for (uint32_t i = 1; i < stacks->nodes.count; i++) {
        const struct stack_node *node = &stacks->nodes.items[i];
        struct table_frame frame = {node->function, node->type};
        uint32_t *id = &frame_of[node->function];
        if (table->has_positions)
            frame.position = location_position(profile, stack_location(profile, i));
        if (*id == NO_INDEX || !keys_equal(&table->frames.items[*id], &frame, sizeof frame))
            TRY(set_intern(&table->frames, &frame, id));
        (*stack_of)[i] = (*stack_of)[node->parent];
        TRY(tree_descend(&table->tree, &(*stack_of)[i], *id));
    }
    return NULL;
}

quern_error *stack_table_of_events(struct stack_table *table, const quern_profile *profile,
                                   const uint32_t *thread_of)
{
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    SCOPED_ARENA(scratch);
    struct comparison single = comparison_without_base(profile);
    uint32_t *stack_of;
    int64_t *columns;
    size_t events = event_count(profile);
    table->counts_calls = profile->origin.counts_calls;
    table->width = events + table->counts_calls;
    table->keeps_empty_rows = profile->stacks.timeline.is_of_heap;
    TRY(arena_new(&scratch, &columns, events + 1));
    TRY(stack_tree_read(&stacks, &single, &(struct stack_selection){0}));
    TRY(add_stacks(table, profile, &stacks, &scratch, &stack_of));
    for (size_t i = 0; i < profile->stacks.rows.count; i++) {
        struct row row = profile->stacks.rows.items[i];
        memcpy(columns, row_costs(profile, i), events * sizeof *columns);
        columns[events] = profile->stacks.calls.items[i];
        TRY(add_row(table,
                    (struct table_row){stack_of[row.stack], thread_of ? thread_of[row.labels] : 0},
                    columns));
    }
    for (size_t i = 0; profile->stacks.timeline.exists && i < profile->stacks.rows.count; i++) {
        struct row row = profile->stacks.rows.items[i];
        struct table_row key = {stack_of[row.stack], thread_of ? thread_of[row.labels] : 0};
        TRY(array_push(&table->row_of, set_find(&table->rows, &key)));
    }
    return NULL;
}

quern_error *stack_table_of_event(struct stack_table *table, const struct comparison *comparison,
                                  size_t event)
{
    SCOPED(stack_tree_free) struct stack_tree stacks = {0};
    SCOPED_ARENA(scratch);
    uint32_t *stack_of;
    table->width = comparison->sides[BASE] ? 2 : 1;
    TRY(stack_tree_read(&stacks, comparison, &(struct stack_selection){event}));
    TRY(add_stacks(table, comparison->sides[NEW], &stacks, &scratch, &stack_of));
    for (size_t i = 1; i < stacks.nodes.count; i++) {
        struct weights self = stack_self(&stacks, i);
        TRY(add_row(table, (struct table_row){stack_of[i]}, (int64_t[]){self.cost, self.base}));
    }
    return NULL;
}

size_t stack_table_size(const struct stack_table *table)
{
    return 2 * tree_size(&table->tree) + (table->width + 2) * table->rows.count +
           (table->has_positions ? 5 * table->frames.count : 0);
}

/// By stack: the share of all that start with it, where each row counts in its largest column.
static quern_error *weigh_stacks(const struct stack_table *table, struct arena *arena,
                                 double **weights)
{
    double *totals;
    TRY(arena_new(arena, &totals, table->width));
    TRY(arena_new(arena, weights, tree_size(&table->tree)));
    for (size_t i = 0; i < table->costs.count; i++)
        totals[i % table->width] += (double)magnitude(table->costs.items[i]);
    for (size_t row = 0; row < table->rows.count; row++) {
        const int64_t *costs = cost_row(&table->costs, table->width, row);
        double weight = 0;
        for (size_t column = 0; column < table->width; column++)
            if (costs[column])
                weight = MAX(weight, (double)magnitude(costs[column]) / totals[column]);
        (*weights)[table->rows.items[row].stack] += weight;
    }
    for (uint32_t stack = (uint32_t)tree_size(&table->tree); --stack;)
        (*weights)[tree_at(&table->tree, stack).parent] += (*weights)[stack];
    return NULL;
}

static struct table_frame frame_at(const struct stack_table *table, uint32_t stack)
{
    return table->frames.items[tree_at(&table->tree, stack).key];
}

static quern_error *cut_below(struct stack_table *cut, const struct stack_table *whole,
                              const double *weights, double least)
{
    SCOPED_ARENA(scratch);
    uint32_t *stack_of; ///< For one that goes, that of the last frame that stays.
    uint32_t *row_of;
    bool *goes;
    TRY(arena_new(&scratch, &row_of, whole->rows.count));
    TRY(arena_new(&scratch, &stack_of, tree_size(&whole->tree)));
    TRY(arena_new(&scratch, &goes, tree_size(&whole->tree)));
    for (uint32_t stack = 1; stack < tree_size(&whole->tree); stack++) {
        uint32_t parent = tree_at(&whole->tree, stack).parent;
        struct table_frame frame = frame_at(whole, stack);
        stack_of[stack] = stack_of[parent];
        goes[stack] = goes[parent] || (weights[stack] < least && frame.type != FRAME_LEADING);
        if (!goes[stack])
            TRY(add_frame(cut, frame, &stack_of[stack]));
        else if (goes[parent] && (weights[stack] > 0 || whole->keeps_empty_rows))
            cut->is_cut_out.items[frame_at(whole, parent).function] = true;
    }
    for (size_t i = 0; i < whole->rows.count; i++) {
        struct table_row row = whole->rows.items[i];
        uint32_t leaf = row.stack;
        row.stack = stack_of[leaf];
        if (goes[leaf]) {
            TRY(add_frame(cut, (struct table_frame){FUNCTION_CUT, FRAME_PLAIN}, &row.stack));
            TRY(add_frame(cut, frame_at(whole, leaf), &row.stack));
        }
        TRY(add_row(cut, row, cost_row(&whole->costs, whole->width, i)));
        row_of[i] = whole->row_of.count ? set_find(&cut->rows, &row) : NO_INDEX;
    }
    for (const uint32_t *row = whole->row_of.items; cut->row_of.count < whole->row_of.count; row++)
        TRY(array_push(&cut->row_of, *row == NO_INDEX ? NO_INDEX : row_of[*row]));
    return NULL;
}

/// The least weight, of some powers of two, whose heavier stacks alone leave room for others.
static double first_threshold(const struct stack_table *table, const double *weights,
                              size_t most_numbers)
{
    double least = 1.0 / (1 << 30);
    for (size_t kept = SIZE_MAX; kept > most_numbers / 4 && least <= 1;) {
        least *= 2;
        kept = 0;
        for (size_t stack = 1; stack < tree_size(&table->tree); stack++)
            kept += weights[stack] >= least;
    }
    return least;
}

quern_error *stack_table_cut(struct stack_table *table, size_t most_numbers, size_t function_count)
{
    if (stack_table_size(table) <= most_numbers)
        return NULL;
    SCOPED(stack_table_free) struct stack_table whole = *table;
    SCOPED_ARENA(scratch);
    double *weights;
    *table = (struct stack_table){0};
    TRY(weigh_stacks(&whole, &scratch, &weights));
    // Where leaves make most of the table, cutting more would only lose the heavy stacks.
    size_t before = SIZE_MAX;
    double least = MIN(first_threshold(&whole, weights, most_numbers), LARGEST_CUT);
    for (;;) {
        *table = (struct stack_table){.width = whole.width,
                                      .is_estimate = whole.is_estimate,
                                      .has_types = whole.has_types,
                                      .counts_calls = whole.counts_calls,
                                      .keeps_empty_rows = whole.keeps_empty_rows};
        TRY(array_resize(&table->is_cut_out, function_count));
        TRY(cut_below(table, &whole, weights, least));
        size_t count = stack_table_size(table);
        if (count <= most_numbers || count > before - before / 16 || least >= LARGEST_CUT)
            return NULL;
        before = count;
        least = MIN(4 * least, LARGEST_CUT);
        stack_table_free(table);
    }
}

void stack_table_free(struct stack_table *table)
{
    set_free(&table->frames);
    tree_free(&table->tree);
    set_free(&table->rows);
    array_free(&table->costs);
    array_free(&table->row_of);
    array_free(&table->is_cut_out);
}
