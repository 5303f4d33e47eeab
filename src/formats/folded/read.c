// Only the end of a file tells whether it has two columns. So every line is read as if it had
// one, into a tree of frames as they are written, and the first column stays in the leaf's text.
#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "base/workers.h"
#include "formats/folded/folded.h"
#include "formats/folded/scan.h"
#include "io/pieces.h"
#include "model/builder.h"
#include "model/events.h"

#define LARGEST_COUNT ((int128)INT64_MAX * 1000000000)

struct ending {
    int128 count;
    uint64_t lines;
};

enum { SAMPLES, BASELINE };
/// Large, since the first line of a piece shares nothing with the one before.
enum { PIECE_SIZE = 256 << 10 };

struct scanner {
    struct pool texts;
    struct worker_gap gap;
};

struct reader {
    const struct reading *reading;
    struct folded_scan scans[MAX_WORKERS];
    struct scanner scanners[MAX_WORKERS];
    index_array ids[MAX_WORKERS]; ///< By scanner and its text: the same in `texts`.
    struct pool texts;
    struct tree tree;      ///< Keyed by text.
    index_array path;      ///< The nodes of the last line.
    index_array ending_of; ///< By node: its place in `endings` plus one.
    ARRAY(struct ending) endings;
    uint64_t lines, good_lines, bad_lines, first_bad_line;
    uint64_t frames, frames_with_source; ///< Distinct ones.
    bool has_one_column, has_separator;
    int128 sums[2];
    int decimals[2];
};

static void scan_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    folded_scan_piece(&reader->scans[worker], &reader->scanners[piece->scanner].texts, piece->text);
}

static quern_error *add_line(struct reader *reader, const struct folded_line *line,
                             const uint32_t *frames, const uint32_t *ids)
{
    reader->path.count = line->shared;
    uint32_t node = line->shared ? array_last(&reader->path) : TREE_ROOT;
    for (uint32_t i = 0; i < line->fresh; i++) {
        TRY(tree_descend(&reader->tree, &node, ids[frames[i]]));
        TRY(array_push(&reader->path, node));
    }
    if (line->count > LARGEST_COUNT)
        return error_new("the count does not fit in 64 bits; write the counts in a coarser unit");
    if ((reader->sums[SAMPLES] += line->count) > LARGEST_COUNT)
        return error_overflow();
    TRY(array_resize(&reader->ending_of, tree_size(&reader->tree)));
    if (!reader->ending_of.items[node]) {
        TRY(array_push(&reader->endings, (struct ending){0}));
        reader->ending_of.items[node] = (uint32_t)reader->endings.count;
    }
    struct ending *ending = &reader->endings.items[reader->ending_of.items[node] - 1];
    ending->count += line->count;
    ending->lines++;
    return NULL;
}

static quern_error *join_step(void *context, size_t worker, const struct piece *piece)
{
    struct reader *reader = context;
    struct folded_scan *scan = &reader->scans[worker];
    quern_error *failure = scan->error;
    scan->error = NULL;
    TRY(failure);
    index_array *ids = &reader->ids[piece->scanner];
    size_t known = MAX(ids->count, 1);
    TRY(array_resize(ids, known + scan->new_texts.count));
    TRY(pool_intern_all(&reader->texts, scan->new_texts.items, scan->new_texts.count,
                        ids->items + known));
    for (size_t i = 0, first = 0; i < scan->lines.count; first += scan->lines.items[i++].fresh) {
        quern_error *error =
            add_line(reader, &scan->lines.items[i],
                     first ? scan->frames.items + first : scan->frames.items, ids->items);
        TRY(input_error_at_line(reader->reading->input, reader->lines + scan->lines.items[i].number,
                                error));
    }
    if (scan->bad_lines && !reader->bad_lines)
        reader->first_bad_line = reader->lines + scan->first_bad_line;
    reader->lines += scan->line_count;
    reader->good_lines += scan->lines.count;
    reader->bad_lines += scan->bad_lines;
    reader->has_one_column |= scan->has_one_column;
    reader->has_separator |= scan->has_separator;
    reader->decimals[SAMPLES] = MAX(reader->decimals[SAMPLES], scan->decimals);
    // The scanners have the texts too, and the profile will have both them and the tree.
    return reading_check_held(reader->reading,
                              2 * (pool_bytes(&reader->texts) + set_bytes(&reader->tree.branches)) +
                                  array_bytes(&reader->ending_of) + array_bytes(&reader->endings));
}

static bool is_mostly_folded(const struct reader *reader)
{
    return reader->good_lines && reader->bad_lines <= reader->good_lines &&
           (!reader->bad_lines || reader->has_separator);
}

