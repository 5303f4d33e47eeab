/// Making a profile from your own measurements.
#ifndef QUERN_BUILD_H
#define QUERN_BUILD_H

#include <quern/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Adds an event whose costs start at 0. `unit`, such as "nanoseconds" or "bytes", may be NULL.
QUERN_API quern_error *quern_event_add(quern_profile *profile, const char *name, const char *unit);

/// When quern fills in this struct, the strings are valid until the profile is changed or freed.
typedef struct quern_function {
    const char *name;          ///< May be NULL where `xray_id` is given.
    const char *file, *object; ///< NULL if unknown.
    uint32_t xray_id;          ///< XRay's function id, or 0. Writing "xray-profile" needs it.
    uint32_t reserved[3];      ///< Leave it zeroed.
} quern_function;

/// A path is a stack: `count` functions, outermost first, each of which calls the next. This sets
/// `*path` to its id, which is the same for equal paths. An empty path is an error. Ids stay valid
/// as long as the profile holds stacks; adding a call graph to it turns it into a call graph.
QUERN_API quern_error *quern_path_intern(quern_profile *profile, const quern_function *functions,
                                         size_t count, uint32_t *path);
/// Sets `*count` to the path's length, and fills in as many of its functions, outermost first,
/// as `capacity` allows. An unknown id is an error.
QUERN_API quern_error *quern_path_expand(const quern_profile *profile, uint32_t path,
                                         quern_function *functions, size_t capacity, size_t *count);
/// Adds `calls` and `costs` to a path on the thread with the id `thread`. `costs` has one self cost
/// for each event. An unknown path id is an error.
QUERN_API quern_error *quern_path_add(quern_profile *profile, uint32_t path, uint64_t thread,
                                      int64_t calls, const int64_t *costs);

#ifdef __cplusplus
}
#endif

#endif
