// The public functions that make, read, merge and select from a profile.
#include <stdlib.h>

#include "api/shared.h"
#include "model/events.h"
#include "model/remap.h"
#include "model/share.h"
#include "query/kept_time.h"

const char *quern_version(void)
{
    return QUERN_VERSION;
}

quern_error *quern_profile_new(quern_profile **profile)
{
    *profile = calloc(1, sizeof **profile);
    return *profile ? NULL : error_no_memory();
}

void quern_profile_free(quern_profile *profile)
{
    if (profile)
        profile_clear(profile);
    free(profile);
}

static quern_error *request_renames(struct load_settings *settings, const quern_selection *given)
{
    struct renames *renames = &settings->renames;
    for (size_t i = 0; i < list_length(given->rename_functions); i++)
        TRY(substitutions_add(&renames->functions, given->rename_functions[i]));
    for (size_t i = 0; i < list_length(given->rename_files); i++)
        TRY(substitutions_add(&renames->files, given->rename_files[i]));
    return load_settings_style_names(settings, given->name_style);
}

static quern_error *request_selection(struct request *request, const quern_selection *given)
{
    const char *const *filters[FILTER_KINDS] = {
        [FILTER_FOCUS] = given->focus,     [FILTER_IGNORE] = given->ignore,
        [FILTER_HIDE] = given->hide,       [FILTER_SHOW_FROM] = given->show_from,
        [FILTER_INCLUDE] = given->include, [FILTER_EXCLUDE] = given->exclude,
        [FILTER_LABEL] = given->labels,
    };
    struct selection *selection = &request->selection;
    *selection = (struct selection){
        .event = given->event,
        .leading = {given->cpus, given->schedulers, given->threads},
        .definitions = {given->define, list_length(given->define), {given->event}},
    };
    request->needs.one_event = given->event;
    TRY(definitions_check(&selection->definitions));
    for (int kind = 0; kind < FILTER_KINDS; kind++)
        for (const char *const *text = filters[kind]; text && *text; text++)
            TRY(filters_add(&selection->filters, (enum filter_kind)kind, *text));
    if (given->fold_recursion)
        TRY(filters_add(&selection->filters, FILTER_FOLD, ""));
    for (const char *const *text = given->times; text && *text; text++)
        TRY(time_ranges_add(&request->times[NEW], "--time", *text));
    return request_renames(&request->settings, given);
}

/// Runs the request, and moves its result into the empty profile `result`.
static quern_error *take_result(quern_profile *result, const struct request *request)
{
    SCOPED_QUERY(query);
    TRY(query_load(&query, request));
    if (query.names_event && event_count(&query.profile) > 1) {
        // The states of a heap need all its events.
        if (query.profile.stacks.timeline.is_of_heap)
            profile_drop_timeline(&query.profile);
        TRY(events_keep_one(&query.profile, query.event));
    }
    *result = query.profile;
    query.profile = (quern_profile){0};
    return NULL;
}

static struct needs needs_of_library(bool keeps_time)
{
    return (struct needs){DETAIL_INSTRUCTIONS, .labels = true, .mappings = true,
                          .timeline = keeps_time ? TIMELINE_IF_ANY : TIMELINE_NONE};
}

static quern_error *check_read_options(const quern_read_options *given)
{
    if (given->format && !format_is_read(given->format))
        return error_usage("quern reads no format '%s'", given->format);
    if (given->inlining > QUERN_INLINING_HIDDEN)
        return error_usage("%zu is no quern_inlining", given->inlining);
    if (given->timing > QUERN_TIMING_EXACT)
        return error_usage("%zu is no quern_timing", given->timing);
    return given->columns > 2
               ? error_usage("a folded line has 1 or 2 columns, not %zu", given->columns)
               : NULL;
}

static quern_error *read_inputs(quern_profile *profile, struct inputs inputs,
                                const quern_read_options *options)
{
    quern_read_options given = options ? *options : (quern_read_options){0};
    struct progress progress = {given.on_progress, given.context};
    SCOPED(request_free) struct request request = {needs_of_library(given.timing)};
    SCOPED_PROFILE(fresh);
    TRY(check_read_options(&given));
    request.inputs[NEW] = inputs;
    request.settings = (struct load_settings){
        .read = {.time.never_slices = given.timing == QUERN_TIMING_EXACT,
                 .binary = given.binary,
                 .instr_map = given.instr_map,
                 .symbol_paths = {given.symfs, given.home},
                 .inlining = (enum inlining)given.inlining,
                 .salvage = given.salvage,
                 .raw_names = given.raw_names,
                 .folded_event = given.folded_event,
                 .columns = (unsigned)given.columns},
        .format = given.format,
        .workers = given.threads,
        .progress = given.on_progress ? &progress : NULL,
    };
    if (given.selection)
        TRY(request_selection(&request, given.selection));
    request.needs.spares_addresses = filters_need_stacks(&request.selection.filters);
    TRY(progress_explain(&progress, take_result(&fresh, &request)));
    TRY(error_at(load_profile(profile, &fresh), "%s", inputs.paths[0]));
    deliver_warnings(&profile->warnings, given.on_warning, given.context);
    return NULL;
}

quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                const quern_read_options *options)
{
    return read_inputs(profile, (struct inputs){&path, 1}, options);
}

quern_error *quern_profile_read_files(quern_profile *profile, const char *const *paths,
                                      size_t count, const quern_read_options *options)
{
    return read_inputs(profile, (struct inputs){paths, count}, options);
}

quern_error *quern_profile_read_memory(quern_profile *profile, const char *name, const void *bytes,
                                       size_t size, const quern_read_options *options)
{
    return read_inputs(profile, (struct inputs){&name, 1, &(struct span){bytes, size}}, options);
}

quern_error *quern_profile_merge(quern_profile *into, const quern_profile *from,
                                 quern_merge_kind kind)
{
    SCOPED_PROFILE(copy);
    TRY(profile_copy(&copy, from));
    TRY(load_profile(into, &copy));
    return kind == QUERN_MERGE_BY_STACK && into->shape == SHAPE_STACKS ? stacks_drop_labels(into)
                                                                       : NULL;
}

void quern_profile_take_warnings(quern_profile *profile, quern_warning_fn *on_warning,
                                 void *context)
{
    deliver_warnings(&profile->warnings, on_warning, context);
}

quern_error *quern_profile_select(const quern_profile *profile, const quern_selection *selection,
                                  quern_warning_fn *on_warning, void *context, quern_profile **part)
{
    SCOPED(request_free) struct request request = {needs_of_library(true)};
    SCOPED_PROFILE(fresh);
    *part = NULL;
    request.inputs[NEW] = (struct inputs){.count = 1, .profiles = &profile};
    TRY(request_selection(&request, selection ? selection : &(quern_selection){0}));
    if (request.settings.read.splits_sources)
        return error_usage("the name style 'source' works only while a profile is read");
    // Stacks that are made of a graph would grow with its instructions.
    if (profile->shape == SHAPE_GRAPH && filters_need_stacks(&request.selection.filters))
        request.needs.detail = DETAIL_LINES;
    if (request.times[NEW].count)
        TRY(kept_time_resolve(profile, &request.times[NEW], &request.selection.times[NEW]));
    TRY(take_result(&fresh, &request));
    TRY(quern_profile_new(part));
    deliver_warnings(&fresh.warnings, on_warning, context);
    **part = fresh;
    fresh = (quern_profile){0};
    return NULL;
}
