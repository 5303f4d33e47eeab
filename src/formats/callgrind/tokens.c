// The format is full of state: a name's id, the current function and the base of a relative
// position all come from earlier lines, and a calls= line changes what the next cost line means.
// `struct place` and `pending` hold that state. Costs gather in a block, which is stored in one
// piece when the function changes.
#include <inttypes.h>

#include "formats/callgrind/reader.h"
#include "model/builder.h"

#define UNKNOWN_NAME SPAN("???")

static quern_error *intern_name(struct reader *reader, enum id_space space,
                                const struct token *token, uint32_t *id)
{
    struct span text = token->text;
    if (space != SPACE_FUNCTION)
        return build_text(reader->profile, span_equals(text, UNKNOWN_NAME) ? SPAN("") : text, id);
    if (!text.size)
        return pool_intern(&reader->names, UNKNOWN_NAME, id);
    return reader->dialect == DIALECT_VALGRIND
               ? intern_valgrind_name(reader, text, token->hash, id)
               : pool_intern_hashed(&reader->names, text, token->hash, id);
}

static quern_error *resolve_name(struct reader *reader, enum id_space space,
                                 const struct token *token, struct name *name)
{
    if (token->has_id && !token->text.size) {
        *name = name_ids_find(&reader->ids, space, token->number);
        // Old releases of Valgrind never name an object whose name is empty.
        if (name->text == NO_INDEX && space == SPACE_OBJECT)
            name->text = 0;
        if (name->text == NO_INDEX)
            return error_damage("the id (%" PRIu64 ") was never given a name", token->number);
        return NULL;
    }
    *name = (struct name){0};
    TRY(intern_name(reader, space, token, &name->text));
    if (!token->has_id)
        return NULL;
    if (space == SPACE_FUNCTION && reader->dialect == DIALECT_QUERN) {
        TRY(array_push(&reader->splits, (struct split_name){0}));
        name->definition = (uint32_t)reader->splits.count;
    }
    return name_ids_define(&reader->ids, space, token->number, *name);
}

static quern_error *resolve_text(struct reader *reader, enum id_space space,
                                 const struct token *token, uint32_t *text)
{
    struct name name = {0};
    TRY(resolve_name(reader, space, token, &name));
    *text = name.text;
    return NULL;
}

static quern_error *intern_node(struct reader *reader, struct raw_node key, uint8_t use,
                                uint32_t *node)
{
    key.labels = reader->labels;
    key.follows_fault = reader->waiting_fault && reader->dialect == DIALECT_CACHEGRIND;
    TRY(dense_set_intern(&reader->nodes, &key, node));
    if (*node == reader->uses.count) {
        TRY(array_push(&reader->uses, 0));
        TRY(graph_reach_node(&reader->graph, *node));
    }
    reader->uses.items[*node] |= use;
    return NULL;
}

quern_error *reader_leave_function(struct reader *reader)
{
    uint32_t node = reader->place.node;
    reader->place.node = NO_INDEX;
    if (node == NO_INDEX)
        return NULL;
    if (reader->dialect == DIALECT_XDEBUG)
        TRY(xdebug_close_block(reader));
    return node_records_drain(&reader->graph, &reader->graph.records.items[node], &reader->block);
}

quern_error *reader_reset_place(struct reader *reader)
{
    TRY(reader_leave_function(reader));
    reader->place = (struct place){
        .node = NO_INDEX,
        .callee_object = NO_INDEX,
        .callee_file = NO_INDEX,
        .jump_file = NO_INDEX,
        .callee = {NO_INDEX, 0},
        .jump_function = {NO_INDEX, 0},
    };
    return pool_intern(&reader->names, UNKNOWN_NAME, &reader->place.function.name);
}

/// The files of a batch list much the same functions in the same order.
static void prefetch_next_nodes(const struct reader *reader)
{
    size_t next = (size_t)reader->place.node + 1;
    if (next + 2 >= reader->nodes.count)
        return;
    node_prefetch_self(&reader->graph, next + 1);
    prefetch(pool_get(&reader->names, reader->nodes.items[next + 1].name).data);
    prefetch(&reader->names.entries.items[reader->nodes.items[next + 2].name - 1]);
}

