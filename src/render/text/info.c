#include "render/text/info.h"

#include "analysis/views/overview.h"
#include "model/events.h"
#include "render/event_meaning.h"
#include "render/quantity.h"
#include "render/text/heading.h"

static void add_fact(struct table *table, const char *title, struct span text)
{
    if (text.size) {
        table_span(table, COLOR_DIM, span_of(title));
        table_span(table, COLOR_PLAIN, text);
    }
}

static void add_count(struct table *table, const char *title, size_t count)
{
    if (count) {
        table_span(table, COLOR_DIM, span_of(title));
        table_cell(table, COLOR_PLAIN, "%s", count_text((int64_t)count).text);
    }
}

static const char *shape_text(const quern_profile *profile, const struct overview *overview)
{
    if (profile->shape == SHAPE_STACKS)
        return overview->has_exact_stacks ? "stacks" : "estimated stacks";
    if (!overview->arcs)
        return "self costs, without calls";
    return overview->has_exact_stacks ? "a call graph with exact stacks"
                                      : "a call graph, without stacks";
}

static void add_contents(struct table *table, const quern_profile *profile,
                         const struct overview *overview)
{
    const struct origin *origin = &profile->origin;
    table_span(table, COLOR_DIM, SPAN("Holds"));
    table_cell(table, COLOR_PLAIN, "%s%s%s%s", shape_text(profile, overview),
               origin->counts_calls ? "; call counts" : "",
               origin->columns & COLUMN_LINE ? "; lines" : "",
               origin->columns & COLUMN_ADDRESS ? "; addresses" : "");
    add_count(table, "Parts", origin->parts > origin->inputs ? origin->parts : 0);
    add_count(table, "Threads", overview->threads);
    add_count(table, "Functions", overview->functions);
    add_count(table, "Files", overview->files);
    add_count(table, "Objects", overview->objects);
    add_count(table, "Arcs", overview->arcs);
    add_count(table, "Stacks", overview->stacks);
    if (profile->origin.bound == BOUND_LOWER) {
        table_span(table, COLOR_DIM, SPAN("Bounds"));
        table_span(table, COLOR_PLAIN, SPAN("inclusive costs are only lower bounds"));
    } else if (overview->bounded_functions) {
        table_span(table, COLOR_DIM, SPAN("Bounds"));
        table_cell(table, COLOR_PLAIN, "%s inclusive costs are only %s",
                   count_text((int64_t)overview->bounded_functions).text,
                   profile->origin.bound == BOUND_UPPER ? "upper bounds" : "estimates");
    }
}

static void add_verdict(struct table *table, const quern_profile *profile)
{
    size_t warnings = warnings_count(&profile->warnings);
    table_span(table, COLOR_DIM, SPAN("State"));
    if (profile->origin.is_salvaged)
        table_span(table, COLOR_HOT, SPAN("damaged; this is what precedes the damage"));
    else if (warnings)
        table_cell(table, COLOR_WARM, "readable, with %zu warning%s", warnings, plural(warnings));
    else
        table_span(table, COLOR_GOOD, SPAN("sound"));
}

static quern_error *print_events(const quern_profile *profile, const struct terminal *terminal,
                                 struct output *output)
{
    SCOPED_TABLE(table);
    table_column(&table, ALIGN_LEFT, "Event");
    table_column(&table, ALIGN_RIGHT, "Total");
    table_column(&table, ALIGN_LEFT, "Unit");
    table_column(&table, ALIGN_NAME, "Meaning");
    table_column(&table, ALIGN_LEFT, "%s", "");
    for (size_t event = 0; event < event_count(profile); event++) {
        const struct event *described = &profile->events.items[event];
        bool is_default = event == profile->default_event && event_count(profile) > 1;
        table_span(&table, COLOR_NAME, event_name(profile, event));
        table_cell(&table, COLOR_PLAIN, "%s",
                   cost_text(profile, event, profile->totals.items[event]).text);
        table_span(&table, COLOR_PLAIN, profile_text(profile, described->unit));
        table_span(&table, COLOR_PLAIN, event_meaning(profile, event));
        table_span(&table, COLOR_DIM,
                   span_of(is_default              ? "default"
                           : described->is_derived ? "derived"
                                                   : ""));
    }
    return table_print(&table, terminal, output);
}

quern_error *info_print(const quern_profile *profile, const struct terminal *terminal,
                        struct output *output)
{
    const struct origin *origin = &profile->origin;
    struct overview overview;
    struct span inputs;
    SCOPED_TABLE(table);
    TRY(overview_make(&overview, profile));
    TRY(inputs_text(profile, &table.text, &inputs));
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_NAME, "%s", "");
    add_fact(&table, "Profile", inputs);
    add_fact(&table, "Format", span_of(origin->format ? origin->format : "mixed"));
    add_fact(&table, "Creator", profile_text(profile, origin->creator));
    add_fact(&table, "Command", profile_text(profile, origin->command));
    const char *title = "Notes";
    for (size_t i = 0; i < origin->descriptions.count; i++) {
        struct span description = profile_text(profile, origin->descriptions.items[i]);
        // Valgrind describes its caches even where it simulates none.
        if (description.size && !span_ends_with(description, SPAN(":"))) {
            add_fact(&table, title, description);
            title = "";
        }
    }
    add_contents(&table, profile, &overview);
    add_verdict(&table, profile);
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    return print_events(profile, terminal, output);
}
