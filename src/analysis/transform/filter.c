#include "analysis/transform/filter.h"

#include "base/number.h"
#include "model/builder.h"
#include "model/inclusive.h"
#include "model/remap.h"
#include "model/threads.h"
#include "symbols/name.h"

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

static quern_error *match_text(const struct filter *filter, struct span text, bool *is_match)
{
    if (filter->pattern.code)
        return pattern_match(&filter->pattern, text, is_match);
    *is_match =
        matches_stars(filter->text, text) || matches_stars(filter->text, bare_thread_name(text));
    return NULL;
}

/// Sets a bit for each kind of filter that matches the function's name, with or without its return
/// type. A regular expression may match its file or its object too.
static quern_error *match_function(const struct filters *filters, const quern_profile *profile,
                                   uint32_t id, uint8_t *matches)
{
    struct function function = profile->functions.items[id];
    struct span name = function_name(profile, id), untyped = name_without_return_type(name);
    const struct span texts[] = {name, untyped.size < name.size ? untyped : SPAN(""),
                                 profile_text(profile, function.file),
                                 profile_text(profile, function.object)};
    enum { NAMES = 2 };
    for (size_t i = 0; i < filters->list.count; i++) {
        const struct filter *filter = &filters->list.items[i];
        size_t count = filter->pattern.code ? COUNT_OF(texts) : NAMES;
        bool is_match = false;
        for (size_t j = 0; j < count && filter->kind != FILTER_LABEL && !is_match; j++)
            if (texts[j].size || (!j && !filter->pattern.code))
                TRY(match_text(filter, texts[j], &is_match));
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

/// For each label set, itself or else NO_INDEX.
static quern_error *match_label_sets(const struct filters *filters, const quern_profile *profile,
                                     struct arena *arena, uint32_t **labels)
{
    TRY(arena_new(arena, labels, pool_count(&profile->label_sets)));
    for (uint32_t set = 0; set < pool_count(&profile->label_sets); set++) {
        bool is_match = true;
        for (size_t i = 0; i < filters->list.count && is_match; i++)
            if (filters->list.items[i].kind == FILTER_LABEL)
                TRY(match_label(&filters->list.items[i], profile, profile_labels(profile, set),
                                &is_match));
        (*labels)[set] = is_match ? set : NO_INDEX;
    }
    return NULL;
}

struct stack_state {
    uint8_t seen;     ///< The matches of all its frames.
    bool has_started; ///< It is past the frame that --show-from asks for.
    bool lacks_host;  ///< Its innermost frame goes, with all that this is inlined into.
};

static bool keeps_rows(const struct filters *filters, struct stack_state state)
{
    unsigned wanted = filters->kinds & (BIT(FILTER_FOCUS) | BIT(FILTER_INCLUDE));
    return state.has_started && (state.seen & wanted) == wanted &&
           !(state.seen & (BIT(FILTER_IGNORE) | BIT(FILTER_EXCLUDE)));
}

/// For each stack, a set of enum stack_fate.
static quern_error *judge_stacks(const struct filters *filters, const quern_profile *profile,
                                 struct arena *arena, uint8_t **fates)
{
    const struct tree *tree = &profile->stacks.tree;
    SCOPED_ARENA(scratch);
    struct stack_state *states;
    uint8_t *matches;
    TRY(arena_new(arena, fates, tree_size(tree)));
    TRY(arena_new(&scratch, &states, tree_size(tree)));
    TRY(arena_new(&scratch, &matches, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++)
        TRY(match_function(filters, profile, function, &matches[function]));
    states[TREE_ROOT].has_started = !(filters->kinds & BIT(FILTER_SHOW_FROM));
    for (uint32_t stack = 1; stack < tree_size(tree); stack++) {
        struct stack_state parent = states[tree_at(tree, stack).parent];
        const struct location *frame = stack_location(profile, stack);
        uint8_t own = matches[frame->function];
        bool is_hidden = own & BIT(FILTER_HIDE);
        bool has_started = parent.has_started || (!is_hidden && own & BIT(FILTER_SHOW_FROM));
        bool goes = is_hidden || (!has_started && frame->type != FRAME_LEADING);
        bool is_host = !frame->is_inlined || parent.lacks_host;
        states[stack] = (struct stack_state){parent.seen | own, has_started, goes && is_host};
        if (goes)
            (*fates)[stack] |= HIDES_FRAME;
        else if (frame->is_inlined && is_host)
            (*fates)[stack] |= LOSES_HOST;
        if (own & BIT(FILTER_FOLD))
            (*fates)[stack] |= FOLDS_RECURSION;
        if (!keeps_rows(filters, states[stack]))
            (*fates)[stack] |= DROPS_ROWS;
    }
    return NULL;
}

static quern_error *keep_rows(quern_profile *profile, const struct remap *remap)
{
    SCOPED(stacks_free) struct stacks old = profile_take_stacks(profile);
    TRY(stacks_remap(profile, &old, remap));
    TRY(profile_sum_totals(profile));
    return profile_mark_absent(profile);
}

static quern_error *keep_nodes(quern_profile *profile, const uint32_t *labels)
{
    const struct graph *graph = &profile->graph;
    SCOPED_ARENA(scratch);
    SCOPED(graph_free) struct graph kept = {graph->detail, graph->width};
    SCOPED_ARRAY(struct node) nodes = {0};
    uint32_t *node_map;
    TRY(array_append(&nodes, &profile->nodes));
    TRY(arena_new_indexes(&scratch, &node_map, nodes.count));
    for (uint32_t node = 0; node < nodes.count; node++) {
        if (labels[nodes.items[node].labels] == NO_INDEX)
            continue;
        TRY(graph_reach_node(&kept, node));
        TRY(costs_add(graph_self(&kept, node), graph_self(graph, node), kept.width));
        TRY(node_records_add(&kept, &kept.records.items[node], &graph->records.items[node]));
    }
    profile_clear_graph(profile);
    for (uint32_t i = 0; i < nodes.count; i++) {
        struct node node = nodes.items[i];
        node.labels = labels[node.labels];
        if (node.labels != NO_INDEX)
            TRY(build_node(profile, node, &node_map[i]));
    }
    TRY(profile_take_graph(profile, &kept, node_map));
    return profile_mark_absent(profile);
}

quern_error *profile_keep_labels(quern_profile *profile, const uint32_t *labels)
{
    return profile->shape == SHAPE_GRAPH ? keep_nodes(profile, labels)
                                         : keep_rows(profile, &(struct remap){.labels = labels});
}

quern_error *filters_apply(const struct filters *filters, quern_profile *profile)
{
    if (!filters->list.count)
        return NULL;
    SCOPED_ARENA(scratch);
    uint32_t *labels;
    uint8_t *fates;
    profile->origin.has_filters = true;
    if (!profile->unfiltered_totals.count)
        TRY(array_append(&profile->unfiltered_totals, &profile->totals));
    TRY(match_label_sets(filters, profile, &scratch, &labels));
    if (!filters_need_stacks(filters))
        return profile_keep_labels(profile, labels);
    TRY(judge_stacks(filters, profile, &scratch, &fates));
    return keep_rows(profile, &(struct remap){.labels = labels, .fates = fates});
}
