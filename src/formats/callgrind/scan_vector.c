#include "formats/callgrind/scan_vector.h"

#ifdef __x86_64__

#include <immintrin.h>

#define VECTOR_CODE __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define VECTOR_INLINE static inline __attribute__((always_inline)) VECTOR_CODE

bool vectors_are_available(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/// A line as masks with a bit per byte.
struct fields {
    uint64_t position_starts, cost_starts;
    uint64_t line_end;
};

VECTOR_INLINE uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

VECTOR_INLINE __m256i equal_to(__m256i bytes, char byte)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

VECTOR_INLINE __m256i digits_in(__m256i bytes)
{
    // Moves '0' to the lowest signed byte, so that one comparison tests both ends.
    return _mm256_cmpgt_epi8(_mm256_set1_epi8(-128 + 10),
                             _mm256_add_epi8(bytes, _mm256_set1_epi8(128 - '0')));
}

VECTOR_INLINE bool split_line(const char *at, struct scan_layout layout, struct fields *fields)
{
    __m256i low = _mm256_loadu_si256((const void *)at),
            high = _mm256_loadu_si256((const void *)(at + 32));
    uint64_t line_end = _blsi_u64(mask_of(equal_to(low, '\n'), equal_to(high, '\n')));
    uint64_t text = (line_end - 1) & ~mask_of(equal_to(low, ' '), equal_to(high, ' '));
    uint64_t digits = text & mask_of(digits_in(low), digits_in(high));
    uint64_t signs =
        (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(equal_to(low, '+'), equal_to(low, '-')));
    uint64_t stars = (uint32_t)_mm256_movemask_epi8(equal_to(low, '*'));

    uint64_t starts = text & ~(text << 1), last_position = starts;
    for (uint32_t i = 1; i < layout.positions; i++)
        last_position = _blsr_u64(last_position);
    uint64_t cost_starts = _blsr_u64(last_position), position_starts = starts ^ cost_starts;

    uint64_t marks = position_starts & ((signs & digits >> 1) | (stars & ~(text >> 1)));
    uint64_t run = digits & digits >> 1;
    run &= run >> 2;
    run &= run >> 4;
    uint64_t nine_digits = run & digits >> 8;
    *fields = (struct fields){position_starts, cost_starts, line_end};
    return !((text & ~digits & ~marks) | nine_digits) && line_end && last_position &&
           (uint32_t)_mm_popcnt_u64(cost_starts) <= layout.events;
}

/// Takes the next field; past the last it gives the line end, which reads as 0.
VECTOR_INLINE long long load_field(const char *at, uint64_t *starts, uint64_t line_end)
{
    long long bytes;
    memcpy(&bytes, at + _tzcnt_u64(*starts | line_end), sizeof bytes);
    *starts = _blsr_u64(*starts);
    return bytes;
}

/// Each lane starts with up to eight digits, and becomes their value.
VECTOR_INLINE __m256i convert_lanes(__m256i bytes)
{
    __m256i others = _mm256_cmpgt_epi8(_mm256_set1_epi8('0'), bytes);
    __m256i past_number = _mm256_or_si256(others, _mm256_sub_epi64(_mm256_setzero_si256(), others));
    __m256i spare_bits =
        _mm256_sad_epu8(_mm256_and_si256(past_number, _mm256_set1_epi8(8)), _mm256_setzero_si256());
    __m256i digits = _mm256_sllv_epi64(_mm256_and_si256(bytes, _mm256_set1_epi8(0xf)), spare_bits);
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i quads = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    return _mm256_add_epi64(_mm256_mul_epu32(quads, _mm256_set1_epi64x(10000)),
                            _mm256_srli_epi64(quads, 32));
}

VECTOR_INLINE __m256i take_four_costs(const char *at, uint64_t *starts, uint64_t line_end)
{
    long long a = load_field(at, starts, line_end), b = load_field(at, starts, line_end);
    long long c = load_field(at, starts, line_end), d = load_field(at, starts, line_end);
    return convert_lanes(_mm256_set_epi64x(d, c, b, a));
}

VECTOR_CODE const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                                         uint32_t *line_count)
{
    uint32_t lines = 0;
    for (struct fields fields; split_line(at, layout, &fields); lines++) {
        int64_t *sum = sums;
        do {
            __m256i costs = take_four_costs(at, &fields.cost_starts, fields.line_end);
            _mm256_storeu_si256((void *)sum,
                                _mm256_add_epi64(_mm256_loadu_si256((const void *)sum), costs));
            sum += 4;
        } while (fields.cost_starts);
        at += _tzcnt_u64(fields.line_end) + 1;
    }
    *line_count += lines;
    return at;
}

VECTOR_CODE const char *vector_read_line(const char *at, struct scan_layout layout,
                                         int64_t *numbers, struct token *token)
{
    struct fields fields;
    if (!split_line(at, layout, &fields))
        return NULL;
    uint64_t digit_starts = 0;
    unsigned relative = 0, negative = 0;
    for (uint32_t i = 0; i < layout.positions; i++) {
        size_t start = _tzcnt_u64(fields.position_starts);
        fields.position_starts = _blsr_u64(fields.position_starts);
        relative |= (unsigned)(at[start] < '0') << i;
        negative |= (unsigned)(at[start] == '-') << i;
        digit_starts |= (uint64_t)1 << (start + (at[start] < '0'));
    }
    _mm256_storeu_si256((void *)numbers, take_four_costs(at, &digit_starts, fields.line_end));
    for (uint32_t i = 0; negative >> i; i++)
        numbers[i] = negative >> i & 1 ? -numbers[i] : numbers[i];
    token->relative = (uint8_t)relative;
    token->cost_count = (uint32_t)_mm_popcnt_u64(fields.cost_starts);
    for (numbers += layout.positions; fields.cost_starts; numbers += 4)
        _mm256_storeu_si256((void *)numbers,
                            take_four_costs(at, &fields.cost_starts, fields.line_end));
    return at + _tzcnt_u64(fields.line_end) + 1;
}

#else

bool vectors_are_available(void)
{
    return false;
}

const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                             uint32_t *line_count)
{
    (void)layout, (void)sums, (void)line_count;
    return at;
}

const char *vector_read_line(const char *at, struct scan_layout layout, int64_t *numbers,
                             struct token *token)
{
    (void)at, (void)layout, (void)numbers, (void)token;
    return NULL;
}

#endif
