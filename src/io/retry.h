#pragma once

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

/// After a read or a write failed: whether to try again. A parent may have left the descriptor
/// non-blocking, so this waits for the poll event `wanted`.
static inline bool should_retry(int descriptor, short wanted)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){descriptor, wanted}, 1, -1) >= 0 || errno == EINTR;
}
