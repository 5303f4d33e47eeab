// Finds the ELF file of an object that a profile names, and the file with its debug information.
#pragma once

#include "symbols/elf.h"

/// Where files are looked for. Either may be NULL.
struct symbol_paths {
    const char *symfs; ///< Stands before every path.
    const char *home;  ///< Its .debug is perf's cache, unless there is a symfs.
};

enum { MAX_BUILD_ID = 64 };

/// In hexadecimal; empty if there is none.
struct build_id {
    char text[2 * MAX_BUILD_ID + 1];
};

struct build_id build_id_of(struct span bytes);
/// From ELF notes, as /sys/kernel/notes has them.
struct build_id build_id_in_notes(struct span notes);
/// An empty `recorded` agrees with any. perf cuts an id to 20 bytes, or pads it with zeros.
bool build_id_agrees(const char *recorded, const char *found);

/// Sets `*path` to NULL where there is no cache or no build id.
MUST_USE quern_error *path_in_cache(const struct symbol_paths *paths, const char *build_id,
                                    const char *name, struct arena *arena, const char **path);
MUST_USE quern_error *path_in_symfs(const struct symbol_paths *paths, const char *recorded,
                                    struct arena *arena, const char **path);

enum binary_state { BINARY_MISSING, BINARY_REBUILT, BINARY_FOUND };

struct load_segment {
    uint64_t offset, size, address;
};

struct binary {
    enum binary_state state;
    struct elf_file file, debug_file;
    const char *recorded_path; ///< Under the symfs.
    int64_t modified;
    struct build_id build_id;
    ARRAY(struct load_segment) segments;
    struct arena memory;
};

/// A file that cannot be found or read is no error: see `state`. `path` may be "[vdso]", and
/// `build_id` empty. Close `binary`, which starts zeroed, even after an error.
MUST_USE quern_error *binary_open(struct binary *binary, const struct symbol_paths *paths,
                                  const char *path, const char *build_id);
/// Likewise, for one that the caller has found at `found`, which may be NULL and has to last.
MUST_USE quern_error *binary_open_at(struct binary *binary, const struct symbol_paths *paths,
                                     const char *path, const char *found, const char *build_id);
/// Leaves `debug_file.elf` NULL if there is none.
MUST_USE quern_error *binary_open_debug_file(struct binary *binary,
                                             const struct symbol_paths *paths);
void binary_close(struct binary *binary);

/// The linker's address for an offset in the file. Fails if that part is not loaded.
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);
/// The linker's address of its first loaded segment.
uint64_t binary_base(const struct binary *binary);
