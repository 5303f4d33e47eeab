// From the operands and the common options to a query.
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/progress.h"

static quern_error *read_list(const char *path, struct arena *arena, text_list *paths)
{
    SCOPED(input_close) struct input input = {0};
    TRY(input_open(&input, path, NULL));
    size_t before = paths->count, offset = 0;
    struct span line;
    for (uint64_t number = 1; input_peek_line(&input, &offset, &line); number++) {
        if (span_find(line, '\0'))
            return input_error_at_line(&input, number, error_new("this is not a list of paths"));
        if (!line.size)
            continue;
        TRY(arena_copy(arena, line, &line));
        TRY(array_push(paths, line.data));
    }
    TRY(input_take_fault(&input));
    return paths->count > before ? NULL
                                 : error_at(error_new("the list names no file"), "%s", input.name);
}

static bool names_list(const char *operand)
{
    return operand[0] == '@' && operand[1];
}

static quern_error *expand_lists(const text_list *operands, struct arena *arena, text_list *paths)
{
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        TRY(names_list(operand) ? read_list(operand + 1, arena, paths)
                                : array_push(paths, operand));
    }
    return NULL;
}

const char *unnamed_input(void)
{
    // A terminal and /dev/null are devices, and neither pipes anything in.
    struct stat status;
    if (!fstat(STDIN_FILENO, &status) && !S_ISCHR(status.st_mode))
        return "-";
    return !access("perf.data", F_OK) ? "perf.data" : isatty(STDIN_FILENO) ? NULL : "-";
}

static quern_error *list_inputs(struct run *run, text_list *bases, text_list *paths)
{
    const struct options *options = &run->options;
    const char *unnamed = options->operands.count ? NULL : unnamed_input();
    if (!options->operands.count && !unnamed)
        return error_usage("name a profile, or pipe one in");
    TRY(expand_lists(&options->bases, &run->arena, bases));
    TRY(unnamed ? array_push(paths, unnamed)
                : expand_lists(&options->operands, &run->arena, paths));
    size_t reads_of_stdin = 0;
    for (size_t i = 0; i < bases->count + paths->count; i++)
        reads_of_stdin +=
            !strcmp(i < bases->count ? bases->items[i] : paths->items[i - bases->count], "-");
    return reads_of_stdin > 1 ? error_usage("standard input can be read only once") : NULL;
}

static quern_error *check_not_output(const struct target *output, const char *path)
{
    struct stat status;
    bool is_stdin = !strcmp(path, "-");
    if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) ||
        !is_same_file(identity_of(&status), output->file))
        return NULL;
    return error_at(error_output_is_input(), "%s", is_stdin ? "standard input" : path);
}

/// `operands` are as they were typed, and `paths` have the lists expanded.
static quern_error *check_side_not_output(const struct run *run, const text_list *operands,
                                          const text_list *paths)
{
    for (size_t i = 0; i < operands->count; i++)
        if (names_list(operands->items[i]))
            TRY(check_not_output(&run->output.target, operands->items[i] + 1));
    for (size_t i = 0; i < paths->count && !run->may_replace_profile; i++)
        TRY(check_not_output(&run->output.target, paths->items[i]));
    return NULL;
}

static quern_error *protect_inputs(const struct run *run, const text_list *bases,
                                   const text_list *paths)
{
    const struct options *options = &run->options;
    if (is_same_file(run->output.target.file, (struct file_identity){0}))
        return NULL;
    if (options->binary)
        TRY(check_not_output(&run->output.target, options->binary));
    if (options->instr_map)
        TRY(check_not_output(&run->output.target, options->instr_map));
    TRY(check_side_not_output(run, &options->bases, bases));
    return check_side_not_output(run, &options->operands, paths);
}

