#include "render/data/annotate.h"
#include "render/text/annotate.h"

#include "cli/command.h"
#include "model/events.h"
#include "render/data/json.h"
#include "render/quantity.h"
#include "render/text/heading.h"

enum { DEFAULT_FUNCTIONS = 5, DEFAULT_CONTEXT = 3, DEFAULT_FOLD_PERCENT = 5 };

struct annotation {
    struct compared_calls calls;
    struct code_settings settings;
    index_array functions;
    size_t left_out;
};

static void annotation_free(struct annotation *annotation)
{
    compared_calls_free(&annotation->calls);
    array_free(&annotation->functions);
}

/// Those with the largest self cost, or in a comparison with the largest change of it.
static quern_error *choose_hottest(struct run *run, struct annotation *annotation)
{
    const struct options *options = &run->options;
    const struct comparison *comparison = &run->query.comparison;
    size_t top = count_or(options->top, options->threshold == NOT_GIVEN ? DEFAULT_FUNCTIONS : 0),
           event = annotation->settings.event;
    int64_t total = comparison->sides[comparison->sides[BASE] ? BASE : NEW]->totals.items[event];
    SCOPED(diff_free) struct diff diff = {0};
    TRY(diff_make(&diff, comparison, BY_FUNCTION, event, top));
    for (size_t i = 0; i < diff.rows.count; i++) {
        const struct diff_row *row = &diff.rows.items[i];
        uint64_t size = difference(diff_value(&diff, row, BASE, METRIC_SELF),
                                   diff_value(&diff, row, NEW, METRIC_SELF));
        bool is_shown = (!top || i < top) && reaches_share((int64_t)MIN(size, INT64_MAX), total,
                                                           MAX(options->threshold, 0));
        if (size && is_shown)
            TRY(array_push(&annotation->functions, diff_row_function(comparison, row)));
        annotation->left_out += size && !is_shown;
    }
    return NULL;
}

static void print_legend(struct run *run, const struct annotation *annotation, bool has_bound,
                         bool has_folded)
{
    const quern_profile *profile = &run->query.profile;
    const struct terminal *terminal = &run->terminal;
    if (!annotation->functions.count && query_compares(&run->query) && !annotation->left_out) {
        print_paragraph(&run->output, terminal, COLOR_PLAIN, "No function's self cost changed.");
        return;
    }
    output_char(&run->output, '\n');
    print_paragraph(
        &run->output, terminal, COLOR_DIM, "A line has its self cost, and a row with → %s.",
        event_has_inclusive(profile, annotation->settings.event) ? "the inclusive cost of a call"
                                                                 : "is a call");
    print_share_legend(&run->query.comparison, terminal, &run->output);
    if (query_compares(&run->query))
        print_paragraph(&run->output, terminal, COLOR_DIM,
                        "Lines are matched by their numbers, and the text is today's.");
    print_mark_legend(profile, has_bound, terminal, &run->output);
    if (has_folded)
        print_paragraph(
            &run->output, terminal, COLOR_DIM,
            "Inlined lines below %s%% of their function are folded; --fold-below 0 shows all.",
            numeral_exact(annotation->settings.fold_below, 9).text);
    if (annotation->left_out)
        print_paragraph(&run->output, terminal, COLOR_DIM,
                        "Left out: %s function%s. --function NAME or --top N shows others.",
                        count_text((int64_t)annotation->left_out).text,
                        plural(annotation->left_out));
}

static quern_error *print_functions(struct run *run, struct annotation *annotation)
{
    struct event_list shown = annotation->settings.shown;
    struct cost_style *costs;
    bool has_bound = false, has_folded = false;
    TRY(arena_new(&run->arena, &costs, shown.count));
    for (size_t i = 0; i < shown.count; i++) {
        costs[i] = cost_style_of(&run->query.comparison, shown.events[i]);
        costs[i].omits_base = is_cramped(&run->terminal) || shown.count > 1;
        costs[i].omits_shares =
            is_cramped(&run->terminal) && shown.count + query_compares(&run->query) > 2;
    }
    TRY(print_compared_heading(&run->query.comparison, shown, &run->terminal, &run->output));
    for (size_t i = 0; i < annotation->functions.count; i++) {
        SCOPED(code_rows_free) struct code_rows rows = {0};
        struct code_style style = {&annotation->calls, annotation->functions.items[i], costs,
                                   shown.count, annotation->settings.by_instruction};
        TRY(code_rows_make(&rows, &annotation->calls, style.function, annotation->settings));
        output_text(&run->output, i ? "\n\n" : "");
        TRY(annotate_print(&rows, &style, &run->terminal, &run->output, &has_bound));
        has_folded |= rows.folded.count > 0;
    }
    print_legend(run, annotation, has_bound, has_folded);
    return NULL;
}

