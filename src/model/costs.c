#include "model/costs.h"

#include <stdlib.h>

quern_error *costs_rewrite(int64_t **words, size_t count, size_t lead,
                           const struct cost_rewrite *rewrite)
{
    size_t old_stride = lead + rewrite->old_width, new_stride = lead + rewrite->new_width;
    int64_t *fresh = calloc(count * new_stride + 1, sizeof *fresh);
    if (!fresh)
        return error_no_memory();
    quern_error *error = NULL;
    for (size_t i = 0; i < count && old_stride && !error; i++) {
        const int64_t *old = *words + i * old_stride;
        memcpy(fresh + i * new_stride, old, lead * sizeof *fresh);
        error = rewrite->apply(rewrite->context, old + lead, fresh + i * new_stride + lead);
    }
    free(*words);
    *words = fresh;
    return error;
}

quern_error *cost_table_rewrite(cost_array *table, size_t rows, const struct cost_rewrite *rewrite)
{
    TRY(costs_rewrite(&table->items, rows, 0, rewrite));
    table->count = table->capacity = rows * rewrite->new_width;
    return NULL;
}

quern_error *costs_move(cost_array *into, cost_array *from)
{
    if (into->count < from->count) {
        cost_array longer = *from;
        *from = *into;
        *into = longer;
    }
    TRY(array_append(into, from));
    array_free(from);
    return NULL;
}
