// A line of /proc/self/cgroup is "ID:CONTROLLERS:PATH". Version 2 has no controllers, and keeps
// "QUOTA PERIOD" in cpu.max. Version 1 has a tree for the controller "cpu", and a file for each
// number. A container often sees only its own group, at the top of the tree, so every level of the
// path is tried.
#include "base/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>

#include "base/array.h"
#include "base/number.h"

/// Gives how many numbers lead the file, at most `count`. "max" and -1, for no quota, are none.
static size_t read_numbers(const char *tree, struct span group, const char *name, uint64_t *numbers,
                           size_t count)
{
    char path[PATH_MAX], line[64] = "";
    (void)snprintf(path, sizeof path, "%s%.*s/%s", tree, SPAN_ARGS(group), name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    struct span rest = span_of(fgets(line, sizeof line, file));
    (void)fclose(file);
    rest = span_take_until(&rest, '\n');
    size_t found = 0;
    while (found < count && span_to_u64(span_take_word(&rest), &numbers[found]))
        found++;
    return found;
}

static size_t quota_of_group(const char *tree, struct span group, bool is_version_2)
{
    enum { QUOTA, PERIOD };
    uint64_t times[2];
    bool has_quota = is_version_2
                         ? read_numbers(tree, group, "cpu.max", times, 2) == 2
                         : read_numbers(tree, group, "cpu.cfs_quota_us", &times[QUOTA], 1) &&
                               read_numbers(tree, group, "cpu.cfs_period_us", &times[PERIOD], 1);
    return has_quota && times[QUOTA] && times[PERIOD] ? (times[QUOTA] - 1) / times[PERIOD] + 1
                                                      : SIZE_MAX;
}

static size_t quota_of_line(const char *mount, struct span line)
{
    span_take_until(&line, ':');
    struct span controllers = span_take_until(&line, ':'), group = span_take_until(&line, '\n');
    bool is_version_2 = !controllers.size, has_cpu = is_version_2;
    while (controllers.size)
        has_cpu |= span_is(span_take_until(&controllers, ','), "cpu");
    if (!has_cpu)
        return SIZE_MAX;

    char tree[PATH_MAX / 2];
    (void)snprintf(tree, sizeof tree, "%s%s", mount, is_version_2 ? "" : "/cpu");
    size_t least = quota_of_group(tree, SPAN(""), is_version_2);
    for (; group.size > 1; group.size -= MIN(span_base_name(group).size + 1, group.size)) {
        size_t quota = quota_of_group(tree, group, is_version_2);
        least = MIN(least, quota);
    }
    return least;
}

size_t processors_in_quota(const char *membership, const char *mount)
{
    size_t least = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        size_t quota = quota_of_line(mount, span_of(line));
        least = MIN(least, quota);
    }
    (void)fclose(file);
    return least;
}

size_t processors_available(void)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors))
        return 1;
    size_t quota = processors_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN((size_t)CPU_COUNT(&processors), quota);
}
