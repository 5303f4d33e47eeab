// How many processors this process can keep busy.
#pragma once

#include <stddef.h>

/// Those that it may run on, but no more than its control groups give it time for.
size_t processors_available(void);

/// The tightest CPU quota on the groups that `membership` lists and on their ancestors, rounded up
/// to whole processors, or SIZE_MAX without one. The arguments are /proc/self/cgroup and
/// /sys/fs/cgroup, except in tests.
size_t processors_in_quota(const char *membership, const char *mount);
