#include "formats/callgrind/scan.h"

#include "base/number.h"
#include "base/pool.h"
#include "base/utf8.h"
#include "formats/callgrind/scan_vector.h"
#include "model/profile.h"

/// Costs below this are added unchecked: no piece holds enough of them to overflow.
enum { SMALL_COST = 100000000 };
enum { MAX_ROWS = 512 };

struct scanner {
    struct scan *scan;
    struct scan_layout layout;
    uint32_t line; ///< Lines finished.
    /// The next line gets a token whatever it is, since the join must see it: it follows
    /// calls=, a jump that was shown, a header, or the unknown end of the previous piece.
    bool must_show_next;
    bool has_stopped;
    uint32_t first_summed_line; ///< 0 while `sums` is empty.
    int64_t sums[MAX_SUMMED_EVENTS];
    uint32_t place_of_sums; ///< In the numbers, plus one, if the sums have their token already.
    bool follows_calls;
};

struct span line_key(struct span line)
{
    size_t size = 0;
    while (size < line.size && (is_letter(line.data[size]) ||
                                (size && (is_digit(line.data[size]) || line.data[size] == '_' ||
                                          line.data[size] == '-'))))
        size++;
    return span_first(line, size);
}

static bool take_number(struct span *rest, uint64_t *value)
{
    if (rest->size > 2 && rest->data[0] == '0' && (rest->data[1] | 0x20) == 'x') {
        *rest = span_from(*rest, 2);
        return span_take_hex(rest, value);
    }
    return span_take_u64(rest, value);
}

static bool at_field_end(struct span rest)
{
    return !rest.size || is_blank(rest.data[0]);
}

bool parse_cost(struct span field, int64_t *cost, bool *has_fraction)
{
    *cost = 0;
    if (span_is(field, "."))
        return true;
    bool is_negative = span_take(&field, SPAN("-"));
    struct span rest = field;
    uint64_t size;
    if (!take_number(&rest, &size))
        return false;
    if (rest.size) {
        int128 rounded;
        if (rest.data[0] != '.' || !span_to_decimal(field, 0, &rounded) || rounded > INT64_MAX)
            return false;
        size = (uint64_t)rounded;
        *has_fraction = true;
    }
    // From 2^63 on, a cost is a negative one that has wrapped.
    *cost = (int64_t)(is_negative ? -size : size);
    return !is_negative || size <= (uint64_t)1 << 63;
}

static bool take_position(struct span *rest, int64_t *value, bool *is_relative)
{
    *rest = span_trim_start(*rest);
    if (!rest->size)
        return false;
    char mark = rest->data[0];
    *is_relative = mark == '+' || mark == '-' || mark == '*';
    *rest = span_from(*rest, *is_relative);
    uint64_t size = 0;
    if (mark != '*' && !take_number(rest, &size))
        return false;
    *value = (int64_t)(mark == '-' ? -size : size);
    return at_field_end(*rest);
}

static void move_sums(struct scanner *scanner, size_t place)
{
    size_t size = scanner->layout.events * sizeof(int64_t);
    memcpy(scanner->scan->numbers.items + place, scanner->sums, size);
    memset(scanner->sums, 0, size);
}

/// The token is filled in place: a copy of one that was just written would stall the processor.
static inline quern_error *add_token(struct scan *scan, uint8_t kind, uint32_t line,
                                     struct token **token)
{
    TRY(array_reserve(&scan->tokens, scan->tokens.count + 1));
    *token = memset(&scan->tokens.items[scan->tokens.count++], 0, sizeof **token);
    (*token)->kind = kind;
    (*token)->line = line;
    (*token)->first = (uint32_t)scan->numbers.count;
    return NULL;
}

static quern_error *add_token_for_sums(struct scanner *scanner)
{
    struct scan *scan = scanner->scan;
    struct token *token;
    TRY(add_token(scan, TOKEN_COST_SUM, scanner->first_summed_line, &token));
    token->cost_count = scanner->layout.events;
    TRY(array_reserve(&scan->numbers, scan->numbers.count + MAX_SUMMED_EVENTS));
    scan->numbers.count += scanner->layout.events;
    scanner->place_of_sums = token->first + 1;
    return NULL;
}