static quern_error *check_lines(const struct reader *reader)
{
    bool wants_two = reader->reading->settings->columns == 2;
    if (!is_mostly_folded(reader))
        return wants_two ? error_new("its lines do not end in two counts; leave out --columns 2")
                         : error_unknown_format();
    return warn(&reader->reading->profile->warnings, reader->bad_lines,
                "%s:%" PRIu64 ": skipped a line that does not end in %s of 0 or more",
                reader->reading->input->name, reader->first_bad_line,
                wants_two ? "two counts" : "a count");
}

/// py-spy ends a frame in " (FILE:LINE)", and rbspy in " - FILE:LINE".
static bool take_source(struct span *name, struct span *file, uint32_t *line)
{
    struct span rest = *name;
    bool is_grouped = span_take_last_group(&rest, file);
    const char *dash = is_grouped ? NULL : span_search(rest, SPAN(" - "));
    if (dash) {
        *file = span_between(dash + strlen(" - "), span_end(rest));
        rest = span_between(rest.data, dash);
    }
    if (!(is_grouped || dash) || !rest.size || !span_take_last_number(file, ":", "", line))
        return false;
    *name = rest;
    return true;
}

static quern_error *name_frame(struct reader *reader, struct span name, struct location *location)
{
    quern_profile *profile = reader->reading->profile;
    struct function function = {0};
    struct span bare = name, file;
    uint32_t line;
    bool has_source = take_source(&bare, &file, &line);
    reader->frames++;
    reader->frames_with_source += has_source;
    if (has_source && reader->reading->settings->splits_sources) {
        name = bare;
        location->line = line;
        TRY(build_text(profile, file, &function.file));
        location->file = function.file;
    }
    TRY(build_text(profile, name, &function.name));
    return build_function(profile, function, &location->function);
}

static quern_error *offer_source_style(const struct reader *reader)
{
    return reader->reading->settings->splits_sources ||
                   2 * reader->frames_with_source <= reader->frames
               ? NULL
               : note(&reader->reading->profile->warnings,
                      "%s: its frames end in a file and a line, so one function shows as several; "
                      "--name-style source splits them",
                      reader->reading->input->name);
}

static bool is_control(char byte)
{
    return (((unsigned char)byte < ' ') & (byte != '\t')) | (byte == 0x7f);
}

/// If the text has any, points it at a copy in `room`.
static quern_error *replace_controls(struct span *text, byte_array *room)
{
    unsigned char has_any = 0;
    for (size_t i = 0; i < text->size; i++)
        has_any |= is_control(text->data[i]);
    if (!has_any)
        return NULL;
    for (size_t i = 0; i < text->size; i++)
        TRY(is_control(text->data[i]) ? bytes_append(room, SPAN(REPLACEMENT_TEXT))
                                      : array_push(room, text->data[i]));
    *text = bytes_span(room);
    return NULL;
}

/// Sets `*location` to NO_INDEX for empty text.
static quern_error *locate(struct reader *reader, struct span text, uint32_t *location)
{
    *location = NO_INDEX;
    if (!text.size)
        return NULL;
    struct location found = {0};
    enum { LETTER_AT = 2, BRACKET_AT, SUFFIX_SIZE }; // As in "_[j]".
    struct span suffix = span_from(text, text.size - MIN(text.size, SUFFIX_SIZE));
    const char *letter = text.size > SUFFIX_SIZE && suffix.data[LETTER_AT] != ' '
                             ? span_find(SPAN(FRAME_SUFFIX_LETTERS), suffix.data[LETTER_AT])
                             : NULL;
    if (letter && span_starts_with(suffix, SPAN("_[")) && suffix.data[BRACKET_AT] == ']') {
        found.type = (enum frame_type)strcspn(FRAME_SUFFIX_LETTERS, (char[]){*letter, 0});
        text.size -= SUFFIX_SIZE;
    }
    SCOPED(array_free) byte_array room = {0};
    TRY(replace_controls(&text, &room));
    TRY(name_frame(reader, text, &found));
    return build_location(reader->reading->profile, found, location);
}

/// Takes the first column, if there is one, off the text of a node where lines end.
static struct span leaf_text(const struct reader *reader, uint32_t node, int128 *baseline)
{
    struct span text =
        node == TREE_ROOT ? SPAN("") : pool_get(&reader->texts, tree_at(&reader->tree, node).key);
    *baseline = 0;
    if (!reader->has_one_column)
        span_take_last_decimal(&text, COUNT_DECIMALS, baseline);
    return text;
}

static const struct ending *ending_at(const struct reader *reader, uint32_t node)
{
    uint32_t place = reader->ending_of.items[node];
    return place ? &reader->endings.items[place - 1] : NULL;
}

