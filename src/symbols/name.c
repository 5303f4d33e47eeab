// A name does not say its language, so one grammar reads them all:
//
//     name    = [return type] segment {separator segment} [suffix] [place]
//     segment = word [arguments] [parameters]
//
// Brackets are skipped as a whole. A blank outside them starts the segments anew, and makes what
// came before the return type. The last segment that is no closure is the base.
#include "symbols/name.h"

#include "base/utf8.h"
#include "symbols/name_suffixes.h"

enum {
    /// More are merged into the first.
    MOST_SEGMENTS = 12,
    /// Qualifiers are worth parts only where a label has a chance to show what they qualify.
    LONGEST_QUALIFIED = 400,
    MOST_QUALIFIERS = 8,
    /// Of the parts, so many are kept for the base and what follows it.
    RESERVED_PARTS = 4 * MOST_QUALIFIERS + 20,
};

/// Where each of its pieces ends. One that is absent ends where the one before it does.
struct segment {
    size_t start, word, tag, arguments, parameters, aside, separator;
};

struct parser {
    struct span text; ///< Without the place and the compiler's suffixes.
    struct segment segments[MOST_SEGMENTS];
    size_t count;
    size_t prefix_end, first_word;
    size_t trait_start, trait_end; ///< Of " as Trait>" in Rust's "<Type as Trait>::method".
};

static char byte_at(struct span text, size_t at)
{
    return at < text.size ? text.data[at] : '\0';
}

static inline bool has_at(struct span text, size_t at, const char *part)
{
    return byte_at(text, at) == *part && span_starts_with(span_from(text, at), span_of(part));
}

static char closer_of(char byte)
{
    return byte == '<' ? '>' : byte == '(' ? ')' : byte == '[' ? ']' : byte == '{' ? '}' : '\0';
}

/// Past the bracket that closes the one at `at`. Profilers cut long names, so that may be the end.
static size_t group_end(struct span text, size_t at)
{
    char opener = text.data[at], closer = closer_of(opener);
    size_t depth = 1, parentheses = 0;
    while (++at < text.size) {
        char byte = text.data[at];
        if (opener == '<') {
            // These are no brackets: "<(1>2)>", "<(1)<(2)>", "<fn() -> u8>" and "<&operator< >".
            parentheses += byte == '(';
            parentheses -= parentheses && byte == ')';
            if (parentheses || (byte == '>' && text.data[at - 1] == '-') ||
                (byte == '<' && (text.data[at - 1] == ')' ||
                                 span_ends_with(span_first(text, at), SPAN("operator")))))
                continue;
        }
        depth += byte == opener;
        if (byte == closer && !--depth)
            return at + 1;
    }
    return text.size;
}

/// Whether the word at `at` ends a file's name, as in "app.py", "app.py:3" and "libz.so.1".
static bool is_file_extension(struct span text, size_t at)
{
    static const char *const extensions[] = {"c",  "cc", "cpp", "h",  "hpp",  "rs",  "go", "py",
                                             "js", "ts", "so",  "rb", "java", "php", "tcc"};
    if (!at || text.data[at - 1] != '.')
        return false;
    size_t end = at;
    while (end - at < sizeof "java" && is_word_byte(byte_at(text, end)))
        end++;
    if (end - at >= sizeof "java")
        return false;
    if (end < text.size && text.data[end] != ':' &&
        !(text.data[end] == '.' && is_digit(byte_at(text, end + 1))))
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (span_is(span_between(text.data + at, text.data + end), extensions[i]))
            return true;
    return false;
}

static inline size_t separator_size(struct span text, size_t at)
{
    char next = byte_at(text, at + 1);
    switch (next ? text.data[at] : '\0') {
    case ':':
        return (next == ':' || next == '.') && at + 2 < text.size ? 2 : 0;
    case '-':
        return next == '>' && at + 2 < text.size ? 2 : 0;
    case '.':
    case '/':
        // A number belongs to the word before it, as in "Main$$Lambda/0x7f3a" and "libz.so.1".
        return !is_digit(next);
    case '\\':
        return 1;
    default:
        return 0;
    }
}

