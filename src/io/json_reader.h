// A streaming JSON reader. Its caller asks for the value it expects next.
#pragma once

#include "io/input.h"

struct place {
    uint64_t line, byte;
};

/// The first failure is kept in `fault`. From then on the input seems to have ended, so loops
/// stop by themselves, and one check before a record is kept is enough.
struct pull {
    struct input *input;
    const char *start, *at, *end; ///< The bytes that were peeked.
    ptrdiff_t look_ahead;         ///< With fewer of them left, no fast path is taken.
    uint64_t line;
    enum { AFTER_OPENING, AFTER_VALUE, AFTER_COMMA } position;
    byte_array key, text;
    byte_array closers; ///< Of the containers that are being skipped.
    /// What the caller keeps of the text, which counts towards the input's limit on memory: the
    /// bytes of its records, and a function for any others. That may be NULL.
    size_t held, (*other_held)(const void *owner);
    const void *owner;
    size_t white_space; ///< In the last refills, where they had nothing else.
    quern_error *fault;
    bool has_failed;
};

enum { PULL_END = -1 };

void pull_start(struct pull *pull, struct input *input, bool is_portable);
void pull_free(struct pull *pull);
/// Hands over the fault, if any.
MUST_USE quern_error *pull_check(struct pull *pull);
/// Fails unless only white space is left.
void pull_finish(struct pull *pull);

int pull_skip_white_space(struct pull *pull);
/// The first byte of what comes next, or PULL_END.
static inline int pull_peek(struct pull *pull)
{
    return pull->at<pull->end && * pull->at> ' ' ? *pull->at : pull_skip_white_space(pull);
}
/// The first byte inside the array that comes next. PULL_END if there is no such byte or array.
int pull_peek_item(struct pull *pull);
struct place pull_place(struct pull *pull);
/// Puts "FILE:LINE: byte N" before the message. Takes over `error`.
quern_error *pull_error_at(const struct pull *pull, struct place place, quern_error *error);

/// Enters an object or an array.
void pull_open(struct pull *pull, char bracket);
/// Likewise, but it skips a value of another type, and then fails.
bool pull_enter(struct pull *pull, char bracket);
/// Moves to the next member that is not null, or leaves the object. Read or skip its value.
bool pull_member(struct pull *pull);
/// Moves to the next item, or leaves the array.
bool pull_item(struct pull *pull);
/// Whether the input ends in place of an array's next item.
bool pull_ends_early(struct pull *pull);

static inline bool pull_key_is(const struct pull *pull, const char *key)
{
    return pull->key.count == strlen(key) && !memcmp(pull->key.items, key, strlen(key));
}

/// array_push() for a record that is kept until the text has ended.
#define pull_push(pull, array, ...) \
    ((pull)->held += sizeof *(array)->items, array_push(array, __VA_ARGS__))

void pull_skip(struct pull *pull);
/// A string's content or a number as written, valid until the next value. Empty for a container.
struct span pull_text(struct pull *pull);
/// A number, quoted or not, times 10^scale.
int64_t pull_number(struct pull *pull, int scale);
/// Likewise, but any other value is no fault. It is taken too.
bool pull_try_number(struct pull *pull, int scale, int64_t *value);
enum { SMALL_NUMBER_DIGITS = 9 };
/// May take the next value if it is a number that is written as no more than so many digits.
bool pull_take_small_number(struct pull *pull, uint32_t *value);

/// Takes white space from the start of `rest`, and then `token` if it is there.
bool json_take_token(struct span *rest, char token);

/// `text` times 10^scale, halves rounded away from zero. False unless it is a number that fits.
bool scaled_number(struct span text, int scale, int64_t *value);
