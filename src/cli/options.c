#include "cli/options.h"

#include <getopt.h>

#include "base/edit_distance.h"
#include "formats/format.h"

/// getopt_long returns FIRST_ROW + i for the long form of row i, and OPERAND for a file.
enum { OPERAND = 1, FIRST_ROW = 256 };

void spelling_try(struct spelling *spelling, const char *candidate)
{
    struct span word = span_of(candidate);
    bool is_start = spelling->typed.size > 1 && span_starts_with(word, spelling->typed);
    size_t distance = is_start ? 1 : edit_distance(spelling->typed, word);
    if (distance <= MIN(spelling->typed.size / 2, 2) &&
        (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}

bool option_applies(const struct option_row *row, unsigned command)
{
    for (const struct option_row *earlier = option_rows; earlier < row; earlier++)
        if (earlier->commands & command && !strcmp(earlier->name, row->name))
            return false;
    return row->commands & command;
}

quern_error *option_choices(const struct option_row *row, struct arena *arena, struct span *choices)
{
    *choices = row->kind == OPTION_CHOICE ? span_of(row->argument) : SPAN("");
    for (size_t i = 0; i < format_count; i++) {
        const struct format *format = &formats[i];
        const char *name = row->kind == OPTION_READ_FORMAT ? format_read_name(format)
                           : row->kind == OPTION_WRITTEN_FORMAT && format->write ? format->name
                                                                                 : NULL;
        if (name)
            TRY(arena_format(arena, choices, "%s%s%s", choices->data, choices->size ? "|" : "",
                             name));
    }
    return NULL;
}

static void *value_of(struct options *options, const struct option_row *row)
{
    return (char *)options + row->offset;
}

static quern_error *find_choice(const struct option_row *row, const char *text, int *place)
{
    SCOPED_ARENA(scratch);
    struct span choices;
    TRY(option_choices(row, &scratch, &choices));
    *place = 0;
    for (struct span rest = choices; rest.size; ++*place)
        if (span_is(span_take_until(&rest, '|'), text))
            return NULL;
    return error_usage("--%s takes %s, not '%s'", row->name, choices.data, text);
}

/// Rows that share a name differ in their choices, as flame's --color=java and --color=never do.
static quern_error *set_choice(struct options *options, const struct option_row *row,
                               const char *text)
{
    quern_error *refusal = NULL;
    for (const struct option_row *other = row; other < option_rows + option_row_count; other++) {
        int place;
        if (other->kind != OPTION_CHOICE || strcmp(other->name, row->name) != 0)
            continue;
        quern_error *error = find_choice(other, text, &place);
        if (!error) {
            *(int *)value_of(options, other) = place;
            quern_error_free(refusal);
            return NULL;
        }
        refusal = error_first(refusal, error);
    }
    return refusal;
}

static quern_error *parse_count(const struct option_row *row, const char *text, int64_t *value)
{
    uint64_t count;
    if (!span_to_u64(span_of(text), &count) || count > INT32_MAX)
        return error_usage("--%s takes a whole number from 0 to %d, not '%s'", row->name, INT32_MAX,
                           text);
    *value = (int64_t)count;
    return NULL;
}

static quern_error *parse_percentage(const struct option_row *row, const char *text,
                                     percentage *value)
{
    struct span digits = span_of(text);
    digits.size -= span_ends_with(digits, SPAN("%"));
    int128 parsed;
    if (!span_to_decimal(digits, 9, &parsed) || parsed > (int128)1000000 * PERCENT)
        return error_usage("--%s takes a percentage, such as 0.5 or 2%%, not '%s'", row->name,
                           text);
    *value = (percentage)parsed;
    return NULL;
}

static quern_error *set_option(struct options *options, const struct option_row *row,
                               const char *text)
{
    void *value = value_of(options, row);
    int place;
    if (value == &options->event && options->event && strcmp(options->event, text) != 0 &&
        !options->dropped_events++)
        options->dropped_event = options->event;
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)value = true;
        return NULL;
    case OPTION_LIST:
        return array_push((text_list *)value, text);
    case OPTION_COUNT:
        return parse_count(row, text, value);
    case OPTION_PERCENT:
        return parse_percentage(row, text, value);
    case OPTION_CHOICE:
        return set_choice(options, row, text);
    default:
        *(const char **)value = text;
        return row->kind == OPTION_TEXT ? NULL : find_choice(row, text, &place);
    }
}

/// The name in "--name" or "--name=value".
static struct span long_name(const char *word)
{
    struct span rest = span_of(word);
    span_take(&rest, SPAN("--"));
    return span_take_until(&rest, '=');
}