/// Past "operator<<", "operator()" or "operator unsigned long", or else `at`.
static size_t operator_end(struct span text, size_t at)
{
    static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                          "->", "++", "--",  "&&",  "||",  ",",   "~"};
    size_t end = at + strlen("operator");
    if (!has_at(text, at, "operator") || end == text.size)
        return at;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (has_at(text, end, symbols[i]))
            return end + strlen(symbols[i]);
    if (span_find(SPAN("+-*/%^&|!=<>"), text.data[end]))
        return end + 1 + has_at(text, end + 1, "=");
    if (text.data[end] != ' ' && text.data[end] != '"')
        return at;
    while (end < text.size && text.data[end] != '(')
        end = text.data[end] == '<' ? group_end(text, end) : end + 1;
    return end;
}

static size_t word_end(struct span text, size_t start)
{
    size_t at = operator_end(text, start);
    if (at > start)
        return at;
    // As in "(*Cart).Fill", "{lambda(int)#1}" and "<init>".
    if (closer_of(byte_at(text, at)))
        at = group_end(text, at);
    for (; at < text.size; at++) {
        char byte = text.data[at];
        if (is_word_byte(byte))
            continue;
        if (at > start && separator_size(text, at))
            break;
        if (has_at(text, at, "[]"))
            at++;
        else if (byte == ' ' || byte == '<' || byte == '(' || byte == '[' || byte == '`' ||
                 (at > start && (byte == '@' || byte == '\'')))
            break;
    }
    return at;
}

static struct segment read_segment(const struct parser *parser, size_t at)
{
    bool is_in_type = at < parser->trait_start;
    struct span text = is_in_type ? span_first(parser->text, parser->trait_start) : parser->text;
    struct segment segment = {at};
    at = word_end(text, at);
    while (is_in_type && has_at(text, at, " ")) // As in "<&mut T as Trait>".
        at = word_end(text, at + 1);
    // Most words are followed by a separator alone.
    size_t separator = has_at(text, at, "::<") ? 0 : separator_size(text, at);
    if (separator)
        return (struct segment){segment.start, at, at, at, at, at, at + separator};
    segment.word = at;
    segment.tag = at = has_at(text, at, "[abi:") ? group_end(text, at) : at;
    size_t opener = at + (has_at(text, at, "::<") ? 2 : has_at(text, at, " <"));
    bool is_spaced = has_at(text, at, " <") && operator_end(text, segment.start) == segment.start;
    if (!is_spaced && (has_at(text, opener, "<") || has_at(text, opener, "[")))
        at = group_end(text, opener);
    segment.arguments = at;
    segment.parameters = at = has_at(text, at, "(") ? group_end(text, at) : at;
    if (is_in_type && !separator_size(text, at))
        at = parser->trait_end;
    else if (has_at(text, at, " const::"))
        at += strlen(" const");
    segment.aside = at;
    segment.separator = at + separator_size(parser->text, at);
    return segment;
}

/// Notes where the trait of a leading "<Type as Trait>::" is. Returns whether there is one.
static bool find_trait(struct parser *parser)
{
    struct span text = parser->text;
    size_t end = has_at(text, 0, "<") ? group_end(text, 0) : 0, at = 1;
    if (end < sizeof "<>" || !has_at(text, end, "::") || !separator_size(text, end))
        return false;
    while (at < end - 1 && !has_at(text, at, " as "))
        at = closer_of(text.data[at]) ? group_end(text, at) : at + 1;
    parser->trait_start = MIN(at, end - 1);
    parser->trait_end = end;
    return parser->trait_start > 1;
}

static void read_segments(struct parser *parser)
{
    struct span text = parser->text;
    size_t at = parser->first_word = find_trait(parser);
    for (;;) {
        struct segment segment = read_segment(parser, at);
        if (parser->count && segment.word == text.size && is_file_extension(text, at) &&
            parser->segments[parser->count - 1].word + 1 == at)
            segment.start = parser->segments[--parser->count].start;
        if (parser->count == MOST_SEGMENTS) {
            size_t start = parser->segments[0].start;
            memmove(parser->segments, parser->segments + 1, --parser->count * sizeof segment);
            parser->segments[0].start = start;
        }
        parser->segments[parser->count++] = segment;
        at = segment.separator;
        if (segment.separator > segment.aside)
            continue;
        if (segment.parameters > segment.arguments || has_at(text, at, "'"))
            return;
        while (at < text.size && text.data[at] != ' ' && text.data[at] != '`')
            at = closer_of(text.data[at]) ? group_end(text, at) : at + 1;
        if (++at >= text.size)
            return;
        parser->prefix_end = parser->first_word = at;
        parser->count = 0;
    }
}

