#include "formats/pprof/places.h"

struct finder {
    struct places *places;
    const quern_profile *profile;
    struct arena *arena, scratch;
    uint32_t *frame_of;  ///< By location of the profile.
    uint32_t *chain_of;  ///< By stack: the chain that it ends in.
    bool *ends_location; ///< By stack: it has a row, or a callee that is not inlined.
    uint32_t *numbers;   ///< By chain: its place in `locations`.
};

static void finder_free(struct finder *finder)
{
    arena_free(&finder->scratch);
}

static int compare_mappings(const void *a, const void *b, void *context)
{
    const quern_profile *profile = context;
    const struct mappings *mappings = &profile->mappings;
    uint32_t left_id = *(const uint32_t *)a, right_id = *(const uint32_t *)b;
    struct mapping left = mapping_at(mappings, left_id), right = mapping_at(mappings, right_id);
    int order = ORDER(left_id != mappings->main, right_id != mappings->main);
    order = order ? order : ORDER(left.start, right.start);
    order = order ? order : profile_compare_text(profile, left.path, right.path);
    order = order ? order : profile_compare_text(profile, left.build_id, right.build_id);
    order = order ? order : ORDER(left.file_offset, right.file_offset);
    return order ? order : ORDER(left.size, right.size);
}

static quern_error *number_mappings(struct finder *finder)
{
    struct places *places = finder->places;
    size_t count = finder->profile->mappings.list.count;
    TRY(arena_new(finder->arena, &places->mappings, count));
    TRY(arena_new(finder->arena, &places->mapping_numbers, count + 1));
    for (uint32_t i = 0; i < count; i++)
        places->mappings[i] = i + 1;
    sort_items(places->mappings, count, sizeof(uint32_t), compare_mappings, finder->profile);
    for (uint32_t i = 0; i < count; i++)
        places->mapping_numbers[places->mappings[i]] = i + 1;
    return NULL;
}

static int compare_symbols(const struct finder *finder, uint32_t a, uint32_t b)
{
    const struct mappings *mappings = &finder->profile->mappings;
    const uint32_t *numbers = finder->places->mapping_numbers;
    struct symbol left = symbol_at(mappings, a), right = symbol_at(mappings, b);
    int order = ORDER(a != 0, b != 0);
    order = order ? order : ORDER(numbers[left.mapping], numbers[right.mapping]);
    order = order ? order : profile_compare_text(finder->profile, left.file, right.file);
    order = order ? order : ORDER(left.start_line, right.start_line);
    order = order ? order : ORDER(left.is_unknown, right.is_unknown);
    return order ? order
                 : profile_compare_text(finder->profile, left.linker_name, right.linker_name);
}

static int compare_locations(const void *a, const void *b, void *context)
{
    const struct finder *finder = context;
    const quern_profile *profile = finder->profile;
    const struct location *left = &profile->stacks.locations.items[*(const uint32_t *)a],
                          *right = &profile->stacks.locations.items[*(const uint32_t *)b];
    int order = left->function == right->function
                    ? profile_compare_text(profile, left->file, right->file)
                    : function_compare(profile, left->function, right->function);
    order = order ? order : ORDER(left->line, right->line);
    order = order ? order : compare_symbols(finder, left->symbol, right->symbol);
    order = order ? order : ORDER(left->type, right->type);
    return order ? order : ORDER(left->address, right->address);
}

