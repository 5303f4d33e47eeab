// The names from --binary or --instr-map are read once, and serve all inputs of a load. Names
// that prove wrong for one input are wrong for all, which are then read again without them.
#include <stdlib.h>

#include "formats/xray/names.h"
#include "formats/xray/xray.h"

struct shared {
    struct xray_names names;
    atomic_bool is_rejected;
    bool is_set_aside;
};

static quern_error *begin(const struct read_settings *settings, void **state)
{
    if (settings->binary && settings->instr_map)
        return error_usage("choose one of --binary and --instr-map");
    if (!settings->binary && !settings->instr_map)
        return NULL;
    struct shared *shared = *state = calloc(1, sizeof *shared);
    if (!shared)
        return error_no_memory();
    return settings->binary ? xray_names_from_binary(&shared->names, settings->binary)
                            : xray_names_from_map(&shared->names, settings->instr_map);
}

static bool wants_retry(const void *state)
{
    const struct shared *shared = state;
    return shared->is_rejected;
}

static quern_error *retry(void *state, bool can_read_again, struct warnings *warnings)
{
    struct shared *shared = state;
    if (!can_read_again)
        return error_new("%s is not the program that was traced; leave it out",
                         shared->names.source);
    shared->is_set_aside = true;
    return warn(warnings, 1, "%s lacks some of the traced functions, so its names are not used",
                shared->names.source);
}

static void end(void *state)
{
    struct shared *shared = state;
    xray_names_free(&shared->names);
    free(shared);
}

const struct format_hooks xray_hooks = {begin, wants_retry, retry, end};

const struct xray_names *xray_given_names(const struct reading *reading)
{
    const struct shared *shared = reading->shared;
    return shared && !shared->is_set_aside ? &shared->names : NULL;
}

void xray_reject_given_names(const struct reading *reading)
{
    struct shared *shared = reading->shared;
    shared->is_rejected = true;
}