/// Where " (app.py:3)" or " /srv/app.js:3" starts, or else the size.
static size_t place_start(struct span text)
{
    size_t at = text.size;
    if (span_ends_with(text, SPAN(")"))) {
        for (size_t depth = 0; at--;) {
            depth += text.data[at] == ')';
            if (text.data[at] == '(' && !--depth)
                return at > 1 && text.data[at - 1] == ' ' ? at - 1 : text.size;
        }
        return text.size;
    }
    while (at && is_digit(text.data[at - 1]))
        at--;
    const char *blank =
        at && at < text.size && text.data[at - 1] == ':' ? span_find_last(text, ' ') : NULL;
    return blank && blank > text.data ? (size_t)(blank - text.data) : text.size;
}

static struct span word_of(const struct parser *parser, const struct segment *segment)
{
    return span_between(parser->text.data + segment->start, parser->text.data + segment->word);
}

/// Plain words, such as "load config.json", have no return type and no scopes.
static bool is_just_text(const struct parser *parser)
{
    const struct segment *last = &parser->segments[parser->count - 1];
    struct span text = parser->text;
    if (last->word == last->start || has_at(text, 0, "RegExp:"))
        return true;
    if (!parser->prefix_end || text.data[parser->prefix_end - 1] == '`')
        return false;
    bool has_parameters = last->parameters > last->arguments;
    // stackcollapse-perf.pl cuts the parameters off "void java.util.Map.put(...)".
    if (parser->count > 3)
        return false;
    if (parser->count > 1)
        return !has_parameters && !has_at(text, last[-1].aside, "::");
    return !has_at(text, last->tag, "<") && !has_at(text, last->tag, " <") &&
           (!has_parameters || span_find(span_first(text, parser->prefix_end), '/'));
}

static bool is_closure(struct span word)
{
    if (span_take(&word, SPAN("func")) || span_take(&word, SPAN("gowrap")))
        return word.size && is_digit(word.data[0]);
    return span_starts_with(word, SPAN("{lambda")) || span_starts_with(word, SPAN("{closure#")) ||
           span_starts_with(word, SPAN("{{closure")) || span_starts_with(word, SPAN("{async_")) ||
           span_starts_with(word, SPAN("$_")) || span_starts_with(word, SPAN("'lambda"));
}

static size_t find_base(const struct parser *parser)
{
    size_t base = parser->count - 1;
    for (size_t i = base; i; i--) {
        struct span word = word_of(parser, &parser->segments[i]);
        if (is_closure(word))
            base = i - 1;
        else if (!span_is(word, "operator()"))
            break;
    }
    return base;
}

/// Adds the text from the last part up to `end`.
static void add_part(struct name *name, enum part_kind kind, bool is_punctuation, size_t end)
{
    uint32_t start = name->count ? name->parts[name->count - 1].end : 0;
    if (end <= start)
        return;
    if (name->count == MOST_PARTS)
        name->parts[name->count - 1].end = (uint32_t)end;
    else
        name->parts[name->count++] =
            (struct name_part){start, (uint32_t)end, (uint8_t)kind, is_punctuation};
}

/// Splits "std::" off "std::string", and the folders off a place.
static void add_qualified(struct name *name, enum part_kind kind, size_t at, size_t end)
{
    struct span text = span_first(name->text, end);
    size_t left = end - at <= LONGEST_QUALIFIED ? MOST_QUALIFIERS : 0;
    while (at < end && left) {
        size_t start = at, last_word = at;
        while (at < end) {
            size_t size = is_word_byte(text.data[at]) ? 0 : separator_size(text, at);
            if (size && (is_word_byte(byte_at(text, at + size)) && text.data[at] != '-'))
                last_word = at += size;
            else if (is_word_byte(text.data[at]) || text.data[at] == '.' || text.data[at] == '-')
                at++;
            else
                break;
        }
        // A file's name keeps its dots.
        const char *slash = span_find_last(span_from(span_first(text, last_word), start), '/');
        if (slash)
            last_word = (size_t)(slash + 1 - text.data);
        else if (is_file_extension(text, last_word))
            last_word = start;
        if (last_word > start) {
            add_part(name, kind, false, start);
            add_part(name, PART_QUALIFIER, false, last_word);
            left--;
        }
        at++;
    }
    add_part(name, kind, false, end);
}