/// Comes before any other token. Past one that is part of a call, the sums may go on.
static inline quern_error *flush_sums(struct scanner *scanner, bool is_in_call)
{
    if (!scanner->first_summed_line)
        return NULL;
    if (!scanner->place_of_sums)
        TRY(add_token_for_sums(scanner));
    if (is_in_call && scanner->scan->sums_past_calls)
        return NULL;
    move_sums(scanner, scanner->place_of_sums - 1);
    scanner->first_summed_line = scanner->place_of_sums = 0;
    return NULL;
}

static bool is_in_call(const struct scanner *scanner, uint8_t kind)
{
    return kind == TOKEN_CALLEE || kind == TOKEN_CALLS || kind == TOKEN_CALLEE_OBJECT ||
           kind == TOKEN_CALLEE_FILE || (kind == TOKEN_COST_LINE && scanner->follows_calls);
}

/// Adds a token for the current line.
static inline __attribute__((always_inline)) quern_error *
begin_token(struct scanner *scanner, uint8_t kind, struct token **token)
{
    TRY(flush_sums(scanner, is_in_call(scanner, kind)));
    scanner->follows_calls = kind == TOKEN_CALLS;
    if (kind != TOKEN_COMMENT)
        scanner->must_show_next = kind == TOKEN_CALLS || kind == TOKEN_HEADER ||
                                  kind == TOKEN_JUMP || kind == TOKEN_CONDITIONAL_JUMP;
    return add_token(scanner->scan, kind, scanner->line + 1, token);
}

/// Likewise with a copy of what `model` says, and the `count` numbers that belong to it.
static inline __attribute__((always_inline)) quern_error *
emit(struct scanner *scanner, struct token model, const int64_t *numbers, size_t count)
{
    struct scan *scan = scanner->scan;
    struct token *token;
    TRY(begin_token(scanner, model.kind, &token));
    model.line = token->line;
    model.first = token->first;
    *token = model;
    if (count) {
        TRY(array_reserve(&scan->numbers, scan->numbers.count + count));
        memcpy(scan->numbers.items + token->first, numbers, count * sizeof *numbers);
        scan->numbers.count += count;
    }
    return NULL;
}

static quern_error *fault(struct scanner *scanner, const char *message)
{
    scanner->has_stopped = true;
    return emit(scanner, (struct token){.kind = TOKEN_FAULT, .text = span_of(message)}, NULL, 0);
}

static bool sums_lines(const struct scanner *scanner)
{
    return !scanner->scan->keep_positions && !scanner->must_show_next && scanner->layout.events;
}

static quern_error *scan_cost_line(struct scanner *scanner, struct span rest)
{
    struct token token = {.kind = TOKEN_COST_LINE};
    int64_t numbers[MAX_POSITIONS + MAX_EVENTS], *costs = numbers + scanner->layout.positions;
    for (uint32_t i = 0; i < scanner->layout.positions; i++) {
        bool is_relative;
        if (!take_position(&rest, &numbers[i], &is_relative))
            return fault(
                scanner,
                "expected a position, such as 12, 0x4f0, +3 or *, for each column of 'positions:'");
        token.relative |= (uint8_t)(is_relative << i);
    }
    bool is_small = true;
    for (struct span field; (field = span_take_word(&rest)).size; token.cost_count++) {
        if (token.cost_count == MAX_EVENTS)
            return fault(scanner, "there are more costs than events");
        if (!parse_cost(field, &costs[token.cost_count], &token.has_fraction))
            return fault(scanner, "expected a cost: a whole number below 2^64");
        is_small &= (uint64_t)costs[token.cost_count] < SMALL_COST;
    }
    if (!sums_lines(scanner) || !is_small || token.has_fraction ||
        token.cost_count > scanner->layout.events)
        return emit(scanner, token, numbers, scanner->layout.positions + token.cost_count);
    for (uint32_t i = 0; i < token.cost_count; i++)
        scanner->sums[i] += costs[i];
    if (!scanner->first_summed_line)
        scanner->first_summed_line = scanner->line + 1;
    return NULL;
}

