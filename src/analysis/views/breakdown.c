#include "analysis/views/breakdown.h"

#include "analysis/views/group_costs.h"
#include "model/events.h"
#include "model/function_files.h"
#include "model/threads.h"

static void give_costs(struct breakdown_row *row, const struct group_costs *sums, size_t group,
                       const quern_profile *profile)
{
    size_t width = event_count(profile);
    int64_t *inclusive = sums->inclusive + group * width;
    row->self = sums->self + group * width;
    for (size_t event = 0; event < width; event++)
        if (!event_has_inclusive(profile, event))
            inclusive[event] = row->self[event];
    row->inclusive = inclusive;
    row->calls = sums->calls[group];
    row->is_bound = sums->is_bound[group];
}

quern_error *breakdown_name_functions(struct breakdown *breakdown, const quern_profile *profile)
{
    uint32_t *files;
    uint8_t *inlined;
    TRY(function_files(profile, &breakdown->arena, &files));
    TRY(functions_inlined(profile, &breakdown->arena, &inlined));
    TRY(arena_new_indexes(&breakdown->arena, &breakdown->row_of_function,
                          profile->functions.count));
    TRY(array_reserve(&breakdown->rows, profile->functions.count));
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        if (!function_is_present(profile, function))
            continue;
        struct breakdown_row row = {
            .name = function_name(profile, function),
            .file = profile_text(profile, files[function]),
            .object = profile_text(profile, profile->functions.items[function].object),
            .function = function,
            .inlined = inlined[function],
        };
        breakdown->row_of_function[function] = (uint32_t)breakdown->rows.count;
        TRY(array_push(&breakdown->rows, row));
    }
    return NULL;
}

static quern_error *by_function(struct breakdown *breakdown, const quern_profile *profile)
{
    struct group_costs sums;
    TRY(function_costs(profile, &breakdown->arena, &sums));
    TRY(breakdown_name_functions(breakdown, profile));
    for (size_t i = 0; i < breakdown->rows.count; i++) {
        struct breakdown_row *row = &breakdown->rows.items[i];
        give_costs(row, &sums, row->function, profile);
    }
    return NULL;
}

static quern_error *by_file_or_object(struct breakdown *breakdown, const quern_profile *profile)
{
    bool is_graph = profile->shape == SHAPE_GRAPH, by_file = breakdown->kind == BY_FILE;
    size_t count = is_graph ? profile->nodes.count : profile->stacks.locations.count;
    SCOPED_SET(uint32_t) places = {0};
    uint32_t *group_of;
    TRY(arena_new(&breakdown->arena, &group_of, count));
    for (size_t i = 0; i < count; i++) {
        const struct location *location = is_graph ? NULL : &profile->stacks.locations.items[i];
        uint32_t function = location ? location->function : profile->nodes.items[i].function,
                 file =
                     location ? location_own_file(profile, location) : profile->nodes.items[i].file,
                 place = by_file ? file : profile->functions.items[function].object;
        TRY(set_intern(&places, &place, &group_of[i]));
    }
    struct group_costs sums;
    TRY((is_graph ? graph_group_costs : stack_group_costs)(profile, group_of, places.count,
                                                           &breakdown->arena, &sums));
    for (size_t i = 0; i < places.count; i++) {
        struct span place = profile_text(profile, places.items[i]);
        struct breakdown_row row = {
            .name = place.size ? place : UNKNOWN_NAME,
            .file = by_file ? place : SPAN(""),
            .object = by_file ? SPAN("") : place,
            .function = NO_INDEX,
        };
        give_costs(&row, &sums, i, profile);
        TRY(array_push(&breakdown->rows, row));
    }
    return NULL;
}

static quern_error *add_to_thread(struct group_costs *sums, size_t thread, const int64_t *costs,
                                  size_t width)
{
    TRY(costs_add(sums->self + thread * width, costs, width));
    return costs_add(sums->inclusive + thread * width, costs, width);
}

static quern_error *sum_threads(const quern_profile *profile, const uint32_t *thread_of,
                                struct group_costs *sums, bool *is_used)
{
    size_t width = event_count(profile);
    const struct graph *graph = &profile->graph;
    for (size_t node = 0; node < profile->nodes.count; node++) {
        uint32_t thread = thread_of[profile->nodes.items[node].labels];
        const struct node_records *records = graph_visit(graph, node);
        is_used[thread] = true;
        TRY(add_to_thread(sums, thread, graph_self(graph, node), width));
        for (size_t i = 0; i < records->arcs.count; i++)
            TRY(cost_add(&sums->calls[thread], node_arc(graph, records, i).calls));
    }
    for (size_t row = 0; row < profile->stacks.rows.count; row++) {
        uint32_t thread = thread_of[profile->stacks.rows.items[row].labels];
        is_used[thread] = true;
        TRY(add_to_thread(sums, thread, row_costs(profile, row), width));
        TRY(cost_add(&sums->calls[thread], profile->stacks.calls.items[row]));
    }
    return NULL;
}

