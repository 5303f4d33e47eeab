#include "api/table.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "model/events.h"

static bool succeeds(quern_table *table, quern_error *error)
{
    table->fault = error_first(table->fault, error);
    return !table->fault;
}

void table_clear(quern_table *table)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        struct table_column *column = &table->columns.items[i];
        array_free(&column->is_missing);
        array_free(&column->texts);
        array_free(&column->integers);
        array_free(&column->reals);
        array_free(&column->starts);
    }
    array_free(&table->columns);
    pool_free(&table->texts);
    array_free(&table->repaired);
    quern_error_free(table->fault);
    *table = (quern_table){0};
}

quern_error *table_finish(quern_table *table, quern_table **result)
{
    quern_error *fault = table->fault;
    table->fault = NULL;
    TRY(fault);
    for (size_t i = 0; i < table->columns.count; i++) {
        struct table_column *column = &table->columns.items[i];
        if (column->public.type == QUERN_COLUMN_TEXT_LIST)
            TRY(array_push(&column->starts, column->texts.count));
        column->public.is_missing = column->is_missing.items;
        column->public.texts = column->texts.items;
        column->public.integers = column->integers.items;
        column->public.reals = column->reals.items;
        column->public.starts = column->starts.items;
    }
    *result = malloc(sizeof **result);
    if (!*result)
        return error_no_memory();
    **result = *table;
    *table = (quern_table){0};
    return NULL;
}

static quern_error *repair(byte_array *repaired, struct span *text)
{
    const char *sound = text->data;
    repaired->count = 0;
    for (struct span rest = *text; rest.size;) {
        const char *start = rest.data;
        uint32_t character = utf8_take(&rest);
        if (character && character != STRAY_BYTE)
            continue;
        TRY(bytes_append(repaired, span_between(sound, start)));
        TRY(bytes_append(repaired, SPAN(REPLACEMENT_TEXT)));
        sound = rest.data;
    }
    if (!repaired->count)
        return NULL;
    TRY(bytes_append(repaired, span_between(sound, span_end(*text))));
    *text = bytes_span(repaired);
    return NULL;
}

const char *table_text(quern_table *table, struct span text)
{
    // What the table has already is known to be sound.
    uint32_t id = pool_find(&table->texts, text);
    if (id == NO_INDEX && !(succeeds(table, repair(&table->repaired, &text)) &&
                            succeeds(table, pool_intern(&table->texts, text, &id))))
        return "";
    return pool_get(&table->texts, id).data;
}

static void add_column(quern_table *table, struct span name, quern_column_type type, int scale)
{
    struct table_column column = {{table_text(table, name), type, scale}};
    succeeds(table, array_push(&table->columns, column));
}

void table_add(quern_table *table, const char *name, quern_column_type type)
{
    add_column(table, span_of(name), type, 0);
}

void table_add_cost(quern_table *table, struct span name, const quern_profile *profile,
                    size_t event)
{
    // A mean of runs may have no end of decimals.
    if (profile->events.items[event].divisor > 1)
        add_column(table, name, QUERN_COLUMN_REAL, 0);
    else
        add_column(table, name, QUERN_COLUMN_INTEGER, profile->events.items[event].scale);
}

void table_add_costs(quern_table *table, const char *prefix, const quern_profile *profile)
{
    SCOPED_ARENA(scratch);
    struct span name;
    for (size_t event = 0; event < event_count(profile); event++)
        if (succeeds(table, arena_format(&scratch, &name, "%s%s", prefix,
                                         event_name(profile, event).data)))
            table_add_cost(table, name, profile, event);
}

/// NULL after a failure.
static struct table_column *next_cell(quern_table *table, bool is_missing)
{
    if (table->fault)
        return NULL;
    struct table_column *column = &table->columns.items[table->next_column++];
    if (table->next_column == table->columns.count) {
        table->next_column = 0;
        table->rows++;
    }
    return succeeds(table, array_push(&column->is_missing, is_missing)) ? column : NULL;
}

void table_put_missing(quern_table *table)
{
    struct table_column *column = next_cell(table, true);
    if (column && column->public.type == QUERN_COLUMN_TEXT)
        succeeds(table, array_push(&column->texts, ""));
    else if (column && column->public.type == QUERN_COLUMN_REAL)
        succeeds(table, array_push(&column->reals, 0));
    else if (column)
        succeeds(table, array_push(&column->integers, 0));
}

void table_put_text(quern_table *table, struct span text)
{
    const char *own = table_text(table, text);
    struct table_column *column = next_cell(table, !text.size);
    if (column)
        succeeds(table, array_push(&column->texts, own));
}

void table_put_integer(quern_table *table, int64_t value)
{
    struct table_column *column = next_cell(table, false);
    if (column)
        succeeds(table, array_push(&column->integers, value));
}

void table_put_real(quern_table *table, double value)
{
    struct table_column *column = next_cell(table, false);
    if (column)
        succeeds(table, array_push(&column->reals, value));
}

void table_put_cost(quern_table *table, const quern_profile *profile, size_t event, int64_t cost)
{
    const struct event *described = &profile->events.items[event];
    if (described->divisor > 1)
        table_put_real(table, (double)((long double)cost / described->divisor /
                                       (long double)power_of_ten(described->scale)));
    else
        table_put_integer(table, cost);
}

void table_put_costs(quern_table *table, const quern_profile *profile, const int64_t *costs)
{
    for (size_t event = 0; event < event_count(profile); event++) {
        if (costs)
            table_put_cost(table, profile, event, costs[event]);
        else
            table_put_missing(table);
    }
}

void table_put_calls(quern_table *table, const quern_profile *profile, int64_t calls)
{
    if (profile->origin.counts_calls)
        table_put_integer(table, calls);
    else
        table_put_missing(table);
}

void table_put_names(quern_table *table, const struct breakdown_row *row)
{
    table_put_text(table, row->name);
    table_put_text(table, row->file);
    table_put_text(table, row->object);
}

const char **table_put_list(quern_table *table, size_t count)
{
    struct table_column *column = next_cell(table, false);
    if (!column || !succeeds(table, array_push(&column->starts, column->texts.count)) ||
        !succeeds(table, array_resize(&column->texts, column->texts.count + count)))
        return NULL;
    return column->texts.items + array_last(&column->starts);
}

quern_error *breakdown_kind_of(quern_grouping by, enum breakdown_kind *kind)
{
    static const enum breakdown_kind kinds[] = {[QUERN_BY_FUNCTION] = BY_FUNCTION,
                                                [QUERN_BY_LINE] = BY_LINE,
                                                [QUERN_BY_FILE] = BY_FILE,
                                                [QUERN_BY_OBJECT] = BY_OBJECT,
                                                [QUERN_BY_THREAD] = BY_THREAD};
    if ((size_t)by >= COUNT_OF(kinds))
        return error_usage("%d is no quern_grouping", (int)by);
    *kind = kinds[by];
    return NULL;
}

size_t quern_table_row_count(const quern_table *table)
{
    return table->rows;
}

size_t quern_table_column_count(const quern_table *table)
{
    return table->columns.count;
}

const quern_column *quern_table_column(const quern_table *table, size_t index)
{
    return index < table->columns.count ? &table->columns.items[index].public : NULL;
}

const quern_column *quern_table_find(const quern_table *table, const char *name)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (!strcmp(table->columns.items[i].public.name, name))
            return &table->columns.items[i].public;
    return NULL;
}

void quern_table_free(quern_table *table)
{
    if (table)
        table_clear(table);
    free(table);
}