static bool take_count(struct span *rest, uint64_t *count)
{
    *rest = span_trim_start(*rest);
    return take_number(rest, count) && *count <= INT64_MAX;
}

/// Producers disagree on how many fields a target has: missing ones are 0, more are ignored.
static bool take_target(const struct scanner *scanner, struct span *rest, struct token *token,
                        int64_t *target)
{
    for (uint32_t i = 0; i < scanner->layout.positions && rest->size; i++) {
        bool is_relative;
        if (!take_position(rest, &target[i], &is_relative))
            return false;
        token->relative |= (uint8_t)(is_relative << i);
    }
    return true;
}

/// A call whose target is sound, and of no use.
static quern_error *emit_bare_call(struct scanner *scanner, uint64_t count)
{
    cost_array *numbers = &scanner->scan->numbers;
    struct token *token;
    TRY(begin_token(scanner, TOKEN_CALLS, &token));
    token->number = count;
    TRY(array_reserve(numbers, numbers->count + MAX_POSITIONS));
    memset(numbers->items + numbers->count, 0, MAX_POSITIONS * sizeof *numbers->items);
    numbers->count += scanner->layout.positions;
    return NULL;
}

static quern_error *scan_calls(struct scanner *scanner, struct span rest)
{
    uint64_t count;
    if (!take_count(&rest, &count) || !at_field_end(rest))
        return fault(scanner, "expected a count of 0 or more after 'calls='");
    const struct scan *scan = scanner->scan;
    bool is_unused_address = !scan->keep_positions && span_starts_with(rest, SPAN(" 0x"));
    if (is_unused_address && scan->use_vectors &&
        vector_has_positions(rest.data + 1, scanner->layout))
        return emit_bare_call(scanner, count);
    struct token token = {.kind = TOKEN_CALLS, .number = count};
    int64_t target[MAX_POSITIONS] = {0};
    struct span words = rest;
    token.is_like_xdebug =
        count == 1 && span_is(span_take_word(&words), "0") && span_is(span_trim_start(words), "0");
    if (!take_target(scanner, &rest, &token, target))
        return fault(scanner, "expected the position that is called");
    return emit(scanner, token, target, scanner->layout.positions);
}

static quern_error *scan_jump(struct scanner *scanner, uint8_t kind, struct span rest)
{
    struct token token = {.kind = kind};
    bool is_sound = take_count(&rest, &token.number);
    uint64_t executed = token.number;
    // Valgrind writes "taken/executed", and its manual "executed taken".
    if (is_sound && kind == TOKEN_CONDITIONAL_JUMP)
        is_sound = take_count(&rest, span_take(&rest, SPAN("/")) ? &executed : &token.number);
    int64_t numbers[MAX_POSITIONS + 1] = {0};
    if (!is_sound || !at_field_end(rest) || !take_target(scanner, &rest, &token, numbers))
        return fault(scanner, "expected a jump's count and its target");
    if (!scanner->scan->keep_positions && !scanner->must_show_next)
        return NULL;
    numbers[scanner->layout.positions] = (int64_t)executed;
    return emit(scanner, token, numbers, scanner->layout.positions + 1);
}

static quern_error *scan_name(struct scanner *scanner, uint8_t kind, struct span rest)
{
    struct scan *scan = scanner->scan;
    struct token *token;
    TRY(begin_token(scanner, kind, &token));
    struct span text = rest = span_trim_start(rest);
    token->has_id = span_take(&rest, SPAN("(")) && span_take_u64(&rest, &token->number) &&
                    span_take(&rest, SPAN(")"));
    token->text = text = token->has_id ? span_trim_start(rest) : text;
    token->hash = text.size ? pool_hash(text) : 0;
    return kind == TOKEN_FUNCTION || kind == TOKEN_CALLEE
               ? array_push(&scan->functions, (uint32_t)scan->tokens.count - 1)
               : NULL;
}