/// Adds what is in brackets, from `start` to `end`. "::<" and " (" open them too.
static void add_group(struct name *name, enum part_kind kind, size_t start, size_t end,
                      bool splits_qualifiers)
{
    if (start == end)
        return;
    const char *text = name->text.data;
    size_t opener = start + (text[start] == ':' ? 2 : text[start] == ' ');
    char closer = closer_of(text[opener]);
    size_t inside = opener + (closer != '\0');
    size_t inside_end = end - (closer && end > inside && text[end - 1] == closer);
    add_part(name, kind, true, inside);
    if (splits_qualifiers)
        add_qualified(name, kind, inside, inside_end);
    add_part(name, kind, false, inside_end);
    add_part(name, kind, true, end);
}

static bool is_anonymous(const struct parser *parser, const struct segment *segment)
{
    return span_is(word_of(parser, segment), "(anonymous namespace)");
}

static void add_scopes(struct name *name, const struct parser *parser, size_t count)
{
    size_t owners = count;
    while (owners && is_anonymous(parser, &parser->segments[owners - 1]))
        owners--;
    for (size_t i = 0; i < count; i++) {
        const struct segment *scope = &parser->segments[i];
        enum part_kind kind = i + 1 == owners ? PART_OWNER : PART_SCOPE;
        if (is_anonymous(parser, scope)) {
            add_part(name, PART_ASIDE, false, scope->separator);
        } else if (scope->word == scope->aside || name->count + RESERVED_PARTS > MOST_PARTS) {
            add_part(name, kind, false, scope->separator);
        } else {
            add_part(name, kind, false, scope->word);
            add_part(name, PART_ASIDE, false, scope->tag);
            add_group(name, PART_OWNER_ARGUMENTS, scope->tag, scope->arguments,
                      kind == PART_OWNER && name->count < MOST_QUALIFIERS);
            add_part(name, PART_ASIDE, false, scope->aside);
            add_part(name, kind, true, scope->separator);
        }
    }
}

/// Of "::{lambda(int)#1}::operator()(int)", only "::{lambda#1}" says which closure it is.
static void add_closures(struct name *name, const struct parser *parser, size_t base)
{
    for (size_t i = base + 1; i < parser->count; i++) {
        const struct segment *segment = &parser->segments[i];
        struct span word = word_of(parser, segment);
        if (is_closure(word)) {
            add_part(name, PART_ASIDE, false, segment[-1].aside);
            if (span_starts_with(word, SPAN("{lambda("))) {
                size_t opener = segment->start + strlen("{lambda");
                add_part(name, PART_CLOSURE, false, opener);
                add_part(name, PART_ASIDE, false,
                         group_end(span_first(parser->text, segment->word), opener));
            }
            add_part(name, PART_CLOSURE, false, segment->word);
        }
        add_part(name, PART_ASIDE, false, segment->parameters);
    }
}

static void add_segments(struct name *name, const struct parser *parser)
{
    size_t index = find_base(parser);
    const struct segment *base = &parser->segments[index];
    // "libjvm.so`" names a library.
    bool has_type = parser->prefix_end && parser->text.data[parser->prefix_end - 1] == ' ';
    add_part(name, has_type ? PART_RETURN_TYPE : PART_ASIDE, false, parser->first_word);
    add_scopes(name, parser, index);
    add_part(name, PART_BASE, false, base->word);
    add_part(name, PART_ASIDE, false, base->tag);
    add_group(name, PART_ARGUMENTS, base->tag, base->arguments, true);
    if (index + 1 == parser->count)
        add_group(name, PART_PARAMETERS, base->arguments, base->parameters, true);
    add_closures(name, parser, index);
}

static bool is_one_word(struct span text)
{
    for (size_t at = 0; at < text.size; at++)
        if (!is_word_byte(text.data[at]))
            return false;
    return true;
}

/// The size of "0x0000" in an address such as "0x00004011d0", or else 0.
static size_t address_padding(struct span word)
{
    size_t size = span_starts_with(word, SPAN("0x0")) ? strlen("0x") : 0;
    while (size && size + 1 < word.size && word.data[size] == '0')
        size++;
    return size;
}

/// Objective-C's "-[Class selector:with:]".
static bool add_message(struct name *name)
{
    struct span text = name->text;
    const char *blank = span_find(text, ' ');
    if (!(has_at(text, 0, "-[") || has_at(text, 0, "+[")) || !blank ||
        !span_ends_with(text, SPAN("]")) || blank + 2 >= span_end(text))
        return false;
    add_part(name, PART_OWNER, false, (size_t)(blank + 1 - text.data));
    add_part(name, PART_BASE, false, text.size - 1);
    add_part(name, PART_OWNER, true, text.size);
    return true;
}