static quern_error *refuse_long(unsigned command, const char *command_name, const char *word)
{
    struct spelling spelling = {.typed = long_name(word)};
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        if (option_applies(row, command))
            spelling_try(&spelling, row->name);
    if (spelling.nearest && span_is(spelling.typed, spelling.nearest))
        return error_usage("--%s takes no value", spelling.nearest);
    if (spelling.nearest)
        return error_usage("%s has no option --%.*s; did you mean --%s?", command_name,
                           SPAN_ARGS(spelling.typed), spelling.nearest);
    return error_usage("%s has no option --%.*s; 'quern %s --help' lists them", command_name,
                       SPAN_ARGS(spelling.typed), command_name);
}

static const struct option_row *find_row(unsigned command, int code)
{
    if (code >= FIRST_ROW)
        return &option_rows[code - FIRST_ROW];
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        if (code && row->letter == code && option_applies(row, command))
            return row;
    return NULL;
}

struct getopt_tables {
    struct option *longs;
    char *letters;
};

static quern_error *make_tables(struct getopt_tables *tables, unsigned command, struct arena *arena)
{
    TRY(arena_new(arena, &tables->longs, option_row_count + 1));
    TRY(arena_new(arena, &tables->letters, 2 * option_row_count + 3));
    struct option *next_long = tables->longs;
    // "-" keeps the words in order, and ":" tells a missing value from an unknown option.
    char *next_letter = stpcpy(tables->letters, "-:");
    for (size_t i = 0; i < option_row_count; i++) {
        const struct option_row *row = &option_rows[i];
        if (!option_applies(row, command))
            continue;
        *next_long++ = (struct option){row->name, row->argument ? required_argument : no_argument,
                                       NULL, FIRST_ROW + (int)i};
        if (row->letter)
            *next_letter++ = row->letter;
        if (row->letter && row->argument)
            *next_letter++ = ':';
    }
    return NULL;
}

struct options options_unset(void)
{
    struct options options = {.columns = NOT_GIVEN};
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].kind == OPTION_COUNT || option_rows[i].kind == OPTION_PERCENT)
            *(int64_t *)value_of(&options, &option_rows[i]) = NOT_GIVEN;
    return options;
}

quern_error *options_parse(struct options *options, unsigned command, int count, char **words)
{
    SCOPED_ARENA(scratch);
    struct getopt_tables tables;
    TRY(make_tables(&tables, command, &scratch));
    *options = options_unset();
    optind = 0;
    for (int at = 1, code;
         (code = getopt_long(count, words, tables.letters, tables.longs, NULL)) != -1;
         at = optind) {
        if (code == OPERAND) {
            TRY(array_push(&options->operands, optarg));
            // What follows a program is its own.
            if (command == RECORD)
                break;
            continue;
        }
        const struct option_row *row = find_row(command, code == ':' ? optopt : code);
        // An abbreviation is refused, so that a new option breaks no script.
        if (span_starts_with(span_of(words[at]), SPAN("--")) &&
            (!row || !span_is(long_name(words[at]), row->name)))
            return refuse_long(command, words[0], words[at]);
        if (!row)
            return error_usage("%s has no option -%c; 'quern %s --help' lists them", words[0],
                               optopt, words[0]);
        if (code == ':')
            return error_usage("%s needs a value: %s", words[at], row->argument);
        TRY(set_option(options, row, optarg));
    }
    for (; optind < count; optind++)
        TRY(array_push(&options->operands, words[optind]));
    return NULL;
}

int words_of_option(const char *word)
{
    if (word[0] != '-' || !word[1] || !strcmp(word, "--"))
        return 0;
    if (word[1] == '-') {
        for (const struct option_row *row = option_rows; row < option_rows + option_row_count;
             row++)
            if (!strcmp(word + 2, row->name))
                return row->argument ? 2 : 1;
        return 1;
    }
    for (const char *letter = word + 1; *letter; letter++)
        for (const struct option_row *row = option_rows; row < option_rows + option_row_count;
             row++)
            if (row->letter == *letter && row->argument)
                return letter[1] ? 1 : 2;
    return 1;
}

const char *take_operand(struct options *options)
{
    text_list *operands = &options->operands;
    const char *first = operands->items[0];
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    return first;
}

void options_free(struct options *options)
{
    array_free(&options->operands);
    for (size_t i = 0; i < option_row_count; i++)
        if (option_rows[i].kind == OPTION_LIST)
            array_free(value_of(options, &option_rows[i]));
}
