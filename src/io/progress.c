#include "io/progress.h"

quern_error *progress_advance(struct progress *progress, size_t bytes)
{
    if (!progress)
        return NULL;
    progress->bytes += bytes;
    // A thread that finds another at it leaves its bytes for the next time.
    if (progress->on_progress && !atomic_exchange(&progress->is_telling, true)) {
        quern_progress now = {progress->bytes, progress->bytes_in_all, progress->files,
                              progress->files_in_all};
        if (!progress->is_cancelled && !progress->on_progress(progress->context, &now))
            progress->is_cancelled = true;
        progress->is_telling = false;
    }
    return progress_explain(progress, NULL);
}

quern_error *progress_explain(const struct progress *progress, quern_error *error)
{
    return progress->is_cancelled
               ? error_first(error_of_kind(ERROR_CANCELLED, error_new("cancelled")), error)
               : error;
}
