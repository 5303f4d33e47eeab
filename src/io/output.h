// Buffered output. A file appears whole, by rename, or the old one stays.
#pragma once

#include "base/array.h"
#include "io/progress.h"
#include "io/target.h"

enum compression { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD };

/// The first failure is kept in `fault` and later writes do nothing, so writers need no checks.
/// A zeroed output collects its bytes in `buffer`.
struct output {
    byte_array buffer;
    quern_error *fault;
    bool has_target;
    bool replaces_controls;
    struct target target;
    struct compressor *compressor;
    struct progress *progress; ///< May be NULL.
};

#define SCOPED_OUTPUT(name) SCOPED(output_discard) struct output name = {0}

/// NULL and "-" are standard output. A name that ends in .gz or .zst is compressed.
MUST_USE quern_error *output_open(struct output *output, const char *path);
/// Likewise, but the bytes are appended to `memory`, and `path` may be NULL.
MUST_USE quern_error *output_open_memory(struct output *output, const char *path,
                                         byte_array *memory);
/// For a format that is always compressed: gzip, unless the name has asked already.
MUST_USE quern_error *output_compress(struct output *output);
/// For bytes that are not text: an error if they would go to a terminal. `kind` names them.
MUST_USE quern_error *output_expect_binary(const struct output *output, const char *kind);
/// For text that holds names byte for byte. A terminal gets U+FFFD for what would act on it.
void output_expect_raw_text(struct output *output);
/// Finishes the stream and puts the file in place.
MUST_USE quern_error *output_commit(struct output *output);
/// Frees everything. A file that was not committed leaves no trace.
void output_discard(struct output *output);
MUST_USE quern_error *output_take_fault(struct output *output);

/// Whether `path` ends in `extension`, such as ".svg", before any .gz or .zst.
bool output_has_extension(const char *path, const char *extension);

void output_write_slowly(struct output *output, struct span bytes);

static inline void output_span(struct output *output, struct span bytes)
{
    byte_array *buffer = &output->buffer;
    if (bytes.size >= buffer->capacity - buffer->count) {
        output_write_slowly(output, bytes);
    } else if (bytes.size) {
        memcpy(buffer->items + buffer->count, bytes.data, bytes.size);
        buffer->count += bytes.size;
    }
}

static inline void output_text(struct output *output, const char *text)
{
    output_span(output, span_of(text));
}

static inline void output_char(struct output *output, char byte)
{
    output_span(output, (struct span){&byte, 1});
}

void output_u64(struct output *output, uint64_t value);
void output_i64(struct output *output, int64_t value);
void output_repeat(struct output *output, const char *text, size_t times);
PRINTF_LIKE(2, 3) void output_format(struct output *output, const char *format, ...);
