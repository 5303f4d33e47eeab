// AVX-512 converts up to 16 costs at once, without a branch: those of a line that is kept, or of a
// window of lines that are only added up. The places where the fields start and end are packed
// together, and then say which digits go into each lane:
//
//     text    +3 120 7 45213
//     low     [ 120][   7][5213]
//     high    [    ][    ][   4]
#include "formats/callgrind/scan_vector.h"

#ifdef __x86_64__

#include "formats/callgrind/scan_masks.h"

#define WIDE_CODE \
    __attribute__(( \
        target("avx512f,avx512bw,avx512cd,avx512vbmi,avx512vbmi2,avx2,bmi,bmi2,popcnt,lzcnt")))
#define WIDE_INLINE static inline __attribute__((always_inline)) WIDE_CODE

struct line {
    __m512i values; ///< Of its bytes, as digits.
    uint64_t digits, position_starts, cost_starts, cost_ends;
    uint32_t size;
};

/// Of 16 events.
struct costs {
    __m512i halves[2];
};

WIDE_INLINE uint64_t bytes_equal(__m512i bytes, char byte)
{
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte));
}

/// Returns false unless it is plain.
WIDE_INLINE bool split_line(const char *at, struct scan_layout layout, struct line *line)
{
    __m512i bytes = _mm512_loadu_si512(at), values = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
    uint64_t line_ends = bytes_equal(bytes, '\n'), inside = ~line_ends & (line_ends - 1);
    uint64_t text = inside & ~bytes_equal(bytes, ' '),
             digits = inside & _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10));
    uint64_t starts = text & ~(text << 1), costly = ~(uint64_t)0 << layout.positions;
    uint64_t cost_starts = _pdep_u64(costly, starts), position_starts = starts ^ cost_starts;
    uint64_t signs = bytes_equal(bytes, '+') | bytes_equal(bytes, '-');
    uint64_t prefixes =
        position_starts & ((signs & digits >> 1) | (bytes_equal(bytes, '*') & ~(text >> 1)));
    *line = (struct line){values,
                          digits,
                          position_starts,
                          cost_starts,
                          _pdep_u64(costly, text & ~(text >> 1)),
                          (uint32_t)_tzcnt_u64(line_ends) + 1};
    uint64_t cost_count = (uint64_t)_mm_popcnt_u64(starts) - layout.positions;
    return line_ends && cost_count <= layout.events &&
           !((text & ~digits & ~prefixes) | runs_longer_than(digits, 8));
}

/// The numbers that the digits at `places` make, four to a lane. None lies before its `firsts`.
WIDE_INLINE __m512i convert_lanes(__m512i values, __m512i places, __m512i firsts)
{
    __m512i digits =
        _mm512_maskz_permutexvar_epi8(_mm512_cmpge_epi8_mask(places, firsts), places, values);
    return _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 10)),
                             _mm512_set1_epi32(1 << 16 | 100));
}

/// Gives the four bytes of lane i the place of the i-th bit of `marks`, or else `none`.
WIDE_INLINE __m512i spread_places(uint64_t marks, char none)
{
    __m512i lanes =
        _mm512_mullo_epi32(_mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
                           _mm512_set1_epi32(0x01010101));
    __m512i places = _mm512_add_epi32(_mm512_slli_epi32(lanes, 2), _mm512_set1_epi32(0x03020100));
    return _mm512_permutexvar_epi8(
        lanes, _mm512_mask_compress_epi8(_mm512_set1_epi8(none), marks, places));
}

/// The first 16 of the numbers whose first and last digits are at `starts` and `ends`.
WIDE_INLINE __m512i convert_numbers(__m512i values, uint64_t starts, uint64_t ends)
{
    __m512i firsts = spread_places(starts, 64), lasts = spread_places(ends, 0);
    __m512i low = convert_lanes(values, _mm512_sub_epi8(lasts, _mm512_set1_epi32(0x00010203)),
                                firsts),
            high = convert_lanes(values, _mm512_sub_epi8(lasts, _mm512_set1_epi32(0x04050607)),
                                 firsts);
    return _mm512_add_epi32(low, _mm512_madd_epi16(high, _mm512_set1_epi32(10000)));
}

WIDE_INLINE struct costs widen(__m512i costs)
{
    return (struct costs){{_mm512_cvtepu32_epi64(_mm512_castsi512_si256(costs)),
                           _mm512_cvtepu32_epi64(_mm512_extracti64x4_epi64(costs, 1))}};
}

WIDE_INLINE struct costs add(struct costs a, struct costs b)
{
    return (struct costs){
        {_mm512_add_epi64(a.halves[0], b.halves[0]), _mm512_add_epi64(a.halves[1], b.halves[1])}};
}

WIDE_INLINE struct costs load_costs(const int64_t *words)
{
    return (struct costs){{_mm512_loadu_si512(words), _mm512_loadu_si512(words + 8)}};
}

WIDE_INLINE void store_costs(int64_t *words, struct costs costs)
{
    _mm512_storeu_si512(words, costs.halves[0]);
    _mm512_storeu_si512(words + 8, costs.halves[1]);
}

