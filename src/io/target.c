#include "io/target.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/retry.h"

enum { MAX_LINKS = 40, NAME_ATTEMPTS = 1000 };

static quern_error *write_failure(const struct target *target)
{
    return error_system(target->name, "write", errno);
}

/// With its final slash, or empty.
static struct span folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return span_between(path, slash ? slash + 1 : path);
}

/// The file behind a link is replaced, not the link, even if that file is not there yet.
static quern_error *follow_links(struct target *target, const char *path)
{
    char link[PATH_MAX];
    ssize_t size;
    for (int hops = 0; hops < MAX_LINKS && (size = readlink(path, link, sizeof link)) > 0; hops++) {
        struct span folder = link[0] == '/' ? SPAN("") : folder_of(path), next;
        TRY(arena_format(&target->text, &next, "%.*s%.*s", (int)folder.size, folder.data, (int)size,
                         link));
        path = next.data;
    }
    target->path = path;
    return NULL;
}

/// Gives a hidden name to the open, nameless file, or else creates a file with such a name.
static quern_error *name_temporary(struct target *target)
{
    char open_file[40];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", target->descriptor);
    bool is_open = target->descriptor >= 0;
    struct span folder = folder_of(target->path), name;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        TRY(arena_format(&target->text, &name, "%.*s.quern-%ld-%d", (int)folder.size, folder.data,
                         (long)getpid(), attempt));
        if (!is_open)
            target->descriptor = open(name.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (is_open ? !linkat(AT_FDCWD, open_file, AT_FDCWD, name.data, AT_SYMLINK_FOLLOW)
                    : target->descriptor >= 0) {
            target->temporary = name.data;
            return NULL;
        }
        if (errno != EEXIST)
            break;
    }
    return write_failure(target);
}

static quern_error *open_replacement(struct target *target, const char *path,
                                     const struct stat *old)
{
    if (old && access(path, W_OK))
        return write_failure(target);
    TRY(follow_links(target, path));
    struct span folder = folder_of(target->path);
    TRY(arena_copy(&target->text, folder.size ? folder : SPAN("."), &folder));
    // A nameless file vanishes even on a kill. Not every file system has them.
    if (!access("/proc/self/fd", X_OK))
        target->descriptor = open(folder.data, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (target->descriptor < 0)
        TRY(name_temporary(target));
    if (old)
        fchmod(target->descriptor, old->st_mode & 0777);
    return NULL;
}

static bool names_descriptor(const char *path)
{
    return !strcmp(path, "/dev/stderr") || span_starts_with(span_of(path), SPAN("/dev/fd/")) ||
           span_starts_with(span_of(path), SPAN("/proc/self/fd/"));
}

quern_error *target_open(struct target *target, const char *path)
{
    bool is_stdout = !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
    *target = (struct target){.descriptor = -1, .name = is_stdout ? "standard output" : path};
    struct stat old;
    if (is_stdout)
        target->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (stat(path, &old))
        return errno == ENOENT && *path ? open_replacement(target, path, NULL)
                                        : write_failure(target);
    else if (S_ISREG(old.st_mode) && !names_descriptor(path))
        return open_replacement(target, path, &old);
    else
        target->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return target->descriptor < 0 ? write_failure(target) : NULL;
}

quern_error *target_write(struct target *target, struct span bytes)
{
    while (bytes.size) {
        ssize_t size = write(target->descriptor, bytes.data, bytes.size);
        if (size < 0 && !should_retry(target->descriptor, POLLOUT))
            return write_failure(target);
        bytes = span_from(bytes, (size_t)MAX(size, 0));
    }
    return NULL;
}

quern_error *target_commit(struct target *target)
{
    if (target->path && !target->temporary)
        TRY(name_temporary(target));
    // Network file systems report a full disk only now.
    int status = close(target->descriptor);
    target->descriptor = -1;
    if (status || (target->path && rename(target->temporary, target->path)))
        return write_failure(target);
    target->temporary = NULL;
    return NULL;
}

void target_close(struct target *target)
{
    if (target->descriptor >= 0)
        close(target->descriptor);
    if (target->temporary)
        unlink(target->temporary);
    arena_free(&target->text);
    *target = (struct target){.descriptor = -1};
}
