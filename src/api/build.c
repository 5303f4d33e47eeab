// The public functions that build a profile in memory.
#include <inttypes.h>

#include "api/shared.h"
#include "base/number.h"
#include "model/builder.h"
#include "model/events.h"

static quern_error *prepare(quern_profile *profile)
{
    if (profile->shape == SHAPE_GRAPH)
        return error_usage("the profile holds a call graph, not paths");
    if (profile->shape == SHAPE_STACKS)
        return NULL;
    profile->shape = SHAPE_STACKS;
    profile->graph.detail = DETAIL_INSTRUCTIONS;
    profile->origin =
        (struct origin){.format = "built", .inputs = 1, .parts = 1, .has_function_ids = true};
    return build_text(profile, SPAN("memory"), &profile->origin.first_input);
}

quern_error *quern_event_add(quern_profile *profile, const char *name, const char *unit)
{
    uint32_t event;
    if (!name || !*name || event_find(profile, span_of(name)) != NO_INDEX)
        return error_usage("an event needs a name that no other event has");
    TRY(prepare(profile));
    return event_intern(profile, span_of(name), unit, &event);
}

static quern_error *add_frame(quern_profile *profile, const quern_function *given, uint32_t *path)
{
    struct function function;
    struct numeral number = {"#"};
    put_u64(number.text + 1, given->xray_id);
    if (!span_of(given->name).size && !given->xray_id)
        return error_usage("a function needs a name or an XRay id");
    TRY(build_text(profile, span_of(span_of(given->name).size ? given->name : number.text),
                   &function.name));
    TRY(build_text(profile, span_of(given->file), &function.file));
    TRY(build_text(profile, span_of(given->object), &function.object));
    struct location location = {.address = given->xray_id};
    TRY(build_function(profile, function, &location.function));
    return build_frame(profile, location, path);
}

quern_error *quern_path_intern(quern_profile *profile, const quern_function *functions,
                               size_t count, uint32_t *path)
{
    if (!count)
        return error_usage("a path needs at least one function");
    TRY(prepare(profile));
    *path = TREE_ROOT;
    for (size_t i = 0; i < count; i++)
        TRY(add_frame(profile, &functions[i], path));
    return NULL;
}

static quern_error *check_path(const quern_profile *profile, uint32_t path)
{
    return path != TREE_ROOT && path < tree_size(&profile->stacks.tree)
               ? NULL
               : error_usage("no path has the id %" PRIu32, path);
}

quern_function describe_function(const quern_profile *profile, uint32_t id)
{
    struct function function = profile->functions.items[id];
    return (quern_function){
        .name = profile_text(profile, function.name).data,
        .file = function.file ? profile_text(profile, function.file).data : NULL,
        .object = function.object ? profile_text(profile, function.object).data : NULL,
    };
}

quern_error *quern_path_expand(const quern_profile *profile, uint32_t path,
                               quern_function *functions, size_t capacity, size_t *count)
{
    TRY(check_path(profile, path));
    const struct tree *tree = &profile->stacks.tree;
    size_t depth = 0;
    for (uint32_t stack = path; stack != TREE_ROOT; stack = tree_at(tree, stack).parent)
        depth++;
    *count = depth;
    for (uint32_t stack = path; depth--; stack = tree_at(tree, stack).parent) {
        if (depth >= capacity)
            continue;
        const struct location *location = stack_location(profile, stack);
        functions[depth] = describe_function(profile, location->function);
        functions[depth].xray_id =
            profile->origin.has_function_ids ? (uint32_t)location->address : 0;
    }
    return NULL;
}

quern_error *quern_path_add(quern_profile *profile, uint32_t path, uint64_t thread, int64_t calls,
                            const int64_t *costs)
{
    TRY(check_path(profile, path));
    if (!event_count(profile) || calls < 0)
        return error_usage(calls < 0 ? "a count of calls cannot be negative"
                                     : "the profile has no event yet");
    struct sample sample = {path, .costs = costs, .calls = calls};
    struct label label;
    TRY(build_text_label(profile, LABEL_THREAD_ID, span_of(numeral_exact(thread, 0).text), &label));
    TRY(build_label_set(profile, &label, 1, &sample.labels));
    profile->origin.counts_calls |= calls > 0;
    TRY(costs_add(profile->totals.items, costs, event_count(profile)));
    return build_sample(profile, &sample, NULL);
}
