// Hints for the processor's cache.
#pragma once

enum { CACHE_LINE = 64 };

/// Any address will do, since it is not read.
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    // Without this, gcc drops each call of a function that does nothing else.
    __asm__ volatile("");
}
