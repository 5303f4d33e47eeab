// Collects the threads and libraries of a profile, and of the processes that Gecko nests in it.
#include "formats/firefox/firefox.h"
#include "formats/firefox/tables.h"

static void thread_free(struct firefox_thread *thread)
{
    firefox_tables_free(&thread->tables);
    array_free(&thread->samples);
    set_free(&thread->summed_stacks);
}

static void release(void *records)
{
    struct firefox *file = records;
    for (size_t i = 0; i < file->processes.count; i++)
        array_free(&file->processes.items[i].libraries);
    for (size_t i = 0; i < file->threads.count; i++)
        thread_free(&file->threads.items[i]);
    array_free(&file->processes);
    array_free(&file->threads);
    firefox_tables_free(&file->shared);
}

static quern_error *read_thread(struct document *document, struct firefox *file, uint32_t process)
{
    struct pull *pull = &document->pull;
    if (!document_enter(document, '{', &file->doubt))
        return NULL;
    TRY(array_push(&file->threads, (struct firefox_thread){.process = process}));
    struct firefox_thread *thread = &array_last(&file->threads);
    while (pull_member(pull)) {
        if (names_table(pull))
            TRY(read_table_member(document, &thread->tables, thread, &thread->doubt));
        else if (pull_key_is(pull, "name"))
            TRY(document_word(document, &thread->name));
        else if (pull_key_is(pull, "tid"))
            TRY(document_word(document, &thread->id));
        else if (pull_key_is(pull, "pid"))
            TRY(document_word(document, &thread->process_id));
        else
            pull_skip(pull);
    }
    if (pull->has_failed || (!thread->samples.count && !thread->doubt.message))
        thread_free(&file->threads.items[--file->threads.count]);
    else
        pull->held += sizeof *thread;
    return NULL;
}

static uint64_t read_address(struct pull *pull)
{
    int128 address;
    return span_to_decimal(pull_text(pull), 0, &address) ? (uint64_t)MIN(address, UINT64_MAX) : 0;
}

static quern_error *read_library(struct document *document, struct firefox *file, uint32_t process)
{
    struct pull *pull = &document->pull;
    struct library library = {0};
    for (bool is_open = document_enter(document, '{', &file->doubt);
         is_open && pull_member(pull);) {
        if (pull_key_is(pull, "path"))
            TRY(document_word(document, &library.path));
        else if (pull_key_is(pull, "codeId"))
            TRY(document_word(document, &library.build_id));
        else if (pull_key_is(pull, "start"))
            library.start = read_address(pull);
        else if (pull_key_is(pull, "end"))
            library.end = read_address(pull);
        else if (pull_key_is(pull, "offset"))
            library.offset = read_address(pull);
        else
            pull_skip(pull);
    }
    return pull_push(pull, &file->processes.items[process].libraries, library);
}

static quern_error *read_units(struct document *document, struct firefox_process *process)
{
    struct pull *pull = &document->pull;
    for (bool is_open = pull_enter(pull, '{'); is_open && pull_member(pull);) {
        if (pull_key_is(pull, "threadCPUDelta"))
            TRY(document_word(document, &process->cpu_unit));
        else
            pull_skip(pull);
    }
    return NULL;
}

static quern_error *read_meta(struct document *document, struct firefox *file, uint32_t id)
{
    struct pull *pull = &document->pull;
    struct firefox_process *process = &file->processes.items[id];
    for (bool is_open = document_enter(document, '{', &file->doubt);
         is_open && pull_member(pull);) {
        if (pull_key_is(pull, "sampleUnits")) {
            TRY(read_units(document, process));
        } else if (pull_key_is(pull, "startTime")) {
            pull_try_number(pull, FROM_MILLISECONDS, &process->start_time);
        } else if (!id && pull_key_is(pull, "product")) {
            TRY(document_word(document, &file->product));
        } else if (!id && pull_key_is(pull, "preprocessedProfileVersion")) {
            file->is_processed = true;
            file->version = document_count(document, &file->doubt);
        } else {
            pull_skip(pull);
        }
    }
    return NULL;
}

/// Any but "processes".
static quern_error *read_process_member(struct document *document, struct firefox *file,
                                        uint32_t process)
{
    struct pull *pull = &document->pull;
    bool lists_threads = pull_key_is(pull, "threads");
    if (pull_key_is(pull, "meta"))
        return read_meta(document, file, process);
    if (!lists_threads && !pull_key_is(pull, "libs"))
        pull_skip(pull);
    else if (document_enter(document, '[', &file->doubt))
        while (pull_item(pull))
            TRY((lists_threads ? read_thread : read_library)(document, file, process));
    return NULL;
}

/// They nest to any depth, so each process knows its parent, whose list it is in.
static quern_error *read_processes(struct document *document, struct firefox *file)
{
    struct pull *pull = &document->pull;
    uint32_t process = 0;
    for (bool is_in_list = document_enter(document, '[', &file->doubt); is_in_list || process;) {
        if (is_in_list) {
            is_in_list = pull_item(pull);
            if (!is_in_list || !document_enter(document, '{', &file->doubt))
                continue;
            TRY(pull_push(pull, &file->processes, (struct firefox_process){.parent = process}));
            process = (uint32_t)file->processes.count - 1;
            is_in_list = false;
        } else if (!pull_member(pull)) {
            process = file->processes.items[process].parent;
            is_in_list = true;
        } else if (pull_key_is(pull, "processes")) {
            is_in_list = document_enter(document, '[', &file->doubt);
        } else {
            TRY(read_process_member(document, file, process));
        }
    }
    return NULL;
}

static bool claims(struct document *document)
{
    struct pull *pull = &document->pull;
    return member_opens(pull, "meta", '{') || member_opens(pull, "threads", '[') ||
           pull_key_is(pull, "libs") || pull_key_is(pull, "processes");
}

static quern_error *collect(struct document *document, void *records)
{
    struct firefox *file = records;
    struct pull *pull = &document->pull;
    if (!file->processes.count)
        TRY(array_push(&file->processes, (struct firefox_process){0}));
    file->has_meta |= pull_key_is(pull, "meta");
    file->has_threads |= pull_key_is(pull, "threads");
    return pull_key_is(pull, "processes") ? read_processes(document, file)
                                          : read_process_member(document, file, 0);
}

static bool claims_shared(struct document *document)
{
    return names_table(&document->pull);
}

static quern_error *collect_shared(struct document *document, void *records)
{
    struct firefox *file = records;
    return read_table_member(document, &file->shared, NULL, &file->doubt);
}

static enum json_match match(const struct document *document, const void *records)
{
    (void)document;
    const struct firefox *file = records;
    return file->has_meta && file->has_threads ? MATCH_COMMON_KEY : MATCH_NONE;
}

static bool can_salvage(const void *records)
{
    return ((const struct firefox *)records)->threads.count;
}

const struct json_format firefox_json = {claims,
                                         collect,
                                         match,
                                         can_salvage,
                                         firefox_build,
                                         release,
                                         sizeof(struct firefox),
                                         claims_shared,
                                         collect_shared};
