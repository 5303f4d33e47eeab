// What makes two paths the same file, whatever their spelling and links.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/error.h"

/// Zeroed, it is no file.
struct file_identity {
    uint64_t device, inode;
};

static inline struct file_identity identity_of(const struct stat *status)
{
    return (struct file_identity){status->st_dev, status->st_ino};
}

static inline bool is_same_file(struct file_identity a, struct file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

/// False if `path` leads nowhere.
static inline bool path_leads_to(const char *path, struct file_identity file)
{
    struct stat status;
    return !stat(path, &status) && is_same_file(identity_of(&status), file);
}

/// The caller adds the input's name.
static inline quern_error *error_output_is_input(void)
{
    return error_usage(
        "this input is also the output, which would destroy it; write to another file");
}
