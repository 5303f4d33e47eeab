// Turns V8's nodes and samples into stacks and costs.
#include "base/number.h"
#include "formats/v8/file_url.h"
#include "formats/v8/timed_samples.h"
#include "formats/v8/v8.h"

static quern_error *name_node(quern_profile *profile, struct call_node *node, byte_array *text)
{
    node->is_root = span_is(profile_text(profile, node->function.name), "(root)");
    if (node->function.name)
        return NULL;
    struct span url = profile_text(profile, node->function.file);
    const char *slash = span_find_last(url, '/');
    text->count = 0;
    TRY(bytes_append(text, url.size ? SPAN("(anonymous ") : SPAN("(anonymous")));
    TRY(bytes_append(text, slash ? span_between(slash + 1, span_end(url)) : url));
    if (url.size && node->line) {
        TRY(array_push(text, ':'));
        TRY(bytes_append(text, span_of(numeral_exact(node->line, 0).text)));
    }
    TRY(array_push(text, ')'));
    return build_text(profile, bytes_span(text), &node->function.name);
}

/// A path, unlike a URL, leads to the source.
static quern_error *find_file(quern_profile *profile, struct call_node *node, byte_array *text)
{
    struct span url = profile_text(profile, node->function.file);
    if (!is_file_url(url))
        return NULL;
    TRY(file_url_path(url, text));
    return build_text(profile, bytes_span(text), &node->function.file);
}

struct first_seen {
    uint32_t line, column;
    bool has_namesake;
};

struct namesakes {
    DENSE_SET(struct function) functions;
    ARRAY(struct first_seen) seen;
};

static void namesakes_free(struct namesakes *namesakes)
{
    dense_set_free(&namesakes->functions);
    array_free(&namesakes->seen);
}

static quern_error *note_function(struct namesakes *namesakes, struct call_node *node)
{
    uint32_t id;
    TRY(dense_set_intern(&namesakes->functions, &node->function, &id));
    if (id == namesakes->seen.count)
        return array_push(&namesakes->seen, (struct first_seen){node->line, node->column, false});
    struct first_seen *seen = &namesakes->seen.items[id];
    seen->has_namesake |= seen->line != node->line || seen->column != node->column;
    return NULL;
}

/// A function has no line of its own, so namesakes in one script get "LINE:COLUMN" as an object.
static quern_error *set_apart(quern_profile *profile, const struct namesakes *namesakes,
                              struct call_node *node)
{
    if (!namesakes->seen.items[dense_set_find(&namesakes->functions, &node->function)].has_namesake)
        return NULL;
    char text[48], *end = put_u64(text, node->line);
    *end++ = ':';
    return build_text(profile, span_between(text, put_u64(end, node->column)),
                      &node->function.object);
}

static quern_error *prepare_nodes(struct document *document, struct v8_profile *profiles,
                                  size_t count)
{
    SCOPED(namesakes_free) struct namesakes namesakes = {0};
    SCOPED(array_free) byte_array text = {0};
    for (size_t i = 0; i < count; i++) {
        struct node_table *table = &profiles[i].table;
        TRY(nodes_link(document, table));
        for (size_t node = 0; node < table->nodes.count; node++) {
            TRY(name_node(document->profile, &table->nodes.items[node], &text));
            TRY(find_file(document->profile, &table->nodes.items[node], &text));
            TRY(note_function(&namesakes, &table->nodes.items[node]));
        }
    }
    for (size_t i = 0; i < count; i++)
        for (size_t node = 0; node < profiles[i].table.nodes.count; node++)
            TRY(set_apart(document->profile, &namesakes, &profiles[i].table.nodes.items[node]));
    return NULL;
}

static bool is_old(const struct v8_profile *v8)
{
    return v8->has_head && !v8->has_nodes;
}

static cost_array *times_of(struct v8_profile *v8)
{
    return is_old(v8) ? &v8->timestamps : &v8->deltas;
}

