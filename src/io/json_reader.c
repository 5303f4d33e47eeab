// The reader moves through the bytes that its input has peeked, and refills when they run out.
// Keys, strings and numbers are copied out, so they may straddle a refill. The caller's own loops
// follow the nesting; only a value that is skipped needs a stack, of the brackets that will close
// it. Most tokens take the fast paths in json_vector.h.
#include "io/json_reader.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/utf8.h"
#include "io/json_vector.h"

enum { MAX_SKIPPED_DEPTH = 1 << 20, REFILL_SIZE = 64 << 10 };

static struct place here(const struct pull *pull)
{
    return (struct place){pull->line, pull->input->offset + (uint64_t)(pull->at - pull->start)};
}

quern_error *pull_error_at(const struct pull *pull, struct place place, quern_error *error)
{
    return error_at(error, "%s:%" PRIu64 ": byte %" PRIu64, pull->input->name, place.line,
                    place.byte);
}

/// `error` may be NULL.
static void fail(struct pull *pull, quern_error *error)
{
    if (!error)
        return;
    if (pull->has_failed) {
        quern_error_free(error);
        return;
    }
    pull->fault = pull_error_at(pull, here(pull), error);
    pull->has_failed = true;
    pull->end = pull->at;
}

static bool is_white_space(struct span bytes)
{
    size_t size = 0;
    while (size < bytes.size && (unsigned char)bytes.data[size] <= ' ')
        size++;
    return size == bytes.size;
}

/// `bytes` are those of a refill.
static quern_error *check_limits(struct pull *pull, struct span bytes)
{
    if (!input_is_packed(pull->input))
        return NULL;
    pull->white_space = is_white_space(bytes) ? pull->white_space + bytes.size : 0;
    if (pull->white_space > MAX_RECORD_SIZE)
        return error_new("it has more than %d MiB of white space in one place; if it is sound, "
                         "unpack it first",
                         MAX_RECORD_SIZE >> 20);
    size_t others = pull->other_held ? pull->other_held(pull->owner) : 0;
    return input_check_held(pull->input, pull->held + others + pull->key.count + pull->text.count);
}

static bool refill(struct pull *pull)
{
    if (pull->has_failed)
        return false;
    input_skip(pull->input, (size_t)(pull->end - pull->start));
    struct span bytes = input_peek(pull->input, REFILL_SIZE);
    pull->start = pull->at = bytes.size ? bytes.data : "";
    pull->end = pull->start + bytes.size;
    fail(pull, check_limits(pull, bytes));
    return pull->at < pull->end;
}

static inline int peek_byte(struct pull *pull)
{
    return pull->at < pull->end || refill(pull) ? (unsigned char)*pull->at : PULL_END;
}

static bool take_byte(struct pull *pull, char byte)
{
    bool is_next = peek_byte(pull) == byte;
    pull->at += is_next;
    return is_next;
}

static void fail_expecting(struct pull *pull, const char *what)
{
    fail(pull, peek_byte(pull) == PULL_END ? error_damage("the JSON ends early")
                                           : error_damage("expected %s", what));
}

void pull_start(struct pull *pull, struct input *input, bool is_portable)
{
    *pull = (struct pull){input, .look_ahead = is_portable ? PTRDIFF_MAX : LOOK_AHEAD, .line = 1};
    pull->start = pull->at = pull->end = "";
    fail(pull, array_reserve(&pull->key, LONGEST_COPY));
    fail(pull, array_reserve(&pull->text, LONGEST_COPY));
    if (span_starts_with(input_peek(input, 3), SPAN(BYTE_ORDER_MARK)))
        input_skip(input, 3);
}

void pull_free(struct pull *pull)
{
    array_free(&pull->key);
    array_free(&pull->text);
    array_free(&pull->closers);
    quern_error_free(pull_check(pull));
}

quern_error *pull_check(struct pull *pull)
{
    quern_error *fault = pull->fault;
    pull->fault = NULL;
    return fault;
}

int pull_skip_white_space(struct pull *pull)
{
    for (;; pull->at++) {
        int byte = peek_byte(pull);
        if (byte == '\n')
            pull->line++;
        else if (byte != ' ' && byte != '\t' && byte != '\r')
            return byte;
    }
}

static struct span without_white_space(struct span rest)
{
    while (rest.size && span_find(SPAN(" \t\r\n"), rest.data[0]))
        rest = span_from(rest, 1);
    return rest;
}

bool json_take_token(struct span *rest, char token)
{
    *rest = without_white_space(*rest);
    return span_take(rest, (struct span){&token, 1});
}

int pull_peek_item(struct pull *pull)
{
    if (pull_peek(pull) != '[')
        return PULL_END;
    input_skip(pull->input, (size_t)(pull->at - pull->start));
    for (size_t wanted = 2;; wanted *= 2) {
        struct span bytes = input_peek(pull->input, wanted);
        struct span rest = without_white_space(span_from(bytes, 1));
        pull->start = pull->at = bytes.data;
        pull->end = span_end(bytes);
        if (rest.size)
            return (unsigned char)rest.data[0];
        if (bytes.size < wanted || wanted >= MAX_RECORD_SIZE)
            return PULL_END;
    }
}

