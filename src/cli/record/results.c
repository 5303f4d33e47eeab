#include "cli/record/results.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/command_line.h"
#include "model/events.h"
#include "render/quantity.h"

static const struct command *table_command(const struct options *options)
{
    return options->base_program ? &diff_command : &report_command;
}

static bool names_file(const struct options *options)
{
    return options->output && strcmp(options->output, "-") != 0;
}

/// NULL if the output is not named, or is the recording.
static const struct command *command_for_output(const struct run *run)
{
    const struct options *options = &run->options;
    if (!names_file(options))
        return NULL;
    if (options->json || options->markdown || output_is(run, ".md") || output_is(run, ".txt"))
        return table_command(options);
    if (output_is(run, ".html") || output_is(run, ".htm"))
        return &html_command;
    if (output_is(run, ".svg"))
        return &flame_command;
    if (options->base_program)
        return output_is(run, ".json") ? &diff_command : NULL;
    return asked_format(run) ? &convert_command : output_is(run, ".csv") ? &report_command : NULL;
}

bool output_is_recording(const struct run *run)
{
    return names_file(&run->options) && !command_for_output(run);
}

quern_error *check_output(struct run *run)
{
    const struct options *options = &run->options;
    const struct command *command = command_for_output(run);
    struct stat status;
    if (options->json && options->markdown)
        return error_usage("choose one of --json and --markdown");
    if (options->to && command != &convert_command)
        return error_usage("--to needs -o with the name of a profile, and does not go with --base");
    if (options->opens_terminal_browser && !isatty(STDOUT_FILENO))
        return error_usage("--browse needs a terminal");
    if (output_is_recording(run) && (options->base_program || options->repeats > 1))
        return error_usage("-o %s names neither a page, a picture nor a table; --into DIR says "
                           "where the runs are kept",
                           options->output);
    if (output_is_recording(run) &&
        (output_is(run, ".png") || output_is(run, ".pdf") || output_is(run, ".dot")))
        return error_usage("record writes pictures as .svg, and pages as .html");
    if (output_is_recording(run) && ((span_ends_with(span_of(options->output), SPAN(".gz")) &&
                                      options->tool != TOOL_HEAPTRACK) ||
                                     span_ends_with(span_of(options->output), SPAN(".zst"))))
        return error_usage(
            "the recording is not compressed; name a format too, as in -o profile.pb.gz");
    if (!names_file(options))
        return NULL;
    if ((!command || command == &convert_command) && !stat(options->output, &status) &&
        S_ISREG(status.st_mode))
        return error_new(
            "%s exists, and record overwrites no profile; remove it, or choose another name",
            options->output);
    SCOPED_OUTPUT(trial);
    return output_open(&trial, options->output);
}

/// Perf names such a function after its object, and Callgrind after its address.
static bool is_nameless(const struct breakdown_row *row)
{
    return span_starts_with(row->object, SPAN("/")) && !span_starts_with(row->object, SPAN("//")) &&
           (span_starts_with(row->name, SPAN("0x")) || span_starts_with(row->name, SPAN("[")));
}

static quern_error *warn_of_symbols(struct query *query, const char *program)
{
    enum { LEAST_PERCENT = 10 };
    SCOPED(breakdown_free) struct breakdown functions = {0};
    SCOPED(breakdown_free) struct breakdown objects = {0};
    quern_profile *profile = &query->profile;
    int64_t total = profile->totals.items[query->event];
    TRY(breakdown_make(&functions, profile, BY_FUNCTION));
    TRY(breakdown_make(&objects, profile, BY_OBJECT));
    for (size_t i = 0; i < objects.rows.count; i++) {
        const struct breakdown_row *object = &objects.rows.items[i];
        int64_t nameless = 0, self = object->self[query->event];
        // heaptrack itself loads libstdc++, whose reserve outweighs a small heap.
        bool is_heavy = !profile_is_of_heap(profile) &&
                        reaches_share(self, total, (percentage)LEAST_PERCENT * PERCENT);
        if (!is_heavy &&
            !span_equals(span_base_name(object->name), span_base_name(span_of(program))))
            continue;
        for (const struct breakdown_row *row = functions.rows.items;
             row < functions.rows.items + functions.rows.count; row++)
            nameless += is_nameless(row) && span_equals(row->object, object->name)
                            ? row->self[query->event]
                            : 0;
        TRY(warn(&profile->warnings, nameless > self / 2,
                 "%s has no symbols, so %s of the cost has no name; build it with -g and do not "
                 "strip it, or install its debug package",
                 object->name.data, share_text(nameless, total).text));
    }
    return NULL;
}