/// Leaves `*time` as it is if the word is absent.
static quern_error *parse_bound(const struct document *document, const struct v8_profile *v8,
                                uint32_t word, int64_t *time)
{
    struct span text = pool_get(&document->words, word);
    return !word || scaled_number(text, is_old(v8) ? FROM_SECONDS : FROM_MICROSECONDS, time)
               ? NULL
               : error_damage("startTime or endTime is no number that fits 64 bits");
}

/// Turns their ids into nodes. Drops the samples from the first damaged one on, and with them the
/// end.
static quern_error *check_samples(struct document *document, struct v8_profile *v8, int64_t *end)
{
    cost_array *times = times_of(v8);
    size_t count = v8->samples.count, sound = 0;
    if (is_old(v8) && times->count == count + 1)
        *end = times->items[--times->count];
    for (; sound < count; sound++) {
        v8->samples.items[sound] = nodes_find(&v8->table, v8->samples.items[sound]);
        if (v8->samples.items[sound] == NO_INDEX && !v8->table.may_lack_nodes)
            break;
    }
    if (sound < count)
        TRY(reading_salvage(document->reading,
                            document_damage(document, v8->samples_place,
                                            "sample %zu has an unknown node id", sound + 1)));
    if (times->count && times->count != count && !document->is_cut)
        TRY(reading_salvage(document->reading,
                            document_damage(document, v8->samples_place,
                                            "there are %zu samples, but %zu times", count,
                                            times->count)));
    v8->samples.count = times->count ? MIN(sound, times->count) : sound;
    if (v8->samples.count < MAX(count, times->count))
        *end = NO_TIME;
    for (size_t i = 0; i < v8->samples.count && v8->table.may_lack_nodes; i++)
        v8->table.lost += v8->samples.items[i] == NO_INDEX;
    return NULL;
}

/// Takes the profile's samples and their times.
static quern_error *add_samples(struct document *document, struct v8_profile *v8, int64_t time,
                                int64_t end)
{
    SCOPED(timed_samples_free) struct timed_samples samples = {v8->samples, *times_of(v8)};
    v8->samples = (index_array){0};
    *times_of(v8) = (cost_array){0};
    for (size_t i = 0; i < samples.nodes.count && !is_old(v8); i++) {
        TRY(cost_add(&time, samples.times.items[i]));
        samples.times.items[i] = time;
    }
    return add_timed_samples(document, &v8->table, v8->labels, &samples, end);
}

/// Returns how many samples have no node.
static int64_t count_hits(struct v8_profile *v8)
{
    int64_t unknown = 0;
    for (size_t i = 0; i < v8->table.nodes.count; i++)
        v8->table.nodes.items[i].hits = 0;
    for (size_t i = 0; i < v8->samples.count; i++) {
        uint32_t node = v8->samples.items[i];
        ++*(node == NO_INDEX ? &unknown : &v8->table.nodes.items[node].hits);
    }
    return unknown;
}

/// Without times, every hit gets an equal share of the whole duration.
static quern_error *add_hits(struct document *document, struct v8_profile *v8, int64_t unknown,
                             int64_t duration)
{
    size_t count = v8->table.nodes.count;
    int64_t all = unknown;
    for (size_t i = 0; i < count; i++)
        TRY(cost_add(&all, v8->table.nodes.items[i].hits));
    for (uint32_t i = 0; i <= count && all; i++) {
        int64_t hits = i < count ? v8->table.nodes.items[i].hits : unknown;
        int64_t costs[MEASURES] = {hits, (int64_t)((int128)hits * duration / all)};
        TRY(nodes_add_costs(document, &v8->table, i < count ? i : NO_INDEX, v8->labels, costs));
    }
    return NULL;
}

struct bounds {
    int64_t start, end;
    bool has_samples, has_times;
};