static quern_error *scan_header(struct scanner *scanner, struct span line)
{
    TRY(emit(scanner, (struct token){.kind = TOKEN_HEADER, .text = line}, NULL, 0));
    bool is_events = span_take(&line, SPAN("events:"));
    if (!is_events && !span_take(&line, SPAN("positions:")))
        return NULL;
    uint32_t words = 0;
    while (span_take_word(&line).size)
        words++;
    // The join refuses a bad header, and so never sees what was scanned by it.
    if (is_events)
        scanner->layout.events = MIN(words, MAX_SUMMED_EVENTS);
    else
        scanner->layout.positions = MAX(MIN(words, MAX_POSITIONS), 1);
    return NULL;
}

/// Moves past a "key=" and returns its kind, or TOKEN_FAULT. The most frequent come first.
static uint8_t take_position_key(struct span *line)
{
#define KEY(text, kind) \
    { \
        text "=", sizeof(text), kind \
    }
    static const struct {
        char text[8];
        uint8_t size, kind;
    } keys[] = {
        KEY("jcnd", TOKEN_CONDITIONAL_JUMP),
        KEY("cfn", TOKEN_CALLEE),
        KEY("calls", TOKEN_CALLS),
        KEY("fn", TOKEN_FUNCTION),
        KEY("jump", TOKEN_JUMP),
        KEY("cfi", TOKEN_CALLEE_FILE),
        KEY("cob", TOKEN_CALLEE_OBJECT),
        KEY("fl", TOKEN_FILE),
        KEY("fi", TOKEN_LINE_FILE),
        KEY("fe", TOKEN_LINE_FILE),
        KEY("cfl", TOKEN_CALLEE_FILE),
        KEY("ob", TOKEN_OBJECT),
        KEY("jfi", TOKEN_JUMP_FILE),
        KEY("jfl", TOKEN_JUMP_FILE),
        KEY("jfn", TOKEN_JUMP_FUNCTION),
        KEY("rcalls", TOKEN_CALLS),
        KEY("frfn", TOKEN_CALLER_NAME),
        KEY("rec", TOKEN_IGNORED),
        KEY("bb", TOKEN_IGNORED),
        KEY("ln", TOKEN_IGNORED),
    };
#undef KEY
    // A line end follows the line, and then padding, so this may look past it.
    _Pragma("GCC unroll 32") for (size_t i = 0; i < COUNT_OF(keys); i++)
    {
        if (!memcmp(line->data, keys[i].text, keys[i].size)) {
            *line = span_from(*line, keys[i].size);
            return keys[i].kind;
        }
    }
    return TOKEN_FAULT;
}

static quern_error *scan_keyed_line(struct scanner *scanner, struct span line)
{
    uint8_t kind = take_position_key(&line);
    if (kind == TOKEN_CALLS)
        return scan_calls(scanner, line);
    if (kind == TOKEN_JUMP || kind == TOKEN_CONDITIONAL_JUMP)
        return scan_jump(scanner, kind, line);
    if (kind != TOKEN_FAULT)
        return scan_name(scanner, kind, line);
    struct span after_key = span_from(line, line_key(line).size);
    if (span_starts_with(after_key, SPAN(":")))
        return scan_header(scanner, line);
    return fault(scanner, span_starts_with(after_key, SPAN("="))
                              ? "this key is not part of the Callgrind format"
                              : "this line is not part of the Callgrind format");
}

static quern_error *scan_line(struct scanner *scanner, struct span line)
{
    // Files that were joined have a byte-order mark in the middle too.
    span_take(&line, SPAN(BYTE_ORDER_MARK));
    line = span_trim(line);
    if (!line.size)
        return NULL;
    char first = line.data[0];
    if (is_letter(first))
        return scan_keyed_line(scanner, line);
    if (is_digit(first) || first == '+' || first == '-' || first == '*')
        return scan_cost_line(scanner, line);
    if (first == '#')
        return emit(scanner, (struct token){.kind = TOKEN_COMMENT, .text = line}, NULL, 0);
    if (span_starts_with(line, SPAN(NEW_RUN_MARK)))
        return emit(scanner, (struct token){.kind = TOKEN_NEW_RUN}, NULL, 0);
    return fault(scanner, "this line is not part of the Callgrind format");
}

