// The libFuzzer target of every reader. --from=NAME says which, and --list prints the names that
// the table of formats has, and "symfs" for binaries. libFuzzer leaves options with two dashes
// alone.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/format.h"
#include "fuzz/check.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// NULL: tell by the content.
static const char *format;

static void list_readers(void)
{
    for (size_t i = 0; i < format_count; i++)
        if (format_read_name(&formats[i]))
            puts(format_read_name(&formats[i]));
    puts("symfs");
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    for (int i = 1; i < *count; i++) {
        struct span argument = span_of((*arguments)[i]);
        if (span_is(argument, "--list")) {
            list_readers();
            exit(EXIT_SUCCESS);
        }
        if (span_take(&argument, SPAN("--from=")))
            format = argument.data;
    }
    if (format && strcmp(format, "symfs") != 0 && !format_is_read(format)) {
        fprintf(stderr, "quern reads no format '%s'\n", format);
        exit(EXIT_FAILURE);
    }
    // Some recordings would go to perf, which is not what is tested.
    return setenv("PATH", "/none", 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span bytes = {(const char *)data, size};
    const char *broken =
        span_is(span_of(format), "symfs") ? check_binary(bytes) : check_input(format, bytes);
    if (broken) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    return 0;
}
