// What the two vector paths share.
//
// A window of 64 bytes becomes masks with a bit per byte: digits, line ends, starts of fields.
// Arithmetic on the masks then checks all the whole lines in it at once. To tell positions from
// costs, pext packs the starts and line ends together, so that "the next field" is a shift by one:
//
//     text       +3 120 7$* 45$      ($ is a line end)
//     marks      1..1...111.1.1
//     positions  1........1....
//
// The first line that breaks a rule ends the window, and is left to scan.c.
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

/// 64 bytes from the start of a line, as masks with a bit per byte.
struct window {
    uint64_t digits, zeros;
    uint64_t line_ends;   ///< Of the plain lines that the window starts with.
    uint64_t marks;       ///< Where a field starts or a line ends.
    uint64_t first_marks; ///< A bit per mark, not per byte: set if it is the first of its line.
    uint64_t position_starts, cost_starts;
};

struct byte_kinds {
    uint64_t line_ends, spaces, digits, zeros, signs, stars;
    uint64_t address; ///< A first field in hexadecimal, which then counts as no digits.
};

/// The bytes of a first field such as 0x4f0, if it is one and fits 64 bits. The second is an x.
VECTOR_INLINE uint64_t address_field(const struct byte_kinds *kinds, uint64_t letters)
{
    uint64_t text = ~(kinds->line_ends | kinds->spaces), field = text & ~(text + 1);
    return kinds->zeros & 1 && (field & ~(kinds->digits | letters)) == 2 && field >> 2 &&
                   !(field >> 18)
               ? field
               : 0;
}

/// Returns false if not even the first line is plain.
VECTOR_INLINE bool check_window(const struct byte_kinds *kinds, struct scan_layout layout,
                                struct window *window)
{
    uint64_t text = ~(kinds->line_ends | kinds->spaces), digits = kinds->digits & ~kinds->address;
    uint64_t starts = text & ~(text << 1), marks = starts | kinds->line_ends;

    // These have a bit per mark.
    uint64_t ends = _pext_u64(kinds->line_ends, marks), firsts = ends << 1 | 1, positions = firsts;
    positions |= layout.positions > 1 ? firsts << 1 : 0;
    positions |= layout.positions > 2 ? firsts << 2 : 0;
    uint64_t misfits =
        (positions & ends) | runs_longer_than(~ends, MIN(layout.positions + layout.events, 31));

    uint64_t position_starts = _pdep_u64(positions, marks) & starts;
    uint64_t prefixes =
        position_starts & ((kinds->signs & digits >> 1) | (kinds->stars & ~(text >> 1)));
    uint64_t faults = (text & ~digits & ~prefixes & ~kinds->address) | runs_longer_than(digits, 8) |
                      _pdep_u64(misfits, marks);
    *window = (struct window){
        .digits = digits,
        .zeros = kinds->zeros & ~(text >> 1),
        .line_ends = kinds->line_ends & (_blsi_u64(faults) - 1),
        .marks = marks,
        .first_marks = firsts,
        .position_starts = position_starts,
        .cost_starts = starts & ~position_starts,
    };
    return window->line_ends;
}

VECTOR_INLINE bool starts_with_costs(const struct window *window)
{
    return window->cost_starts & (_blsi_u64(window->line_ends) - 1);
}

/// Checks a jump's counts as Valgrind writes them, and returns its target, or else NULL.
VECTOR_INLINE const char *skip_jump_counts(const char *at)
{
    bool is_conditional = !memcmp(at, "jcnd=", 5);
    if (!is_conditional && memcmp(at, "jump=", 5) != 0)
        return NULL;
    at += 5;
    __m256i shifted =
        _mm256_add_epi8(_mm256_loadu_si256((const void *)at), _mm256_set1_epi8(128 - '0'));
    uint32_t others =
        ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(-128 + 10), shifted));
    uint32_t first_end = _tzcnt_u32(others),
             end = is_conditional ? _tzcnt_u32(_blsr_u32(others)) : first_end;
    bool has_counts = first_end && end <= 18 && at[end] == ' ' &&
                      (!is_conditional || (at[first_end] == '/' && end > first_end + 1));
    return has_counts ? at + end + 1 : NULL;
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