/// Python's names for perf: "py::run:/srv/app.py".
static bool add_python_trampoline(struct name *name)
{
    struct span rest = name->text;
    if (!span_take(&rest, SPAN("py::")) || !rest.size || rest.data[0] == ':')
        return false;
    const char *colon = span_find(rest, ':');
    if (!colon || has_at(rest, (size_t)(colon - rest.data), "::"))
        return false;
    size_t place = (size_t)(colon - name->text.data);
    add_part(name, PART_ASIDE, false, strlen("py::"));
    add_part(name, PART_BASE, false, place);
    add_part(name, PART_PARAMETERS, true, place + 1);
    add_qualified(name, PART_PARAMETERS, place + 1, name->text.size);
    return true;
}

/// Where a compiler's suffix starts that is not the name's end, as in "f.isra.0@plt", or that stays
/// the same between builds, as in "f._omp_fn.0". Else the size.
static size_t inner_suffix_start(struct span text)
{
    static const char *const suffixes[] = {".isra.",     ".constprop.", ".part.", ".__part.",
                                           ".lto_priv.", "._omp_fn.",   ".llvm."};
    for (size_t at = 1;
         at < text.size && (is_word_byte(text.data[at - 1]) || text.data[at - 1] == ':'); at++)
        for (size_t i = 0; text.data[at] == '.' && i < COUNT_OF(suffixes); i++)
            if (has_at(text, at, suffixes[i]) && is_digit(byte_at(text, at + strlen(suffixes[i]))))
                return at;
    return text.size;
}

void name_parse(struct name *name, struct span text)
{
    name->text = text = span_first(text, UINT32_MAX);
    name->count = 0;
    if (is_one_word(text)) {
        add_part(name, PART_ASIDE, false, address_padding(text));
        add_part(name, PART_BASE, false, text.size);
        return;
    }
    if (add_message(name) || add_python_trampoline(name))
        return;
    size_t place = place_start(text);
    struct span symbol = symbol_without_suffixes(span_first(text, place));
    struct parser parser = {span_first(symbol, inner_suffix_start(symbol))};
    read_segments(&parser);
    if (is_just_text(&parser) || !word_of(&parser, &parser.segments[find_base(&parser)]).size)
        add_part(name, PART_BASE, false, parser.text.size);
    else
        add_segments(name, &parser);
    add_part(name, PART_SUFFIX, false, place);
    add_group(name, PART_PARAMETERS, place, text.size, true);
}

struct span name_section(const struct name *name, enum part_kind kind)
{
    struct name_part section = {0};
    for (const struct name_part *part = name->parts; part < name->parts + name->count; part++) {
        if (part->kind != kind || part->is_punctuation)
            continue;
        section.start = section.end ? section.start : part->start;
        section.end = part->end;
    }
    return name_part_text(name, section);
}

quern_error *name_plain(const struct name *name, byte_array *result)
{
    result->count = 0;
    for (const struct name_part *part = name->parts; part < name->parts + name->count; part++)
        if (is_plain_part(*part))
            TRY(bytes_append(result, name_part_text(name, *part)));
    return NULL;
}

struct span name_without_return_type(struct span text)
{
    if (!span_find(text, ' '))
        return text;
    struct name name;
    name_parse(&name, text);
    return span_from(text, name_section(&name, PART_RETURN_TYPE).size);
}

static size_t count_characters(struct span text)
{
    size_t count = 0;
    for (; text.size; count++) {
        if (text.data[0] & 0x80)
            utf8_take(&text);
        else
            text = span_from(text, 1);
    }
    return count;
}

quern_error *name_encode(const struct name *name, byte_array *result)
{
    result->count = 0;
    for (size_t i = 0; i < name->count && name->count > 1; i++) {
        struct name_part part = name->parts[i];
        char code[sizeof "a4294967295"], *start = code + sizeof code;
        size_t length = count_characters(name_part_text(name, part));
        // Most brackets have one character, so that length goes without saying.
        for (size_t rest = length > 1 ? length : 0; rest; rest /= 10)
            *--start = (char)('0' + rest % 10);
        *--start = (char)((part.is_punctuation ? 'A' : 'a') + part.kind);
        TRY(bytes_append(result, span_between(start, code + sizeof code)));
    }
    return NULL;
}
