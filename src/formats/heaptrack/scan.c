#include "formats/heaptrack/scan.h"

/// Returns the first byte that is no digit, or `at` itself if there are more than a number holds.
static inline const char *take_hex(const char *at, uint64_t *value)
{
    // Each is one more than the digit's value.
    static const uint8_t digits[256] = {['0'] = 1, 2,  3,          4,  5,  6,  7,  8,
                                        9,         10, ['a'] = 11, 12, 13, 14, 15, 16};
    const char *end = at;
    uint64_t number = 0;
    for (unsigned digit; (digit = digits[(unsigned char)*end]); end++)
        number = number << 4 | (digit - 1);
    *value = number;
    return end - at <= 16 ? end : at;
}

/// Returns the line feed, or NULL if the line is not plain.
static inline const char *take_numbers(const char *at, struct record *record)
{
    for (uint32_t count = 0; count < MOST_NUMBERS && *at == ' '; count++) {
        const char *start = at + 1;
        at = take_hex(start, &record->numbers[count]);
        if (at == start)
            break;
        if (*at == '\n') {
            record->count = count + 1;
            return at;
        }
    }
    return NULL;
}

static quern_error *scan_lines(struct record_scan *scan, struct span text, bool is_portable)
{
    for (const char *at = text.data, *end; at < span_end(text); at = end + 1) {
        struct record record = {0};
        end = is_portable || *at == '\n' ? NULL : take_numbers(at + 1, &record);
        end = end ? end : span_find(span_between(at, span_end(text)), '\n');
        record.size = (uint32_t)(end + 1 - at);
        TRY(array_push(&scan->records, record));
    }
    return NULL;
}

void record_scan_run(struct record_scan *scan, struct span text, bool is_portable)
{
    scan->records.count = 0;
    scan->error = error_first(scan->error, scan_lines(scan, text, is_portable));
}

void record_scan_free(struct record_scan *scan)
{
    array_free(&scan->records);
    quern_error_free(scan->error);
}
