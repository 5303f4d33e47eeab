// What the public functions share.
#pragma once

#include "quern/quern.h"
#include "query/query.h"

/// Hands the warnings to the callback, which may be NULL, and forgets them.
void deliver_warnings(struct warnings *warnings, quern_warning_fn *on_warning, void *context);

quern_function describe_function(const quern_profile *profile, uint32_t id);

/// Of a list that ends in NULL, or is NULL.
size_t list_length(const char *const *list);

/// Where a call's bytes go. Once it is open, it must not move.
struct delivery {
    quern_buffer *buffer; ///< NULL for a file.
    struct progress progress;
    struct output output;
    byte_array memory;
};

#define SCOPED_DELIVERY(name, options) \
    SCOPED(delivery_free) \
    struct delivery name = {(options).buffer, {(options).on_progress, (options).context}}

MUST_USE quern_error *delivery_open(struct delivery *delivery, const char *path);
/// Takes over `error`, which is that of the writer. Unless there is one, the output is put in
/// place.
MUST_USE quern_error *delivery_finish(struct delivery *delivery, quern_error *error);
void delivery_free(struct delivery *delivery);

// For a profile alone, or for two.

MUST_USE quern_error *draw_flame_graph(const struct comparison *comparison, uint32_t event,
                                       const char *path, quern_flame_graph_options options,
                                       struct warnings *warnings);
MUST_USE quern_error *draw_page(const struct comparison *comparison, uint32_t event,
                                const char *path, quern_page_options options,
                                struct warnings *warnings);
