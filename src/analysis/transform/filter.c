#include "analysis/transform/filter.h"

#include "analysis/views/threads.h"
#include "base/number.h"
#include "model/builder.h"
#include "model/inclusive.h"

#define BIT(kind) (1U << (kind))

quern_error *filters_add(struct filters *filters, enum filter_kind kind, const char *text)
{
    struct span expression = span_of(text);
    if (kind == FILTER_LABEL && !span_find(expression, '='))
        return error_usage("--label takes KEY=RE, not '%s'", text);
    struct filter filter = {kind,
                            kind == FILTER_LABEL ? span_take_until(&expression, '=') : expression};
    filters->kinds |= BIT(kind);
    TRY(array_push(&filters->list, filter));
    if (kind == FILTER_INCLUDE || kind == FILTER_EXCLUDE)
        return NULL;
    return pattern_compile(&array_last(&filters->list).pattern, expression, false);
}

void filters_free(struct filters *filters)
{
    for (size_t i = 0; i < filters->list.count; i++)
        pattern_free(&filters->list.items[i].pattern);
    array_free(&filters->list);
}

static bool matches_stars(struct span pattern, struct span name)
{
    bool any_start = span_take(&pattern, SPAN("*")), any_end = span_ends_with(pattern, SPAN("*"));
    pattern.size -= any_end;
    if (any_start && any_end)
        return !pattern.size || span_search(name, pattern);
    if (any_start)
        return span_ends_with(name, pattern);
    return any_end ? span_starts_with(name, pattern) : span_equals(name, pattern);
}

/// Sets a bit for each kind of filter that the function's name, file or object matches.
static quern_error *match_function(const struct filters *filters, const quern_profile *profile,
                                   uint32_t id, uint8_t *matches)
{
    struct function function = profile->functions.items[id];
    const uint32_t texts[] = {function.name, function.file, function.object};
    for (size_t i = 0; i < filters->list.count; i++) {
        const struct filter *filter = &filters->list.items[i];
        struct span name = function_name(profile, id);
        bool is_match =
            !filter->pattern.code && (matches_stars(filter->text, name) ||
                                      matches_stars(filter->text, bare_thread_name(name)));
        for (size_t j = 0; j < COUNT_OF(texts) && filter->pattern.code &&
                           filter->kind != FILTER_LABEL && !is_match;
             j++)
            if (texts[j])
                TRY(pattern_match(&filter->pattern, profile_text(profile, texts[j]), &is_match));
        *matches |= (uint8_t)(is_match << filter->kind);
    }
    return NULL;
}

static quern_error *match_label(const struct filter *filter, const quern_profile *profile,
                                struct label_set set, bool *is_match)
{
    *is_match = false;
    for (size_t i = 0; i < set.count && !*is_match; i++) {
        struct label label = set.labels[i];
        struct numeral number = numeral_exact(label.number, 0);
        if (span_equals(profile_text(profile, label.key), filter->text))
            TRY(pattern_match(&filter->pattern,
                              label.is_number ? span_of(number.text)
                                              : profile_text(profile, label.text),
                              is_match));
    }
    return NULL;
}

static quern_error *match_label_sets(const struct filters *filters, const quern_profile *profile,
                                     struct arena *arena, bool **is_kept)
{
    TRY(arena_new(arena, is_kept, pool_count(&profile->label_sets)));
    for (uint32_t set = 0; set < pool_count(&profile->label_sets); set++) {
        bool *is_match = &(*is_kept)[set];
        *is_match = true;
        for (size_t i = 0; i < filters->list.count && *is_match; i++)
            if (filters->list.items[i].kind == FILTER_LABEL)
                TRY(match_label(&filters->list.items[i], profile, profile_labels(profile, set),
                                is_match));
    }
    return NULL;
}

/// What a profile held before the filter. It gets back only what is still used.
struct before {
    struct stacks stacks;
    SET(struct function) functions;
    SET(struct node) nodes;
    struct graph graph;
    struct arena arena;
    bool *keeps_labels;
};

static void before_free(struct before *before)
{
    stacks_free(&before->stacks);
    set_free(&before->functions);
    set_free(&before->nodes);
    graph_free(&before->graph);
    arena_free(&before->arena);
}

struct stack_state {
    uint8_t seen;     ///< The matches of all its frames.
    bool has_started; ///< It is past the frame that --show-from asks for.
    bool is_shown, is_used;
    uint32_t now;
};

