#include "analysis/transform/reshape.h"
#include "model/builder.h"
#include "model/remap.h"
#include "model/threads.h"

static quern_error *label_by_thread(quern_profile *profile, struct arena *arena, uint32_t **threads)
{
    size_t sets = pool_count(&profile->label_sets);
    TRY(arena_new(arena, threads, sets));
    for (uint32_t set = 1; set < sets; set++) {
        struct span name;
        struct label label;
        TRY(thread_name(profile, set, arena, &name));
        TRY(build_text_label(profile, LABEL_THREAD_NAME, name, &label));
        TRY(build_label_set(profile, &label, name.size ? 1 : 0, &(*threads)[set]));
    }
    return NULL;
}

quern_error *profile_to_plain_stacks(quern_profile *profile)
{
    TRY(profile_to_stacks(profile));
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    SCOPED_ARENA(scratch);
    uint32_t *locations, *threads;
    TRY(arena_new(&scratch, &locations, old.locations.count));
    for (size_t i = 0; i < old.locations.count; i++) {
        struct location full = old.locations.items[i];
        struct location plain = {.function = full.function,
                                 .address = profile->origin.has_function_ids ? full.address : 0};
        TRY(build_location(profile, plain, &locations[i]));
    }
    TRY(label_by_thread(profile, &scratch, &threads));
    return stacks_remap(profile, &old, &(struct remap){threads, locations});
}
