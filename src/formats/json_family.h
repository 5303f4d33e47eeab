// The formats that are written in JSON: what each adds to its row, and how they are told apart.
#pragma once

#include "formats/format.h"

struct document;

/// How surely the members that a format has read make the document one of its own.
enum json_match {
    MATCH_NONE,
    MATCH_COMMON_KEY, ///< One that anybody might use, such as "nodes".
    MATCH_KEY_PAIR,   ///< Two of those.
    MATCH_OWN_KEY,
};

/// Members come in any order, so a format first collects its records, which start zeroed, and
/// builds the profile once the document has ended. Among equal matches the earlier row wins.
struct json_format {
    /// Whether the top-level member that comes next, or else the document that is an array, is
    /// this format's. It reads nothing, and no two formats claim the same.
    bool (*claims)(struct document *document);
    /// Reads the value that it claimed.
    quern_error *(*collect)(struct document *document, void *records);
    enum json_match (*match)(const struct document *document, const void *records);
    /// Whether the records that were read before some damage are enough to build from.
    bool (*can_salvage)(const void *records);
    quern_error *(*build)(struct document *document, void *records);
    void (*release)(void *records);
    size_t records_size;
    /// Like the first two, for the members of the object "shared", which several formats have.
    bool (*claims_shared)(struct document *document);
    quern_error *(*collect_shared)(struct document *document, void *records);
};

/// Whether the input starts as any of them does.
bool json_detect(struct input *input);
/// Reads it as the one that it turns out to be.
MUST_USE quern_error *json_read(const struct reading *reading);