static quern_error *write_json(struct run *run, struct annotation *annotation)
{
    struct json_writer json = json_document(&run->output);
    TRY(shown_events(run, true, &annotation->settings.shown));
    annotation->settings.fold_below = 0;
    json_compared_events(&json, &run->query.comparison, annotation->settings.shown);
    json_list(&json, "rows");
    for (size_t i = 0; i < annotation->functions.count; i++) {
        SCOPED(code_rows_free) struct code_rows rows = {0};
        uint32_t function = annotation->functions.items[i];
        TRY(code_rows_make(&rows, &annotation->calls, function, annotation->settings));
        TRY(annotate_write_json(&rows, &annotation->calls, function, &annotation->settings, &json));
    }
    json_finish(&json);
    return note_filters(run, annotation->settings.event);
}

static quern_error *prepare(struct run *run, struct sources *sources, struct annotation *annotation)
{
    const struct options *options = &run->options;
    quern_profile *profile = &run->query.profile;
    struct code_settings *settings = &annotation->settings;
    if (options->instructions && !(profile->origin.columns & COLUMN_ADDRESS))
        return error_at(error_new("the profile has no addresses; record it with --dump-instr=yes "
                                  "--collect-jumps=yes, or read perf.data itself"),
                        "%s", profile_text(profile, profile->origin.first_input).data);
    *settings = (struct code_settings){
        {profile, sources, &profile->warnings, &option_hints},
        options->instructions,
        .context = count_or(options->context, DEFAULT_CONTEXT),
        .fold_below = options->fold_below == NOT_GIVEN ? (percentage)DEFAULT_FOLD_PERCENT * PERCENT
                                                       : options->fold_below,
    };
    settings->inlined_context =
        settings->fold_below ? count_or(options->context, 0) : settings->context;
    TRY(shown_events(run, false, &settings->shown));
    settings->event = options->event ? run->query.event : settings->shown.events[0];
    TRY(compared_calls_make(&annotation->calls, &run->query.comparison));
    for (size_t i = 0; i < options->functions.count; i++)
        TRY(compared_find(&annotation->calls, options->functions.items[i], settings->event,
                          &annotation->functions));
    return annotation->functions.count ? NULL : choose_hottest(run, annotation);
}

static quern_error *run_annotate(struct run *run)
{
    const struct options *options = &run->options;
    SCOPED(sources_free) struct sources sources = {0};
    SCOPED(annotation_free) struct annotation annotation = {0};
    enum table_format format;
    if (options->instructions && options_compare(options))
        return error_usage(
            "two builds share no addresses, so --instructions does not go with a base");
    TRY(open_table_output(run, AS_JSON, &format));
    TRY(source_search_of(run, &sources.search));
    TRY(run_query(run, (struct needs){options->instructions ? DETAIL_INSTRUCTIONS : DETAIL_LINES,
                                      .one_event = format == AS_TEXT && !options->show}));
    TRY(prepare(run, &sources, &annotation));
    TRY((format == AS_JSON ? write_json : print_functions)(run, &annotation));
    return note_withheld(annotation.settings.finder);
}

const struct command annotate_command = {
    .name = "annotate",
    .id = ANNOTATE,
    .operands = "FILE...",
    .summary = "Show the cost of each source line or instruction",
    .description = "Shows the source of the hottest functions, or of those that --function names,\n"
                   "with the cost of each line and of each call. With --base it shows those that\n"
                   "changed most.\n",
    .examples = "  quern annotate callgrind.out.1234\n"
                "  quern annotate --base before.out --show Ir,CEst after.out\n"
                "  quern annotate --inline perf.data\n"
                "  quern annotate --function parse --source-map /build=$HOME/src profile.gz\n"
                "  quern annotate --instructions --top 1 callgrind.out.1234\n",
    .run = run_annotate,
};
