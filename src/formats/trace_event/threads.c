// The threads of a trace, and their labels.
#include "formats/trace_event/trace.h"

quern_error *trace_read_thread_member(struct document *document, struct trace_key *key)
{
    if (pull_key_is(&document->pull, "pid"))
        return document_id(document, &key->process);
    if (pull_key_is(&document->pull, "tid"))
        return document_id(document, &key->id);
    pull_skip(&document->pull);
    return NULL;
}

quern_error *trace_thread(struct trace *trace, struct trace_key key, uint32_t *thread)
{
    key = (struct trace_key){trace_id_or_zero(key.process), trace_id_or_zero(key.id)};
    TRY(set_intern(&trace->thread_keys, &key, thread));
    return *thread < trace->threads.count ? NULL
                                          : array_push(&trace->threads, (struct trace_thread){0});
}

quern_error *trace_labels(struct document *document, const struct trace *trace, uint32_t thread,
                          uint32_t *labels)
{
    *labels = 0;
    if (!document->reading->settings->keep_labels)
        return NULL;
    quern_profile *profile = document->profile;
    struct trace_key key = trace->thread_keys.items[thread], process = {key.process, NO_INDEX};
    struct label set[4];
    struct numeral number;
    size_t count = 2;
    TRY(build_text_label(profile, LABEL_PROCESS_ID,
                         document_id_text(document, key.process, &number), set));
    TRY(build_text_label(profile, LABEL_THREAD_ID, document_id_text(document, key.id, &number),
                         set + 1));
    const char *keys[] = {LABEL_THREAD_NAME, "process"};
    uint32_t named[] = {thread, set_find(&trace->thread_keys, &process)};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i] == NO_INDEX || !trace->threads.items[named[i]].name)
            continue;
        TRY(build_text_label(profile, keys[i], SPAN(""), &set[count]));
        set[count++].text = trace->threads.items[named[i]].name;
    }
    return build_label_set(profile, set, count, labels);
}