quern_error *reader_current_node(struct reader *reader, uint32_t *node)
{
    struct place *place = &reader->place;
    if (place->node == NO_INDEX) {
        struct raw_node key = place->function;
        if (reader->dialect == DIALECT_CACHEGRIND)
            key.variant = place->line_file;
        TRY(intern_node(reader, key, NODE_HAS_BLOCK, &place->node));
        if (reader->dialect == DIALECT_CACHEGRIND)
            prefetch_next_nodes(reader);
    }
    *node = place->node;
    return NULL;
}

/// In a batch it mostly is, which saves the search for its name.
static bool is_next_node(const struct reader *reader, const struct token *token, struct name *name)
{
    uint32_t next = reader->place.node + 1;
    if (token->has_id || next >= reader->nodes.count)
        return false;
    name->text = reader->nodes.items[next].name;
    return span_equals(pool_get(&reader->names, name->text), token->text);
}

static quern_error *read_function(struct reader *reader, const struct token *token)
{
    struct place *place = &reader->place;
    struct name name = {0};
    if (!is_next_node(reader, token, &name))
        TRY(resolve_name(reader, SPACE_FUNCTION, token, &name));
    TRY(reader_leave_function(reader));
    place->function = (struct raw_node){.object = place->object,
                                        .file = place->function_file,
                                        .name = name.text,
                                        .variant = name.definition};
    place->line_file = place->function_file;
    place->callee_object = place->callee_file = place->callee.text = NO_INDEX;
    uint32_t node;
    return reader->has_events ? reader_current_node(reader, &node) : NULL;
}

static quern_error *read_file(struct reader *reader, const struct token *token)
{
    struct place *place = &reader->place;
    TRY(resolve_text(reader, SPACE_FILE, token, &place->line_file));
    place->has_function_file |= token->kind == TOKEN_FILE;
    // Old Python converters write fi= and never fl=.
    if (token->kind == TOKEN_FILE || !place->has_function_file)
        place->function_file = place->line_file;
    return reader->dialect == DIALECT_CACHEGRIND ? reader_leave_function(reader) : NULL;
}

/// Resolves positions against the base. `values` gets them by column.
static struct position resolve_position(const struct reader *reader, unsigned relative,
                                        const int64_t *numbers, uint64_t *values)
{
    struct position position = {.file = reader->place.line_file};
    for (uint32_t i = 0; i < reader->layout.positions; i++) {
        uint64_t value = (uint64_t)numbers[i] + (relative >> i & 1 ? reader->place.base[i] : 0);
        values[i] = value;
        if (reader->columns[i] == COLUMN_LINE)
            position.line = value <= UINT32_MAX ? (uint32_t)value : 0;
        else if (reader->columns[i] == COLUMN_ADDRESS)
            position.address = value;
        else
            position.block = value;
    }
    return position;
}

static quern_error *read_transfer(struct reader *reader, const struct token *token,
                                  const int64_t *numbers)
{
    if (token->kind == TOKEN_CALLS &&
        (reader->dialect == DIALECT_CACHEGRIND ||
         (reader->dialect == DIALECT_XDEBUG && !token->is_like_xdebug)))
        drop_to_generic(reader);
    uint64_t values[MAX_POSITIONS];
    reader->pending = *token;
    reader->has_pending = true;
    reader->pending_target = resolve_position(reader, token->relative, numbers, values);
    if (token->kind != TOKEN_CALLS)
        reader->pending_executed = numbers[reader->layout.positions];
    return NULL;
}

static quern_error *add_call(struct reader *reader, struct position site, const int64_t *costs)
{
    struct place *place = &reader->place;
    struct raw_node callee = {
        .object = place->callee_object == NO_INDEX ? place->object : place->callee_object,
        .file = place->callee_file == NO_INDEX ? place->line_file : place->callee_file,
        .name = place->callee.text,
        .variant = place->callee.definition,
    };
    if (callee.name == NO_INDEX)
        TRY(pool_intern(&reader->names, UNKNOWN_NAME, &callee.name));
    place->callee_object = place->callee_file = NO_INDEX;

    struct arc arc = {.site = site, .target = reader->pending_target, .costs = costs};
    arc.calls = reader->counts_no_calls ? 0 : (int64_t)reader->pending.number;
    arc.target.file = callee.file;
    // pprof, known by its calls=0, writes target addresses against the wrong base.
    if (!is_valgrind_like(reader) && !arc.calls)
        arc.target.address = 0;
    reader->has_arcs = true;
    reader->has_counted_call |= arc.calls > 0;
    TRY(intern_node(reader, callee, NODE_IS_CALLED, &arc.callee));
    if (reader->dialect == DIALECT_XDEBUG)
        TRY(xdebug_add_call(reader, site, arc.callee));
    return node_add_arc(&reader->graph, &reader->block, &arc);
}

