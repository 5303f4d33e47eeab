// Callgrind in quern's dialect, which docs/formats.md describes.
#include <inttypes.h>

#include "base/number.h"
#include "formats/callgrind/callgrind.h"
#include "formats/callgrind/scan.h"
#include "formats/callgrind/write_order.h"
#include "formats/callgrind/write_text.h"
#include "formats/remarks.h"
#include "model/events.h"
#include "model/inclusive.h"

/// Ids count from 1 in order of first use; 0 means not defined yet.
struct ids {
    uint32_t *of_item;
    uint32_t count;
};

struct writer {
    const quern_profile *profile;
    struct output *output;
    struct arena arena;
    struct write_order order;
    struct group_costs implied; ///< What a reader would compute from the graph.
    struct ids objects, files, functions;
    struct span *texts; ///< By rank, as written.
    unsigned columns;
    size_t width;
    uint32_t line_file;
};

static void writer_free(struct writer *writer)
{
    arena_free(&writer->arena);
}

/// Writes "key=(id)", and returns whether the id is new and so needs its name.
static bool write_id(struct writer *writer, const char *key, struct ids *ids, uint32_t item)
{
    bool is_new = !ids->of_item[item];
    if (is_new)
        ids->of_item[item] = ++ids->count;
    output_text(writer->output, key);
    output_text(writer->output, "=(");
    output_u64(writer->output, ids->of_item[item]);
    output_text(writer->output, is_new ? ") " : ")");
    return is_new;
}

/// For a name that had to be changed to fit on its line.
static void write_spelling(const struct writer *writer, uint32_t rank)
{
    const struct pool *strings = &writer->profile->strings;
    struct span written = writer->texts[rank];
    if (!rank || span_equals(written, pool_get(strings, writer->order.string_of_rank[rank])) ||
        pool_find(strings, written) != NO_INDEX)
        return;
    output_text(writer->output, "# spelling: ");
    remark_put_word(writer->output, written);
    output_char(writer->output, ' ');
    remark_put_word(writer->output, pool_get(strings, writer->order.string_of_rank[rank]));
    output_char(writer->output, '\n');
}

static void write_path(struct writer *writer, const char *key, struct ids *ids, uint32_t rank)
{
    bool is_new = write_id(writer, key, ids, rank);
    output_span(writer->output, is_new ? writer->texts[rank] : SPAN(""));
    output_char(writer->output, '\n');
    if (is_new)
        write_spelling(writer, rank);
}

static struct span string_text(const struct writer *writer, uint32_t string)
{
    return writer->texts[writer->order.rank_of_string[string]];
}

/// What the block's name and file do not tell of the node whose id was just defined.
static void describe_node(const struct writer *writer, const struct block *block)
{
    struct output *output = writer->output;
    struct function function = writer->profile->functions.items[block->node.function];
    if (block->file && !function.file) {
        output_format(output, "# unfiled: %" PRIu32, writer->functions.count);
        if (writer->order.rank_of_string[block->node.file] != block->file) {
            output_char(output, ' ');
            remark_put_word(output, profile_text(writer->profile, block->node.file));
        }
        output_char(output, '\n');
    }
    if (block->node.is_inlined)
        output_format(output, "# inlined: %" PRIu32 "\n", writer->functions.count);
    write_spelling(writer, writer->order.rank_of_string[function.name]);
}

static void write_function(struct writer *writer, const char *key, uint32_t id)
{
    struct output *output = writer->output;
    if (!write_id(writer, key, &writer->functions, id)) {
        output_char(output, '\n');
        return;
    }
    const struct block *block = &writer->order.blocks[id];
    struct span base =
        string_text(writer, writer->profile->functions.items[block->node.function].name);
    struct chain chain = profile_chain(writer->profile, block->node.chain);
    output_span(output, base);
    if (block->node.level > 1)
        output_format(output, "'%" PRIu32, block->node.level);
    for (size_t i = 0; i < chain.count; i++) {
        output_char(output, '\'');
        output_span(output, string_text(writer, chain.names[i]));
    }
    if (block->node.level > 1 || chain.count)
        output_format(output, "\n# split: %" PRIu32 " %zu %" PRIu32, writer->functions.count,
                      base.size, block->node.level);
    for (size_t i = 0; i < chain.count; i++) {
        output_char(output, ' ');
        output_u64(output, string_text(writer, chain.names[i]).size);
    }
    output_char(output, '\n');
    describe_node(writer, block);
}

static void write_address(struct output *output, uint64_t address)
{
    char digits[20], *start = digits + sizeof digits;
    do
        *--start = "0123456789abcdef"[address & 0xf];
    while (address >>= 4);
    output_text(output, "0x");
    output_span(output, span_between(start, digits + sizeof digits));
}

