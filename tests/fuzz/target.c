// The libFuzzer target of every reader. The program's name, fuzz-READER, says which.
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *format = program_invocation_short_name + strlen("fuzz-");
    const char *broken = check_input(format, (struct span){(const char *)data, size});
    if (broken) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    return 0;
}
