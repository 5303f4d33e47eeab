// The parts of a function's name, as C, C++, Rust, Java, Go, Python and JavaScript spell them.
#pragma once

#include "base/array.h"

/// The examples are from "void a::B<int>::run<long>(std::string) const".
enum part_kind {
    PART_BASE,            ///< "run". A name that is just text is all base.
    PART_CLOSURE,         ///< What follows the base in "run::{closure#0}" and "run.func1".
    PART_OWNER,           ///< The innermost scope: "B".
    PART_ARGUMENTS,       ///< "long"
    PART_OWNER_ARGUMENTS, ///< "int", and those of the outer scopes.
    PART_SCOPE,           ///< An outer scope: "a::".
    PART_PARAMETERS,      ///< "string", or the place in "run (app.py:3)".
    PART_QUALIFIER,       ///< The scopes or folders of something in brackets: "std::".
    PART_SUFFIX,          ///< " const", ".isra.0", "@plt"
    PART_ASIDE,           ///< "(anonymous namespace)::", "[abi:cxx11]", Rust's " as Trait"
    PART_RETURN_TYPE,     ///< "void "
    PART_KINDS,
};

struct name_part {
    uint32_t start, end; ///< In bytes.
    uint8_t kind;
    bool is_punctuation; ///< The brackets around its kind, or the separator after it.
};

enum { MOST_PARTS = 96 };

/// The parts are in order, none is empty, and together they are the whole text.
struct name {
    struct span text;
    size_t count;
    struct name_part parts[MOST_PARTS];
};

static inline bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$' || byte & 0x80;
}

/// Takes any bytes, in time linear in their number.
void name_parse(struct name *name, struct span text);

static inline struct span name_part_text(const struct name *name, struct name_part part)
{
    return (struct span){name->text.data + part.start, part.end - part.start};
}

/// From the first part of a kind to the last, without punctuation. Empty if there is none.
struct span name_section(const struct name *name, enum part_kind kind);

static inline bool is_plain_part(struct name_part part)
{
    return part.kind == PART_BASE || part.kind == PART_CLOSURE || part.kind == PART_OWNER ||
           part.kind == PART_SCOPE;
}

/// Replaces `result` with the scopes, the base and the closure alone: "a::B::run".
MUST_USE quern_error *name_plain(const struct name *name, byte_array *result);

struct span name_without_return_type(struct span text);

/// Replaces `result` with the parts as viewer/labels.js reads them: for each a letter, a capital
/// for punctuation, and its length in characters. It is empty for a name that is all base.
MUST_USE quern_error *name_encode(const struct name *name, byte_array *result);