static void write_position(const struct writer *writer, struct position position)
{
    const char *separator = "";
    for (unsigned column = COLUMN_ADDRESS; column <= COLUMN_LINE; column <<= 1) {
        if (!(writer->columns & column))
            continue;
        output_text(writer->output, separator);
        separator = " ";
        if (column == COLUMN_LINE)
            output_u64(writer->output, position.line);
        else
            write_address(writer->output,
                          column == COLUMN_ADDRESS ? position.address : position.block);
    }
}

/// Ends the line. A negative cost wraps, as in Valgrind's files, since KCachegrind drops "-1".
static void write_costs(const struct writer *writer, const int64_t *costs, size_t at_least)
{
    size_t count = writer->width;
    while (count > at_least && !costs[count - 1])
        count--;
    write_cost_list(writer->output, costs, count, true);
}

static void enter_file(struct writer *writer, const struct block *block, uint32_t file)
{
    if (file != writer->line_file)
        write_path(writer, file == block->file ? "fe" : "fi", &writer->files, file);
    writer->line_file = file;
}

static void write_arc(struct writer *writer, const struct arc *arc)
{
    const struct block *callee = &writer->order.blocks[arc->callee];
    write_path(writer, "cob", &writer->objects, callee->object);
    write_path(writer, "cfi", &writer->files, callee->file);
    write_function(writer, "cfn", arc->callee);
    output_text(writer->output, "calls=");
    // callgrind_annotate takes an arc without calls for self cost.
    output_i64(writer->output, writer->profile->origin.counts_calls ? arc->calls : 1);
    output_char(writer->output, ' ');
    write_position(writer, arc->target);
    output_char(writer->output, '\n');
    write_position(writer, arc->site);
    write_costs(writer, arc->costs, 1);
}

static void write_jump(struct writer *writer, uint32_t block, const struct jump *jump)
{
    struct output *output = writer->output;
    if (jump->target.file != writer->line_file)
        write_path(writer, "jfi", &writer->files, jump->target.file);
    if (jump->target_node != block)
        write_function(writer, "jfn", jump->target_node);
    output_text(output, jump->is_conditional ? "jcnd=" : "jump=");
    output_i64(output, jump->taken);
    if (jump->is_conditional) {
        output_char(output, '/');
        output_i64(output, jump->executed);
    }
    output_char(output, ' ');
    write_position(writer, jump->target);
    output_char(output, '\n');
    write_position(writer, jump->site);
    output_char(output, '\n');
}

static void write_stated_inclusive(const struct writer *writer, uint32_t function)
{
    const quern_profile *profile = writer->profile;
    size_t width = event_count(profile);
    const int64_t *inclusive = cost_row(&profile->inclusive, width, function);
    int64_t calls = profile->calls.items[function];
    bool is_bound = profile->is_bound.items[function];
    if (is_bound == writer->implied.is_bound[function] &&
        calls == writer->implied.calls[function] &&
        !memcmp(inclusive, writer->implied.inclusive + function * width,
                writer->width * sizeof *inclusive))
        return;
    output_format(writer->output, "# figures: %s %" PRId64, is_bound ? "bound" : "exact", calls);
    write_costs(writer, inclusive, writer->width);
}

static quern_error *write_block(struct writer *writer, uint32_t id)
{
    const struct graph *graph = &writer->profile->graph;
    const struct block *block = &writer->order.blocks[id];
    SCOPED(node_records_free) struct node_records records = {0};
    TRY(write_order_records(&writer->order, graph, id, writer->profile->origin.columns, &records));
    output_char(writer->output, '\n');
    write_path(writer, "ob", &writer->objects, block->object);
    write_path(writer, "fl", &writer->files, block->file);
    write_function(writer, "fn", id);
    writer->line_file = block->file;
    if (!id || block[-1].node.function != block->node.function)
        write_stated_inclusive(writer, block->node.function);
    for (size_t i = 0; i < records.self.count; i++) {
        struct record_room room;
        struct self_cost self = node_self(graph, &records, i, &room);
        enter_file(writer, block, self.position.file);
        write_position(writer, self.position);
        write_costs(writer, self.costs, 1);
    }
    for (size_t i = 0; i < records.arcs.count; i++) {
        struct arc arc = node_arc(graph, &records, i);
        enter_file(writer, block, arc.site.file);
        write_arc(writer, &arc);
    }
    for (size_t i = 0; i < records.jumps.count; i++) {
        struct jump jump = node_jump(graph, &records, i);
        enter_file(writer, block, jump.site.file);
        write_jump(writer, id, &jump);
    }
    return NULL;
}

