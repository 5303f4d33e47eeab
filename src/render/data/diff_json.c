// A comparison as JSON.
#include "model/events.h"
#include "render/change_text.h"
#include "render/data/diff.h"
#include "render/data/json.h"

static void write_interval(struct json_writer *json, const struct change *change)
{
    static const char *const keys[] = {"change", "low", "high"};
    const long double costs[] = {change->means[NEW], change->lower, change->upper};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (change->means[BASE] > 0)
            json_decimal(json, keys[i], change_percent(change, costs[i]), 6);
        else
            json_null(json, keys[i]);
    }
}

static void write_noise(struct json_writer *json, const struct gate *gate)
{
    write_interval(json, &gate->change);
    (gate->has_paced ? json_object : json_null)(json, "paced");
    if (!gate->has_paced)
        return;
    write_interval(json, &gate->paced);
    json_close(json);
}

static void write_pair(struct json_writer *json, const char *key, int64_t base, int64_t now)
{
    json_object(json, key);
    json_int(json, "base", base);
    json_int(json, "new", now);
    json_close(json);
}

static quern_error *write_event(struct json_writer *json, const struct comparison *comparison,
                                size_t event)
{
    SCOPED(verdict_free) struct verdict total = {0};
    json_row(json);
    json_compared_event_members(json, comparison, event);
    if (comparison->runs[NEW]) {
        TRY(judge_total(comparison, event, &total));
        write_noise(json, total.gates.count ? total.gates.items : &(struct gate){0});
        if (total.is_sampled)
            write_pair(json, "samples", total.samples[BASE], total.samples[NEW]);
        else
            json_null(json, "samples");
    }
    json_close(json);
    return NULL;
}

static void write_gate(struct json_writer *json, const struct diff *diff, const struct gate *gate)
{
    json_row(json);
    json_string(json, "event", event_name(diff->profiles[NEW], diff->event));
    json_string_or_null(json, "function", gate->row ? diff_row_name(gate->row)->name : SPAN(""));
    json_bool(json, "failed", gate->fails);
    if (diff->has_runs) {
        json_string(json, "verdict", span_of(outcome_name(gate->outcome)));
        write_noise(json, gate);
        if (gate->runs_to_settle)
            json_uint(json, "runs_to_settle", gate->runs_to_settle);
    }
    json_close(json);
}

static void write_verdicts(struct json_writer *json, const struct diff_view *view)
{
    const struct diff_section *first = view->sections.items, *end = first + view->sections.count;
    enum outcome worst = OUTCOME_HELD;
    json_break(json);
    json_bool(json, "failed", diff_view_fails(view));
    if (!first->diff.has_runs && view->sections.count == 1)
        return;
    json_list(json, "gates");
    for (const struct diff_section *section = first; section < end; section++) {
        worst = MAX(worst, section->verdict.outcome);
        for (size_t i = 0; i < section->verdict.gates.count; i++)
            write_gate(json, &section->diff, &section->verdict.gates.items[i]);
    }
    json_close(json);
    if (!first->diff.has_runs)
        return;
    json_break(json);
    json_string(json, "verdict", span_of(outcome_name(worst)));
    write_pair(json, "runs", (int64_t)first->verdict.runs[BASE], (int64_t)first->verdict.runs[NEW]);
}

quern_error *diff_write_json(const struct diff_view *view, struct output *output)
{
    const struct diff_section *first = view->sections.items;
    struct json_writer json = json_document(output);
    json_list(&json, "events");
    for (size_t i = 0; i < view->events.count; i++)
        TRY(write_event(&json, view->comparison, view->events.events[i]));
    json_close(&json);
    write_verdicts(&json, view);
    json_list(&json, "rows");
    for (size_t i = 0; i < first->shown; i++) {
        const struct diff_row *row = &first->diff.rows.items[i];
        json_row(&json);
        json_compared_row_members(&json, view->comparison, view->events, row);
        if (row->test) {
            json_bool(&json, "significant", row->test->is_significant);
            write_interval(&json, &row->test->change);
        }
        json_close(&json);
    }
    json_finish(&json);
    return NULL;
}
