// The labels that tell threads apart.
#pragma once

#include "model/profile.h"

/// The value of the label `key` in a set, as text; empty if the set lacks it.
MUST_USE quern_error *label_text(const quern_profile *profile, uint32_t labels, const char *key,
                                 struct arena *arena, struct span *text);

/// "[name tid=N]", "[tid=N]" or "[name]"; empty if the set names no thread.
MUST_USE quern_error *thread_name(const quern_profile *profile, uint32_t labels,
                                  struct arena *arena, struct span *name);

/// Numbers the threads by their names, with 0 for none. `*thread_of` is by label set.
MUST_USE quern_error *number_threads(const quern_profile *profile, struct pool *names,
                                     struct arena *arena, uint32_t **thread_of);

/// The first label set with this thread_name(), or NO_INDEX.
MUST_USE quern_error *labels_of_thread(const quern_profile *profile, struct span name,
                                       uint32_t *labels);

/// The name in "[name tid=N]"; any other frame stays as it is.
struct span bare_thread_name(struct span frame);
/// Whether async-profiler would have put a frame of this name outside the stack.
bool is_leading_name(struct span frame);
