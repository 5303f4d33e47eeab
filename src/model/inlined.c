#include "model/inlined.h"

#include "model/remap.h"

enum { SEEN_INLINED = 1, SEEN_CALLED = 2 };

quern_error *functions_inlined(const quern_profile *profile, struct arena *arena, uint8_t **inlined)
{
    TRY(arena_new(arena, inlined, profile->functions.count));
    uint8_t *seen = *inlined;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const struct node *node = &profile->nodes.items[i];
        seen[node->function] |= node->is_inlined ? SEEN_INLINED : SEEN_CALLED;
    }
    for (size_t i = 0; i < profile->stacks.locations.count; i++) {
        const struct location *location = &profile->stacks.locations.items[i];
        seen[location->function] |= location->type == FRAME_INLINED ? SEEN_INLINED : SEEN_CALLED;
    }
    for (size_t i = 0; i < profile->functions.count; i++)
        seen[i] = !(seen[i] & SEEN_INLINED) ? INLINED_NEVER
                  : seen[i] & SEEN_CALLED   ? INLINED_PARTLY
                                            : INLINED_ALWAYS;
    return NULL;
}

quern_error *stacks_hide_inlined(quern_profile *profile)
{
    const struct tree *tree = &profile->stacks.tree;
    SCOPED_ARENA(scratch);
    uint8_t *fates;
    bool hides_any = false;
    TRY(arena_new(&scratch, &fates, tree_size(tree)));
    for (uint32_t stack = 1; stack < tree_size(tree); stack++) {
        // A stack that was cut short may have lost the host of its first frame.
        if (stack_location(profile, stack)->type == FRAME_INLINED &&
            tree_at(tree, stack).parent != TREE_ROOT) {
            fates[stack] = HIDES_FRAME;
            hides_any = true;
        }
    }
    if (!hides_any)
        return NULL;
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    TRY(stacks_remap(profile, &old, &(struct remap){.fates = fates}));
    return profile_mark_absent(profile);
}
