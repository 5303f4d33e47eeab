// Lines come out sorted bytewise without ever being held: a frame's own line and the group of
// lines below it are two entries among its siblings, and each group is contiguous.
#include "base/number.h"
#include "base/utf8.h"
#include "formats/folded/folded.h"
#include "formats/folded/scan.h"
#include "model/events.h"

struct entry {
    uint32_t node;
    bool is_group;
};

struct open_group {
    size_t first_entry, prefix_size;
};

struct line_costs {
    int64_t sides[2];
};

struct writer {
    const struct write_settings *settings;
    struct comparison comparison;
    int scale;
    struct arena arena;
    struct pool names;              ///< As written.
    struct tree tree;               ///< Keyed by name.
    ARRAY(struct line_costs) costs; ///< By node.
    struct tree_walk links;
    ARRAY(struct entry) entries; ///< Of all open groups, each group's next one last.
    ARRAY(struct open_group) groups;
    byte_array prefix;
};

static void writer_free(struct writer *writer)
{
    arena_free(&writer->arena);
    pool_free(&writer->names);
    tree_free(&writer->tree);
    array_free(&writer->costs);
    array_free(&writer->entries);
    array_free(&writer->groups);
    array_free(&writer->prefix);
}

/// Other tools cut at every ';', and no name may break a line.
static quern_error *append_safe_name(byte_array *text, struct span name)
{
    // Such a line would be a comment.
    if (span_is(name, "#") || span_starts_with(name, SPAN("# ")) ||
        span_starts_with(name, SPAN("#\t"))) {
        TRY(bytes_append(text, SPAN("#_")));
        name = span_from(name, MIN(name.size, 2));
    }
    TRY(array_reserve(text, text->count + 3 * name.size));
    while (name.size) {
        const char *start = name.data;
        uint32_t character = (unsigned char)*start < 0x80 ? (uint32_t)*start : utf8_take(&name);
        name = span_from(name, name.data == start);
        if (character == ';')
            text->items[text->count++] = ':';
        else if (character == '\r' || character == '\n')
            text->items[text->count++] = ' ';
        else if ((character < 0x20 && character != '\t') || character == 0x7f ||
                 character == STRAY_BYTE)
            TRY(bytes_append(text, SPAN(REPLACEMENT_TEXT)));
        else if (character < 0x80)
            text->items[text->count++] = *start;
        else
            TRY(bytes_append(text, span_between(start, name.data)));
    }
    return NULL;
}

static quern_error *merge_by_name(struct writer *writer, enum side_id side)
{
    const quern_profile *profile = writer->comparison.sides[side];
    const struct stacks *stacks = &profile->stacks;
    SCOPED_ARENA(scratch);
    SCOPED(array_free) byte_array text = {0};
    uint32_t *name_of, *node_of;
    TRY(arena_new(&scratch, &name_of, stacks->locations.count));
    for (size_t i = 0; i < stacks->locations.count; i++) {
        struct location location = stacks->locations.items[i];
        char suffix[] = {'_', '[', FRAME_SUFFIX_LETTERS[location.type], ']'};
        uint32_t function = comparison_function(&writer->comparison, side, location.function);
        text.count = 0;
        TRY(append_safe_name(&text, function_name(writer->comparison.sides[NEW], function)));
        if (writer->settings->frame_types && suffix[2] != ' ')
            TRY(bytes_append(&text, (struct span){suffix, sizeof suffix}));
        TRY(pool_intern(&writer->names, bytes_span(&text), &name_of[i]));
    }
    TRY(tree_graft(&writer->tree, &stacks->tree, name_of, &scratch, &node_of));
    TRY(array_resize(&writer->costs, tree_size(&writer->tree)));
    for (size_t row = 0; row < stacks->rows.count; row++)
        TRY(cost_add(&writer->costs.items[node_of[stacks->rows.items[row].stack]].sides[side],
                     row_costs(profile, row)[writer->settings->event]));
    return NULL;
}

static struct span entry_name(const struct writer *writer, struct entry entry)
{
    return pool_get(&writer->names, tree_at(&writer->tree, entry.node).key);
}

