// The names of XRay's function ids.
#pragma once

#include "base/dense_set.h"
#include "base/pool.h"
#include "io/input.h"

/// Higher bits number a shared library.
enum { XRAY_LOCAL_IDS = 1 << 24 };

struct xray_names {
    const char *source; ///< The file they came from.
    struct pool texts;
    DENSE_SET(uint32_t) ids;
    index_array text_of; ///< By place in `ids`; 0 for a function without a name.
};

/// From the section xray_instr_map of an ELF file.
MUST_USE quern_error *xray_names_from_binary(struct xray_names *names, const char *path);
/// From what `llvm-xray extract` writes.
MUST_USE quern_error *xray_names_from_map(struct xray_names *names, const char *path);
/// Whether this id shows that they are another program's. `names` may be NULL.
bool xray_names_lack(const struct xray_names *names, uint32_t id);
void xray_names_free(struct xray_names *names);

/// The first name of an id holds. It may be empty.
MUST_USE quern_error *xray_names_add(struct xray_names *names, uint32_t id, struct span name);
/// Empty if there is none.
struct span xray_name_of(const struct xray_names *names, uint32_t id);
/// All ids below this one are known to be in `names`, which may be NULL, and need no check.
uint32_t xray_sound_ids(const struct xray_names *names);
