#include "cli/command_line.h"

#include "base/utf8.h"

static bool has_unprintable(struct span text)
{
    while (text.size)
        if (is_unprintable(utf8_take(&text)))
            return true;
    return false;
}

/// The shell's $'...' holds any byte.
static void write_escaped(struct output *output, const char *word)
{
    output_text(output, "$'");
    for (const unsigned char *byte = (const unsigned char *)word; *byte; byte++)
        output_format(output, *byte < ' ' || *byte > '~' || strchr("'\\", *byte) ? "\\%03o" : "%c",
                      *byte);
    output_char(output, '\'');
}

void write_word(struct output *output, const char *word)
{
    bool is_plain = *word && *word != '=';
    for (const char *at = word; *at; at++)
        is_plain &= is_letter(*at) || is_digit(*at) || strchr("_-+.,/:@%=", *at);
    if (is_plain) {
        output_text(output, word);
    } else if (has_unprintable(span_of(word))) {
        write_escaped(output, word);
    } else {
        output_char(output, '\'');
        for (; *word; word++)
            output_span(output, *word == '\'' ? SPAN("'\\''") : (struct span){word, 1});
        output_char(output, '\'');
    }
}

static void write_option(struct output *output, const struct option_row *row, const char *value)
{
    output_format(output, " --%s%s", row->name, value ? " " : "");
    if (value)
        write_word(output, value);
}

static void write_choice(struct output *output, const struct option_row *row, int place)
{
    struct span rest = span_of(row->argument), word = SPAN("");
    for (; place >= 0; place--)
        word = span_take_until(&rest, '|');
    output_format(output, " --%s %.*s", row->name, SPAN_ARGS(word));
}

static void write_row(struct output *output, const struct option_row *row,
                      const struct options *options)
{
    const void *value = (const char *)options + row->offset;
    switch (row->kind) {
    case OPTION_FLAG:
        if (*(const bool *)value)
            write_option(output, row, NULL);
        break;
    case OPTION_LIST:
        for (size_t i = 0; i < ((const text_list *)value)->count; i++)
            write_option(output, row, ((const text_list *)value)->items[i]);
        break;
    case OPTION_COUNT:
    case OPTION_PERCENT:
        if (*(const int64_t *)value != NOT_GIVEN)
            write_option(
                output, row,
                numeral_exact(*(const int64_t *)value, row->kind == OPTION_COUNT ? 0 : 9).text);
        break;
    case OPTION_CHOICE:
        if (*(const int *)value != (value == &options->columns ? NOT_GIVEN : 0))
            write_choice(output, row, *(const int *)value);
        break;
    default:
        if (*(const char *const *)value)
            write_option(output, row, *(const char *const *)value);
    }
}

static bool looks_like_option(const char *word)
{
    return word && word[0] == '-' && word[1];
}

void write_command_line(struct output *output, const struct command *command,
                        const struct options *options, const char *first)
{
    output_format(output, "quern %s", command->name);
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++)
        if (option_applies(row, command->id))
            write_row(output, row, options);
    bool needs_dashes = looks_like_option(first);
    for (size_t i = 0; i < options->operands.count; i++)
        needs_dashes |= looks_like_option(options->operands.items[i]);
    output_text(output, needs_dashes ? " --" : "");
    for (size_t i = !first; i <= options->operands.count; i++) {
        output_char(output, ' ');
        write_word(output, i ? options->operands.items[i - 1] : first);
    }
    output_char(output, '\n');
}
