// The tables of either form, as columns of numbers.
#pragma once

#include "formats/json_document.h"

enum table_id { SAMPLES, STACK_TABLE, FRAME_TABLE, FUNCTION_TABLE, RESOURCES, SOURCES, TABLES };

enum column_id {
    SAMPLE_STACK,
    SAMPLE_TIME,
    SAMPLE_TIME_DELTA,
    SAMPLE_WEIGHT,
    SAMPLE_CPU,
    STACK_FRAME,
    STACK_PREFIX,
    STACK_PREFIX_OFFSET,
    FRAME_FUNCTION,
    FRAME_LOCATION,
    FRAME_LIBRARY,
    FRAME_ADDRESS,
    FRAME_LINE,
    FRAME_INLINE_DEPTH,
    FRAME_FLAGS,
    FUNCTION_NAME,
    FUNCTION_FILE,
    FUNCTION_SOURCE,
    FUNCTION_RESOURCE,
    FUNCTION_FLAGS,
    RESOURCE_LIBRARY,
    RESOURCE_NAME,
    RESOURCE_TYPE,
    SOURCE_FILE,
    COLUMNS
};

/// A Gecko table may say only after its rows which of their values are milliseconds. So a cell
/// holds its number times this, which for milliseconds gives nanoseconds.
enum { CELL_UNIT = 1000000 };
#define CELL_NULL INT64_MIN
#define CELL_BAD (INT64_MIN + 1)

struct table_facts {
    bool is_whole;
    int64_t length; ///< Negative if it does not say.
    struct place place;
};

/// Those of a thread, or those that the threads share.
struct tables {
    struct table_facts facts[TABLES];
    cost_array columns[COLUMNS];
    bool has_column[COLUMNS];
    index_array strings; ///< Words.
    bool has_strings;
};

/// A sample, or the sum of those of one stack where nobody asks for their times.
struct firefox_sample {
    uint32_t stack;
    int64_t time, weight, cpu; ///< As cells. The time may be CELL_NULL.
};

struct firefox_thread {
    struct tables tables;
    ARRAY(struct firefox_sample) samples;
    SET(uint32_t) summed_stacks;                ///< One for each sample, if they are sums.
    int64_t time;                               ///< Of the last sample.
    uint32_t name, id, process_id, weight_type; ///< Words.
    uint32_t process;
    struct doubt doubt;
    bool has_cpu;
};

struct library {
    uint64_t start, end, offset;
    uint32_t path, build_id; ///< Words.
    uint32_t object;         ///< The symbolizer's, plus one.
};

struct firefox_process {
    ARRAY(struct library) libraries;
    int64_t start_time; ///< In nanoseconds.
    uint32_t parent;
    uint32_t cpu_unit; ///< A word.
};

struct firefox {
    ARRAY(struct firefox_process) processes; ///< The first is the outermost.
    ARRAY(struct firefox_thread) threads;
    struct tables shared;
    int64_t version; ///< Of a processed profile.
    uint32_t product;
    struct doubt doubt;
    bool has_meta, has_threads, is_processed;
};

/// Whether the current member is a table or the strings.
bool names_table(const struct pull *pull);
/// Reads it. `thread` is NULL for the shared tables.
MUST_USE quern_error *read_table_member(struct document *document, struct tables *tables,
                                        struct firefox_thread *thread, struct doubt *doubt);
enum table_id table_of_column(enum column_id column);
const char *column_name(enum column_id column);
void firefox_tables_free(struct tables *tables);

MUST_USE quern_error *firefox_build(struct document *document, void *records);