static quern_error *sum_baseline(struct reader *reader)
{
    for (uint32_t node = 1; node < tree_size(&reader->tree); node++) {
        int128 count;
        if (!ending_at(reader, node))
            continue;
        leaf_text(reader, node, &count);
        reader->decimals[BASELINE] = MAX(reader->decimals[BASELINE], count_decimals(count));
        if (__builtin_mul_overflow(count, ending_at(reader, node)->lines, &count) ||
            count > LARGEST_COUNT || (reader->sums[BASELINE] += count) > LARGEST_COUNT)
            return error_overflow();
    }
    return NULL;
}

/// Whether two lines have the same text before their two counts.
static quern_error *find_repeated_stack(const struct reader *reader, bool *is_found)
{
    SCOPED(pool_free) struct pool leaves = {0};
    SCOPED_SET(struct tree_node) stacks = {0};
    *is_found = false;
    for (uint32_t node = 1; node < tree_size(&reader->tree) && !*is_found; node++) {
        if (!ending_at(reader, node))
            continue;
        int128 baseline;
        struct tree_node stack = tree_at(&reader->tree, node);
        uint32_t place, known = (uint32_t)stacks.count;
        TRY(pool_intern(&leaves, leaf_text(reader, node, &baseline), &stack.key));
        TRY(set_intern(&stacks, &stack, &place));
        *is_found = place < known || ending_at(reader, node)->lines > 1;
    }
    return NULL;
}

/// A comparison lists each stack once, whereas "thread 7001 12" and "thread 7002 30" seem to
/// repeat.
static quern_error *tell_of_two_columns(const struct reader *reader)
{
    struct warnings *warnings = &reader->reading->profile->warnings;
    const char *name = reader->reading->input->name;
    bool has_repeat;
    TRY(find_repeated_stack(reader, &has_repeat));
    if (has_repeat)
        return warn(warnings, 1,
                    "%s: read as two columns of counts, but a stack then comes twice; if the first "
                    "number is part of a name, such as a thread's id, give --columns 1",
                    name);
    return note(warnings,
                "%s: read as two columns of counts, " FOLDED_BASE_EVENT
                " and %s; if the first number is part of a name, give --columns 1",
                name, event_name(reader->reading->profile, SAMPLES).data);
}

static quern_error *add_event(struct reader *reader, size_t column)
{
    quern_profile *profile = reader->reading->profile;
    struct span unit = span_of(reader->reading->settings->folded_event),
                name = unit.size ? span_take_until(&unit, ':') : SPAN(FOLDED_EVENT);
    uint32_t event;
    TRY(event_intern(profile, column == BASELINE ? SPAN(FOLDED_BASE_EVENT) : name,
                     unit.size ? unit.data : NULL, &event));
    int scale = reader->decimals[column];
    // Each row may be rounded up.
    while (scale &&
           reader->sums[column] / power_of_ten(COUNT_DECIMALS - scale) + reader->endings.count >
               INT64_MAX)
        scale--;
    profile->events.items[event].scale = scale;
    return warn(&profile->warnings, scale < reader->decimals[column],
                "%s: the counts are rounded to %d decimals, so that their sum fits in 64 bits",
                reader->reading->input->name, scale);
}

static quern_error *add_row(struct reader *reader, uint32_t node, uint32_t stack, bool is_distinct)
{
    quern_profile *profile = reader->reading->profile;
    const struct ending *ending = ending_at(reader, node);
    int128 counts[2] = {[SAMPLES] = ending->count};
    uint32_t location;
    struct span text = leaf_text(reader, node, &counts[BASELINE]);
    counts[BASELINE] *= ending->lines;
    if (!counts[SAMPLES] && !counts[BASELINE])
        return NULL;
    TRY(locate(reader, reader->has_one_column ? SPAN("") : text, &location));
    if (location == NO_INDEX && stack == TREE_ROOT)
        TRY(locate(reader, SPAN("[unknown]"), &location));
    if (location != NO_INDEX)
        TRY(tree_descend(&profile->stacks.tree, &stack, location));
    int64_t costs[2];
    for (size_t event = 0; event < event_count(profile); event++) {
        int64_t unit = power_of_ten(COUNT_DECIMALS - profile->events.items[event].scale);
        int128 count = counts[event] + unit / 2;
        costs[event] = count <= INT64_MAX ? (int64_t)count / unit : (int64_t)(count / unit);
    }
    return is_distinct ? build_distinct_sample(profile, stack, costs, 0)
                       : build_sample(profile, &(struct sample){stack, .costs = costs}, NULL);
}

