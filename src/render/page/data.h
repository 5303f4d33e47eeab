// The parts of viewer/data.js that both kinds of page have.
#pragma once

#include "analysis/compare/diff.h"
#include "io/json_writer.h"
#include "render/flame/flame.h"

struct page {
    const struct comparison *comparison;
    const quern_profile *profile; ///< Its new side.
    const struct flame_settings *settings;
    struct diff functions; ///< In the order of their names, by which the page numbers them.
    uint32_t *page_id;     ///< For each function of the profile.
    struct arena arena;
};

/// Fills in the functions, which include those that only the base has.
MUST_USE quern_error *page_begin(struct page *page);
void page_free(struct page *page);

/// Writes the members of the part Main that describe the first `events` events and the functions.
MUST_USE quern_error *page_main(const struct page *page, size_t events, struct json_writer *json);
/// Writes the members "self" and "inclusive" of one side of some rows.
void page_costs(struct json_writer *json, const struct diff_row *rows, size_t count,
                enum side_id side, size_t event);

struct page_tree {
    struct comparison comparison;
    const uint32_t *page_id;
    uint32_t event;
    size_t most_boxes;         ///< About so many, unless the settings give a least share.
    struct warnings *warnings; ///< NULL for none.
};

/// Writes a TreeData.
MUST_USE quern_error *page_tree(struct page_tree request, const struct flame_settings *settings,
                                struct json_writer *json);
