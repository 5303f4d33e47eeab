#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "cli/command.h"
#include "render/quantity.h"
#include "render/text/heading.h"

const struct hints option_hints = {
    .all_rows = "--top 0 shows all",
    .other_event = "choose with --event",
    .fewer_boxes = "raise --minwidth or --threshold",
    .no_source = "--no-source leaves them out",
    .find_source = "--source-dir and --source-map say where they are",
    .find_object = "--source-dir and --source-map find objects too",
    .allow_file = "--source-dir allows any file under a folder",
    .time_range = "--time takes a range as it stands here, or from one start to a later end",
    .threshold = "--threshold",
    .depth = "--depth",
    .max_nodes = "--max-nodes",
};

bool wants_color(const struct options *options)
{
    return options->color == COLOR_ALWAYS ||
           (options->color == COLOR_AUTO && !span_of(getenv("NO_COLOR")).size &&
            !span_is(span_of(getenv("TERM")), "dumb"));
}

static struct terminal describe_terminal(const struct target *target, const struct options *options)
{
    struct winsize size;
    struct terminal terminal = {.has_color = options->color == COLOR_ALWAYS, .hints = option_hints};
    if (target->is_terminal) {
        terminal.width =
            !ioctl(target->descriptor, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
        terminal.has_color = wants_color(options);
    }
    terminal.width = count_or(options->text_width, terminal.width);
    return terminal;
}

quern_error *open_output(struct run *run)
{
    TRY(output_open(&run->output, run->options.output));
    run->terminal = describe_terminal(&run->output.target, &run->options);
    return NULL;
}

bool output_is(const struct run *run, const char *extension)
{
    return output_has_extension(run->options.output, extension);
}

const struct format *asked_format(const struct run *run)
{
    return run->options.to ? format_named(run->options.to) : format_of_path(run->options.output);
}

static quern_error *choose_table_format(const struct run *run, unsigned known,
                                        enum table_format *format)
{
    static const char *const extensions[] = {
        [AS_JSON] = ".json", [AS_CSV] = ".csv", [AS_MARKDOWN] = ".md"};
    const struct options *options = &run->options;
    const bool is_asked[] = {
        [AS_JSON] = options->json, [AS_CSV] = options->csv, [AS_MARKDOWN] = options->markdown};
    size_t asked = options->json + options->csv + options->markdown;
    *format = AS_TEXT;
    for (enum table_format other = AS_JSON; other <= AS_MARKDOWN; other *= 2)
        if (known & other && (asked ? is_asked[other] : output_is(run, extensions[other])))
            *format = other;
    return asked > 1 ? error_usage("choose one of --%s and --%s", options->json ? "json" : "csv",
                                   options->markdown ? "markdown" : "csv")
                     : NULL;
}

quern_error *open_table_output(struct run *run, unsigned known, enum table_format *format)
{
    enum { MARKDOWN_WIDTH = 140 };
    TRY(choose_table_format(run, known, format));
    TRY(open_output(run));
    if (*format == AS_MARKDOWN)
        run->terminal = (struct terminal){
            .is_markdown = true, count_or(run->options.text_width, MARKDOWN_WIDTH), option_hints};
    return NULL;
}

quern_error *note_sentence(struct run *run, struct span sentence)
{
    return sentence.size ? note(&run->query.profile.warnings, "%c%s", tolower(sentence.data[0]),
                                sentence.data + 1)
                         : NULL;
}

quern_error *note_filters(struct run *run, size_t event)
{
    struct span text;
    TRY(filter_text(&run->query.profile, event, &run->arena, &text));
    return note_sentence(run, text);
}

void tell(const char *kind, const char *message, uint64_t times)
{
    SCOPED_OUTPUT(line);
    output_format(&line, "quern: %s", kind);
    for (const char *item; (item = strstr(message, ERROR_LIST_ITEM)); message = item + 1) {
        print_safely(&line, span_between(message, item));
        output_char(&line, '\n');
    }
    print_safely(&line, span_of(message));
    if (times > 1)
        output_format(&line, " (%s in all)", count_text((int64_t)times).text);
    output_char(&line, '\n');
    struct span text = line.fault ? SPAN("quern: out of memory\n") : bytes_span(&line.buffer);
    (void)fwrite(text.data, 1, text.size, stderr);
}

void show_warnings(const struct run *run)
{
    const struct warnings *warnings = &run->query.profile.warnings;
    for (size_t i = 0; !run->options.quiet && i < warnings->list.count; i++) {
        const struct warning *warning = &warnings->list.items[i];
        tell(warning->is_note ? "note: " : "warning: ", warning->message, warning->count);
    }
}

void inner_run_free(struct run *run)
{
    output_discard(&run->output);
    arena_free(&run->arena);
    query_free(&run->query);
}

void run_free(struct run *run)
{
    inner_run_free(run);
    options_free(&run->options);
}