struct place pull_place(struct pull *pull)
{
    pull_peek(pull);
    return here(pull);
}

void pull_finish(struct pull *pull)
{
    if (pull_peek(pull) != PULL_END)
        fail_expecting(pull, "nothing after the end of the JSON");
}

static inline bool take_token(struct pull *pull, char token)
{
    bool is_next = pull_peek(pull) == token;
    if (is_next)
        pull->at++;
    return is_next;
}

/// `into` is NULL for text that is skipped.
static void keep(struct pull *pull, byte_array *into, struct span text)
{
    if (into)
        fail(pull,
             into->count + text.size > MAX_TEXT_SIZE
                 ? error_damage("a name or number is longer than %d GiB; look for a missing quote",
                                MAX_TEXT_SIZE >> 30)
                 : bytes_append(into, text));
}

static void keep_character(struct pull *pull, byte_array *into, uint32_t character)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t last = (size_t)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char bytes[4];
    for (size_t i = last; i; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(leads[last] | character);
    keep(pull, into, (struct span){bytes, last + 1});
}

/// The UTF-16 unit that follows a backslash.
static uint32_t take_escape(struct pull *pull)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++)
        if (take_byte(pull, letters[i]))
            return (uint32_t)meanings[i];
    char digits[4] = {0};
    if (take_byte(pull, 'u'))
        for (size_t i = 0; i < sizeof digits && peek_byte(pull) != PULL_END; i++)
            digits[i] = *pull->at++;
    struct span rest = {digits, sizeof digits};
    uint64_t unit = 0;
    if (!span_take_hex(&rest, &unit) || rest.size)
        fail_expecting(pull, "a valid escape");
    return (uint32_t)unit;
}

