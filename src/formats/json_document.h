// What the readers of the formats in JSON share.
#pragma once

#include "base/number.h"
#include "formats/json_family.h"
#include "io/json_reader.h"
#include "model/builder.h"

enum measure { MEASURE_SAMPLES, MEASURE_TIME, MEASURE_BYTES, MEASURES };

#define NO_TIME INT64_MIN

/// Powers of ten that lead to nanoseconds.
enum { FROM_MICROSECONDS = 3, FROM_MILLISECONDS = 6, FROM_SECONDS = 9 };

struct document {
    const struct reading *reading;
    quern_profile *profile;
    struct pull pull;
    struct pool words; ///< Ids and other text that the profile does not keep.
    bool has[MEASURES];
    bool is_cut; ///< Reading stopped at damage, which was forgiven.
    bool has_spans;
    bool is_array; ///< Its top level has no members.
    bool has_shared;
    uint32_t mode; ///< A word: the member of that name, which several formats have.
};

void document_free(struct document *document);

/// Whether the current member has this key, and its value starts with `bracket`.
static inline bool member_opens(struct pull *pull, const char *key, char bracket)
{
    return pull_key_is(pull, key) && pull_peek(pull) == bracket;
}

/// Reads the next value as a string of the profile.
MUST_USE static inline quern_error *document_text(struct document *document, uint32_t *id)
{
    return build_text(document->profile, pull_text(&document->pull), id);
}

/// Reads the next value into `words`.
MUST_USE static inline quern_error *document_word(struct document *document, uint32_t *id)
{
    return pool_intern(&document->words, pull_text(&document->pull), id);
}

/// An id is any text, and 0 if that is empty. Most are small numbers, which stand for themselves
/// beside this bit, and the others are words.
#define ID_IS_NUMBER 0x80000000U

MUST_USE quern_error *document_id_of(struct document *document, struct span text, uint32_t *id);
/// The text may lie in `number`.
struct span document_id_text(const struct document *document, uint32_t id, struct numeral *number);

/// Reads the next value as an id.
MUST_USE static inline quern_error *document_id(struct document *document, uint32_t *id)
{
    if (!pull_take_small_number(&document->pull, id))
        return document_id_of(document, pull_text(&document->pull), id);
    *id |= ID_IS_NUMBER;
    return NULL;
}

/// Reads a line or column that counts from `first`, as one that counts from 1. 0 is unknown.
uint32_t document_position(struct document *document, int first);

#define document_damage(document, place, ...) \
    pull_error_at(&(document)->pull, place, error_damage(__VA_ARGS__))

/// The first thing that is wrong in a format's members. Another format's file may have members of
/// those names, so it is damage only once the kind is known.
struct doubt {
    const char *message; ///< NULL if there is none.
    struct place place;
};

static inline void doubt_raise(struct doubt *doubt, struct place place, const char *message)
{
    if (!doubt->message)
        *doubt = (struct doubt){message, place};
}

/// Reads a whole number of 0 or more. Anything else gives 0 and a doubt.
int64_t document_count(struct document *document, struct doubt *doubt);
/// pull_enter() that raises a doubt where it fails.
bool document_enter(struct document *document, char bracket, struct doubt *doubt);
MUST_USE quern_error *document_check(const struct document *document, struct doubt doubt);

/// Gives the profile the events in `has`, before any cost is added.
MUST_USE quern_error *document_add_events(struct document *document);
/// Gives the profile `samples` and, with `has_time`, the `time` that they count.
MUST_USE quern_error *document_add_sampled_events(struct document *document, bool has_time);
/// The sample that has these costs, which it keeps in `by_event`.
struct sample document_sample(const struct document *document, struct row row,
                              const int64_t costs[MEASURES], int64_t by_event[MEASURES]);
/// For costs that have no time, or whose time the reader has already asked the clock about.
MUST_USE quern_error *document_add_costs(struct document *document, struct row row,
                                         const int64_t costs[MEASURES]);
/// Likewise, if their time is kept.
MUST_USE quern_error *document_add_sample(struct document *document, struct row row,
                                          const int64_t costs[MEASURES], int128 time);
/// Gives a row the time in which it is the innermost span. See clock_add_span().
MUST_USE quern_error *document_add_span(struct document *document, struct row row,
                                        enum measure measure, int64_t from, int64_t to,
                                        bool begins);
/// Keeps the duration of a whole span, if that is asked for and it begins in a time that is kept.
MUST_USE quern_error *document_add_duration(struct document *document, struct row row, int64_t from,
                                            int64_t to);
/// The location of a function at a line of its own file.
MUST_USE quern_error *document_location(struct document *document, struct function function,
                                        uint32_t line, uint32_t *id);

MUST_USE static inline quern_error *time_between(int64_t start, int64_t end, int64_t *time)
{
    return __builtin_sub_overflow(end, start, time) ? error_overflow() : NULL;
}
