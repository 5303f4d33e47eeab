#include "render/data/diff.h"
#include "render/text/diff.h"

#include "cli/command.h"
#include "query/save.h"

enum { DEFAULT_ROWS = 20, MARKDOWN_ROWS = 100 };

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
    for (size_t i = 0; i < view->verdict->gates.count; i++) {
        const struct gate *gate = &view->verdict->gates.items[i];
        struct span text;
        TRY(gate_text(view, gate, &run->arena, &text));
        TRY(warn(&run->query.profile.warnings, gate->fails, "%s %s",
                 gate->row ? diff_row_name(gate->row)->name.data : "the total", text.data));
    }
    return NULL;
}

static quern_error *run_diff(struct run *run)
{
    struct options *options = &run->options;
    TRY(check_options(options));
    const struct format *format = options->json || options->markdown ? NULL : asked_format(run);
    if (format && !format->writes_comparison)
        format = NULL;
    bool is_one_recording = options->base_times.count && options->operands.count < 2;
    if (!options->bases.count && options->operands.count != 2 && !is_one_recording)
        return error_usage("name two profiles, BASE and NEW; to add up several base files, give "
                           "--base before each");
    if (!options->bases.count && !is_one_recording)
        TRY(array_push(&options->bases, take_operand(options)));
    bool is_json = options->json || (!options->markdown && !format && output_is(run, ".json"));
    bool is_markdown = options->markdown || (!options->json && output_is(run, ".md"));
    bool wants_lines = options->by == BY_LINE || (format && format->written_detail >= DETAIL_LINES);
    TRY(open_output(run));
    TRY(run_query(run, (struct needs){wants_lines ? DETAIL_LINES : DETAIL_FUNCTIONS,
                                      options->by == BY_THREAD, !is_json && !format,
                                      .files = options->by == BY_FILE}));

    SCOPED(diff_free) struct diff diff = {0};
    SCOPED(verdict_free) struct verdict verdict = {.limit = options->fail_above};
    size_t top = count_or(options->top, is_json ? 0 : is_markdown ? MARKDOWN_ROWS : DEFAULT_ROWS);
    TRY(diff_make(&diff, &run->query.comparison, (enum breakdown_kind)options->by, top));

    TRY(diff_judge(&diff, options->functions.items, options->functions.count, &verdict,
                   &run->query.profile.warnings));
    run->status = verdict.fails ? EXIT_REGRESSION : EXIT_DONE;
    size_t listed = is_json ? diff.rows.count : diff.changed;
    struct diff_view view = {&diff, &verdict, top ? MIN(top, listed) : listed,
                             .has_size_limit = options->top == NOT_GIVEN};
    if (format) {
        TRY(tell_failures(run, &view));
        return query_save(&run->query, &(struct save_settings){format}, &run->output);
    }
    TRY(shown_events(run, true, &view.events));
    if (!is_json)
        return is_markdown ? diff_write_markdown(&view, &run->output)
                           : diff_print(&view, &run->terminal, &run->output);
    diff_write_json(&view, &run->output);
    return note_filters(run, diff.event);
}

const struct command diff_command = {
    .name = "diff",
    .id = DIFF,
    .operands = "BASE NEW",
    .summary = "Compare two profiles",
    .description =
        "Compares the profile NEW with the earlier profile BASE, and lists the functions\n"
        "whose self cost changed most. Functions are matched even if build folders,\n"
        "addresses or compiler suffixes such as .isra.0 differ.\n",
    .examples = "  quern diff before.out after.out\n"
                "  quern diff --fail-above 2% --markdown main.out branch.out\n"
                "  quern diff --base-time ..2s --time 5s..7s perf.data\n"
                "  quern diff --normalize --base a1.folded --base a2.folded b*.folded\n",
    .run = run_diff,
};
