// A window of 64 bytes becomes masks with a bit per byte: digits, line ends, starts of fields.
// Arithmetic on the masks then checks all the whole lines in it at once. To tell positions from
// costs, pext packs the starts and line ends together, so that "the next field" is a shift by one:
//
//     text       +3 120 7$* 45$      ($ is a line end)
//     marks      1..1...111.1.1
//     positions  1........1....
//
// The first line that breaks a rule ends the window, and is left to scan.c.
#include "formats/callgrind/scan_vector.h"

#ifdef __x86_64__

#include "formats/callgrind/scan_masks.h"

bool vectors_are_available(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/// 64 bytes from the start of a line, as masks with a bit per byte.
struct window {
    uint64_t digits, zeros;
    uint64_t line_ends;   ///< Of the plain lines that the window starts with.
    uint64_t marks;       ///< Where a field starts or a line ends.
    uint64_t first_marks; ///< A bit per mark, not per byte: set if it is the first of its line.
    uint64_t position_starts, cost_starts;
};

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

/// The bytes of a first field such as 0x4f0, if it is one and fits 64 bits.
VECTOR_INLINE uint64_t hex_field(const char *at, __m256i bytes, uint64_t text, uint64_t digits)
{
    uint64_t field = text & ~(text + 1);
    uint64_t hex_digits =
        digits | (uint32_t)_mm256_movemask_epi8(within(bytes, get_constants()->letters));
    return at[0] == '0' && (field & ~hex_digits) == 2 && field >> 2 && !(field >> 18) ? field : 0;
}

/// Returns false if not even the first line is plain. With `allows_hex` that line may start
/// with an address, which then counts as no digits.
VECTOR_INLINE bool split_lines(const char *at, struct scan_layout layout, bool allows_hex,
                               struct window *window)
{
    const struct constants *table = get_constants();
    struct bytes bytes = {load(at), load(at + 32)};
    uint64_t line_ends = equal_to(bytes, table->line_end);
    uint64_t text = ~(line_ends | equal_to(bytes, table->space));
    uint64_t digits = mask_of(within(bytes.low, table->digits), within(bytes.high, table->digits));
    uint64_t starts = text & ~(text << 1), marks = starts | line_ends;

    // These have a bit per mark.
    uint64_t ends = _pext_u64(line_ends, marks), firsts = ends << 1 | 1, positions = firsts;
    positions |= layout.positions > 1 ? firsts << 1 : 0;
    positions |= layout.positions > 2 ? firsts << 2 : 0;
    uint64_t misfits =
        (positions & ends) | runs_longer_than(~ends, MIN(layout.positions + layout.events, 31));

    uint64_t position_starts = _pdep_u64(positions, marks) & starts;
    uint64_t signs = equal_to(bytes, table->plus) | equal_to(bytes, table->minus);
    uint64_t prefixes =
        position_starts & ((signs & digits >> 1) | (equal_to(bytes, table->star) & ~(text >> 1)));
    if (allows_hex && at[1] == 'x') {
        prefixes |= hex_field(at, bytes.low, text, digits);
        digits &= ~prefixes;
    }
    uint64_t faults =
        (text & ~digits & ~prefixes) | runs_longer_than(digits, 8) | _pdep_u64(misfits, marks);
    *window = (struct window){
        .digits = digits,
        .zeros = equal_to(bytes, table->zero) & ~(text >> 1),
        .line_ends = line_ends & (_blsi_u64(faults) - 1),
        .marks = marks,
        .first_marks = firsts,
        .position_starts = position_starts,
        .cost_starts = starts & ~position_starts,
    };
    return window->line_ends;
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

/// Checks a jump's counts as Valgrind writes them, and returns its target, or else NULL.
VECTOR_INLINE const char *skip_jump_counts(const char *at)
{
    bool is_conditional = !memcmp(at, "jcnd=", 5);
    if (!is_conditional && memcmp(at, "jump=", 5) != 0)
        return NULL;
    at += 5;
    uint32_t others = ~(uint32_t)_mm256_movemask_epi8(within(load(at), get_constants()->digits));
    uint32_t first_end = _tzcnt_u32(others),
             end = is_conditional ? _tzcnt_u32(_blsr_u32(others)) : first_end;
    bool has_counts = first_end && end <= 18 && at[end] == ' ' &&
                      (!is_conditional || (at[first_end] == '/' && end > first_end + 1));
    return has_counts ? at + end + 1 : NULL;
}

VECTOR_CODE const char *vector_sum_lines(const char *at, struct scan_layout layout, int64_t *sums,
                                         uint32_t *line_count)
{
    for (;;) {
        // A jump's target reads as a cost line without costs.
        const char *start = *at > '9' ? skip_jump_counts(at) : at;
        struct window window;
        if (!start || !split_lines(start, layout, true, &window) ||
            (start != at && window.cost_starts & (_blsi_u64(window.line_ends) - 1)))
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
