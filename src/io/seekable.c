#include "io/seekable.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/target.h"

enum { COPY_STEP = 256 << 10, WINDOW_SIZE = 64 << 10 };

static quern_error *copy(struct seekable *seekable, struct input *input)
{
    struct target target = {.name = "a temporary file"};
    seekable->file = tmpfile();
    if (!seekable->file)
        return error_system(target.name, "create", errno);
    target.descriptor = fileno(seekable->file);
    for (struct span bytes; (bytes = input_peek(input, COPY_STEP)).size;) {
        TRY(input_check_held(input, seekable->is_limited ? seekable->size : 0));
        TRY(target_write(&target, bytes));
        input_skip(input, bytes.size);
        seekable->size += bytes.size;
    }
    return NULL;
}

quern_error *seekable_open(struct seekable *seekable, struct input *input)
{
    seekable->name = input->name;
    if (!input->path)
        return copy(seekable, input);
    struct stat status;
    seekable->file = fopen(input->path, "re");
    if (!seekable->file || fstat(fileno(seekable->file), &status))
        return error_system(input->name, "open", errno);
    seekable->size = (uint64_t)status.st_size;
    return NULL;
}

void seekable_close(struct seekable *seekable)
{
    if (seekable->file)
        (void)fclose(seekable->file);
    seekable->file = NULL;
    quern_error_free(seekable->damage);
    seekable->damage = NULL;
}

struct part {
    int descriptor;
    uint64_t next, end;
    struct progress *progress;
    const quern_error *damage;
};

static size_t produce_from_part(struct input *input, char *bytes, size_t room)
{
    struct part *part = input->state;
    ssize_t size = 0;
    while (part->next < part->end &&
           (size = pread(part->descriptor, bytes, MIN(room, part->end - part->next),
                         (off_t)part->next)) < 0 &&
           errno == EINTR)
        continue;
    if (size < 0) {
        input->fault = error_system(input->name, "read", errno);
        return 0;
    }
    if (!size && part->next < part->end)
        input->fault = error_at(error_new("the file shrank while it was read"), "%s", input->name);
    else if (!size && part->damage) {
        input->fault = error_damage("%s", part->damage->message);
        input->fault->names_file |= part->damage->names_file;
    }
    part->next += (size_t)size;
    return input_count(input, part->progress, (size_t)size);
}

quern_error *input_open_part(struct input *part, const struct seekable *seekable, uint64_t offset,
                             uint64_t size, struct progress *progress)
{
    struct part *state = malloc(sizeof *state);
    offset = MIN(offset, seekable->size);
    *part = (struct input){.name = seekable->name,
                           .offset = offset,
                           .produce = produce_from_part,
                           .release = free,
                           .state = state};
    if (!state)
        return error_no_memory();
    *state =
        (struct part){fileno(seekable->file), offset, offset + MIN(size, seekable->size - offset),
                      progress, size >= seekable->size - offset ? seekable->damage : NULL};
    return NULL;
}

static quern_error *file_window_move(struct file_window *window, uint64_t offset, size_t size)
{
    struct part part = {fileno(window->seekable->file), offset, offset + size};
    struct input input = {
        .name = window->seekable->name, .produce = produce_from_part, .state = &part};
    TRY(array_reserve(&window->bytes, size));
    window->offset = offset;
    window->bytes.count = input_read(&input, window->bytes.items, size);
    TRY(input_take_fault(&input));
    return progress_advance(window->progress, 0);
}

quern_error *file_window_show(struct file_window *window, uint64_t from, uint64_t to, size_t least,
                              struct span *bytes)
{
    to = MIN(to, window->seekable->size);
    *bytes = SPAN("");
    if (from >= to)
        return NULL;
    if (from < window->offset || MIN(from + least, to) > window->offset + window->bytes.count)
        TRY(file_window_move(window, from, MIN(to - from, MAX(least, WINDOW_SIZE))));
    *bytes = span_first(span_from(bytes_span(&window->bytes), from - window->offset), to - from);
    return NULL;
}

void file_window_free(struct file_window *window)
{
    array_free(&window->bytes);
}
