// Hints for the processor's cache.
#pragma once

#include <stddef.h>

enum { CACHE_LINE = 64 };

/// Any address will do, since it is not read.
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    // Without this, gcc drops each call of a function that does nothing else.
    __asm__ volatile("");
}

enum access { TO_READ, TO_WRITE };

/// TO_WRITE pays for bytes that another core has read.
static inline void prefetch_bytes(const void *start, size_t size, enum access access)
{
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        const char *line = (const char *)start + at;
#ifdef __x86_64__
        // Compilers use this instruction only if they are told that the processor has it.
        if (access == TO_WRITE) {
            __asm__ volatile("prefetchw (%0)" : : "r"(line));
            continue;
        }
#endif
        prefetch(line);
    }
    (void)access;
}
