#include "render/flame/flame.h"

#include "analysis/estimate/unfold.h"
#include "model/events.h"

quern_error *flame_warn(struct warnings *warnings, const quern_profile *profile, bool is_estimate,
                        size_t negatives)
{
    if (is_estimate && !profile->origin.is_estimate)
        TRY(warn_of_estimate(warnings, profile));
    return warn(warnings, negatives,
                "a flame graph cannot show negative costs, so such stacks are left out");
}

quern_error *flame_title(const struct comparison *comparison, const struct flame_settings *settings,
                         struct arena *arena, struct span *title)
{
    const quern_profile *profile = comparison->sides[NEW];
    *title = span_of(settings->title);
    if (settings->title)
        return NULL;
    const char *kind = comparison->sides[BASE] ? "Differential flame graph"
                       : settings->reverse     ? "Reversed flame graph"
                                               : "Flame graph";
    return arena_format(arena, title, "%s: %s (%s)", kind,
                        event_name(profile, settings->event).data,
                        event_unit(profile, settings->event).data);
}

struct coloring flame_coloring(const struct flame_settings *settings,
                               const struct stack_tree *stacks)
{
    struct coloring coloring = settings->coloring;
    if (coloring.palette == PALETTE_AUTO)
        coloring.palette = stacks->has_types ? PALETTE_TYPES : PALETTE_HOT;
    return coloring;
}

bool flame_names_page(const char *path)
{
    return output_has_extension(path, ".html") || output_has_extension(path, ".htm");
}
