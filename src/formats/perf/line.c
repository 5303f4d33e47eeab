// A sample's header may have any of these columns, and each frame is an address, symbol and object:
//
//     command  process/thread  [cpu]  time:  period  event:  address  symbol+offset  (object)
//
// Commands and symbols hold blanks, so no column can be found by counting. The time is the anchor:
// what precedes it is taken from the right, and what follows from the left. Without a time, the
// anchors are the event's colon and the widths to which perf pads addresses and periods.
//
// More fields may follow the frames, and come off from the right before anything else is parsed:
//
//     ABI:2 AX:0x0 ...  insn: 48 89 e7  physical address  data page size  code page size
#include "formats/perf/line.h"

#include "base/number.h"

enum { ADDRESS_COLUMNS = 16, PERIOD_COLUMNS = 10 };
enum { MICROSECOND_DIGITS = 6, NANOSECOND_DIGITS = 9 };

static bool consists_of(struct span text, const char *allowed)
{
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(allowed, text.data[i]))
            return false;
    return text.size > 0;
}

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"
#define MODIFIERS "ukhIGHpPSDWebR" ///< After an event, as in cycles:ppp.
#define MISC_FLAGS "KUHGgMESp"     ///< The column of -F +misc.

static struct span last_word(struct span text)
{
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    return span_from(text, start);
}

/// All before `word`, which lies in `text`, without trailing blanks.
static struct span before(struct span text, struct span word)
{
    return span_trim_end(span_between(text.data, word.data));
}

static bool ends_in_number(struct span text)
{
    return text.size && (is_digit(text.data[text.size - 1]) || text.data[text.size - 1] == ']');
}

static bool is_time(struct span word)
{
    if (!span_ends_with(word, SPAN(":")))
        return false;
    word.size--;
    struct span seconds = span_take_until(&word, '.');
    return consists_of(seconds, DIGITS) && consists_of(word, DIGITS) &&
           word.size >= MICROSECOND_DIGITS && word.size <= NANOSECOND_DIGITS;
}

static bool is_event(struct span word)
{
    return word.size > 1 && is_letter(word.data[0]) && span_ends_with(word, SPAN(":"));
}

static bool is_id(struct span word)
{
    return span_is(word, "-1") || consists_of(word, DIGITS);
}

/// A command may hold blanks, digits and brackets, so the fields come off from the right.
static void peel_identity(struct span text, struct header *header)
{
    text = span_trim_end(text);
    struct span word = last_word(text);
    if (consists_of(word, MISC_FLAGS) && ends_in_number(before(text, word)))
        word = last_word(text = before(text, word));
    if (word.size >= strlen("[000]") && word.data[0] == '[' && span_ends_with(word, SPAN("]")) &&
        consists_of((struct span){word.data + 1, word.size - 2}, DIGITS)) {
        header->cpu = (struct span){word.data + 1, word.size - 2};
        while (header->cpu.size > 1 && span_take(&header->cpu, SPAN("0")))
            continue;
        word = last_word(text = before(text, word));
    }
    struct span thread = word,
                process = span_find(word, '/') ? span_take_until(&thread, '/') : SPAN("");
    if (is_id(thread) && (thread.size == word.size || is_id(process))) {
        header->thread = thread;
        header->process = process;
        text = before(text, word);
    }
    header->command = span_trim(text);
}

bool is_address_column(struct span text)
{
    if (text.size < ADDRESS_COLUMNS ||
        (text.size > ADDRESS_COLUMNS && text.data[ADDRESS_COLUMNS] != ' '))
        return false;
    text = span_first(text, ADDRESS_COLUMNS);
    while (span_take(&text, SPAN(" ")))
        continue;
    return consists_of(text, HEX_DIGITS);
}

static struct span without_instruction(struct span line)
{
    const char *length = span_search(line, SPAN(" ilen: ")),
               *bytes = length ? length : span_search(line, SPAN(" insn: "));
    return bytes ? span_between(line.data, bytes) : line;
}

/// From the blank before the last address column on; empty, at the line's end, if it has none.
static struct span find_frame(struct span line)
{
    for (size_t at = line.size - MIN(line.size, ADDRESS_COLUMNS); at--;)
        if (line.data[at] == ' ' && is_address_column(span_from(line, at + 1)))
            return span_from(line, at);
    return span_from(line, line.size);
}

static bool is_page_size(struct span word)
{
    return span_is(word, "N/A") ||
           (span_take_digits(&word).size && word.size == 1 && consists_of(word, "BKMGT"));
}