static quern_error *add_jump(struct reader *reader, struct position site)
{
    struct place *place = &reader->place;
    struct jump jump = {
        .target_node = place->node,
        .is_conditional = reader->pending.kind == TOKEN_CONDITIONAL_JUMP,
        .site = site,
        .target = reader->pending_target,
        .taken = (int64_t)reader->pending.number,
        .executed = reader->pending_executed,
    };
    if (place->jump_file != NO_INDEX)
        jump.target.file = place->jump_file;
    // At any detail, so that functions get the same ids when a file is read again for its
    // addresses.
    if (place->jump_function.text != NO_INDEX) {
        struct raw_node target = {.object = place->object,
                                  .file = jump.target.file,
                                  .name = place->jump_function.text,
                                  .variant = place->jump_function.definition};
        TRY(intern_node(reader, target, 0, &jump.target_node));
    }
    place->jump_file = place->jump_function.text = NO_INDEX;
    return node_add_jump(&reader->graph, &reader->block, &jump);
}

static quern_error *add_to_sums(struct reader *reader, const int64_t *costs)
{
    TRY(costs_add(reader->totals.items, costs, reader->totals.count));
    return costs_add(graph_self(&reader->graph, reader->place.node), costs, reader->graph.width);
}

static quern_error *add_at(struct reader *reader, struct position position, const int64_t *costs)
{
    if (reader->dialect == DIALECT_XDEBUG)
        TRY(xdebug_add_self(reader, position, costs));
    return node_add_self(&reader->graph, &reader->block, &(struct self_cost){position, costs});
}

/// Returns a cost for every event, in the profile's order: `written`, or else `spare`.
static const int64_t *order_costs(const struct reader *reader, const int64_t *written, size_t count,
                                  int64_t *spare)
{
    const uint32_t *event_of = reader->part.event_of;
    if (count == event_count(reader->profile) && !event_of)
        return written;
    memset(spare, 0, event_count(reader->profile) * sizeof *spare);
    if (!event_of)
        return memcpy(spare, written, count * sizeof *spare);
    for (size_t i = 0; i < count; i++)
        spare[event_of[i]] = written[i];
    return spare;
}

/// Cachegrind's functions come again in each file of a batch, and then need no block.
static bool has_known_lines(const struct reader *reader, const struct token *token)
{
    const struct records *stored = &reader->graph.records.items[reader->place.node].self;
    return reader->dialect == DIALECT_CACHEGRIND && stored->count && !stored->is_packed &&
           reader->layout.positions == 1 && reader->columns[0] == COLUMN_LINE && !token->relative &&
           token->cost_count == event_count(reader->profile) && !reader->part.event_of;
}

static quern_error *add_rows(struct reader *reader, const struct token *token, const int64_t *rows)
{
    int64_t spare[MAX_EVENTS];
    size_t positions = reader->layout.positions, stride = 1 + positions + token->cost_count;
    const int64_t *sums = rows + token->number * stride;
    if (has_known_lines(reader, token)) {
        struct line_run lines = {reader->place.line_file, rows + 1, token->number, stride};
        reader->place.base[0] = (uint64_t)(sums - stride)[1];
        TRY(node_add_lines(&reader->graph, &reader->graph.records.items[reader->place.node],
                           lines));
        return add_to_sums(reader, sums);
    }
    for (const int64_t *row = rows; row < sums; row += stride)
        TRY(add_at(reader, resolve_position(reader, (uint8_t)row[0], row + 1, reader->place.base),
                   order_costs(reader, row + 1 + positions, token->cost_count, spare)));
    return add_to_sums(reader, order_costs(reader, sums, token->cost_count, spare));
}

