// Each layer of an input has a function that produces bytes, and a buffer of those that were peeked
// at but not yet consumed. Reading drains that buffer and then produces straight into the caller's
// memory. A failure looks like the end of the input, and waits in `fault` until it is asked for.
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/decode.h"
#include "io/retry.h"

enum { PEEK_STEP = 16 << 10 };

struct file {
    int descriptor;
    off_t unread; ///< By the size at opening; not above 0 for a pipe.
    struct progress *progress;
};

size_t input_count(struct input *input, struct progress *progress, size_t size)
{
    quern_error *error = progress_advance(progress, size);
    input->fault = error_first(input->fault, error);
    return error ? 0 : size;
}

static size_t produce_from_file(struct input *input, char *bytes, size_t room)
{
    struct file *file = input->state;
    ssize_t size;
    do
        size = read(file->descriptor, bytes, room);
    while (size < 0 && should_retry(file->descriptor, POLLIN));
    if (size < 0) {
        input->fault = error_system(input->name, "read", errno);
        return 0;
    }
    struct stat now;
    if (!size && file->unread > 0 && !fstat(file->descriptor, &now) &&
        now.st_size < lseek(file->descriptor, 0, SEEK_CUR) + file->unread)
        input->fault = error_at(error_new("the file shrank while it was read"), "%s", input->name);
    file->unread -= size;
    return input_count(input, file->progress, (size_t)size);
}

static void release_file(void *state)
{
    struct file *file = state;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file);
}

quern_error *input_open(struct input *input, const char *path, struct progress *progress)
{
    bool is_stdin = !strcmp(path, "-");
    *input = (struct input){.name = is_stdin ? "standard input" : path};
    struct file *file = malloc(sizeof *file);
    if (!file)
        return error_no_memory();
    int descriptor =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    *file = (struct file){.descriptor = descriptor, .progress = progress};
    input->state = file;
    input->produce = produce_from_file;
    input->release = release_file;
    struct stat status;
    if (descriptor < 0 && errno == ENOENT)
        return error_at(
            error_of_code(ENOENT, error_new("no such file; check the path and the working folder")),
            "%s", path);
    if (descriptor < 0 || fstat(descriptor, &status))
        return error_system(input->name, "open", errno);
    if (S_ISDIR(status.st_mode))
        return error_at(
            error_of_code(EISDIR,
                          error_new("this is a folder; name the profiles in it, as in %s%s*", path,
                                    span_ends_with(span_of(path), SPAN("/")) ? "" : "/")),
            "%s", input->name);
    if (S_ISREG(status.st_mode)) {
        file->unread = status.st_size - lseek(descriptor, 0, SEEK_CUR);
        input->modified = status.st_mtime;
    }
    TRY(input_decode(input));
    input->path = S_ISREG(status.st_mode) && !is_stdin && !input->source ? path : NULL;
    return NULL;
}

struct memory {
    struct span rest;
    struct progress *progress;
};

static size_t produce_from_memory(struct input *input, char *bytes, size_t room)
{
    struct memory *memory = input->state;
    size_t size = MIN(room, memory->rest.size);
    if (size) {
        memcpy(bytes, memory->rest.data, size);
        memory->rest = span_from(memory->rest, size);
    }
    return input_count(input, memory->progress, size);
}

quern_error *input_open_memory(struct input *input, const char *name, struct span bytes,
                               struct progress *progress)
{
    struct memory *memory = malloc(sizeof *memory);
    *input = (struct input){
        .name = name, .produce = produce_from_memory, .release = free, .state = memory};
    if (!memory)
        return error_no_memory();
    *memory = (struct memory){bytes, progress};
    return input_decode(input);
}

void input_close(struct input *input)
{
    for (struct input *layer = input, *source; layer; layer = source) {
        source = layer->source;
        if (layer->state)
            layer->release(layer->state);
        quern_error_free(layer->fault);
        array_free(&layer->ahead);
        if (layer != input)
            free(layer);
    }
    *input = (struct input){0};
}

static size_t produce(struct input *input, char *bytes, size_t room)
{
    size_t size = input->ended || input->fault ? 0 : input->produce(input, bytes, room);
    input->ended = !size;
    if (input->source)
        input->packed_size =
            input->source->source ? input->source->packed_size : input->source->offset;
    return size;
}

static struct span unconsumed(const struct input *input)
{
    return span_from(bytes_span(&input->ahead), input->ahead_start);
}

