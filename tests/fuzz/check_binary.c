#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/check.h"
#include "symbols/frame_rules.h"
#include "symbols/lookup.h"

enum { FIRST_OFFSET = 0x1000, LAST_OFFSET = 0x1600, STRIDE = 5, STACK_ADDRESS = 0x7000 };

/// The file's own bytes serve as the stack.
static const char *unwind_from(const struct frame_rule *rule, struct span bytes, uint64_t offset)
{
    struct registers registers = {.known = (1U << REGISTER_COUNT) - 1};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        registers.values[i] = STACK_ADDRESS + (i == REGISTER_SP ? 0 : offset % 512 + i);
    enum unwind_step step =
        unwind_step(rule, &(struct stack_dump){STACK_ADDRESS, bytes}, &registers);
    return step != UNWIND_CALLER || registers.values[REGISTER_SP] > STACK_ADDRESS
               ? NULL
               : "a caller's frame does not lie above its callee's";
}

static quern_error *use_binary(const char *path, struct span bytes, const char **broken)
{
    const struct symbol_paths paths = {0};
    SCOPED(frame_rules_close) struct frame_rules rules = {0};
    SCOPED(code_object_free)
    struct code_object object = {OBJECT_BY_OFFSET, path, "", .wishes = {true, true}};
    TRY(frame_rules_open(&rules, &paths, path, ""));
    for (uint64_t offset = FIRST_OFFSET; offset < LAST_OFFSET && !*broken; offset += STRIDE) {
        const struct frame_rule *rule;
        TRY(array_push(&object.wanted, offset));
        TRY(frame_rules_find(&rules, offset, &rule));
        *broken = rule ? unwind_from(rule, bytes, offset) : NULL;
    }
    TRY(code_look_up(&object, 1, &paths, 1));
    for (uint32_t i = 0; i < object.facts.scopes.count; i++)
        if (object.facts.scopes.items[i].outer != NO_INDEX &&
            object.facts.scopes.items[i].outer >= i)
            *broken = "a function is inlined into itself";
    return NULL;
}

const char *check_binary(struct span bytes)
{
    char path[32];
    const char *broken = NULL;
    int file = memfd_create("binary", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes.data, bytes.size) != (ssize_t)bytes.size)
        return "the binary cannot be written";
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    quern_error *error = use_binary(path, bytes, &broken);
    close(file);
    if (error && error != error_no_memory())
        broken = "damage in a binary is an error";
    quern_error_free(error);
    return broken;
}