static quern_error *find_bounds(struct document *document, struct v8_profile *v8,
                                struct bounds *bounds)
{
    *bounds = (struct bounds){v8->first_chunk, NO_TIME, v8->samples.count > 0};
    TRY(parse_bound(document, v8, v8->start, &bounds->start));
    TRY(parse_bound(document, v8, v8->end, &bounds->end));
    if (bounds->has_samples)
        TRY(check_samples(document, v8, &bounds->end));
    bounds->has_times = bounds->has_samples && times_of(v8)->count;
    return NULL;
}

static bool has_hits(const struct v8_profile *v8)
{
    for (size_t i = 0; i < v8->table.nodes.count; i++)
        if (v8->table.nodes.items[i].hits)
            return true;
    return false;
}

/// All profiles share one clock. The old layout's startTime may be whole seconds, and is not used.
static quern_error *begin_clock(struct clock *clock, const struct v8_profile *profiles,
                                const struct bounds *bounds, size_t count)
{
    int128 start = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct v8_profile *v8 = &profiles[i];
        if (!bounds[i].has_times && (bounds[i].has_samples || has_hits(v8)))
            return clock_stop(clock, "this V8 profile has no times for its samples");
        int128 time = bounds[i].start;
        for (size_t sample = 0; sample < v8->samples.count; sample++) {
            time = is_old(v8) ? v8->timestamps.items[sample] : time + v8->deltas.items[sample];
            start = is_old(v8) ? MIN(start, time) : start;
            clock_reach(clock, time);
        }
        start = is_old(v8) ? start : MIN(start, bounds[i].start);
        clock_reach(clock, bounds[i].end);
    }
    return clock_begin(clock, start, NANOSECONDS_PER_SECOND);
}

static quern_error *add_profile(struct document *document, struct v8_profile *v8,
                                struct bounds bounds)
{
    int64_t duration;
    if (bounds.has_times)
        return add_samples(document, v8, bounds.start, bounds.end);
    TRY(time_between(bounds.start, MAX(bounds.start, bounds.end), &duration));
    return add_hits(document, v8, bounds.has_samples ? count_hits(v8) : 0, duration);
}

quern_error *v8_build_cpu(struct document *document, struct v8_profile *profiles, size_t count)
{
    TRY(prepare_nodes(document, profiles, count));
    // Samples that were cut off from their times would share out a duration that is not theirs.
    bool has_time = !document->is_cut;
    for (size_t i = 0; i < count; i++)
        has_time |= times_of(&profiles[i])->count > 0;
    TRY(document_add_sampled_events(document, has_time));
    SCOPED_ARENA(scratch);
    struct bounds *bounds;
    TRY(arena_new(&scratch, &bounds, count));
    for (size_t i = 0; i < count; i++)
        TRY(find_bounds(document, &profiles[i], &bounds[i]));
    if (clock_is_wanted(document->reading->clock))
        TRY(begin_clock(document->reading->clock, profiles, bounds, count));
    uint64_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(add_profile(document, &profiles[i], bounds[i]));
        TRY(nodes_share_costs(document, &profiles[i].table, profiles[i].labels));
        lost += profiles[i].table.lost;
    }
    return warn(
        &document->profile->warnings, lost > 0,
        "%s: the trace has lost chunks of its profile; the missing frames show as [unknown]",
        document->reading->input->name);
}

quern_error *v8_build_heap(struct document *document, struct v8_profile *v8)
{
    TRY(clock_stop(document->reading->clock, "a heap profile of V8 has no time"));
    TRY(prepare_nodes(document, v8, 1));
    document->has[MEASURE_BYTES] = true;
    TRY(document_add_events(document));
    for (uint32_t i = 0; i < v8->table.nodes.count; i++) {
        int64_t costs[MEASURES] = {[MEASURE_BYTES] = v8->table.nodes.items[i].bytes};
        TRY(nodes_add_costs(document, &v8->table, i, v8->labels, costs));
    }
    return nodes_share_costs(document, &v8->table, v8->labels);
}
