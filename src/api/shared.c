#include "api/shared.h"

void deliver_warnings(struct warnings *warnings, quern_warning_fn *on_warning, void *context)
{
    for (size_t i = 0; on_warning && i < warnings->list.count; i++)
        on_warning(context, warnings->list.items[i].message);
    warnings_free(warnings);
}

size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

quern_error *delivery_open(struct delivery *delivery, const char *path)
{
    delivery->output.progress = &delivery->progress;
    return delivery->buffer ? output_open_memory(&delivery->output, path, &delivery->memory)
                            : output_open(&delivery->output, path);
}

quern_error *delivery_finish(struct delivery *delivery, quern_error *error)
{
    TRY(progress_explain(&delivery->progress, error ? error : output_commit(&delivery->output)));
    if (!delivery->buffer)
        return NULL;
    TRY(array_push(&delivery->memory, 0));
    *delivery->buffer = (quern_buffer){delivery->memory.items, delivery->memory.count - 1};
    delivery->memory = (byte_array){0};
    return NULL;
}

void delivery_free(struct delivery *delivery)
{
    output_discard(&delivery->output);
    array_free(&delivery->memory);
}

void quern_buffer_free(quern_buffer *buffer)
{
    array_free(&(byte_array){buffer->bytes});
    *buffer = (quern_buffer){0};
}
