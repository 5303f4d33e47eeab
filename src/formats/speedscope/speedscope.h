// speedscope's own format.
#pragma once

#include "formats/json_document.h"

struct speedscope_frame {
    struct function function;
    uint32_t line;
    uint32_t location; ///< NO_INDEX until it is used.
};

/// A sample or an event.
struct speedscope_entry {
    uint32_t target; ///< A sample's node in `paths`, or an event's frame.
    char type;       ///< Of an event: 'O' or 'C'.
    struct place place;
};

struct speedscope_list {
    ARRAY(struct speedscope_entry) entries;
    byte_array numbers; ///< Weights or times as text, each before a comma: the unit may follow.
};

struct speedscope_profile {
    struct speedscope_list samples, events;
    uint32_t name;
    uint32_t start, end; ///< Words, since the unit may follow.
    enum measure measure;
    int scale;
    bool is_evented, has_unit, is_whole, is_left_out;
    struct place place;
};

struct speedscope {
    ARRAY(struct speedscope_frame) frames;
    ARRAY(struct speedscope_profile) profiles;
    struct tree paths; ///< Keyed by frame index, since the frames may come last.
    bool has_profiles, has_all_frames;
};

extern const struct json_format speedscope_json;

MUST_USE quern_error *speedscope_build(struct document *document, struct speedscope *file);

MUST_USE quern_error *speedscope_write(quern_profile *profile,
                                       const struct write_settings *settings,
                                       struct output *output);
