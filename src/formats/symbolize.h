// For formats that hold addresses: the frames at each, from the binaries that they name.
//
//  1. Add each object with symbolizer_add(), and push addresses on its `wanted`.
//  2. Call symbolizer_look_up().
//  3. Get the frames at each address with symbolizer_frames().
//  4. Tell the user what was not found, with symbolizer_warn().
#pragma once

#include "formats/format.h"
#include "symbols/lookup.h"

struct symbolizer {
    const struct reading *reading;
    ARRAY(struct code_object) objects;
    ARRAY(uint32_t *) texts; ///< By object, then by its string: the profile's id, or 0 so far.
    struct function last_nameless;
    struct arena memory;
};

/// `path` and `build_id` have to last. Names are demangled without parameters.
MUST_USE quern_error *symbolizer_add(struct symbolizer *symbolizer, enum object_kind kind,
                                     const char *path, const char *build_id, uint32_t *object);
/// Likewise, where a function's file is a part of its identity: with lines, with parameters, and
/// with inlined frames unless they are to be hidden. A path such as "[heap]" is no file.
MUST_USE quern_error *symbolizer_add_in_full(struct symbolizer *symbolizer, enum object_kind kind,
                                             const char *path, const char *build_id,
                                             uint32_t *object);
MUST_USE quern_error *symbolizer_look_up(struct symbolizer *symbolizer);

struct code_address {
    uint32_t object; ///< NO_INDEX for an address in none.
    uint64_t wanted;
    uint32_t path; ///< In the profile's strings: the object of its functions.
    enum frame_type type;
    bool shows_inlined;
    uint32_t mapping; ///< Of the profile, or 0.
    uint64_t offset;  ///< From the mapping's start.
};

struct code_frame {
    struct function function; ///< Without a file, which its symbol has.
    struct symbol symbol;
    struct location location; ///< Without the two above.
};
typedef ARRAY(struct code_frame) code_frame_array;

/// Replaces `frames` with at least one, the innermost first.
MUST_USE quern_error *symbolizer_frames(struct symbolizer *symbolizer,
                                        const struct code_address *address,
                                        code_frame_array *frames);

#define SOME_ARE_NAMELESS "some functions have no names"
/// `loss` says what a binary that was not found leads to.
MUST_USE quern_error *symbolizer_warn(const struct symbolizer *symbolizer, const char *loss);
/// Likewise, but only as a note, for files that are often read far from their binaries.
MUST_USE quern_error *symbolizer_note(const struct symbolizer *symbolizer, const char *loss);
void symbolizer_free(struct symbolizer *symbolizer);
