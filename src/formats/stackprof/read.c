// "frames" is a call graph by the ids of functions. "raw", if it was recorded, has every sample: it
// repeats a depth, that many ids from the root, and a count.
#include "formats/json_document.h"
#include "formats/stackprof/stackprof.h"
#include "model/graph_builder.h"

struct ruby_frame {
    uint32_t name, file; ///< Words.
    int64_t self, inclusive;
    struct place first_use;
    bool is_defined;
    uint32_t target; ///< Its function in a graph, or in stacks its location plus one.
};

/// The self cost of a line, or an arc.
struct share {
    uint32_t frame, other;
    int64_t cost;
};

struct run_of_samples {
    uint32_t path;
    int64_t count;
};

struct stackprof {
    DENSE_SET(uint32_t) ids;
    ARRAY(struct ruby_frame) frames;
    ARRAY(struct share) lines, arcs;
    struct tree paths; ///< Keyed by frame.
    ARRAY(struct run_of_samples) runs;
    cost_array deltas;
    struct doubt doubt;
    bool has_frames, has_all_frames, has_raw;
};

static void release(void *records)
{
    struct stackprof *file = records;
    dense_set_free(&file->ids);
    array_free(&file->frames);
    array_free(&file->lines);
    array_free(&file->arcs);
    tree_free(&file->paths);
    array_free(&file->runs);
    array_free(&file->deltas);
}

static quern_error *find_frame(struct document *document, struct stackprof *file, struct span id,
                               struct place place, uint32_t *frame)
{
    uint32_t key;
    TRY(document_id_of(document, id, &key));
    // Small numbers stay small.
    TRY(dense_set_intern(&file->ids, &(uint32_t){key ^ ID_IS_NUMBER}, frame));
    return *frame < file->frames.count
               ? NULL
               : pull_push(&document->pull, &file->frames, (struct ruby_frame){.first_use = place});
}

static quern_error *read_arcs(struct document *document, struct stackprof *file, uint32_t frame)
{
    struct pull *pull = &document->pull;
    for (bool is_open = document_enter(document, '{', &file->doubt);
         is_open && pull_member(pull);) {
        struct share arc = {frame};
        TRY(find_frame(document, file, bytes_span(&pull->key), pull_place(pull), &arc.other));
        arc.cost = document_count(document, &file->doubt);
        TRY(pull_push(pull, &file->arcs, arc));
    }
    return NULL;
}

/// {"LINE": [INCLUSIVE, SELF]}
static quern_error *read_lines(struct document *document, struct stackprof *file, uint32_t frame)
{
    struct pull *pull = &document->pull;
    for (bool is_open = document_enter(document, '{', &file->doubt);
         is_open && pull_member(pull);) {
        uint64_t number;
        bool is_line = span_to_u64(bytes_span(&pull->key), &number) && number <= UINT32_MAX;
        struct share line = {frame, is_line ? (uint32_t)number : 0};
        for (bool is_pair = pull_enter(pull, '['); is_pair && pull_item(pull);)
            line.cost = document_count(document, &file->doubt);
        TRY(pull_push(pull, &file->lines, line));
    }
    return NULL;
}

static quern_error *read_frame(struct document *document, struct stackprof *file)
{
    struct pull *pull = &document->pull;
    uint32_t id;
    TRY(find_frame(document, file, bytes_span(&pull->key), pull_place(pull), &id));
    file->frames.items[id].is_defined = true;
    for (bool is_open = document_enter(document, '{', &file->doubt);
         is_open && pull_member(pull);) {
        struct ruby_frame *frame = &file->frames.items[id];
        if (pull_key_is(pull, "name"))
            TRY(document_word(document, &frame->name));
        else if (pull_key_is(pull, "file"))
            TRY(document_word(document, &frame->file));
        else if (pull_key_is(pull, "samples"))
            frame->self = document_count(document, &file->doubt);
        else if (pull_key_is(pull, "total_samples"))
            frame->inclusive = document_count(document, &file->doubt);
        else if (pull_key_is(pull, "edges"))
            TRY(read_arcs(document, file, id));
        else if (pull_key_is(pull, "lines"))
            TRY(read_lines(document, file, id));
        else
            pull_skip(pull);
    }
    return NULL;
}

