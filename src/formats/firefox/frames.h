// What the tables of a thread say about its stacks and frames.
#pragma once

#include "formats/firefox/tables.h"

struct thread_view {
    struct document *document;
    struct firefox *file;
    const struct firefox_thread *thread;
};

struct firefox_frame {
    struct span name, file, object;
    uint32_t line;
    bool is_inlined, is_nameless;
    struct library *library; ///< Only of a nameless frame that has an address in one.
    uint64_t address;
};

/// The rows that the thread's table has.
size_t stack_count(const struct thread_view *view);
/// `*parent` is NO_INDEX for an outermost frame.
MUST_USE quern_error *read_stack_row(const struct thread_view *view, uint32_t stack,
                                     uint32_t *parent, uint32_t *frame);
MUST_USE quern_error *read_frame_row(const struct thread_view *view, uint32_t row, bool is_caller,
                                     struct firefox_frame *frame);
/// Gecko's have to be, for read_frame_row().
void sort_libraries(struct firefox_process *process);
