#include "render/data/diff.h"
#include "render/text/diff.h"

#include "cli/command.h"
#include "query/save.h"
#include "render/change_text.h"

static quern_error *check_format(const char *name)
{
    SCOPED_ARENA(scratch);
    struct span known = SPAN("");
    for (size_t i = 0; i < format_count; i++) {
        if (!formats[i].writes_comparison)
            continue;
        if (!strcmp(formats[i].name, name))
            return NULL;
        TRY(arena_format(&scratch, &known, "%s%s%s", known.data, known.size ? " or " : "",
                         formats[i].name));
    }
    return error_usage("diff --to takes %s, not '%s'", known.data, name);
}

static quern_error *check_options(const struct options *options)
{
    if (options->json + options->markdown + (options->to != NULL) > 1)
        return error_usage("choose one of --json, --markdown and --to");
    if (options->show && options->event)
        return error_usage("choose one of --event and --show");
    if (options->to)
        TRY(check_format(options->to));
    if (options->functions.count && options->by != BY_FUNCTION)
        return error_usage("--function goes only with --by function");
    if (options->normalize && options->fail_above != NOT_GIVEN && !options->functions.count)
        return error_usage(
            "--normalize makes the totals equal, so --fail-above needs a --function");
    return NULL;
}

/// For an output that has no place for the verdict.
static quern_error *tell_failures(struct run *run, const struct diff_view *view)
{
    for (const struct diff_section *section = view->sections.items;
         section <= &array_last(&view->sections); section++) {
        for (size_t i = 0; i < section->verdict.gates.count; i++) {
            const struct gate *gate = &section->verdict.gates.items[i];
            struct span subject, text;
            TRY(gate_subject(&section->diff, gate, view->sections.count > 1, &run->arena,
                             &subject));
            TRY(gate_text(&section->diff, &section->verdict, gate, &run->arena, &text));
            TRY(warn(&run->query.profile.warnings, gate->fails, "%s %s", subject.data, text.data));
        }
    }
    return NULL;
}

static quern_error *judge_events(struct run *run, size_t top, bool lists_all,
                                 struct diff_view *view)
{
    const struct options *options = &run->options;
    struct diff_settings settings = {.by = (enum breakdown_kind)options->by,
                                     .limit = options->fail_above,
                                     .functions = options->functions.items,
                                     .function_count = options->functions.count,
                                     .top = top,
                                     .lists_all = lists_all};
    TRY(shown_events(run, false, &settings.events));
    TRY(diff_view_judge(view, &settings, &run->query.profile.warnings));
    run->status = diff_view_fails(view) ? EXIT_REGRESSION : EXIT_DONE;
    return NULL;
}

static quern_error *take_base(struct options *options)
{
    if (options->bases.count || (options->base_times.count && options->operands.count < 2))
        return NULL;
    if (options->operands.count != 2)
        return error_usage("name two profiles, BASE and NEW; for several base files, give "
                           "--base before each");
    return array_push(&options->bases, take_operand(options));
}

static quern_error *run_diff(struct run *run)
{
    struct options *options = &run->options;
    TRY(check_options(options));
    const struct format *format = options->json || options->markdown ? NULL : asked_format(run);
    if (format && !format->writes_comparison)
        format = NULL;
    if (format && options->has_runs)
        return error_usage(
            "a profile cannot hold the intervals of --runs; write a table, --markdown or --json");
    TRY(take_base(options));
    bool is_json = options->json || (!options->markdown && !format && output_is(run, ".json"));
    bool is_markdown = options->markdown || (!options->json && output_is(run, ".md"));
    bool wants_lines = options->by == BY_LINE || (format && format->written_detail >= DETAIL_LINES);
    TRY(open_output(run));
    TRY(run_query(
        run, (struct needs){wants_lines ? DETAIL_LINES : DETAIL_FUNCTIONS, options->by == BY_THREAD,
                            !is_json && !format && !options->show, .files = options->by == BY_FILE,
                            .only_rows = options->by != BY_THREAD,
                            .rows = (enum breakdown_kind)options->by}));

    SCOPED(diff_view_free)
    struct diff_view view = {&run->query.comparison, .has_size_limit = options->top == NOT_GIVEN};
    TRY(judge_events(run,
                     count_or(options->top, is_json       ? 0
                                            : is_markdown ? DIFF_MARKDOWN_ROWS
                                                          : DIFF_TABLE_ROWS),
                     is_json, &view));
    if (format) {
        TRY(tell_failures(run, &view));
        return query_save(&run->query, &(struct save_settings){format}, &run->output);
    }
    if (!is_json)
        return is_markdown ? diff_write_markdown(&view, &run->output)
                           : diff_print(&view, &run->terminal, &run->output);
    TRY(shown_events(run, true, &view.events));
    TRY(diff_write_json(&view, &run->output));
    return note_filters(run, view.sections.items->diff.event);
}

const struct command diff_command = {
    .name = "diff",
    .id = DIFF,
    .operands = "BASE NEW",
    .summary = "Compare two profiles",
    .description =
        "Compares the profile NEW with the earlier profile BASE, and lists the functions\n"
        "whose self cost changed most. Functions are matched even if build folders,\n"
        "addresses or compiler suffixes such as .isra.0 differ. Sampled profiles vary\n"
        "from run to run: give several a side, and --runs tells a change from noise.\n",
    .examples = "  quern diff before.out after.out\n"
                "  quern diff --fail-above 2% --markdown main.out branch.out\n"
                "  quern diff --base-time ..2s --time 5s..7s perf.data\n"
                "  quern diff --runs --base a1.folded --base a2.folded b*.folded\n",
    .run = run_diff,
};
