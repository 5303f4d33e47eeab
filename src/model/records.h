// A list of records, each a key and values that add up, all in 64-bit words. Records are
// appended and later sorted and added up, which is far cheaper than hashing each one.
#pragma once

#include "model/costs.h"

struct record_layout {
    size_t key_words, value_words;
};

struct records {
    union {
        int64_t *words;
        struct packed_records *packed;
    };
    uint32_t count, capacity;
    uint32_t sorted; ///< So many leading records are distinct and in key order.
    bool is_packed;  ///< Then all are sorted, and a change unpacks them first.
};

/// They are not packed.
static inline int64_t *record_at(const struct records *records, struct record_layout layout,
                                 size_t index)
{
    return records->words + index * (layout.key_words + layout.value_words);
}

enum { MOST_PACKED_WORDS = 32 };

/// Where a packed record is unpacked to.
struct record_room {
    int64_t words[MOST_PACKED_WORDS];
};

void packed_record_get(const struct records *records, struct record_layout layout, size_t index,
                       size_t word_count, int64_t *words);

/// record_at() for any list.
static inline const int64_t *record_get(const struct records *records, struct record_layout layout,
                                        size_t index, struct record_room *room)
{
    if (!records->is_packed)
        return record_at(records, layout, index);
    packed_record_get(records, layout, index, layout.key_words + layout.value_words, room->words);
    return room->words;
}

/// Replaces `into` with a packed copy of `from`, which is sorted, not packed and not empty.
MUST_USE quern_error *records_pack(struct records *into, struct record_layout layout,
                                   const struct records *from);
MUST_USE quern_error *records_unpack(struct records *records, struct record_layout layout);
/// Whether all records are known to have the same word of their keys, and no negative value.
bool records_share_word(const struct records *records, struct record_layout layout, size_t column);
size_t records_bytes(const struct records *records, struct record_layout layout);

/// Points `*values` at values for `key` to add to. They stay there until the next change.
MUST_USE quern_error *records_slot(struct records *records, struct record_layout layout,
                                   const int64_t *key, int64_t **values);
/// Adds `values` to those of `key`.
MUST_USE quern_error *records_put(struct records *records, struct record_layout layout,
                                  const int64_t *key, const int64_t *values);
/// Likewise for a list that is not packed. Runs of one program have much the same keys, so this
/// first tries the record at word `*next`, and leaves that at the one after the key's.
MUST_USE static inline quern_error *records_put_near(struct records *records,
                                                     struct record_layout layout,
                                                     const int64_t *key, const int64_t *values,
                                                     size_t *next)
{
    int64_t *sums, differences = *next >= records->count * (layout.key_words + layout.value_words);
    for (size_t i = 0; !differences && i < layout.key_words; i++)
        differences |= records->words[*next + i] ^ key[i];
    if (differences)
        TRY(records_slot(records, layout, key, &sums));
    else
        sums = records->words + *next + layout.key_words;
    *next = (size_t)(sums - records->words) + layout.value_words;
    return costs_add(sums, values, layout.value_words);
}
/// Adds a copy of every record of `from`.
MUST_USE quern_error *records_add(struct records *into, struct record_layout layout,
                                  const struct records *from);
/// Like records_add(), but leaves `from` empty, and takes its memory where that saves a copy.
MUST_USE quern_error *records_move(struct records *into, struct record_layout layout,
                                   struct records *from);
/// Call it after changing keys in place.
void records_keys_changed(struct records *records, struct record_layout layout);
/// Sorts by key, as unsigned words, and adds up equal keys.
MUST_USE quern_error *records_compact(struct records *records, struct record_layout layout);
void records_free(struct records *records);