struct span input_peek(struct input *input, size_t wanted)
{
    byte_array *ahead = &input->ahead;
    if (unconsumed(input).size >= wanted || input->ended)
        return unconsumed(input);
    if (input->ahead_start) {
        ahead->count -= input->ahead_start;
        memmove(ahead->items, ahead->items + input->ahead_start, ahead->count);
        input->ahead_start = 0;
    }
    // Room grows with what arrives, so `wanted` may come from a file that is not trusted.
    while (ahead->count < wanted && !input->ended) {
        input->fault = error_first(input->fault, array_reserve(ahead, ahead->count + PEEK_STEP));
        size_t room = MIN(ahead->capacity - ahead->count, MAX(wanted - ahead->count, PEEK_STEP));
        ahead->count += produce(input, input->fault ? NULL : ahead->items + ahead->count, room);
    }
    return unconsumed(input);
}

quern_error *input_check_held(const struct input *input, uint64_t held)
{
    uint64_t limit = HELD_AT_MOST + HELD_PER_PACKED_BYTE * input->packed_size;
    if (held <= limit || !input_is_packed(input))
        return NULL;
    return error_new("reading it takes more than %" PRIu64 " MiB of memory, the limit for a "
                     "compressed file of this size; if it is sound, unpack it first",
                     limit >> 20);
}

quern_error *input_peek_all(struct input *input, struct span *bytes)
{
    for (*bytes = unconsumed(input); !input->ended;) {
        *bytes = input_peek(input, bytes->size + (4 << 20));
        TRY(input_check_held(input, bytes->size));
    }
    return input->fault && !error_is_damage(input->fault) ? input_take_fault(input) : NULL;
}

void input_skip(struct input *input, size_t size)
{
    input->ahead_start += size;
    input->offset += size;
}

void input_drop_peeked(struct input *input)
{
    input->offset += unconsumed(input).size;
    input->ahead_start = 0;
    array_free(&input->ahead);
}

size_t input_read(struct input *input, char *bytes, size_t room)
{
    struct span peeked = span_first(unconsumed(input), room);
    memcpy(bytes, peeked.data, peeked.size);
    input->ahead_start += peeked.size;
    size_t size = peeked.size;
    while (size < room && !input->ended)
        size += produce(input, bytes + size, room - size);
    input->offset += size;
    return size;
}

quern_error *input_take_fault(struct input *input)
{
    quern_error *fault = input->fault;
    input->fault = NULL;
    input->ended |= fault != NULL;
    return fault;
}

bool input_proves_broken(struct input *input)
{
    char unused[PEEK_STEP];
    for (size_t size = 0; input->source && !input->ended && size < MAX_RECORD_SIZE;)
        size += produce(input, unused, sizeof unused);
    return input->fault;
}

quern_error *input_explain(struct input *input, quern_error *error)
{
    if (error)
        input_proves_broken(input);
    return error_first(input_take_fault(input), error);
}

quern_error *error_line_too_long(void)
{
    return error_new("a line is longer than %d GiB; check that this is a profile, and that its "
                     "lines end in a line feed",
                     MAX_TEXT_SIZE >> 30);
}

quern_error *input_check_line_ends(struct input *input)
{
    struct span start = span_trim_end(span_first(input_peek(input, 1 << 16), 1 << 16));
    return span_find(start, '\r') && !span_find(start, '\n')
               ? error_new("its lines end in a carriage return alone; convert them, as with tr "
                           "'\\r' '\\n'")
               : NULL;
}

bool input_peek_line(struct input *input, size_t *offset, struct span *line)
{
    for (size_t wanted = *offset + 1; wanted <= MAX_RECORD_SIZE;) {
        struct span ahead = input_peek(input, wanted);
        if (ahead.size <= *offset)
            return false;
        struct span rest = span_from(ahead, *offset);
        if (input->ended || span_find(rest, '\n')) {
            *line = span_trim_end(span_take_until(&rest, '\n'));
            span_take(line, SPAN(BYTE_ORDER_MARK));
            *offset = ahead.size - rest.size;
            return true;
        }
        wanted = ahead.size * 2;
    }
    return false;
}

quern_error *input_error_at_line(const struct input *input, uint64_t line, quern_error *error)
{
    return error_at(error, "%s:%" PRIu64, input->name, line);
}

quern_error *input_error_at_byte(const struct input *input, uint64_t offset, quern_error *error)
{
    return error_at(error, "%s: byte %" PRIu64, input->name, offset);
}
