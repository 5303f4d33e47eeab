#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/pages.h"

enum { BLOCK_SIZE = 32 << 10, ALIGNMENT = alignof(max_align_t) };

// AddressSanitizer sees an overrun only if each allocation is a block of its own.
#ifdef QUERN_SANITIZED
enum { OWN_BLOCK_FROM = 0 };
#else
enum { OWN_BLOCK_FROM = BLOCK_SIZE / 4 };
#endif

struct arena_block {
    struct arena_block *next;
    alignas(max_align_t) char bytes[];
};

static char *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block = allocate_table(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_allocate(struct arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    if (size + 1 > OWN_BLOCK_FROM)
        return add_block(arena, size);
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        char *fresh = add_block(arena, BLOCK_SIZE);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->room = BLOCK_SIZE;
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

quern_error *arena_copy(struct arena *arena, struct span text, struct span *copy)
{
    char *bytes;
    TRY(arena_new(arena, &bytes, text.size + 1));
    if (text.size)
        memcpy(bytes, text.data, text.size);
    *copy = (struct span){bytes, text.size};
    return NULL;
}

quern_error *arena_format_list(struct arena *arena, struct span *text, const char *format,
                               va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = (size_t)MAX(length, 0);
    char *bytes;
    TRY(arena_new(arena, &bytes, size + 1));
    vsnprintf(bytes, size + 1, format, arguments);
    *text = (struct span){bytes, size};
    return NULL;
}

quern_error *arena_format(struct arena *arena, struct span *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    quern_error *error = arena_format_list(arena, text, format, arguments);
    va_end(arguments);
    return error;
}

quern_error *arena_new_indexes(struct arena *arena, uint32_t **indexes, size_t count)
{
    TRY(arena_new(arena, indexes, count));
    memset(*indexes, 0xff, count * sizeof **indexes);
    return NULL;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
