// Memory that stays where it is and is freed all at once. A zeroed arena is empty.
#pragma once

#include "base/array.h"

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

#define SCOPED_ARENA(name) SCOPED(arena_free) struct arena name = {0}

/// Points `*pointer` at `count` zeroed items.
#define arena_new(arena, pointer, count) \
    ((*(pointer) = arena_allocate((arena), (count), sizeof **(pointer))) ? NULL : error_no_memory())

/// Zeroed and aligned for any type; NULL when memory runs out.
void *arena_allocate(struct arena *arena, size_t count, size_t item_size);
/// The copy is followed by a NUL.
MUST_USE quern_error *arena_copy(struct arena *arena, struct span text, struct span *copy);
MUST_USE PRINTF_LIKE(3, 4) quern_error *arena_format(struct arena *arena, struct span *text,
                                                     const char *format, ...);
MUST_USE PRINTF_LIKE(3, 0) quern_error *arena_format_list(struct arena *arena, struct span *text,
                                                          const char *format, va_list arguments);
/// `count` indexes, each NO_INDEX.
MUST_USE quern_error *arena_new_indexes(struct arena *arena, uint32_t **indexes, size_t count);
void arena_free(struct arena *arena);