WIDE_CODE uint32_t wide_read_rows(const char **at, struct scan_layout layout, uint32_t limit,
                                  int64_t *rows, int64_t *sums)
{
    struct costs sum = sums ? load_costs(sums) : (struct costs){0};
    const char *next = *at;
    uint32_t count = 0;
    for (struct line line; count < limit && *next <= '9' && split_line(next, layout, &line);
         count++, rows += row_words(layout), next += line.size) {
        struct costs costs = widen(convert_numbers(line.values, line.cost_starts, line.cost_ends));
        rows[0] =
            read_positions(next, &line.position_starts, line.digits, layout.positions, rows + 1) |
            _mm_popcnt_u64(line.cost_starts) << ROW_COUNT_SHIFT;
        store_costs(rows + 1 + layout.positions, costs);
        sum = add(sum, costs);
    }
    if (sums)
        store_costs(sums, sum);
    *at = next;
    return count;
}

WIDE_INLINE bool split_lines(const char *at, __m512i bytes, __m512i values,
                             struct scan_layout layout, struct window *window)
{
    struct byte_kinds kinds = {
        .line_ends = bytes_equal(bytes, '\n'),
        .spaces = bytes_equal(bytes, ' '),
        .digits = _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10)),
        .zeros = bytes_equal(bytes, '0'),
        .signs = bytes_equal(bytes, '+') | bytes_equal(bytes, '-'),
        .stars = bytes_equal(bytes, '*'),
    };
    if (at[1] == 'x')
        kinds.address = address_field(
            &kinds, _mm512_cmplt_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8('a')),
                                           _mm512_set1_epi8(6)));
    return check_window(&kinds, layout, window);
}

/// A lane holds 42 costs of eight digits, and those of a window may come on top of the most.
enum { LANES = 16, PARTS = 4, MOST_WAITING = 42 * PARTS - 2 * LANES };

/// Costs that are yet to be added. A loop over each window's few would be mispredicted.
struct waiting_costs {
    uint32_t costs[MOST_WAITING + 3 * LANES];
    uint16_t events[MOST_WAITING + 3 * LANES]; ///< A bit for the cost's column.
};

/// Lists the costs that are not 0 from place `count` on, and returns the new count.
WIDE_INLINE size_t list_costs(__m512i values, const struct window *window, uint32_t size,
                              uint32_t positions, struct waiting_costs *waiting, size_t count)
{
    uint64_t fields = window->position_starts | window->cost_starts;
    uint64_t starts = _bzhi_u64(window->cost_starts & ~window->zeros, size);
    // A bit per field, of which a window has at most 32.
    __m512i firsts =
        _mm512_set1_epi32((int)_pext_u64(_pdep_u64(window->first_marks, window->marks), fields));
    size_t end = count + (size_t)_mm_popcnt_u64(starts);
    do {
        __m512i numbers =
            _mm512_and_si512(spread_places(_pext_u64(starts, fields), 0), _mm512_set1_epi32(31));
        __m512i columns = _mm512_lzcnt_epi32(
            _mm512_sllv_epi32(firsts, _mm512_sub_epi32(_mm512_set1_epi32(31), numbers)));
        __m512i bits = _mm512_sllv_epi32(
            _mm512_set1_epi32(1), _mm512_sub_epi32(columns, _mm512_set1_epi32((int)positions)));
        _mm256_storeu_si256((void *)(waiting->events + count), _mm512_cvtepi32_epi16(bits));
        _mm512_storeu_si512(
            waiting->costs + count,
            convert_numbers(values, starts, ((window->digits + starts) & ~window->digits) >> 1));
        starts = _pdep_u64(~(uint64_t)0 << LANES, starts);
        count += LANES;
    } while (starts);
    return end;
}

WIDE_INLINE struct costs add_waiting(struct waiting_costs *waiting, size_t count, struct costs sum)
{
    __m512i parts[PARTS] = {0};
    memset(waiting->events + count, 0, PARTS * sizeof *waiting->events);
    for (size_t i = 0; i < count; i += PARTS)
        for (size_t part = 0; part < PARTS; part++)
            parts[part] = _mm512_mask_add_epi32(
                parts[part], _load_mask16(&waiting->events[i + part]), parts[part],
                _mm512_set1_epi32((int)waiting->costs[i + part]));
    for (size_t part = 0; part < PARTS; part++)
        sum = add(sum, widen(parts[part]));
    return sum;
}

WIDE_CODE const char *wide_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                                     uint32_t *line_count)
{
    struct waiting_costs waiting;
    size_t count = 0;
    uint32_t lines = 0;
    for (const char *start; (start = *at > '9' ? skip_jump_counts(at) : at);) {
        __m512i bytes = _mm512_loadu_si512(start),
                values = _mm512_sub_epi8(bytes, _mm512_set1_epi8('0'));
        struct window window;
        if (!split_lines(start, bytes, values, layout, &window) ||
            (start != at && starts_with_costs(&window)))
            break;
        uint32_t size = 64 - (uint32_t)_lzcnt_u64(window.line_ends);
        count = list_costs(values, &window, size, layout.positions, &waiting, count);
        lines += (uint32_t)_mm_popcnt_u64(window.line_ends);
        at = start + size;
        if (count > MOST_WAITING) {
            store_costs(sums, add_waiting(&waiting, count, load_costs(sums)));
            count = 0;
        }
    }
    store_costs(sums, add_waiting(&waiting, count, load_costs(sums)));
    *line_count += lines;
    return at;
}

bool wide_vectors_are_available(void)
{
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
}

#else

bool wide_vectors_are_available(void)
{
    return false;
}

uint32_t wide_read_rows(const char **at, struct scan_layout layout, uint32_t limit, int64_t *rows,
                        int64_t *sums)
{
    return vector_read_rows(at, layout, limit, rows, sums);
}

const char *wide_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                           uint32_t *line_count)
{
    return vector_sum_lines(at, layout, sums, line_count);
}

#endif
