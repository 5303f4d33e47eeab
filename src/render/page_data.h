// The JSON that viewer/data.js describes.
#pragma once

#include "analysis/breakdown.h"
#include "render/flame.h"

/// What makes two boxes look the same.
struct page_frame {
    uint32_t function, type;
};

struct page_data {
    quern_profile *profile;
    const struct flame_settings *settings;
    struct output json;
    struct arena arena;
    struct breakdown functions;
    uint32_t *order, *rank; ///< The page numbers functions by name.
    SET(struct page_frame) frames;
    struct coloring coloring;
};

/// A comparison shows its first event alone.
static inline size_t page_event_count(const struct page_data *data)
{
    return data->settings->base_event == NO_INDEX ? profile_width(data->profile) : 1;
}

void page_data_free(struct page_data *data);

/// Opens the object, and writes the members that describe events and functions.
MUST_USE quern_error *page_data_begin(struct page_data *data);
/// Writes a TreeData. It has about `most_boxes` at most, unless the settings give a least share.
MUST_USE quern_error *page_data_tree(struct page_data *data,
                                     const struct stack_selection *selection, size_t most_boxes);
/// Writes the frames of all trees, and closes the object.
void page_data_end(struct page_data *data);

/// Writes `"key": [` and then `value` for each `i` below `count`.
#define JSON_NUMBERS(output, key, i, count, value) \
    do { \
        output_text(output, "\"" key "\":["); \
        for (size_t i = 0; (i) < (count); (i)++) { \
            output_text(output, (i) ? "," : ""); \
            output_i64(output, (int64_t)(value)); \
        } \
        output_char(output, ']'); \
    } while (0)
