// The threads of a trace, and their labels.
#include "formats/trace_event/trace.h"

quern_error *trace_read_thread_member(struct document *document, struct trace_key *key)
{
    if (pull_key_is(&document->pull, "pid"))
        return document_word(document, &key->process);
    if (pull_key_is(&document->pull, "tid"))
        return document_word(document, &key->id);
    pull_skip(&document->pull);
    return NULL;
}

quern_error *trace_default_id(struct document *document, uint32_t *word)
{
    return *word ? NULL : pool_intern(&document->words, SPAN("0"), word);
}

quern_error *trace_thread(struct document *document, struct trace *trace, struct trace_key key,
                          uint32_t *thread)
{
    TRY(trace_default_id(document, &key.process));
    TRY(trace_default_id(document, &key.id));
    TRY(set_intern(&trace->threads, &key, thread));
    return array_resize(&trace->thread_names, trace->threads.count);
}

quern_error *trace_labels(struct document *document, const struct trace *trace, uint32_t thread,
                          uint32_t *labels)
{
    *labels = 0;
    if (!document->reading->settings->keep_labels)
        return NULL;
    quern_profile *profile = document->profile;
    struct trace_key key = trace->threads.items[thread], process = {key.process, NO_INDEX};
    struct label set[4];
    size_t count = 2;
    TRY(build_text_label(profile, LABEL_PROCESS_ID, pool_get(&document->words, key.process), set));
    TRY(build_text_label(profile, LABEL_THREAD_ID, pool_get(&document->words, key.id), set + 1));
    const char *keys[] = {LABEL_THREAD_NAME, "process"};
    uint32_t named[] = {thread, set_find(&trace->threads, &process)};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i] == NO_INDEX || !trace->thread_names.items[named[i]])
            continue;
        TRY(build_text_label(profile, keys[i], SPAN(""), &set[count]));
        set[count++].text = trace->thread_names.items[named[i]];
    }
    return build_label_set(profile, set, count, labels);
}