static quern_error *read_raw(struct document *document, struct stackprof *file)
{
    struct pull *pull = &document->pull;
    while (pull_item(pull)) {
        struct place start = pull_place(pull);
        struct run_of_samples run = {TREE_ROOT};
        for (int64_t left = document_count(document, &file->doubt);; left--) {
            if (!pull_item(pull)) {
                if (!pull->has_failed)
                    doubt_raise(&file->doubt, start, "'raw' ends within this stack");
                return NULL;
            }
            if (!left)
                break;
            struct place place = pull_place(pull);
            size_t known = tree_size(&file->paths);
            uint32_t frame;
            TRY(find_frame(document, file, pull_text(pull), place, &frame));
            TRY(tree_descend(&file->paths, &run.path, frame));
            pull->held += (tree_size(&file->paths) - known) * 3 * sizeof(struct tree_node);
        }
        run.count = document_count(document, &file->doubt);
        if (!pull->has_failed && !file->doubt.message)
            TRY(pull_push(pull, &file->runs, run));
    }
    return NULL;
}

static bool claims(struct document *document)
{
    struct pull *pull = &document->pull;
    return member_opens(pull, "frames", '{') || member_opens(pull, "raw", '[') ||
           member_opens(pull, "raw_timestamp_deltas", '[');
}

static quern_error *collect(struct document *document, void *records)
{
    struct stackprof *file = records;
    struct pull *pull = &document->pull;
    if (pull_key_is(pull, "frames")) {
        for (pull_open(pull, '{'); pull_member(pull);)
            TRY(read_frame(document, file));
        file->has_frames = true;
        file->has_all_frames = !pull->has_failed && !file->doubt.message;
        return NULL;
    }
    bool is_raw = pull_key_is(pull, "raw");
    file->has_raw |= is_raw;
    pull_open(pull, '[');
    if (is_raw)
        return read_raw(document, file);
    while (pull_item(pull)) {
        int64_t delta;
        if (!pull_try_number(pull, FROM_MICROSECONDS, &delta))
            continue;
        TRY(pull_push(pull, &file->deltas, MAX(delta, 0)));
    }
    return NULL;
}

static enum json_match match(const struct document *document, const void *records)
{
    return document->mode && ((const struct stackprof *)records)->has_frames ? MATCH_COMMON_KEY
                                                                             : MATCH_NONE;
}

static bool can_salvage(const void *records)
{
    return ((const struct stackprof *)records)->has_all_frames;
}

static quern_error *name_function(struct document *document, const struct ruby_frame *frame,
                                  struct function *function)
{
    struct span name = pool_get(&document->words, frame->name),
                path = pool_get(&document->words, frame->file);
    *function = (struct function){0};
    if (!frame->is_defined)
        return document_damage(document, frame->first_use, "'frames' lacks this id");
    TRY(build_text(document->profile, name.size ? name : SPAN("[unknown]"), &function->name));
    return build_text(document->profile, span_is(path, "<cfunc>") ? SPAN("") : path,
                      &function->file);
}

static quern_error *build_graph(struct document *document, struct stackprof *file)
{
    quern_profile *profile = document->profile;
    TRY(clock_stop(document->reading->clock, "it has no single samples; record with raw: true"));
    TRY(graph_begin(profile, "samples", "count"));
    for (size_t i = 0; i < file->frames.count; i++) {
        struct ruby_frame *frame = &file->frames.items[i];
        struct function function;
        size_t known = profile->functions.count;
        TRY(name_function(document, frame, &function));
        TRY(graph_add_function(profile, function, &frame->target));
        // Two ids of one function may be on one stack.
        profile->is_bound.items[frame->target] |= frame->target < known;
        TRY(graph_add_inclusive(profile, frame->target, frame->inclusive, 0));
    }
    for (size_t i = 0; i < file->lines.count; i++) {
        struct share line = file->lines.items[i];
        struct ruby_frame *frame = &file->frames.items[line.frame];
        int64_t cost = MIN(line.cost, frame->self);
        frame->self -= cost;
        TRY(graph_add_self(profile, frame->target, line.other, cost));
    }
    for (size_t i = 0; i < file->frames.count; i++)
        TRY(graph_add_self(profile, file->frames.items[i].target, 0, file->frames.items[i].self));
    for (size_t i = 0; i < file->arcs.count; i++) {
        struct share arc = file->arcs.items[i];
        TRY(graph_add_arc(profile,
                          (struct stated_arc){file->frames.items[arc.frame].target, 0,
                                              file->frames.items[arc.other].target, 0, arc.cost}));
    }
    return graph_end(profile, 0);
}

