#include "render/text/memory.h"

#include "model/events.h"
#include "render/quantity.h"

static const struct answer {
    const char *title, *bytes, *count, *noun;
} answers[] = {
    {"Peak", "peak-bytes", "peak-count", "block"},
    {"In use", "inuse-bytes", "inuse-count", "block"},
    {"Leaked", "leaked-bytes", "leaked-count", "block"},
    {"Churn", "alloc-bytes", "alloc-count", "allocation"},
};

static struct numeral total_of(const quern_profile *profile, uint32_t event)
{
    return event == NO_INDEX ? (struct numeral){""}
                             : cost_text(profile, event, profile->totals.items[event]);
}

static void add_answer(struct table *table, const quern_profile *profile,
                       const struct answer *answer, uint32_t bytes)
{
    uint32_t count = event_find(profile, span_of(answer->count)),
             temporary = event_kind(profile, bytes) == EVENT_SUM
                             ? event_find(profile, SPAN("temporary-count"))
                             : NO_INDEX;
    bool is_sum_of_peaks = event_kind(profile, bytes) == EVENT_PEAK && profile->origin.inputs > 1;
    table_span(table, COLOR_DIM, span_of(answer->title));
    if (count == NO_INDEX)
        table_cell(table, COLOR_PLAIN, "%s%s", is_sum_of_peaks ? "at most " : "",
                   total_of(profile, bytes).text);
    else
        table_cell(table, COLOR_PLAIN, "%s%s in %s %s%s%s%s%s", is_sum_of_peaks ? "at most " : "",
                   total_of(profile, bytes).text, total_of(profile, count).text, answer->noun,
                   plural((size_t)profile->totals.items[count]), temporary == NO_INDEX ? "" : ", ",
                   total_of(profile, temporary).text,
                   temporary == NO_INDEX ? "" : " of them temporary");
}

void add_memory_summary(struct table *table, const quern_profile *profile)
{
    if (!profile_is_of_heap(profile))
        return;
    for (const struct answer *answer = answers; answer < answers + COUNT_OF(answers); answer++) {
        uint32_t bytes = event_find(profile, span_of(answer->bytes));
        if (bytes != NO_INDEX)
            add_answer(table, profile, answer, bytes);
    }
}

quern_error *print_largest_stack(const struct report *report, const struct terminal *terminal,
                                 struct output *output)
{
    enum { MOST_FRAMES = 16 };
    const quern_profile *profile = report->profile;
    const struct largest_stack *stack = &report->largest_stack;
    size_t event = report->settings.sort.events[0], shown = 0;
    if (stack->functions.count < 2)
        return NULL;
    SCOPED_TABLE(table);
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_NAME, "%s", "");
    table_column(&table, ALIGN_PLACE, "%s", "");
    for (bool is_main = false; shown < MIN(stack->functions.count, MOST_FRAMES) && !is_main;) {
        struct function function = profile->functions.items[stack->functions.items[shown]];
        is_main = span_is(profile_text(profile, function.name), "main");
        table_span(&table, COLOR_DIM, shown++ ? SPAN("from") : SPAN("in"));
        table_function(&table, COLOR_NAME, SPAN(""), profile_text(profile, function.name));
        table_path(&table, terminal,
                   profile_text(profile, function.file ? function.file : function.object));
    }
    output_char(output, '\n');
    print_paragraph(output, terminal, COLOR_PLAIN,
                    "The largest stack has %s, or %s:", cost_text(profile, event, stack->cost).text,
                    share_text(stack->cost, profile->totals.items[event]).text);
    TRY(table_print(&table, terminal, output));
    if (shown == MOST_FRAMES && shown < stack->functions.count)
        print_paragraph(output, terminal, COLOR_DIM, "Left out: its %s outermost frame%s.",
                        count_text((int64_t)(stack->functions.count - shown)).text,
                        plural(stack->functions.count - shown));
    return NULL;
}