/// "AX:0x3f", or the "ABI:2" that starts a set of them.
static bool is_register(struct span word)
{
    struct span name = span_take_until(&word, ':');
    if (span_is(name, "ABI"))
        return consists_of(word, DIGITS);
    return name.size && span_take(&word, SPAN("0x")) && consists_of(word, HEX_DIGITS);
}

/// perf pads it like the address of a frame, but puts no blank before the column. It has at most
/// 52 bits, so 16 digits in a row are the end of a register or of a name.
static struct span without_physical_address(struct span text)
{
    if (text.size < ADDRESS_COLUMNS)
        return text;
    struct span column = span_from(text, text.size - ADDRESS_COLUMNS);
    return column.data[0] == ' ' && is_address_column(column) ? before(text, column) : text;
}

/// With `has_frame`, the only address is that of the frame, and stays.
static struct span without_trailing_fields(struct span text, bool has_frame)
{
    text = span_trim_end(without_instruction(text));
    while (is_page_size(last_word(text)))
        text = before(text, last_word(text));
    struct span rest = without_physical_address(text);
    if (rest.size < text.size && (!has_frame || find_frame(rest).size))
        text = rest;
    for (rest = text; is_register(last_word(rest));) {
        bool starts_set = span_starts_with(last_word(rest), SPAN("ABI:"));
        rest = before(rest, last_word(rest));
        text = starts_set ? rest : text;
    }
    return text;
}

bool has_only_trailing_fields(struct span line)
{
    return !without_trailing_fields(line, false).size;
}

bool has_whole_frames(struct span line)
{
    line = span_trim_end(line);
    // An address at the end may be the start of a frame.
    if (without_physical_address(line).size < line.size)
        return false;
    line = without_trailing_fields(line, true);
    return !line.size || span_ends_with(line, SPAN(")"));
}

static struct span without_modifiers(struct span event)
{
    const char *colon = span_find_last(event, ':');
    return colon && consists_of(span_between(colon + 1, span_end(event)), MODIFIERS)
               ? span_between(event.data, colon)
               : event;
}

/// Old releases do not pad the address. What follows a tracepoint is free text, though.
static void take_unpadded_frame(struct span after_event, struct header *header)
{
    bool is_tracepoint =
        span_find(without_modifiers(header->event), ':') && !span_find(header->event, '/');
    if (!header->frame.size && !is_tracepoint)
        header->frame = span_trim(after_event);
}

static void parse_after_time(struct span rest, struct header *header)
{
    rest = without_trailing_fields(rest, true);
    header->frame = find_frame(rest);
    struct span fields = span_between(rest.data, header->frame.data), after = fields,
                word = span_take_word(&after);
    header->has_period = span_to_u64(word, &header->period);
    if (header->has_period) {
        fields = after;
        word = span_take_word(&after);
    }
    if (word.size > 1 && span_ends_with(word, SPAN(":"))) {
        header->event = span_first(word, word.size - 1);
        fields = after;
    }
    take_unpadded_frame(fields, header);
}

static bool has_side_band_record(struct span line)
{
    for (const char *found; (found = span_search(line, SPAN("PERF_RECORD_")));
         line = span_between(found + 1, span_end(line)))
        if (found == line.data || is_blank(found[-1]))
            return true;
    return false;
}

static bool parse_timed_header(struct span line, struct header *header)
{
    struct span rest = line;
    for (struct span word; (word = span_take_word(&rest)).size;) {
        if (is_time(word)) {
            *header = (struct header){.time = span_first(word, word.size - 1)};
            peel_identity(span_between(line.data, word.data), header);
            parse_after_time(rest, header);
            return true;
        }
    }
    return false;
}

enum line_kind classify_line(struct span line, struct header *header)
{
    if (!span_trim(line).size)
        return LINE_BLANK;
    if (has_side_band_record(line) ||
        (line.data[0] == '|' && line.size > 1 && is_digit(line.data[1])))
        return LINE_SKIPPED;
    // A comment, unless it is a thread's name that starts so.
    if (line.data[0] == '#')
        return parse_timed_header(line, header) && header->event.size ? LINE_HEADER : LINE_SKIPPED;
    if (span_starts_with(line, SPAN(" insn: ")) || span_starts_with(line, SPAN(" ilen: ")))
        return LINE_INSTRUCTION;
    if (span_starts_with(line, SPAN(" instruction trace error")))
        return LINE_TRACE_ERROR;
    if (line.data[0] == '\t')
        return LINE_FRAME;
    return parse_timed_header(line, header) ? LINE_HEADER : LINE_OTHER;
}