/// Sets `stacks[path]` for each path that a sample ends in or runs through.
static quern_error *build_paths(struct document *document, struct stackprof *file, uint32_t *stacks)
{
    for (size_t i = 0; i < file->runs.count; i++)
        for (uint32_t path = file->runs.items[i].path; path && !stacks[path];
             path = tree_at(&file->paths, path).parent)
            stacks[path] = NO_INDEX;
    for (uint32_t path = 1; path < tree_size(&file->paths); path++) {
        struct tree_node node = tree_at(&file->paths, path);
        struct ruby_frame *frame = &file->frames.items[node.key];
        struct function function;
        if (!stacks[path])
            continue;
        if (!frame->target) {
            TRY(name_function(document, frame, &function));
            TRY(document_location(document, function, 0, &frame->target));
            frame->target++;
        }
        stacks[path] = stacks[node.parent];
        TRY(tree_descend(&document->profile->stacks.tree, &stacks[path], frame->target - 1));
    }
    return NULL;
}

static quern_error *start_clock(struct document *document, const struct stackprof *file,
                                bool *has_times)
{
    struct clock *clock = document->reading->clock;
    int64_t samples = 0, end = 0;
    for (size_t i = 0; i < file->runs.count; i++)
        TRY(cost_add(&samples, file->runs.items[i].count));
    *has_times = samples && (uint64_t)samples == file->deltas.count;
    if (!*has_times)
        return clock_stop(clock, "its samples have no times");
    for (size_t i = 0; i < file->deltas.count; i++)
        TRY(cost_add(&end, file->deltas.items[i]));
    clock_reach(clock, end);
    return clock_begin(clock, 0, NANOSECONDS_PER_SECOND);
}

static quern_error *build_stacks(struct document *document, struct stackprof *file)
{
    SCOPED_ARENA(scratch);
    uint32_t *stacks;
    bool has_times;
    TRY(start_clock(document, file, &has_times));
    TRY(document_add_sampled_events(
        document, has_times && span_is(pool_get(&document->words, document->mode), "wall")));
    TRY(arena_new(&scratch, &stacks, tree_size(&file->paths)));
    TRY(build_paths(document, file, stacks));
    const int64_t *delta = file->deltas.items;
    int64_t time = 0;
    for (size_t i = 0; i < file->runs.count; i++) {
        struct run_of_samples run = file->runs.items[i];
        struct row row = {stacks[run.path]};
        struct location unknown = {0};
        if (row.stack == TREE_ROOT) {
            TRY(build_named_function(document->profile, SPAN("[unknown]"), &unknown.function));
            TRY(build_frame(document->profile, unknown, &row.stack));
        }
        if (!has_times)
            TRY(document_add_costs(document, row, (int64_t[MEASURES]){run.count}));
        for (; has_times && run.count--; delta++)
            TRY(document_add_sample(document, row, (int64_t[MEASURES]){1, *delta}, time += *delta));
    }
    return NULL;
}

static quern_error *build(struct document *document, void *records)
{
    struct stackprof *file = records;
    if (!file->has_all_frames)
        return document_check(document, file->doubt);
    TRY(reading_salvage(document->reading, document_check(document, file->doubt)));
    TRY(build_text(document->profile, SPAN("stackprof"), &document->profile->origin.creator));
    return (file->has_raw ? build_stacks : build_graph)(document, file);
}

const struct json_format stackprof_json = {
    claims, collect, match, can_salvage, build, release, sizeof(struct stackprof)};
