// The vector path with AVX2.
#include "formats/callgrind/scan_vector.h"

#ifdef __x86_64__

#include "formats/callgrind/scan_masks.h"

bool vectors_are_available(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

struct bytes {
    __m256i low, high;
};

#define EIGHT(word) \
    { \
        word, word, word, word, word, word, word, word \
    }
#define EVERY_BYTE(byte) EIGHT((uint32_t)(uint8_t)(byte)*0x01010101)

/// The second of each range is compared after adding the first, which moves its start to -128.
static const struct constants {
    _Alignas(32) uint32_t line_end[8], space[8], zero[8], star[8], plus[8], minus[8];
    uint32_t digits[2][8], letters[2][8], nothing[8];
} constants = {
    EVERY_BYTE('\n'),
    EVERY_BYTE(' '),
    EVERY_BYTE('0'),
    EVERY_BYTE('*'),
    EVERY_BYTE('+'),
    EVERY_BYTE('-'),
    {EVERY_BYTE(128 - '0'), EVERY_BYTE(-128 + 10)},
    {EVERY_BYTE(128 - 'a'), EVERY_BYTE(-128 + 6)},
};

/// Hides the values, or gcc builds each one anew for every use instead of loading it.
VECTOR_INLINE const struct constants *get_constants(void)
{
    const struct constants *table = &constants;
    __asm__("" : "+r"(table));
    return table;
}

VECTOR_INLINE __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

VECTOR_INLINE uint64_t mask_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

VECTOR_INLINE uint64_t equal_to(struct bytes bytes, const uint32_t *byte)
{
    return mask_of(_mm256_cmpeq_epi8(bytes.low, load(byte)),
                   _mm256_cmpeq_epi8(bytes.high, load(byte)));
}

VECTOR_INLINE __m256i within(__m256i bytes, const uint32_t range[2][8])
{
    return _mm256_cmpgt_epi8(load(range[1]), _mm256_add_epi8(bytes, load(range[0])));
}

/// Returns false if not even the first line is plain. With `allows_hex` that line may start
/// with an address, which then counts as no digits.
VECTOR_INLINE bool split_lines(const char *at, struct scan_layout layout, bool allows_hex,
                               struct window *window)
{
    const struct constants *table = get_constants();
    struct bytes bytes = {load(at), load(at + 32)};
    struct byte_kinds kinds = {
        .line_ends = equal_to(bytes, table->line_end),
        .spaces = equal_to(bytes, table->space),
        .digits = mask_of(within(bytes.low, table->digits), within(bytes.high, table->digits)),
        .zeros = equal_to(bytes, table->zero),
        .signs = equal_to(bytes, table->plus) | equal_to(bytes, table->minus),
        .stars = equal_to(bytes, table->star),
    };
    if (allows_hex && at[1] == 'x')
        kinds.address = address_field(
            &kinds, (uint32_t)_mm256_movemask_epi8(within(bytes.low, table->letters)));
    return check_window(&kinds, layout, window);
}

/// Visits only the costs that are not 0, and finds each one's column by counting marks.
VECTOR_INLINE void add_costs(const char *at, const struct window *window, uint32_t size,
                             uint32_t positions, int64_t *sums, int64_t *copies)
{
    uint64_t starts = _bzhi_u64(window->cost_starts & ~window->zeros, size);
    for (uint64_t marks = _pext_u64(starts, window->marks); starts;
         starts = _blsr_u64(starts), marks = _blsr_u64(marks)) {
        uint64_t start = _tzcnt_u64(starts);
        uint64_t field = _lzcnt_u64(window->first_marks << (63 - _tzcnt_u64(marks)));
        int64_t cost = convert_digits(at + start, _tzcnt_u64(~window->digits >> start));
        if (sums)
            sums[field - positions] += cost;
        if (copies)
            copies[field - positions] = cost;
    }
}

VECTOR_CODE const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                                         uint32_t *line_count)
{
    for (;;) {
        // A jump's target reads as a cost line without costs.
        const char *start = *at > '9' ? skip_jump_counts(at) : at;
        struct window window;
        if (!start || !split_lines(start, layout, true, &window) ||
            (start != at && starts_with_costs(&window)))
            return at;
        uint32_t size = 64 - (uint32_t)_lzcnt_u64(window.line_ends);
        add_costs(start, &window, size, layout.positions, sums, NULL);
        *line_count += (uint32_t)_mm_popcnt_u64(window.line_ends);
        at = start + size;
    }
}

VECTOR_CODE bool vector_has_positions(const char *at, struct scan_layout layout)
{
    struct window window;
    return split_lines(at, layout, true, &window);
}

/// Reads the first line of the window, and takes it out of the masks.
VECTOR_INLINE void read_row(const char *at, struct window *window, struct scan_layout layout,
                            int64_t *row, int64_t *sums)
{
    uint32_t size = (uint32_t)_tzcnt_u64(window->line_ends) + 1;
    int64_t *costs = row + 1 + layout.positions;
    unsigned relative =
        read_positions(at, &window->position_starts, window->digits, layout.positions, row + 1);
    uint64_t own_costs = _bzhi_u64(window->cost_starts, size);
    row[0] = relative | _mm_popcnt_u64(own_costs) << ROW_COUNT_SHIFT;
    for (size_t i = 0; i < layout.events; i += 8) {
        _mm256_storeu_si256((void *)(costs + i), load(get_constants()->nothing));
        _mm256_storeu_si256((void *)(costs + i + 4), load(get_constants()->nothing));
    }
    add_costs(at, window, size, layout.positions, sums, costs);
    window->cost_starts ^= own_costs;
    window->line_ends = _blsr_u64(window->line_ends);
}

VECTOR_INLINE uint32_t read_rows(const char **at, struct scan_layout layout, uint32_t limit,
                                 int64_t *rows, int64_t *sums)
{
    uint32_t count = 0;
    const char *next = *at;
    for (struct window window;
         count < limit && *next <= '9' && split_lines(next, layout, false, &window);) {
        for (const char *start = next; window.line_ends && count < limit;
             count++, rows += row_words(layout)) {
            next = start + _tzcnt_u64(window.line_ends) + 1;
            read_row(start, &window, layout, rows, sums);
        }
    }
    *at = next;
    return count;
}

VECTOR_CODE uint32_t vector_read_rows(const char **at, struct scan_layout layout, uint32_t limit,
                                      int64_t *rows, int64_t *sums)
{
    // The compiler makes shorter copies for the commonest cases.
    if (!sums)
        return read_rows(at, layout, 1, rows, NULL);
    if (layout.positions == 1)
        return read_rows(at, (struct scan_layout){1, layout.events}, limit, rows, sums);
    return read_rows(at, layout, limit, rows, sums);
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

bool vector_has_positions(const char *at, struct scan_layout layout)
{
    (void)at, (void)layout;
    return false;
}

uint32_t vector_read_rows(const char **at, struct scan_layout layout, uint32_t limit, int64_t *rows,
                          int64_t *sums)
{
    (void)at, (void)layout, (void)limit, (void)rows, (void)sums;
    return 0;
}

#endif