/// What follows the name: ";" or " count".
static struct numeral entry_tail(const struct writer *writer, struct entry entry)
{
    struct numeral tail = {";"};
    char *at = tail.text;
    const int64_t *costs = writer->costs.items[entry.node].sides;
    for (int side = writer->comparison.sides[BASE] ? BASE : NEW; side <= NEW && !entry.is_group;
         side++)
        at = stpcpy(stpcpy(at, " "), numeral_exact(costs[side], writer->scale).text);
    return tail;
}

/// Descending, since entries are taken from the end.
static int compare_entries(const void *a, const void *b, void *context)
{
    struct entry sides[] = {*(const struct entry *)b, *(const struct entry *)a};
    if (sides[0].node == sides[1].node)
        return ORDER(sides[0].is_group, sides[1].is_group);
    struct span names[] = {entry_name(context, sides[0]), entry_name(context, sides[1])};
    size_t shared = MIN(names[0].size, names[1].size);
    int order = memcmp(names[0].data, names[1].data, shared);
    if (order)
        return order;
    struct numeral tails[] = {entry_tail(context, sides[0]), entry_tail(context, sides[1])};
    for (size_t at = shared;; at++) {
        unsigned char bytes[2];
        for (size_t side = 0; side < 2; side++)
            bytes[side] =
                (unsigned char)(at < names[side].size ? names[side].data[at]
                                                      : tails[side].text[at - names[side].size]);
        if (bytes[0] != bytes[1] || !bytes[0])
            return ORDER(bytes[0], bytes[1]);
    }
}

static quern_error *open_group(struct writer *writer, uint32_t node)
{
    size_t first = writer->entries.count;
    for (uint32_t child = writer->links.first_child[node]; child;
         child = writer->links.next_sibling[child]) {
        if (writer->links.first_child[child])
            TRY(array_push(&writer->entries, (struct entry){child, true}));
        if (!costs_are_zero(writer->costs.items[child].sides, 2))
            TRY(array_push(&writer->entries, (struct entry){child, false}));
    }
    if (writer->entries.count > first)
        sort_items(writer->entries.items + first, writer->entries.count - first,
                   sizeof(struct entry), compare_entries, writer);
    return array_push(&writer->groups, (struct open_group){first, writer->prefix.count});
}

quern_error *folded_write(quern_profile *profile, const struct write_settings *settings,
                          struct output *output)
{
    SCOPED(writer_free)
    struct writer writer = {
        settings, settings->comparison ? *settings->comparison : comparison_without_base(profile),
        profile->events.items[settings->event].scale};
    TRY(merge_by_name(&writer, NEW));
    if (settings->comparison)
        TRY(merge_by_name(&writer, BASE));
    TRY(tree_walk_start(&writer.links, &writer.tree, &writer.arena));
    TRY(open_group(&writer, TREE_ROOT));
    uint64_t negatives = 0, lines = 0;
    bool looks_like_two_columns = !settings->comparison;
    while (writer.groups.count && !output->fault) {
        struct open_group group = array_last(&writer.groups);
        if (writer.entries.count == group.first_entry) {
            writer.groups.count--;
            continue;
        }
        struct entry entry = writer.entries.items[--writer.entries.count];
        writer.prefix.count = group.prefix_size;
        TRY(bytes_append(&writer.prefix, entry_name(&writer, entry)));
        if (entry.is_group) {
            TRY(array_push(&writer.prefix, ';'));
            TRY(open_group(&writer, entry.node));
            continue;
        }
        const int64_t *costs = writer.costs.items[entry.node].sides;
        negatives += costs[BASE] < 0 || costs[NEW] < 0;
        if (writer.prefix.count > MAX_TEXT_SIZE - sizeof(struct numeral))
            return error_new("a stack takes more than the %d GiB that quern reads on one line; "
                             "choose another format",
                             MAX_TEXT_SIZE >> 30);
        lines++;
        looks_like_two_columns =
            looks_like_two_columns && ends_in_count(span_trim_start(bytes_span(&writer.prefix)));
        output_span(output, bytes_span(&writer.prefix));
        output_text(output, entry_tail(&writer, entry).text);
        output_char(output, '\n');
    }
    if (lines && looks_like_two_columns)
        TRY(note(&profile->warnings, "every stack ends in a number, which looks like a second "
                                     "count; read this file with --columns 1"));
    return warn(&profile->warnings, negatives,
                "folded stacks cannot hold negative costs; they are written with a sign, and "
                "readers skip those lines");
}