static struct options options_for(const struct run *run, const text_list *sides)
{
    struct options options = run->options;
    options.bases = sides[BASE];
    options.operands = sides[NEW];
    options.has_runs = sides[BASE].count > 0;
    return options;
}

/// Each command that reads the recording finds the same faults in it.
static quern_error *take_new_warnings(struct run *run, struct warnings *found)
{
    struct warnings *known = &run->query.profile.warnings;
    size_t kept = 0;
    for (size_t i = 0; i < found->list.count; i++) {
        bool is_known = false;
        for (size_t j = 0; j < known->list.count; j++)
            is_known |= known->list.items[j].cause == found->list.items[i].cause;
        if (!is_known)
            found->list.items[kept++] = found->list.items[i];
    }
    found->list.count = kept;
    return warnings_add(known, found);
}

static quern_error *write_output(struct run *run, const struct recordings *recordings)
{
    const struct command *command = command_for_output(run);
    SCOPED(inner_run_free) struct run inner = {options_for(run, recordings->paths)};
    if (command)
        TRY(run_inner(&inner, command));
    return take_new_warnings(run, &inner.query.profile.warnings);
}

static quern_error *print_report(struct run *run, const struct recordings *recordings)
{
    SCOPED(inner_run_free) struct run inner = {options_for(run, recordings->paths)};
    struct options *options = &inner.options;
    if (names_file(options))
        options->json = options->markdown = false;
    options->output = options->to = NULL;
    inner.gives_no_hint = true;
    TRY(run_inner(&inner, table_command(options)));
    run->status = inner.status;
    TRY(warn_of_symbols(&inner.query, recordings->program));
    const quern_profile *profile = &inner.query.profile;
    TRY(warn(&inner.query.profile.warnings,
             !recordings->is_exact && !profile->totals.items[inner.query.event] &&
                 !profile->origin.has_filters,
             "perf took no sample, since the program hardly ran; give it more work, or use --tool "
             "callgrind"));
    return take_new_warnings(run, &inner.query.profile.warnings);
}

static void suggest(struct output *output, const struct command *command, struct options options,
                    const char *path)
{
    options.output = path;
    output_text(output, "  ");
    write_command_line(output, command, &options, NULL);
}

static quern_error *print_next_steps(const struct run *run, const struct recordings *recordings)
{
    const struct options *given = &run->options;
    bool is_data = (given->json || given->markdown) && !names_file(given);
    struct options options = options_unset();
    options.bases = recordings->operands[BASE];
    options.operands = recordings->operands[NEW];
    options.has_runs = options.bases.count > 0;
    options.event = given->event;
    options.definitions = given->definitions;
    SCOPED_OUTPUT(output);
    TRY(output_open(&output, is_data ? "/dev/stderr" : NULL));
    output_text(&output, "\nThe recording is kept. Next, try:\n");
    suggest(&output, &browse_command, options, NULL);
    suggest(&output, &annotate_command, options, NULL);
    suggest(&output, &flame_command, options, "flame.svg");
    suggest(&output, &html_command, options, "profile.html");
    return output_commit(&output);
}

static quern_error *open_browser(const struct run *run, const struct recordings *recordings)
{
    SCOPED(inner_run_free) struct run inner = {options_for(run, recordings->paths)};
    inner.options.output = NULL;
    inner.options.has_runs = false;
    return run_inner(&inner, &browse_command);
}

quern_error *show_results(struct run *run, const struct recordings *recordings)
{
    TRY(write_output(run, recordings));
    if (run->options.opens_terminal_browser)
        TRY(open_browser(run, recordings));
    TRY(print_report(run, recordings));
    return run->options.quiet ? NULL : print_next_steps(run, recordings);
}