static quern_error *by_thread(struct breakdown *breakdown, const quern_profile *profile)
{
    struct arena *arena = &breakdown->arena;
    SCOPED(pool_free) struct pool names = {0};
    uint32_t *thread_of;
    TRY(number_threads(profile, &names, arena, &thread_of));
    struct group_costs sums;
    bool *is_used;
    TRY(group_costs_new(&sums, arena, pool_count(&names), event_count(profile)));
    TRY(arena_new(arena, &is_used, sums.count));
    TRY(sum_threads(profile, thread_of, &sums, is_used));
    for (uint32_t thread = 0; thread < sums.count; thread++) {
        struct breakdown_row row = {.name = UNKNOWN_NAME,
                                    .file = SPAN(""),
                                    .object = SPAN(""),
                                    .function = NO_INDEX,
                                    .calls = sums.calls[thread]};
        row.self = row.inclusive = sums.self + thread * event_count(profile);
        if (thread)
            TRY(arena_copy(arena, pool_get(&names, thread), &row.name));
        if (is_used[thread])
            TRY(array_push(&breakdown->rows, row));
    }
    return NULL;
}

struct line {
    uint32_t function, file, number;
};

struct line_sums {
    SET(struct line) lines;
    cost_array costs;
    uint32_t last; ///< Instructions mostly have the line of the one before.
};

static void line_sums_free(struct line_sums *sums)
{
    set_free(&sums->lines);
    array_free(&sums->costs);
}

static quern_error *add_to_line(struct line_sums *sums, const quern_profile *profile,
                                struct line line, const int64_t *costs)
{
    size_t width = event_count(profile);
    if (costs_are_zero(costs, width))
        return NULL;
    if (!line.file && !line.number)
        line.file = profile->functions.items[line.function].file;
    const struct line *last = sums->lines.count ? &sums->lines.items[sums->last] : NULL;
    if (!last || last->function != line.function || last->file != line.file ||
        last->number != line.number) {
        TRY(set_intern(&sums->lines, &line, &sums->last));
        TRY(array_resize(&sums->costs, sums->lines.count * width));
    }
    return costs_add(cost_row(&sums->costs, width, sums->last), costs, width);
}

static quern_error *by_line(struct breakdown *breakdown, const quern_profile *profile)
{
    SCOPED(line_sums_free) struct line_sums sums = {0};
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const struct node_records *records = &profile->graph.records.items[node];
        bool is_one_line = node_is_one_line(&profile->graph, records);
        for (size_t i = 0; i < (is_one_line ? 1 : records->self.count); i++) {
            struct record_room room;
            struct self_cost self = node_self(&profile->graph, records, i, &room);
            struct line line = {profile->nodes.items[node].function, self.position.file,
                                self.position.line};
            TRY(add_to_line(&sums, profile, line,
                            is_one_line ? graph_self(&profile->graph, node) : self.costs));
        }
    }
    for (size_t row = 0; row < profile->stacks.rows.count; row++) {
        const struct location *leaf =
            stack_location(profile, profile->stacks.rows.items[row].stack);
        TRY(add_to_line(&sums, profile, (struct line){leaf->function, leaf->file, leaf->line},
                        row_costs(profile, row)));
    }
    size_t width = event_count(profile);
    int64_t *costs;
    TRY(arena_new(&breakdown->arena, &costs, sums.costs.count));
    for (size_t i = 0; i < sums.lines.count; i++) {
        struct line line = sums.lines.items[i];
        struct breakdown_row row = {
            .name = function_name(profile, line.function),
            .file = profile_text(profile, line.file),
            .object = profile_text(profile, profile->functions.items[line.function].object),
            .line = line.number,
            .function = line.function,
            .self =
                memcpy(costs + i * width, cost_row(&sums.costs, width, i), width * sizeof *costs),
        };
        TRY(array_push(&breakdown->rows, row));
    }
    return NULL;
}

quern_error *breakdown_make(struct breakdown *breakdown, const quern_profile *profile,
                            enum breakdown_kind kind)
{
    breakdown->kind = kind;
    breakdown->is_of_part = profile->unfiltered_totals.count > 0;
    switch (kind) {
    case BY_FUNCTION:
        return by_function(breakdown, profile);
    case BY_LINE:
        return by_line(breakdown, profile);
    case BY_THREAD:
        return by_thread(breakdown, profile);
    default:
        return by_file_or_object(breakdown, profile);
    }
}

void breakdown_free(struct breakdown *breakdown)
{
    array_free(&breakdown->rows);
    arena_free(&breakdown->arena);
}

int breakdown_row_compare(const struct breakdown_row *a, const struct breakdown_row *b)
{
    int order = span_compare(a->name, b->name);
    if (!order)
        order = span_compare(a->file, b->file);
    if (!order)
        order = ORDER(a->line, b->line);
    return order ? order : span_compare(a->object, b->object);
}