/// Marks the nodes that lie on a stack with a cost. With two columns a leaf is not a frame yet.
static void mark_frames(const struct reader *reader, bool *is_frame)
{
    for (uint32_t node = (uint32_t)tree_size(&reader->tree) - 1; node != TREE_ROOT; node--) {
        const struct ending *ending = ending_at(reader, node);
        int128 baseline = 0;
        if (ending && !reader->has_one_column)
            leaf_text(reader, node, &baseline);
        bool has_cost = ending && (ending->count || baseline);
        is_frame[tree_at(&reader->tree, node).parent] |= has_cost || is_frame[node];
        is_frame[node] |= has_cost && reader->has_one_column;
    }
}

static quern_error *build_stacks(struct reader *reader)
{
    quern_profile *profile = reader->reading->profile;
    size_t size = tree_size(&reader->tree);
    SCOPED_ARENA(scratch);
    uint32_t *location_of, *stack_of;
    bool *is_frame;
    TRY(arena_new_indexes(&scratch, &location_of, pool_count(&reader->texts)));
    TRY(arena_new(&scratch, &stack_of, size));
    TRY(arena_new(&scratch, &is_frame, size));
    mark_frames(reader, is_frame);
    set_drop_index(&reader->tree.branches);
    TRY(array_reserve(&profile->stacks.tree.branches, size));
    TRY(build_room_for_rows(profile, reader->endings.count));
    // While each text has a location of its own, each node is a new stack, and needs no search.
    bool is_distinct = reader->has_one_column && !reader->reading->settings->portable;
    for (uint32_t node = 0; node < size; node++) {
        struct tree_node branch = node ? tree_at(&reader->tree, node) : (struct tree_node){0};
        stack_of[node] = stack_of[branch.parent];
        is_distinct &= !node || branch.key;
        if (is_frame[node] && branch.key) {
            uint32_t *location = &location_of[branch.key];
            size_t known = profile->stacks.locations.count;
            if (*location == NO_INDEX) {
                TRY(locate(reader, pool_get(&reader->texts, branch.key), location));
                is_distinct &= *location == known;
            }
            struct tree *stacks = &profile->stacks.tree;
            TRY(is_distinct ? tree_append(stacks, &stack_of[node], *location)
                            : tree_descend(stacks, &stack_of[node], *location));
        }
        if (ending_at(reader, node))
            TRY(add_row(reader, node, stack_of[reader->has_one_column ? node : branch.parent],
                        is_distinct));
    }
    return NULL;
}

static quern_error *read_all(struct reader *reader)
{
    static const struct piece_steps steps = {scan_step, join_step, .spare_workers = 2};
    const struct reading *reading = reader->reading;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        reader->scans[i] = (struct folded_scan){reading->input, reading->settings->columns};
    size_t piece_size = reading->settings->piece_size;
    quern_error *error = pieces_run(reading->input, &steps, reader, reading->workers,
                                    piece_size ? piece_size : PIECE_SIZE);
    TRY(reading_salvage_if(reading, is_mostly_folded(reader), error));
    TRY(check_lines(reader));
    reading->profile->shape = SHAPE_STACKS;
    TRY(add_event(reader, SAMPLES));
    if (!reader->has_one_column) {
        TRY(sum_baseline(reader));
        TRY(add_event(reader, BASELINE));
        TRY(reading->settings->columns ? NULL : tell_of_two_columns(reader));
    }
    TRY(build_stacks(reader));
    return offer_source_style(reader);
}

/// Only to refuse a bad name before anything is read.
static quern_error *begin(const struct read_settings *settings, void **shared)
{
    (void)shared;
    const char *text = settings->folded_event;
    struct span unit = span_of(text), name = span_take_until(&unit, ':');
    return text && (!name.size || span_is(name, FOLDED_BASE_EVENT) || strpbrk(text, " \t\r\n,="))
               ? error_usage("the event of folded stacks is NAME or NAME:UNIT, as in "
                             "alloc-bytes:bytes or time:us, and not '%s'",
                             text)
               : NULL;
}

const struct format_hooks folded_hooks = {begin};

bool folded_detect(struct input *input)
{
    return !span_find(span_first(input_peek(input, 4), 4), '\0');
}

quern_error *folded_read(const struct reading *reading)
{
    TRY(input_check_line_ends(reading->input));
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return error_no_memory();
    reader->reading = reading;
    quern_error *error = read_all(reader);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        folded_scan_free(&reader->scans[i]);
        pool_free(&reader->scanners[i].texts);
        array_free(&reader->ids[i]);
    }
    pool_free(&reader->texts);
    tree_free(&reader->tree);
    array_free(&reader->path);
    array_free(&reader->ending_of);
    array_free(&reader->endings);
    free(reader);
    return error;
}

bool folded_holds_comparison(const quern_profile *profile)
{
    return profile->shape == SHAPE_STACKS && event_count(profile) == 2 && !profile->default_event &&
           span_is(event_name(profile, 1), FOLDED_BASE_EVENT);
}
