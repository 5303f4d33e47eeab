#include "io/showable.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/span.h"

/// Of languages that are compiled or run. Formats of settings and data, which hold secrets more
/// often than costs, are left out on purpose.
static const char source_extensions[] =
    "c h i cc cp cpp cxx c++ hh hp hpp hxx h++ ii inc inl ipp tcc tpp txx ixx cppm def m mm "
    "cu cuh hip cl ispc s sx asm ll y yy ypp l lex rl re "
    "rs go zig d di nim cr odin v sv vhd vhdl swift vala pas pp adb ads cob cbl mojo "
    "f for ftn fpp f77 f90 f95 f03 f08 f18 jl r chpl "
    "java kt kts scala sc groovy clj cljc cljs cs fs fsx vb dart hx "
    "js mjs cjs jsx ts mts cts tsx vue svelte coffee wat "
    "py pyw pyx pxd pxi rb rake erb php phtml module theme pl pm lua tcl "
    "hs lhs hsc ml mli mll mly erl hrl ex exs gleam elm lisp el scm ss rkt";

bool looks_like_source(const char *path)
{
    if (strstr(path, "/include/"))
        return true;
    struct span name = span_base_name(span_of(path));
    const char *dot = span_find_last(name, '.');
    if (!dot || dot == name.data)
        return false;
    for (struct span rest = span_of(source_extensions); rest.size;) {
        struct span extension = span_take_until(&rest, ' ');
        if (strlen(dot + 1) == extension.size &&
            !strncasecmp(dot + 1, extension.data, extension.size))
            return true;
    }
    return false;
}

bool looks_like_object(const char *path)
{
    // The type follows the identification, in two bytes of the file's own order.
    unsigned char header[EI_NIDENT + 2];
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t size = read(descriptor, header, sizeof header);
    close(descriptor);
    if (size != sizeof header || memcmp(header, ELFMAG, SELFMAG) != 0)
        return false;
    bool is_big_endian = header[EI_DATA] == ELFDATA2MSB;
    int type = header[EI_NIDENT + is_big_endian] | header[EI_NIDENT + !is_big_endian] << 8;
    return type == ET_EXEC || type == ET_DYN || type == ET_REL;
}

bool lies_under(const char *path, const char *folder)
{
    char resolved[PATH_MAX];
    struct span rest = span_of(path);
    return realpath(folder, resolved) && span_take(&rest, span_of(resolved)) &&
           (span_starts_with(rest, SPAN("/")) || !strcmp(resolved, "/"));
}