/// Each frame also becomes a chain of its own, whose node is the frame's number plus one.
static quern_error *number_frames(struct finder *finder)
{
    struct places *places = finder->places;
    const quern_profile *profile = finder->profile;
    size_t count = profile->stacks.locations.count;
    uint32_t *order;
    TRY(arena_new(&finder->scratch, &order, count));
    TRY(arena_new(&finder->scratch, &finder->frame_of, count));
    TRY(arena_new(finder->arena, &places->files, profile->functions.count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    sort_items(order, count, sizeof *order, compare_locations, finder);
    for (size_t i = 0; i < count; i++) {
        struct location frame = profile->stacks.locations.items[order[i]];
        uint32_t *file = &places->files[frame.function];
        *file = *file ? *file : frame.file;
        frame.is_inlined = false;
        frame.address = frame.symbol || profile->origin.has_function_ids ? frame.address : 0;
        TRY(set_intern(&places->frames, &frame, &finder->frame_of[order[i]]));
    }
    for (uint32_t frame = 0; frame < places->frames.count; frame++)
        TRY(tree_append(&places->chains, &(uint32_t){TREE_ROOT}, frame));
    return NULL;
}

static quern_error *find_chains(struct finder *finder)
{
    const struct stacks *stacks = &finder->profile->stacks;
    TRY(arena_new(&finder->scratch, &finder->chain_of, tree_size(&stacks->tree)));
    TRY(arena_new(&finder->scratch, &finder->ends_location, tree_size(&stacks->tree)));
    for (size_t row = 0; row < stacks->rows.count; row++)
        finder->ends_location[stacks->rows.items[row].stack] = true;
    for (uint32_t stack = 1; stack < tree_size(&stacks->tree); stack++) {
        struct tree_node node = tree_at(&stacks->tree, stack);
        uint32_t frame = finder->frame_of[node.key], *chain = &finder->chain_of[stack];
        if (stacks->locations.items[node.key].is_inlined) {
            *chain = finder->chain_of[node.parent];
            TRY(tree_descend(&finder->places->chains, chain, frame));
        } else {
            *chain = frame + 1;
            finder->ends_location[node.parent] = true;
        }
    }
    return NULL;
}

static quern_error *number_locations(struct finder *finder)
{
    struct places *places = finder->places;
    struct tree_walk walk;
    bool *is_used;
    TRY(arena_new(&finder->scratch, &is_used, tree_size(&places->chains)));
    TRY(arena_new(&finder->scratch, &finder->numbers, tree_size(&places->chains)));
    for (uint32_t stack = 1; stack < tree_size(&finder->profile->stacks.tree); stack++)
        is_used[finder->chain_of[stack]] |= finder->ends_location[stack];
    TRY(tree_walk_start(&walk, &places->chains, &finder->scratch));
    TRY(tree_walk_sort(&walk, tree_compare_keys, &places->chains));
    while (tree_walk_next(&walk)) {
        if (!walk.is_entering || !is_used[walk.node])
            continue;
        finder->numbers[walk.node] = (uint32_t)places->locations.count;
        TRY(array_push(&places->locations, walk.node));
    }
    return NULL;
}

/// A stack that ends no location gets the node of the locations before its own.
static quern_error *merge_stacks(struct finder *finder)
{
    struct places *places = finder->places;
    const struct stacks *stacks = &finder->profile->stacks;
    TRY(arena_new(finder->arena, &places->node_of_stack, tree_size(&stacks->tree)));
    for (uint32_t stack = 1; stack < tree_size(&stacks->tree); stack++) {
        struct tree_node branch = tree_at(&stacks->tree, stack);
        uint32_t node = places->node_of_stack[branch.parent];
        if (stacks->locations.items[branch.key].is_inlined && node != TREE_ROOT &&
            finder->ends_location[branch.parent])
            node = tree_at(&places->tree, node).parent;
        if (finder->ends_location[stack])
            TRY(tree_descend(&places->tree, &node, finder->numbers[finder->chain_of[stack]]));
        places->node_of_stack[stack] = node;
    }
    return NULL;
}

quern_error *places_find(struct places *places, const quern_profile *profile, struct arena *arena)
{
    SCOPED(finder_free) struct finder finder = {places, profile, arena};
    TRY(number_mappings(&finder));
    TRY(number_frames(&finder));
    TRY(find_chains(&finder));
    TRY(number_locations(&finder));
    return merge_stacks(&finder);
}

void places_free(struct places *places)
{
    set_free(&places->frames);
    tree_free(&places->chains);
    array_free(&places->locations);
    tree_free(&places->tree);
}