static bool is_wide(const struct scanner *scanner)
{
    return scanner->scan->has_wide_vectors && scanner->layout.events <= MOST_WIDE_EVENTS;
}

/// Gives one plain line a token of its own, or a run of them one for all, which has their sum.
static quern_error *scan_plain_rows(struct scanner *scanner, const char **at, uint32_t limit)
{
    struct scan *scan = scanner->scan;
    struct scan_layout layout = scanner->layout;
    TRY(flush_sums(scanner, scanner->follows_calls));
    TRY(array_reserve(&scan->numbers,
                      scan->numbers.count + limit * row_words(layout) + 2 * MAX_SUMMED_EVENTS));
    int64_t *rows = scan->numbers.items + scan->numbers.count;
    // No sums are waiting where there are rows.
    uint32_t count = (is_wide(scanner) ? wide_read_rows : vector_read_rows)(
        at, layout, limit, rows, limit > 1 ? scanner->sums : NULL);
    if (!count)
        return NULL;
    struct token *token;
    TRY(add_token(scan, limit == 1 ? TOKEN_COST_LINE : TOKEN_COST_ROWS, scanner->line + 1, &token));
    token->number = count;
    scanner->line += count;
    scanner->must_show_next = scanner->follows_calls = false;
    scan->numbers.count += count * row_words(layout);
    uint8_t relative = 0;
    for (size_t i = 0; i < count; i++)
        relative |= (uint8_t)rows[i * row_words(layout)];
    token->relative = relative;
    if (limit == 1) {
        token->cost_count = (uint32_t)(rows[0] >> ROW_COUNT_SHIFT);
        token->first++;
    } else {
        token->cost_count = layout.events;
        move_sums(scanner, scan->numbers.count);
        scan->numbers.count += layout.events;
    }
    return NULL;
}

/// Moves `*at` past as many plain cost lines as the vector path takes.
static quern_error *scan_plain_lines(struct scanner *scanner, const char **at)
{
    if (scanner->must_show_next)
        TRY(scan_plain_rows(scanner, at, 1));
    if (scanner->must_show_next || !scanner->layout.events)
        return NULL;
    if (scanner->scan->keep_positions)
        return scan_plain_rows(scanner, at, MAX_ROWS);
    uint32_t first_line = scanner->line + 1;
    *at = (is_wide(scanner) ? wide_sum_lines : vector_sum_lines)(*at, scanner->layout,
                                                                 scanner->sums, &scanner->line);
    if (!scanner->first_summed_line && scanner->line >= first_line)
        scanner->first_summed_line = first_line;
    return NULL;
}

static quern_error *scan_lines(struct scanner *scanner, struct span text)
{
    const char *at = text.data, *end = span_end(text);
    while (at < end && !scanner->has_stopped) {
        if (scanner->scan->use_vectors && *at <= '9') {
            TRY(scan_plain_lines(scanner, &at));
            if (at == end)
                break;
        }
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        TRY(scan_line(scanner, span_between(at, line_end)));
        scanner->line++;
        at = line_end + 1;
    }
    return flush_sums(scanner, false);
}

void scan_piece(struct scan *scan, struct span text)
{
    struct scanner scanner = {.scan = scan, .layout = scan->layout, .must_show_next = true};
    scan->tokens.count = scan->functions.count = scan->numbers.count = 0;
    quern_error_free(scan->error);
    scan->error = scan_lines(&scanner, text);
    scan->line_count = scanner.line;
}

void scan_free(struct scan *scan)
{
    array_free(&scan->tokens);
    array_free(&scan->functions);
    array_free(&scan->numbers);
    quern_error_free(scan->error);
}
