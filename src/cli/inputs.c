// From the operands and the common options to a profile.
#include <stdlib.h>
#include <unistd.h>

#include "analysis/compare/diff.h"
#include "analysis/transform/name_style.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "query/load.h"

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

static quern_error *expand_lists(struct run *run, const text_list *operands, text_list *paths)
{
    if (!operands->count && isatty(STDIN_FILENO))
        return error_usage("name a profile, or pipe one in");
    if (!operands->count)
        TRY(array_push(paths, "-"));
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        TRY(operand[0] == '@' && operand[1] ? read_list(operand + 1, &run->arena, paths)
                                            : array_push(paths, operand));
    }
    for (size_t i = 0; i < paths->count; i++)
        run->reads_of_stdin += !strcmp(paths->items[i], "-");
    return run->reads_of_stdin > 1 ? error_usage("standard input can be read only once") : NULL;
}

static struct load_settings settings_for(const struct options *options, struct needs needs)
{
    // The tests use these two to show that neither changes a result.
    uint64_t piece_size = 0;
    span_to_u64(span_of(getenv("QUERN_PIECE_SIZE")), &piece_size);
    return (struct load_settings){
        .read =
            {
                .detail = needs.detail,
                .keep_labels = needs.labels || selection_needs_labels(options),
                .keep_durations = needs.durations,
                .binary = options->binary,
                .instr_map = options->instr_map,
                .salvage = options->salvage,
                .raw_names = options->raw_names,
                .piece_size = MIN(piece_size, 1 << 24),
                .portable = getenv("QUERN_NO_VECTOR") != NULL,
            },
        .format = options->from,
        .workers = (size_t)MAX(options->jobs, 0),
    };
}

static quern_error *parse_renames(const struct options *options, struct renames *renames)
{
    for (size_t i = 0; i < options->function_renames.count; i++)
        TRY(substitutions_add(&renames->functions, options->function_renames.items[i]));
    for (size_t i = 0; i < options->file_renames.count; i++)
        TRY(substitutions_add(&renames->files, options->file_renames.items[i]));
    return name_styles_parse(options->name_style, &renames->name_styles);
}

/// `only_event` names the event that `needs.one_event` means, or is NULL for the default one.
static quern_error *load(struct run *run, const text_list *operands, struct needs needs,
                         const char *only_event, quern_profile *profile)
{
    SCOPED(array_free) text_list paths = {0};
    TRY(expand_lists(run, operands, &paths));
    SCOPED(renames_free) struct renames renames = {0};
    SCOPED(filters_free) struct filters filters = {0};
    TRY(parse_renames(&run->options, &renames));
    TRY(parse_filters(&run->options, &filters));
    struct load_settings settings = settings_for(&run->options, needs);
    settings.renames = renames;
    settings.read.default_event_only = needs.one_event && paths.count == 1;
    settings.read.only_event = only_event;
    SCOPED(progress_bar_stop) struct progress_bar bar = {0};
    if (!run->options.quiet)
        settings.progress = progress_bar_start(&bar);
    TRY(load_paths(profile, paths.items, paths.count, &settings));
    return apply_selection(&run->options, &filters, needs, profile);
}

quern_error *load_operands(struct run *run, struct needs needs)
{
    return load(run, &run->options.operands, needs, run->options.event, &run->profile);
}

quern_error *load_sides(struct run *run, struct needs needs)
{
    // Which event the sides share is known only afterwards, but all of Valgrind's files have Ir.
    const char *event = run->options.event ? run->options.event : "Ir";
    TRY(load(run, &run->options.bases, needs, event, &run->base));
    TRY(load(run, &run->options.operands, needs, event, &run->profile));
    TRY(warnings_add(&run->profile.warnings, &run->base.warnings));
    TRY(diff_align(&run->base, &run->profile, run->options.event));
    return run->options.normalize ? diff_normalize(&run->base, &run->profile) : NULL;
}

quern_error *source_search_of(const struct options *options, struct source_search *search)
{
    *search = (struct source_search){options->source_maps.items, options->source_maps.count,
                                     options->source_folders.items, options->source_folders.count};
    for (size_t i = 0; i < search->map_count; i++)
        if (!strchr(search->maps[i], '='))
            return error_usage("--source-map takes OLD=NEW, not '%s'", search->maps[i]);
    return NULL;
}
