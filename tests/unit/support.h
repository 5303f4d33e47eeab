// What the library's tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/span.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline const char *message_of(const quern_error *error)
{
    return error ? quern_error_message(error) : "no error";
}

#define assert_succeeds(call) assert_string_equal(message_of(call), "no error")

#define assert_fails_with(call, part) \
    do { \
        quern_error *error_ = (call); \
        if (!strstr(message_of(error_), part)) \
            fail_msg("'%s' lacks '%s'", message_of(error_), part); \
        quern_error_free(error_); \
    } while (0)

/// Seeded, so that a failure repeats.
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*state >> 33);
}
