// Most words of a function's instructions are small, or much like their neighbours. So a packed
// list keeps the least value of each column once, and of each word only what it exceeds that by, in
// as few bytes as its column needs. That takes about a sixth, and any record can still be found at
// once.
#include <endian.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "model/records.h"

struct packed_records {
    uint8_t sizes[MOST_PACKED_WORDS]; ///< In bytes, by column.
    size_t stride;
    uint64_t least[]; ///< By column. The records follow, and then a word of padding.
};

static size_t column_count(struct record_layout layout)
{
    return layout.key_words + layout.value_words;
}

static size_t packed_size(size_t columns, size_t stride, size_t count)
{
    return sizeof(struct packed_records) + (columns + 1) * sizeof(uint64_t) + count * stride;
}

size_t records_bytes(const struct records *records, struct record_layout layout)
{
    return records->is_packed
               ? packed_size(column_count(layout), records->packed->stride, records->count)
               : records->count * column_count(layout) * sizeof *records->words;
}

quern_error *records_pack(struct records *into, struct record_layout layout,
                          const struct records *from)
{
    size_t columns = column_count(layout);
    uint64_t least[MOST_PACKED_WORDS] = {0}, spread[MOST_PACKED_WORDS] = {0};
    const uint64_t *first = (const uint64_t *)from->words, *end = first + from->count * columns;
    // Costs start near 0, so only keys are worth a search for their least.
    for (size_t column = 0; column < layout.key_words; column++)
        least[column] = first[column];
    for (const uint64_t *words = first; words < end; words += columns)
        for (size_t column = 0; column < layout.key_words; column++)
            least[column] = MIN(least[column], words[column]);
    for (const uint64_t *words = first; words < end; words += columns)
        for (size_t column = 0; column < columns; column++)
            spread[column] |= words[column] - least[column];

    struct packed_records head = {0};
    size_t used[MOST_PACKED_WORDS], used_count = 0;
    for (size_t column = 0; column < columns; column++) {
        if (!spread[column])
            continue;
        head.sizes[column] = (uint8_t)(8 - __builtin_clzll(spread[column]) / 8);
        head.stride += head.sizes[column];
        used[used_count++] = column;
    }
    struct packed_records *packed = malloc(packed_size(columns, head.stride, from->count));
    if (!packed)
        return error_no_memory();
    *packed = head;
    char *at = mempcpy(packed->least, least, columns * sizeof *least);
    for (const uint64_t *words = first; words < end; words += columns) {
        for (size_t i = 0; i < used_count; at += head.sizes[used[i++]]) {
            uint64_t excess = htole64(words[used[i]] - least[used[i]]);
            memcpy(at, &excess, sizeof excess);
        }
    }
    memset(at, 0, sizeof(uint64_t));
    records_free(into);
    *into = (struct records){.packed = packed, from->count, from->count, from->count, true};
    return NULL;
}

void packed_record_get(const struct records *records, struct record_layout layout, size_t index,
                       size_t word_count, int64_t *words)
{
    const struct packed_records *packed = records->packed;
    const char *at = (const char *)(packed->least + column_count(layout)) + index * packed->stride;
    for (size_t column = 0; column < word_count; at += packed->sizes[column++]) {
        unsigned half = 4U * packed->sizes[column];
        uint64_t mask = ((uint64_t)1 << half << half) - 1;
        words[column] = (int64_t)(packed->least[column] + (load_u64(at) & mask));
    }
}

quern_error *records_unpack(struct records *records, struct record_layout layout)
{
    size_t columns = column_count(layout);
    if (!records->is_packed)
        return NULL;
    int64_t *words = malloc(records->count * columns * sizeof *words);
    if (!words)
        return error_no_memory();
    for (size_t i = 0; i < records->count; i++)
        packed_record_get(records, layout, i, columns, words + i * columns);
    free(records->packed);
    records->words = words;
    records->is_packed = false;
    return NULL;
}

bool records_share_word(const struct records *records, struct record_layout layout, size_t column)
{
    if (!records->is_packed || records->packed->sizes[column])
        return false;
    for (size_t value = layout.key_words; value < column_count(layout); value++)
        if (records->packed->sizes[value] == sizeof(uint64_t))
            return false;
    return true;
}
