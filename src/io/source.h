// The source files and objects that a profile names, found where they are now.
#pragma once

#include "base/pool.h"
#include "io/identity.h"

struct source_search {
    const char *const *maps; ///< Each "OLD=NEW": paths that start with OLD are now under NEW.
    size_t map_count;
    const char *const *folders;
    size_t folder_count;
    struct file_identity output; ///< To find this file is an error, since it is about to go.
    const char *symfs, *home;    ///< For objects: see struct symbol_paths.
};

MUST_USE quern_error *source_search_check(const struct source_search *search);

struct found_file {
    const char *path;     ///< NULL if there is none. It never starts with '-' or '@'.
    const char *resolved; ///< Absolute, and without links.
    bool is_withheld;     ///< There is a file, but it may not be shown. It has only `resolved`.
    struct file_identity identity;
    int64_t modified;
};

struct source {
    struct found_file file;   ///< Its path is NULL too if it cannot be read.
    const struct span *lines; ///< Without their ends and trailing blanks; tabs are expanded.
    size_t line_count;
};

/// Reads each file once, however many names it has.
struct sources {
    struct source_search search;
    struct pool names;
    ARRAY(struct source) by_name;
    SET(struct file_identity) identities;
    ARRAY(struct source) by_identity;
    struct pool withheld; ///< Resolved paths, of sources and objects.
    struct arena arena;
};

// Both look for a regular file that may be shown (see io/showable.h): by the maps, then as it is
// named, then in each folder by ever shorter ends of its path.

/// `*is_new` tells whether this is the first request for that file.
MUST_USE quern_error *sources_get(struct sources *sources, struct span name, struct source *source,
                                  bool *is_new);
MUST_USE quern_error *sources_find_object(struct sources *sources, struct span name,
                                          struct found_file *object);
void sources_free(struct sources *sources);
