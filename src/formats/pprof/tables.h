// The tables of a pprof file. Its fields come in any order, so they are first only found, and
// resolved when samples ask for them.
#pragma once

#include "base/pattern.h"
#include "formats/pprof/held.h"
#include "formats/symbolize.h"

#define BIT(number) (1U << (number))

enum { MOST_FIELDS = 16 };

/// With its first numbers, so that many references to a long message do not each parse it.
struct message {
    struct span bytes;
    uint64_t numbers[MAPPING_HAS_FUNCTIONS + 1];
};

/// Messages by their ids.
struct id_table {
    DENSE_SET(uint64_t) ids;
    ARRAY(struct message) messages;
};

/// A location's frames, innermost first.
struct frame_range {
    uint32_t first, count; ///< The count is 0 until it is resolved.
};

struct binary_key {
    uint64_t path, build_id; ///< In the file's strings.
};

struct tables {
    const struct reading *reading;
    bool keeps_mappings;
    struct held_file held;
    struct span file; ///< The held bytes, as far as its fields are whole.
    uint64_t numbers[MOST_FIELDS];
    struct span period_type;
    struct span remarks; ///< Lines, as in formats/remarks.h.
    ARRAY(struct span) strings, types;
    cost_array comments;
    struct id_table mappings, functions, locations;
    index_array string_ids;  ///< By string: its id in the profile, or 0 until it is needed.
    index_array name_ids;    ///< Likewise, as the name of a function.
    index_array mapping_ids; ///< Likewise, by mapping; NO_INDEX for a stand-in.
    byte_array demangled;
    ARRAY(struct frame_range) ranges;
    index_array frames; ///< Locations of the profile.
    /// By id, for a location that is resolved and has one frame: that frame plus one. Else 0.
    index_array single_frames;
    struct pattern drop, keep;
    ARRAY(bool) is_dropped; ///< By location of the profile; empty without drop_frames.
    struct symbolizer symbolizer;
    SET(struct binary_key) binaries; ///< In the order of the symbolizer's objects.
    code_frame_array found;
};

/// Finds the fields, as far as any damage.
MUST_USE quern_error *tables_find(struct tables *tables);
/// Checks what no sample may refer to.
MUST_USE quern_error *tables_check(struct tables *tables);
MUST_USE quern_error *tables_prepare(struct tables *tables);
void tables_free(struct tables *tables);

/// Damage at a place in the file.
MUST_USE quern_error *tables_damage(const struct tables *tables, const char *at, const char *what);
/// Fills in the fields of a message that are numbers. Those in the bit set `messages` are passed
/// over, as are those past `last`.
MUST_USE quern_error *read_numbers(const struct tables *tables, struct span message, unsigned last,
                                   unsigned messages, uint64_t numbers[MOST_FIELDS]);
/// Likewise for the message that quern has added to this one, which is empty if `*is_there` is not.
MUST_USE quern_error *read_own_numbers(const struct tables *tables, struct span message,
                                       uint64_t numbers[MOST_FIELDS], bool *is_there);
/// `at` is where the index stands, for the message.
MUST_USE quern_error *tables_string(struct tables *tables, uint64_t index, const char *at,
                                    uint32_t *id);
MUST_USE quern_error *tables_check_string(const struct tables *tables, uint64_t index,
                                          const char *at);

// In samples.c.
MUST_USE quern_error *tables_read_samples(struct tables *tables);

// In nameless.c.
MUST_USE quern_error *tables_look_up_nameless(struct tables *tables);
/// Fills `found` for a location without lines, unless its binary tells nothing. `address` has the
/// members that concern the profile.
MUST_USE quern_error *tables_find_frames(struct tables *tables, const uint64_t *numbers,
                                         struct code_address address);

// In locations.c.
MUST_USE quern_error *tables_check_locations(struct tables *tables);
/// Adds the mappings that no sample has led to, and says which is the program's.
MUST_USE quern_error *tables_finish_mappings(struct tables *tables);
MUST_USE quern_error *tables_location(struct tables *tables, uint64_t id, const char *at,
                                      struct frame_range *range);