static quern_error *judge_stacks(const struct filters *filters, const quern_profile *profile,
                                 struct arena *arena, struct stack_state *states)
{
    uint8_t *matches;
    TRY(arena_new(arena, &matches, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++)
        TRY(match_function(filters, profile, function, &matches[function]));
    states[TREE_ROOT].has_started = !(filters->kinds & BIT(FILTER_SHOW_FROM));
    for (uint32_t stack = 1; stack < tree_size(&profile->stacks.tree); stack++) {
        const struct stack_state *parent = &states[tree_at(&profile->stacks.tree, stack).parent];
        uint8_t own = matches[stack_location(profile, stack)->function];
        bool is_hidden = own & BIT(FILTER_HIDE),
             has_started = parent->has_started || (!is_hidden && own & BIT(FILTER_SHOW_FROM));
        bool is_leading = stack_location(profile, stack)->type == FRAME_LEADING;
        states[stack] = (struct stack_state){parent->seen | own, has_started,
                                             (has_started || is_leading) && !is_hidden};
    }
    return NULL;
}

static bool keeps_row(const struct filters *filters, const struct before *before,
                      const struct stack_state *states, size_t index)
{
    struct row row = before->stacks.rows.items[index];
    unsigned wanted = filters->kinds & (BIT(FILTER_FOCUS) | BIT(FILTER_INCLUDE)),
             seen = states[row.stack].seen;
    return before->keeps_labels[row.labels] && states[row.stack].has_started &&
           (seen & wanted) == wanted && !(seen & (BIT(FILTER_IGNORE) | BIT(FILTER_EXCLUDE)));
}

static quern_error *rebuild_stacks(const struct filters *filters, struct before *before,
                                   struct stack_state *states, quern_profile *profile)
{
    struct stacks *old = &before->stacks;
    for (size_t row = 0; row < old->rows.count; row++)
        states[old->rows.items[row].stack].is_used |= keeps_row(filters, before, states, row);
    for (uint32_t stack = (uint32_t)tree_size(&old->tree) - 1; stack != TREE_ROOT; stack--)
        states[tree_at(&old->tree, stack).parent].is_used |= states[stack].is_used;
    for (uint32_t stack = 1; stack < tree_size(&old->tree); stack++) {
        struct tree_node branch = tree_at(&old->tree, stack);
        states[stack].now = states[branch.parent].now;
        if (!states[stack].is_used || !states[stack].is_shown)
            continue;
        struct location location = old->locations.items[branch.key];
        TRY(build_function(profile, before->functions.items[location.function],
                           &location.function));
        TRY(build_frame(profile, location, &states[stack].now));
    }
    for (size_t i = 0; i < old->rows.count; i++) {
        const struct stack_state *state = &states[old->rows.items[i].stack];
        struct row row = {state->now, old->rows.items[i].labels};
        if (row.stack == TREE_ROOT || !keeps_row(filters, before, states, i))
            continue;
        // A hidden frame's caller gets its cost, but not its calls.
        TRY(state->is_shown
                ? build_moved_row(profile, row, old, i)
                : build_costs(profile, row, cost_row(&old->costs, event_count(profile), i), 0));
    }
    return NULL;
}

static quern_error *rebuild_graph(struct before *before, quern_profile *profile)
{
    uint32_t *node_map;
    TRY(arena_new_indexes(&before->arena, &node_map, before->nodes.count));
    for (size_t i = 0; i < before->nodes.count; i++) {
        struct node node = before->nodes.items[i];
        if (!before->keeps_labels[node.labels])
            continue;
        TRY(build_function(profile, before->functions.items[node.function], &node.function));
        TRY(build_node(profile, node, &node_map[i]));
    }
    return profile_take_graph(profile, &before->graph, node_map);
}

#define TAKE(into, from) (memcpy(&(into), &(from), sizeof(into)), memset(&(from), 0, sizeof(from)))

quern_error *filters_apply(const struct filters *filters, quern_profile *profile)
{
    if (!filters->list.count)
        return NULL;
    SCOPED(before_free) struct before before = {0};
    struct stack_state *states;
    TRY(match_label_sets(filters, profile, &before.arena, &before.keeps_labels));
    TRY(arena_new(&before.arena, &states, tree_size(&profile->stacks.tree)));
    TRY(judge_stacks(filters, profile, &before.arena, states));
    for (size_t event = profile->unfiltered_totals.count; event < event_count(profile); event++)
        TRY(array_push(&profile->unfiltered_totals, profile->totals.items[event]));
    TAKE(before.stacks, profile->stacks);
    TAKE(before.functions, profile->functions);
    TAKE(before.nodes, profile->nodes);
    TAKE(before.graph, profile->graph);
    profile->graph = (struct graph){.detail = before.graph.detail, .width = before.graph.width};
    if (profile->shape == SHAPE_GRAPH)
        return rebuild_graph(&before, profile);
    TRY(rebuild_stacks(filters, &before, states, profile));
    return profile_sum_totals(profile);
}
