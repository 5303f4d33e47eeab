#include "io/target.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/number.h"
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

/// Where a path ends once its links are followed, even if no file is there yet.
struct destination {
    const char *path, *folder;
    bool is_descriptor; ///< `path` is a link in /proc, which stands for an open file.
};

static quern_error *follow_links(const char *path, struct arena *arena, struct destination *end)
{
    for (int hops = 0;; hops++) {
        struct span folder = folder_of(path), text;
        TRY(arena_copy(arena, folder.size ? folder : SPAN("."), &text));
        *end = (struct destination){path, text.data};
        char link[PATH_MAX];
        ssize_t size = readlink(path, link, sizeof link);
        if (size <= 0 || hops == MAX_LINKS)
            return NULL;
        struct statfs system;
        end->is_descriptor = !statfs(end->folder, &system) && system.f_type == PROC_SUPER_MAGIC;
        if (end->is_descriptor)
            return NULL;
        TRY(arena_format(arena, &text, "%.*s%.*s", link[0] == '/' ? 0 : (int)folder.size,
                         folder.data, (int)size, link));
        path = text.data;
    }
}

/// The descriptor of this process that `end` names, or -1.
static int own_descriptor(struct destination end)
{
    struct stat folder;
    uint64_t number;
    bool is_own = end.is_descriptor && !stat(end.folder, &folder) &&
                  (path_leads_to("/proc/self/fd", identity_of(&folder)) ||
                   path_leads_to("/proc/thread-self/fd", identity_of(&folder)));
    return is_own && span_to_u64(span_base_name(span_of(end.path)), &number) ? (int)number : -1;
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

/// Where a file has an access list, the group's bits of its mode mean something else.
static quern_error *copy_access_list(struct target *target)
{
    static const char name[] = "system.posix_acl_access";
    ssize_t size = getxattr(target->path, name, NULL, 0);
    if (size <= 0) {
        // The folder may have handed one down.
        fremovexattr(target->descriptor, name);
        return NULL;
    }
    char *list;
    TRY(arena_new(&target->text, &list, (size_t)size));
    size = getxattr(target->path, name, list, (size_t)size);
    if (size > 0)
        fsetxattr(target->descriptor, name, list, (size_t)size, 0);
    return NULL;
}

/// As far as the system allows: only root can give a file away. The owner comes last, since the
/// rest is the owner's to change.
static quern_error *copy_permissions(struct target *target, const struct stat *old)
{
    mode_t mode = old->st_mode & ACCESSPERMS;
    // Another group must not gain what was meant for the old one.
    if (fchown(target->descriptor, (uid_t)-1, old->st_gid))
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    TRY(copy_access_list(target));
    fchmod(target->descriptor, mode);
    (void)!fchown(target->descriptor, old->st_uid, (gid_t)-1);
    return NULL;
}

/// The file behind a link is replaced, not the link.
static quern_error *open_replacement(struct target *target, struct destination end,
                                     const struct stat *old)
{
    if (old && access(end.path, W_OK))
        return write_failure(target);
    target->path = end.path;
    // A nameless file vanishes even on a kill. Not every file system has them.
    if (!access("/proc/self/fd", X_OK))
        target->descriptor = open(end.folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (target->descriptor < 0)
        TRY(name_temporary(target));
    if (!old)
        return NULL;
    target->file = identity_of(old);
    return copy_permissions(target, old);
}

/// Takes over `descriptor`, which is negative if it could not be opened.
static quern_error *write_directly(struct target *target, int descriptor)
{
    struct stat status;
    target->descriptor = descriptor;
    if (descriptor < 0 || fstat(descriptor, &status))
        return write_failure(target);
    if (S_ISREG(status.st_mode))
        target->file = identity_of(&status);
    target->is_terminal = S_ISCHR(status.st_mode) && isatty(descriptor);
    return NULL;
}

/// A copy shares the descriptor's position, so its other writers neither lose nor cover anything.
static quern_error *write_to_copy(struct target *target, int descriptor)
{
    return write_directly(target, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

quern_error *target_open(struct target *target, const char *path)
{
    bool is_stdout = !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
    *target = (struct target){.descriptor = -1, .name = is_stdout ? "standard output" : path};
    if (is_stdout)
        return write_to_copy(target, STDOUT_FILENO);
    struct destination end;
    TRY(follow_links(path, &target->text, &end));
    int descriptor = own_descriptor(end);
    if (descriptor >= 0)
        return write_to_copy(target, descriptor);
    struct stat old;
    if (stat(path, &old))
        return errno == ENOENT && *path ? open_replacement(target, end, NULL)
                                        : write_failure(target);
    if (S_ISREG(old.st_mode) && !end.is_descriptor)
        return open_replacement(target, end, &old);
    return write_directly(target, open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
}

quern_error *target_write(struct target *target, struct span bytes)
{
    if (target->memory)
        return bytes_append(target->memory, bytes);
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
    if (target->memory)
        return NULL;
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