static quern_error *fill_settings(const struct options *options, struct load_settings *settings)
{
    struct stat status;
    if (options->shows_inlined && options->hides_inlined)
        return error_usage("--inline and --no-inline exclude each other");
    if (options->symfs && (stat(options->symfs, &status) || !S_ISDIR(status.st_mode)))
        return error_usage("--symfs takes a folder, and '%s' is none", options->symfs);
    // The tests use these two to show that neither changes a result.
    uint64_t piece_size = 0;
    span_to_u64(span_of(getenv("QUERN_PIECE_SIZE")), &piece_size);
    settings->read = (struct read_settings){
        .binary = options->binary,
        .instr_map = options->instr_map,
        .symbol_paths = {options->symfs, getenv("HOME")},
        .inlining = options->shows_inlined   ? INLINING_SHOWN
                    : options->hides_inlined ? INLINING_HIDDEN
                                             : INLINING_AS_USUAL,
        .salvage = options->salvage,
        .raw_names = options->raw_names,
        .folded_event = options->folded_event,
        .columns = options->columns == NOT_GIVEN ? 0 : (unsigned)options->columns + 1,
        .piece_size = MIN(piece_size, 1 << 24),
        .portable = getenv("QUERN_NO_VECTOR") != NULL,
    };
    settings->format = options->from;
    settings->workers = count_or(options->jobs, 0);

    struct renames *renames = &settings->renames;
    for (size_t i = 0; i < options->function_renames.count; i++)
        TRY(substitutions_add(&renames->functions, options->function_renames.items[i]));
    for (size_t i = 0; i < options->file_renames.count; i++)
        TRY(substitutions_add(&renames->files, options->file_renames.items[i]));
    return load_settings_style_names(settings, options->name_style);
}

static quern_error *fill_selection(const struct options *options, struct selection *selection)
{
    *selection = (struct selection){
        .event = options->event,
        .counter = options->samples ? COUNTER_SAMPLES
                   : options->total ? COUNTER_WEIGHT
                                    : COUNTER_AS_NAMED,
        .leading = {options->cpus, options->schedulers, options->threads},
        .definitions = {options->definitions.items,
                        options->definitions.count,
                        {options->event, options->show, options->sort}},
        .normalize = options->normalize,
    };
    TRY(definitions_check(&selection->definitions));
    for (int kind = 0; kind < FILTER_KINDS; kind++)
        for (size_t i = 0; i < options->filters[kind].count; i++)
            TRY(filters_add(&selection->filters, (enum filter_kind)kind,
                            options->filters[kind].items[i]));
    return options->folds_recursion ? filters_add(&selection->filters, FILTER_FOLD, "") : NULL;
}

/// Without --base-time, --time holds for both sides.
static quern_error *fill_times(const struct options *options, struct request *request)
{
    const text_list *of_base = options->base_times.count ? &options->base_times : &options->times;
    for (size_t i = 0; i < options->times.count; i++)
        TRY(time_ranges_add(&request->times[NEW], "--time", options->times.items[i]));
    for (size_t i = 0; i < of_base->count; i++)
        TRY(time_ranges_add(&request->times[BASE], "--base-time", of_base->items[i]));
    return NULL;
}

static quern_error *check_comparing_options(const struct options *options)
{
    if (options->normalize && options->has_runs)
        return error_usage("--runs compares the totals too, so it does not go with --normalize");
    if ((options->normalize || options->has_runs) && !options_compare(options))
        return error_usage("%s needs a --base", options->normalize ? "--normalize" : "--runs");
    return NULL;
}

static quern_error *fill_request(const struct options *options, struct request *request)
{
    TRY(fill_settings(options, &request->settings));
    TRY(fill_selection(options, &request->selection));
    return fill_times(options, request);
}

quern_error *check_common_options(const struct options *options)
{
    SCOPED(request_free) struct request request = {0};
    return fill_request(options, &request);
}

quern_error *run_query(struct run *run, struct needs needs)
{
    SCOPED(array_free) text_list bases = {0};
    SCOPED(array_free) text_list paths = {0};
    SCOPED(request_free) struct request request = {needs, .has_runs = run->options.has_runs};
    TRY(check_comparing_options(&run->options));
    TRY(list_inputs(run, &bases, &paths));
    TRY(protect_inputs(run, &bases, &paths));
    TRY(fill_request(&run->options, &request));
    request.inputs[NEW] = (struct inputs){paths.items, paths.count};
    request.inputs[BASE] = !bases.count && run->options.base_times.count
                               ? request.inputs[NEW]
                               : (struct inputs){bases.items, bases.count};

    SCOPED(progress_bar_stop) struct progress_bar bar = {0};
    if (!run->options.quiet)
        request.settings.progress = progress_bar_start(&bar);
    TRY(query_load(&run->query, &request));
    return warn(&run->query.profile.warnings, run->options.dropped_events,
                "--event takes one event, so '%s' is dropped and only '%s' is used",
                run->options.dropped_event, run->options.event);
}

quern_error *source_search_of(const struct run *run, struct source_search *search)
{
    const struct options *options = &run->options;
    *search = (struct source_search){options->source_maps.items,
                                     options->source_maps.count,
                                     options->source_folders.items,
                                     options->source_folders.count,
                                     run->output.target.file,
                                     options->symfs,
                                     getenv("HOME")};
    return source_search_check(search);
}
