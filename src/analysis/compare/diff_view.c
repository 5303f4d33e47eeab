#include "analysis/compare/diff_view.h"

quern_error *diff_view_judge(struct diff_view *view, const struct diff_settings *settings,
                             struct warnings *warnings)
{
    TRY(array_resize(&view->sections, settings->events.count));
    for (size_t i = 0; i < settings->events.count; i++) {
        struct diff_section *section = &view->sections.items[i];
        section->verdict.limit = settings->limit;
        TRY(diff_make(&section->diff, view->comparison, settings->by, settings->events.events[i],
                      settings->top));
        TRY(diff_judge(&section->diff, view->comparison, settings->functions,
                       settings->function_count, &section->verdict, warnings));
        size_t listed = settings->lists_all ? section->diff.rows.count : section->diff.changed;
        section->shown = settings->top ? MIN(settings->top, listed) : listed;
    }
    return NULL;
}

void diff_view_free(struct diff_view *view)
{
    for (size_t i = 0; i < view->sections.count; i++) {
        diff_free(&view->sections.items[i].diff);
        verdict_free(&view->sections.items[i].verdict);
    }
    array_free(&view->sections);
}