static struct span find_event(struct span fields)
{
    struct span rest = fields, previous = SPAN("");
    for (struct span word; (word = span_take_word(&rest)).size; previous = word)
        if (is_event(word) && ends_in_number(previous))
            return word;
    return is_event(previous) ? previous : SPAN("");
}

bool parse_timeless_header(struct span line, struct header *header)
{
    // Where the command stands alone, it may end as a trailing field does.
    struct span kept = without_trailing_fields(line, true);
    line = find_frame(kept).size || find_event(kept).size ? kept : without_instruction(line);
    *header = (struct header){.frame = find_frame(line)};
    struct span fields = before(line, header->frame), event = find_event(fields);
    if (event.size) {
        header->event = span_first(event, event.size - 1);
        take_unpadded_frame(span_between(span_end(event), span_end(fields)), header);
        fields = before(fields, event);
    }
    // Only its width tells a period from a thread's id.
    struct span number = last_word(fields), head = before(fields, number);
    header->has_period = fields.size - head.size >= PERIOD_COLUMNS + (size_t)(head.size > 0) &&
                         span_to_u64(number, &header->period);
    peel_identity(header->has_period ? head : fields, header);
    return event.size || header->frame.size;
}

static struct span take_object(struct span *text)
{
    size_t depth = 0;
    for (size_t at = span_ends_with(*text, SPAN(")")) ? text->size : 0; at--;) {
        depth += text->data[at] == ')';
        if (text->data[at] != '(' || --depth)
            continue;
        if (!at || !is_blank(text->data[at - 1]))
            break;
        struct span object = span_between(text->data + at + 1, span_end(*text) - 1);
        text->size = at;
        return object;
    }
    return SPAN("");
}

static struct span without_offset(struct span text)
{
    const char *plus = span_find_last(text, '+');
    struct span offset = plus ? span_between(plus, span_end(text)) : SPAN("");
    return span_take(&offset, SPAN("+0x")) && consists_of(offset, HEX_DIGITS)
               ? span_between(text.data, plus)
               : text;
}

bool parse_frame(struct span text, struct frame_text *frame)
{
    text = span_trim(without_instruction(text));
    if (!span_take_hex(&text, &frame->address) || (text.size && !is_blank(text.data[0])))
        return false;
    frame->object = without_offset(take_object(&text));
    frame->symbol = without_offset(span_trim(text));
    return true;
}

bool parse_source_line(struct span line, struct source_line *source)
{
    struct span text = span_trim(without_trailing_fields(line, false));
    *source = (struct source_line){.is_inlined = span_ends_with(text, SPAN(" (inlined)"))};
    text.size -= source->is_inlined ? strlen(" (inlined)") : 0;
    const char *discriminator = span_search(text, SPAN(" (discriminator ")), *colon, *bracket;
    text = discriminator ? span_between(text.data, discriminator) : text;
    if (text.data != line.data + 2 || !span_starts_with(line, SPAN("  ")))
        return false;
    if (span_ends_with(text, SPAN("]")) && (bracket = span_find_last(text, '[')))
        return consists_of(span_between(bracket + 1, span_end(text) - 1), HEX_DIGITS);
    uint64_t number;
    if (!(colon = span_find_last(text, ':')) ||
        !span_to_u64(span_between(colon + 1, span_end(text)), &number))
        return false;
    if (number && number <= UINT32_MAX && !span_is(span_between(text.data, colon), "??")) {
        source->file = span_between(text.data, colon);
        source->line = (uint32_t)number;
    }
    return true;
}

quern_error *plain_event_name(struct span event, byte_array *name)
{
    static const char *const sampling_terms[] = {"period", "freq", "call-graph", "stack-size",
                                                 "max-stack"};
    const char *last_slash = span_find_last(event, '/');
    name->count = 0;
    if (!last_slash || last_slash == span_find(event, '/'))
        return bytes_append(name, without_modifiers(event));
    struct span terms = span_between(event.data, last_slash);
    TRY(bytes_append(name, span_take_until(&terms, '/')));
    char separator = '/';
    while (terms.size) {
        struct span term = without_modifiers(span_take_until(&terms, ',')), value = term,
                    key = span_take_until(&value, '=');
        bool is_kept = term.size > 0;
        for (size_t i = 0; i < COUNT_OF(sampling_terms); i++)
            is_kept &= !span_is(key, sampling_terms[i]);
        if (is_kept) {
            TRY(array_push(name, separator));
            TRY(bytes_append(name, term));
            separator = ',';
        }
    }
    return separator == ',' ? array_push(name, '/') : NULL;
}
