#include "symbols/dwarf_guard.h"

#include <setjmp.h>

/// libdw's handler takes no argument. This is set only while dwarf_guard() runs.
static _Thread_local jmp_buf *way_out;

__attribute__((noreturn)) static void leave(void)
{
    longjmp(*way_out, 1);
}

quern_error *dwarf_guard(Dwarf *dwarf, quern_error *(*work)(void *context), void *context)
{
    jmp_buf here;
    if (setjmp(here)) {
        way_out = NULL;
        return error_no_memory();
    }
    way_out = &here;
    if (dwarf)
        dwarf_new_oom_handler(dwarf, leave);
    quern_error *error = work(context);
    way_out = NULL;
    return error;
}
