// Which files a profile may bring into an output. A profile can name any path, such as that of a
// private key, and the output is often passed on. Every path here must have its links resolved.
#pragma once

#include <stdbool.h>

/// Whether it has a source's extension, or lies in a folder named "include".
bool looks_like_source(const char *path);
/// Whether it is an ELF program, library or object file, which a core dump is not.
bool looks_like_object(const char *path);
/// `folder` may be spelt in any way.
bool lies_under(const char *path, const char *folder);
