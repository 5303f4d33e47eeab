// The records of one file as they are stored, with those of `perf record -z` unpacked.
#pragma once

#include "base/bytes.h"
#include "io/input.h"

/// perf's own types, which follow the kernel's.
enum {
    RECORD_ATTRIBUTE = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_ROUND = 68,
    RECORD_AUX_INFO = 70,
    RECORD_AUX = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_PACKED = 81,
    RECORD_PACKED_2 = 83,
};
enum { RECORD_HEADER_SIZE = 8 };

/// Records are read into blocks, and stay where they are for as long as their block is held.
struct block {
    size_t holders;
    struct block *next_free;
    char bytes[];
};

struct blocks {
    ARRAY(struct block *) all;
    struct block *free;
};

static inline void block_release(struct blocks *blocks, struct block *block)
{
    if (block && !--block->holders) {
        block->next_free = blocks->free;
        blocks->free = block;
    }
}
size_t blocks_bytes(const struct blocks *blocks);
void blocks_free(struct blocks *blocks);

struct record {
    const char *bytes; ///< NULL at the end.
    struct block *block;
};

static inline uint32_t record_type(struct record record)
{
    return load_u32(record.bytes);
}

static inline uint16_t record_misc(struct record record)
{
    return load_u16(record.bytes + 4);
}

static inline struct span record_body(struct record record)
{
    return span_from((struct span){record.bytes, load_u16(record.bytes + 6)}, RECORD_HEADER_SIZE);
}

struct window {
    struct block *block;
    size_t start, end; ///< What is not yet consumed.
};

struct record_stream {
    struct input *input;
    struct blocks *blocks;
    uint64_t offset; ///< Of the last record, or of the one that it was packed in.
    struct window stored, unpacked;
    struct ZSTD_DCtx_s *unpacker;
    struct span packed; ///< What the unpacker has yet to see.
    bool unpacker_has_more;
};

/// The record lasts until the next call, unless its block is held. Errors name no place.
MUST_USE quern_error *stream_next(struct record_stream *stream, struct record *record);
void stream_close(struct record_stream *stream);
