#include "symbols/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/// Back references let a short name stand for an endless one.
enum { LONGEST_NAME = 1 << 16 };

struct sink {
    byte_array *text;
    jmp_buf too_long;
};

static void collect(const char *part, size_t size, void *context)
{
    struct sink *sink = context;
    if (size > LONGEST_NAME - sink->text->count)
        longjmp(sink->too_long, 1);
    memcpy(sink->text->items + sink->text->count, part, size);
    sink->text->count += size;
}

typedef int demangler(const char *name, int options, demangle_callbackref callback, void *context);

static bool try_with(demangler *attempt, const char *name, byte_array *text)
{
    struct sink sink = {text};
    text->count = 0;
    if (setjmp(sink.too_long))
        return false;
    return attempt(name, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE, collect, &sink);
}

quern_error *demangle(struct span name, byte_array *result)
{
    if (span_starts_with(name, SPAN("_Z")) || span_starts_with(name, SPAN("_R"))) {
        TRY(array_reserve(result, LONGEST_NAME));
        // Rust's older names are also valid C++.
        if (try_with(rust_demangle_callback, name.data, result) ||
            try_with(cplus_demangle_v3_callback, name.data, result))
            return NULL;
    }
    result->count = 0;
    return bytes_append(result, name);
}