/// A run of escapes. A surrogate without its partner becomes U+FFFD.
static void take_escapes(struct pull *pull, byte_array *into)
{
    uint32_t high = 0;
    while (take_byte(pull, '\\')) {
        uint32_t unit = take_escape(pull);
        bool is_high = (unit & 0xfc00) == 0xd800, is_low = (unit & 0xfc00) == 0xdc00;
        if ((high != 0) != is_low)
            keep(pull, into, SPAN(REPLACEMENT_TEXT));
        if (high && is_low)
            keep_character(pull, into, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
        else if (!is_high && !is_low)
            keep_character(pull, into, unit);
        high = is_high ? unit : 0;
    }
    if (high)
        keep(pull, into, SPAN(REPLACEMENT_TEXT));
}

/// What follows the opening quote. Raw control bytes are no JSON, but PyTorch writes them.
static void take_string(struct pull *pull, byte_array *into)
{
    while (!take_byte(pull, '"')) {
        const char *start = pull->at, *at = start;
        while (pull->end - at >= pull->look_ahead && !string_stops(at))
            at += VECTOR_SIZE;
        while (at < pull->end && *at != '\n' && *at != '"' && *at != '\\')
            at++;
        pull->at = at;
        if (at > start) {
            keep(pull, into, span_between(start, at));
        } else if (peek_byte(pull) == '\\') {
            take_escapes(pull, into);
        } else if (take_byte(pull, '\n')) {
            pull->line++;
            keep(pull, into, SPAN("\n"));
        } else {
            fail_expecting(pull, "the end of the string");
            return;
        }
    }
}

static bool is_number(struct span rest)
{
    span_take(&rest, SPAN("-"));
    if (!span_take(&rest, SPAN("0")) && !span_take_digits(&rest).size)
        return false;
    if (span_take(&rest, SPAN(".")) && !span_take_digits(&rest).size)
        return false;
    if (!span_take(&rest, SPAN("e")) && !span_take(&rest, SPAN("E")))
        return !rest.size;
    if (!span_take(&rest, SPAN("+")))
        span_take(&rest, SPAN("-"));
    return span_take_digits(&rest).size && !rest.size;
}

static bool is_in_word(char byte)
{
    return is_digit(byte) || is_letter(byte) || byte == '.' || byte == '-' || byte == '+';
}

/// A number or a literal. No document ends in one, so one at the end may have lost digits.
static void take_word(struct pull *pull)
{
    while (peek_byte(pull) != PULL_END && is_in_word(*pull->at)) {
        const char *start = pull->at;
        while (pull->at < pull->end && is_in_word(*pull->at))
            pull->at++;
        keep(pull, &pull->text, span_between(start, pull->at));
    }
    struct span word = bytes_span(&pull->text);
    if (peek_byte(pull) == PULL_END || !(is_number(word) || span_is(word, "true") ||
                                         span_is(word, "false") || span_is(word, "null")))
        fail_expecting(pull, "a JSON value");
}

static void take_scalar(struct pull *pull, bool keeps_string)
{
    pull->text.count = 0;
    if (take_token(pull, '"'))
        take_string(pull, keeps_string ? &pull->text : NULL);
    else
        take_word(pull);
}

void pull_open(struct pull *pull, char bracket)
{
    if (!take_token(pull, bracket))
        fail_expecting(pull, bracket == '{' ? "an object" : "an array");
    pull->position = AFTER_OPENING;
}

static inline bool has_next(struct pull *pull, char closer)
{
    bool needs_comma = pull->position == AFTER_VALUE, may_close = pull->position != AFTER_COMMA;
    pull->position = AFTER_VALUE;
    if (may_close && take_token(pull, closer))
        return false;
    if (needs_comma && !take_token(pull, ','))
        fail_expecting(pull, closer == '}' ? "',' or '}'" : "',' or ']'");
    return !pull->has_failed;
}

bool pull_item(struct pull *pull)
{
    return has_next(pull, ']');
}

bool pull_ends_early(struct pull *pull)
{
    if (pull->position == AFTER_VALUE && take_token(pull, ','))
        pull->position = AFTER_COMMA;
    return pull_peek(pull) == PULL_END;
}

static __attribute__((noinline)) bool take_member(struct pull *pull)
{
    while (has_next(pull, '}')) {
        pull->key.count = 0;
        if (!take_token(pull, '"'))
            fail_expecting(pull, "the name of a member");
        take_string(pull, &pull->key);
        if (!take_token(pull, ':'))
            fail_expecting(pull, "':'");
        if (pull_peek(pull) != 'n')
            return !pull->has_failed;
        take_scalar(pull, false);
    }
    return false;
}

bool pull_member(struct pull *pull)
{
    return take_plain_key(pull) || take_member(pull);
}

static bool opens_container(struct pull *pull)
{
    int byte = pull_peek(pull);
    return byte == '{' || byte == '[';
}

static inline bool take_plain_scalar(struct pull *pull)
{
    return take_plain_string(pull) || take_plain_word(pull);
}

static __attribute__((noinline)) void skip_value(struct pull *pull)
{
    byte_array *closers = &pull->closers;
    do {
        if (!opens_container(pull)) {
            if (!take_plain_scalar(pull))
                take_scalar(pull, false);
        } else if (closers->count == MAX_SKIPPED_DEPTH) {
            fail(pull,
                 error_damage(
                     "this nests more than %d deep; remove the member, which quern does not need",
                     MAX_SKIPPED_DEPTH));
        } else {
            char bracket = *pull->at;
            pull_open(pull, bracket);
            fail(pull, array_push(closers, bracket == '{' ? '}' : ']'));
        }
        while (closers->count && !(array_last(closers) == '}' ? pull_member : pull_item)(pull))
            closers->count--;
    } while (closers->count);
}

void pull_skip(struct pull *pull)
{
    if (!take_plain_scalar(pull))
        skip_value(pull);
}

bool pull_enter(struct pull *pull, char bracket)
{
    bool is_wanted = pull_peek(pull) == bracket;
    if (is_wanted)
        pull_open(pull, bracket);
    else
        pull_skip(pull);
    return is_wanted;
}

static __attribute__((noinline)) struct span take_text(struct pull *pull)
{
    if (opens_container(pull)) {
        pull_skip(pull);
        return SPAN("");
    }
    take_scalar(pull, true);
    // Text that passed a limit must not be copied.
    return pull->has_failed && pull->text.count > MAX_RECORD_SIZE ? SPAN("")
                                                                  : bytes_span(&pull->text);
}

struct span pull_text(struct pull *pull)
{
    pull_peek(pull);
    return take_plain_scalar(pull) ? (struct span){pull->text.items, pull->text.count}
                                   : take_text(pull);
}

bool scaled_number(struct span text, int scale, int64_t *value)
{
    bool is_negative = span_take(&text, SPAN("-"));
    int128 size;
    if (!span_to_decimal(text, scale, &size) || size > INT64_MAX)
        return false;
    *value = (int64_t)(is_negative ? -size : size);
    return true;
}

bool pull_try_number(struct pull *pull, int scale, int64_t *value)
{
    pull_peek(pull);
    return (can_look_ahead(pull) && pull_move_to(pull, plain_number(pull->at, scale, value))) ||
           scaled_number(pull_text(pull), scale, value);
}

int64_t pull_number(struct pull *pull, int scale)
{
    int64_t value;
    if (pull_try_number(pull, scale, &value))
        return value;
    fail(pull, error_damage("expected a number that fits 64 bits"));
    return 0;
}

bool pull_take_small_number(struct pull *pull, uint32_t *value)
{
    pull_peek(pull);
    return can_look_ahead(pull) && pull_move_to(pull, plain_small_number(pull->at, value));
}
