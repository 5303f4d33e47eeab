// What the two vector paths share. A mask has a bit for each of 64 bytes.
#pragma once

#include <immintrin.h>

#include "formats/callgrind/scan.h"

#define VECTOR_CODE __attribute__((target("avx2,bmi,bmi2,popcnt,lzcnt")))
#define VECTOR_INLINE static inline __attribute__((always_inline)) VECTOR_CODE

/// The bits that start a run of more than `length` set bits, for a length from 1 to 31.
VECTOR_INLINE uint64_t runs_longer_than(uint64_t bits, uint32_t length)
{
    uint32_t covered = 1;
    for (; covered <= 8 && covered * 2 <= length; covered *= 2)
        bits &= bits >> covered;
    return bits & bits >> (length + 1 - covered);
}

/// The value of `count` digits, from 1 to 8.
VECTOR_INLINE int64_t convert_digits(const char *at, uint64_t count)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = (word << (64 - 8 * count) & 0x0f0f0f0f0f0f0f0f) * (10 << 8 | 1) >> 8;
    word = (word & 0x00ff00ff00ff00ff) * (100 << 16 | 1) >> 16;
    return (int64_t)((word & 0x0000ffff0000ffff) * ((uint64_t)10000 << 32 | 1) >> 32);
}

/// Takes the first `count` of `*starts`. Returns a bit for each position that is relative.
VECTOR_INLINE unsigned read_positions(const char *at, uint64_t *starts, uint64_t digits,
                                      uint32_t count, int64_t *positions)
{
    unsigned relative = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t start = _tzcnt_u64(*starts);
        *starts = _blsr_u64(*starts);
        char prefix = at[start];
        relative |= (unsigned)(prefix < '0') << i;
        start += prefix < '0';
        int64_t value = convert_digits(at + start, MAX(_tzcnt_u64(~digits >> start), 1));
        positions[i] = value * ((prefix != '*') - 2 * (prefix == '-'));
    }
    return relative;
}
