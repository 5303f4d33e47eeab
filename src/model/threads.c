#include "model/threads.h"

#include <inttypes.h>

quern_error *label_text(const quern_profile *profile, uint32_t labels, const char *key,
                        struct arena *arena, struct span *text)
{
    struct label_set set = profile_labels(profile, labels);
    *text = SPAN("");
    for (size_t i = 0; i < set.count; i++) {
        struct label label = set.labels[i];
        if (!span_is(profile_text(profile, label.key), key))
            continue;
        if (label.is_number)
            return arena_format(arena, text, "%" PRId64, label.number);
        *text = profile_text(profile, label.text);
        break;
    }
    return NULL;
}

quern_error *thread_name(const quern_profile *profile, uint32_t labels, struct arena *arena,
                         struct span *name)
{
    struct span id;
    TRY(label_text(profile, labels, LABEL_THREAD_NAME, arena, name));
    TRY(label_text(profile, labels, LABEL_THREAD_ID, arena, &id));
    if (id.size)
        return arena_format(arena, name, "[%s%stid=%s]", name->data, name->size ? " " : "",
                            id.data);
    return name->size ? arena_format(arena, name, "[%s]", name->data) : NULL;
}

quern_error *number_threads(const quern_profile *profile, struct pool *names, struct arena *arena,
                            uint32_t **thread_of)
{
    TRY(arena_new(arena, thread_of, pool_count(&profile->label_sets)));
    for (uint32_t labels = 1; labels < pool_count(&profile->label_sets); labels++) {
        struct span name;
        TRY(thread_name(profile, labels, arena, &name));
        TRY(pool_intern(names, name, &(*thread_of)[labels]));
    }
    return NULL;
}

quern_error *labels_of_thread(const quern_profile *profile, struct span name, uint32_t *labels)
{
    SCOPED_ARENA(scratch);
    for (*labels = 1; *labels < pool_count(&profile->label_sets); ++*labels) {
        struct span own;
        TRY(thread_name(profile, *labels, &scratch, &own));
        if (span_equals(own, name))
            return NULL;
    }
    *labels = NO_INDEX;
    return NULL;
}

struct span bare_thread_name(struct span frame)
{
    const char *equals = span_find_last(frame, '=');
    if (!equals || frame.data[0] != '[' || !span_ends_with(frame, SPAN("]")))
        return frame;
    struct span name = span_between(frame.data + 1, equals);
    if (!span_is(name, "tid") && !span_ends_with(name, SPAN(" tid")))
        return frame;
    return span_trim_end(span_first(name, name.size - strlen("tid")));
}

bool is_leading_name(struct span frame)
{
    return span_starts_with(frame, SPAN("[CPU-")) || span_starts_with(frame, SPAN("[SCHED_")) ||
           bare_thread_name(frame).size < frame.size;
}
