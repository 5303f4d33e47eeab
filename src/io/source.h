// The source files and objects that a profile names, found where they are now.
#pragma once

#include "base/pool.h"

struct source_search {
    const char *const *maps; ///< Each "OLD=NEW": paths that start with OLD are now under NEW.
    size_t map_count;
    const char *const *folders;
    size_t folder_count;
};

/// Finds a regular file: by the maps, then as it is named, then in each folder by ever shorter
/// ends of its path. `*found` is NULL if there is none, and never starts with '-' or '@'.
MUST_USE quern_error *source_locate(const struct source_search *search, struct span path,
                                    struct arena *arena, const char **found);

struct source {
    const char *path; ///< NULL if it was not found, or cannot be read.
    int64_t modified;
    const struct span *lines; ///< Without their ends and trailing blanks; tabs are expanded.
    size_t line_count;
};

/// Reads each file once.
struct sources {
    struct source_search search;
    struct pool names;
    ARRAY(struct source) files;
    struct arena arena;
};

/// `*is_new` tells whether this is the first request for it, and may be NULL.
MUST_USE quern_error *sources_get(struct sources *sources, struct span name, struct source *source,
                                  bool *is_new);
void sources_free(struct sources *sources);