static void write_event(const struct writer *writer, uint32_t name, uint32_t formula,
                        uint32_t long_name)
{
    struct output *output = writer->output;
    output_text(output, "event: ");
    write_event_name(output, profile_text(writer->profile, name));
    if (formula)
        output_format(output, " = %s", profile_text(writer->profile, formula).data);
    if (long_name) {
        output_text(output, " : ");
        output_span(output, string_text(writer, long_name));
    }
    output_char(output, '\n');
}

static void write_units(const struct writer *writer)
{
    for (size_t i = 0; i < writer->width; i++) {
        const struct event *event = &writer->profile->events.items[i];
        if (span_is(event_unit(writer->profile, i), "count") && !event->scale && !event->frequency)
            continue;
        output_format(writer->output, "# unit: %zu %d %" PRIu64 " ", i + 1, event->scale,
                      event->frequency);
        output_span(writer->output, event->unit ? string_text(writer, event->unit) : SPAN("count"));
        output_char(writer->output, '\n');
    }
}

static quern_error *write_event_spellings(const struct writer *writer)
{
    for (size_t i = 0; i < writer->width; i++) {
        SCOPED_OUTPUT(written);
        struct span name = event_name(writer->profile, i);
        write_event_name(&written, name);
        TRY(output_take_fault(&written));
        if (span_equals(name, bytes_span(&written.buffer)))
            continue;
        output_format(writer->output, REMARK_MARK " name %zu ", i + 1);
        remark_put_word(writer->output, name);
        output_char(writer->output, '\n');
    }
    return NULL;
}

static quern_error *write_headers(const struct writer *writer, size_t default_event)
{
    const quern_profile *profile = writer->profile;
    const struct origin *origin = &profile->origin;
    struct output *output = writer->output;
    output_text(output, FORMAT_MARK "\nversion: 1\ncreator: quern " QUERN_VERSION "\n");
    if (origin->command)
        TRY(write_header(output, "cmd", profile_text(profile, origin->command)));
    for (size_t i = 0; i < origin->descriptions.count; i++)
        TRY(write_header(output, "desc", profile_text(profile, origin->descriptions.items[i])));
    output_format(output, "positions:%s%s%s\n", writer->columns & COLUMN_ADDRESS ? " instr" : "",
                  writer->columns & COLUMN_BLOCK ? " bb" : "",
                  writer->columns & COLUMN_LINE ? " line" : "");
    for (size_t i = 0; i < writer->width; i++)
        if (profile->events.items[i].long_name)
            write_event(writer, profile->events.items[i].name, 0,
                        profile->events.items[i].long_name);
    for (size_t i = 0; i < profile->formulas.count; i++) {
        struct formula formula = profile->formulas.items[i];
        write_event(writer, formula.name, formula.text, formula.long_name);
    }
    TRY(write_events(output, profile));
    output_text(output, "summary:");
    write_costs(writer, profile->totals.items, writer->width);
    output_text(output, origin->counts_calls ? "" : "# calls: none\n");
    output_text(output, origin->columns ? "" : "# lines: none\n");
    if (origin->bound != BOUND_UPPER)
        output_format(output, "# bounds: %s\n", bound_name(origin->bound));
    if (default_event)
        output_format(output, "# first: %zu\n", default_event + 1);
    write_units(writer);
    remarks_write(profile, IN_CALLGRIND, REMARK_MARK " ", output);
    return write_event_spellings(writer);
}

static quern_error *prepare(struct writer *writer)
{
    const quern_profile *profile = writer->profile;
    size_t strings = pool_count(&profile->strings);
    TRY(write_order_make(&writer->order, profile, &writer->arena));
    TRY(graph_function_costs(profile, &writer->arena, &writer->implied));
    TRY(arena_new(&writer->arena, &writer->objects.of_item, strings));
    TRY(arena_new(&writer->arena, &writer->files.of_item, strings));
    TRY(arena_new(&writer->arena, &writer->functions.of_item, writer->order.block_count));
    TRY(arena_new(&writer->arena, &writer->texts, strings));
    for (size_t rank = 0; rank < strings; rank++)
        TRY(line_text(&writer->arena, profile_text(profile, writer->order.string_of_rank[rank]),
                      &writer->texts[rank]));
    return NULL;
}

quern_error *callgrind_write(quern_profile *profile, const struct write_settings *settings,
                             struct output *output)
{
    unsigned columns = profile->origin.columns;
    TRY(warn_of_scales(profile));
    SCOPED(writer_free)
    struct writer writer = {
        .profile = profile,
        .output = output,
        .columns = columns ? columns : COLUMN_LINE,
        .width = events_stored(profile),
    };
    TRY(prepare(&writer));
    TRY(write_headers(&writer, settings->default_event));
    for (uint32_t block = 0; block < writer.order.block_count && !output->fault; block++)
        TRY(write_block(&writer, block));
    output_text(output, "\ntotals:");
    write_costs(&writer, profile->totals.items, writer.width);
    return NULL;
}
