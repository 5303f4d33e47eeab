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
    bool is_of_heap = false;
    for (const struct answer *answer = answers; answer < answers + COUNT_OF(answers); answer++) {
        uint32_t bytes = event_find(profile, span_of(answer->bytes));
        is_of_heap |= bytes != NO_INDEX && event_kind(profile, bytes) != EVENT_SUM;
        if (is_of_heap && bytes != NO_INDEX)
            add_answer(table, profile, answer, bytes);
    }
}
