#include "tui/browse.h"

#include <unistd.h>

#include "cli/command_line.h"
#include "model/events.h"

/// The filters of the command line become the first steps, which can be undone like any other.
static quern_error *take_filters(struct options *options, struct session *session)
{
    for (enum filter_kind kind = 0; kind < FILTER_KINDS; kind++) {
        text_list *texts = &options->filters[kind];
        for (size_t i = 0; i < texts->count; i++)
            TRY(session_add_step(
                session,
                (struct step){STEP_FILTER, kind, {texts->items[i]}, span_of(texts->items[i])}));
        texts->count = 0;
    }
    return options->folds_recursion
               ? session_add_step(session,
                                  (struct step){STEP_FILTER, FILTER_FOLD, {""}, SPAN("recursion")})
               : NULL;
}

/// Several --time mean any of them, so a range within them has to be cut to each.
static quern_error *give_range(struct run *run, struct interval range)
{
    text_list *times = &run->options.times;
    SCOPED(array_free) time_ranges given = {0};
    SCOPED(array_free) intervals loaded = {0};
    for (size_t i = 0; i < MAX(times->count, 1); i++)
        TRY(time_ranges_add(&given, "--time", times->count ? times->items[i] : ".."));
    TRY(time_ranges_resolve(&given, run->query.profile.stacks.timeline.end, NANOSECONDS_PER_SECOND,
                            &loaded));
    times->count = 0;
    for (size_t i = 0; i < loaded.count; i++) {
        struct interval part = {MAX(range.from, loaded.items[i].from),
                                MIN(range.to, loaded.items[i].to)};
        struct span text;
        if (part.from >= part.to && (times->count || i + 1 < loaded.count))
            continue;
        TRY(interval_text((struct interval){part.from, MAX(part.from, part.to)}, &run->arena,
                          &text));
        TRY(array_push(times, text.data));
    }
    return NULL;
}

static quern_error *give_steps(struct run *run, const struct session *session)
{
    struct options *options = &run->options;
    options->folds_recursion = false;
    for (size_t i = 0; i < session->steps.count; i++) {
        const struct step *step = &session->steps.items[i];
        if (!step_is_in_force(session, step))
            continue;
        if (step->kind == STEP_TIME)
            TRY(give_range(run, step->time));
        else if (step->filter == FILTER_FOLD && !*step->texts[0])
            options->folds_recursion = true;
        else
            for (size_t j = 0; j < COUNT_OF(step->texts); j++)
                if (step->texts[j])
                    TRY(array_push(&options->filters[step->filter], step->texts[j]));
    }
    if (options->event || session->event != run->query.event)
        options->event = event_name(&run->query.profile, session->event).data;
    return NULL;
}

static quern_error *print_command(struct run *run, const struct session *session,
                                  const struct last_view *last)
{
    struct options *options = &run->options;
    const struct command *const by_view[VIEW_COUNT] = {options_compare(options) ? &diff_command
                                                                                : &report_command,
                                                       &calls_command,
                                                       &annotate_command,
                                                       &annotate_command,
                                                       &tree_command,
                                                       &flame_command,
                                                       &timeline_command};
    const struct command *command = by_view[last->view];
    TRY(give_steps(run, session));
    const char *unnamed = unnamed_input();
    if (!options->operands.count && unnamed)
        TRY(array_push(&options->operands, unnamed));
    options->by = (int)last->by;
    options->inclusive = last->by_inclusive;
    options->reverse = last->reverse;
    options->inverted = last->inverted;
    options->left_heavy = true;
    options->instructions = last->view == VIEW_INSTRUCTIONS;
    options->output = command == &flame_command ? "flame.svg" : NULL;
    if (command == &annotate_command && last->function)
        TRY(array_push(&options->functions, last->function));
    if (options->instructions)
        options->bases.count = options->base_times.count = options->normalize = false;
    TRY(output_open(&run->output, NULL));
    write_command_line(&run->output, command, options,
                       command == &calls_command ? last->function : NULL);
    return NULL;
}

/// A second run with the options of the first, whose query alone is its own.
static quern_error *reload(void *again, const struct query **whole)
{
    struct run *run = again;
    query_free(&run->query);
    run->query = (struct query){0};
    *whole = &run->query;
    return run_query(run, needs_of_browser(false));
}

static quern_error *run_browse(struct run *run)
{
    struct options *options = &run->options;
    SCOPED(sources_free) struct sources sources = {0};
    if (options->output)
        return error_usage("browse writes no file; 'quern report' and 'quern html' do");
    if (!isatty(STDOUT_FILENO))
        return error_usage("browse needs a terminal; 'quern report' prints to a pipe or a file");
    TRY(source_search_of(run, &sources.search));
    TRY(run_query(run, needs_of_browser(true)));

    SCOPED(inner_run_free) struct run again = {0};
    SCOPED(session_free)
    struct session session = {
        &run->query, run->query.event, options->normalize, options->base_times.count > 0, reload,
        &again};
    struct last_view last;
    TRY(take_filters(options, &session));
    again.options = *options;
    again.options.quiet = true;
    TRY(browse(&session, &(struct browse_settings){&sources, &option_hints, wants_color(options)},
               &last));
    return last.is_wanted ? print_command(run, &session, &last) : NULL;
}

const struct command browse_command = {
    .name = "browse",
    .id = BROWSE,
    .operands = "FILE...",
    .summary = "Walk through every view in the terminal",
    .description =
        "Opens the profile in the terminal: its functions, their callers and callees,\n"
        "source and instructions, the call tree, a flame graph and the timeline. The\n"
        "key ? lists all keys, q quits, and Q also prints the command for the last view.\n",
    .examples = "  quern browse perf.data\n"
                "  quern browse --base before.out after.out\n"
                "  ssh server cat app.jfr | quern browse\n",
    .run = run_browse,
};