static quern_error *read_costs(struct reader *reader, const struct token *token,
                               const int64_t *numbers)
{
    if (!reader->has_events)
        return error_damage("a cost line comes before 'events:'");
    if (token->cost_count > event_count(reader->profile))
        return error_damage("there are %" PRIu32 " costs for %zu event%s", token->cost_count,
                            event_count(reader->profile),
                            event_count(reader->profile) == 1 ? "" : "s");
    if (token->has_fraction && !reader->fraction_lines++)
        reader->first_fraction_line = reader->line;
    uint32_t node;
    TRY(reader_current_node(reader, &node));
    reader->uses.items[node] |= NODE_HAS_LINES;

    if (token->kind == TOKEN_COST_ROWS)
        return add_rows(reader, token, numbers);
    bool follows_transfer = reader->has_pending;
    reader->has_pending = false;
    struct position position = {0};
    if (token->kind == TOKEN_COST_LINE) {
        // Whatever the manual says, only self cost lines move the base in Valgrind's files.
        uint64_t unused[MAX_POSITIONS];
        bool moves_base = !follows_transfer || reader->dialect != DIALECT_VALGRIND;
        position = resolve_position(reader, token->relative, numbers,
                                    moves_base ? reader->place.base : unused);
        numbers += reader->layout.positions;
    }
    int64_t spare[MAX_EVENTS];
    const int64_t *costs = order_costs(reader, numbers, token->cost_count, spare);
    if (follows_transfer && reader->pending.kind == TOKEN_CALLS)
        return add_call(reader, position, costs);
    if (follows_transfer) {
        TRY(add_jump(reader, position));
        if (!token->cost_count)
            return NULL;
    }
    TRY(add_to_sums(reader, costs));
    return add_at(reader, position, costs);
}

static quern_error *read_cost_token(struct reader *reader, const struct token *token,
                                    const int64_t *numbers)
{
    struct place *place = &reader->place;
    struct name unused;
    switch (token->kind) {
    case TOKEN_COST_LINE:
    case TOKEN_COST_SUM:
    case TOKEN_COST_ROWS:
        return read_costs(reader, token, numbers);
    case TOKEN_CALLS:
    case TOKEN_JUMP:
    case TOKEN_CONDITIONAL_JUMP:
        return read_transfer(reader, token, numbers);
    case TOKEN_OBJECT:
        return resolve_text(reader, SPACE_OBJECT, token, &place->object);
    case TOKEN_FILE:
    case TOKEN_LINE_FILE:
        return read_file(reader, token);
    case TOKEN_FUNCTION:
        return read_function(reader, token);
    case TOKEN_CALLEE_OBJECT:
        return resolve_text(reader, SPACE_OBJECT, token, &place->callee_object);
    case TOKEN_CALLEE_FILE:
        return resolve_text(reader, SPACE_FILE, token, &place->callee_file);
    case TOKEN_CALLEE:
        return resolve_name(reader, SPACE_FUNCTION, token, &place->callee);
    case TOKEN_JUMP_FILE:
        return resolve_text(reader, SPACE_FILE, token, &place->jump_file);
    case TOKEN_JUMP_FUNCTION:
        return resolve_name(reader, SPACE_FUNCTION, token, &place->jump_function);
    case TOKEN_CALLER_NAME:
        return resolve_name(reader, SPACE_FUNCTION, token, &unused);
    default:
        return NULL;
    }
}

quern_error *read_token(struct reader *reader, const struct token *token, const int64_t *numbers)
{
    if (token->kind == TOKEN_COMMENT)
        return read_comment(reader, token->text);
    if (token->kind == TOKEN_FAULT)
        return error_damage("%s", token->text.data);
    if (reader->has_pending && token->kind != TOKEN_COST_LINE) {
        if (reader->pending.kind == TOKEN_CALLS)
            return error_damage("expected the cost line of the 'calls=' above");
        reader->has_pending = false;
    }
    if (token->kind == TOKEN_HEADER)
        return read_header(reader, token->text);
    if (token->kind == TOKEN_NEW_RUN)
        return read_new_run(reader);
    if (reader->has_summary)
        TRY(note_data_after_summary(reader));
    reader->part.is_open = true;
    return read_cost_token(reader, token, numbers);
}
