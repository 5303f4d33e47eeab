#include "query/save.h"

#include "analysis/transform/reshape.h"
#include "model/events.h"

/// Formats that cannot name a default event take their first for it.
static quern_error *put_default_first(quern_profile *profile)
{
    uint32_t sources[MAX_EVENTS], first = (uint32_t)profile->default_event;
    for (uint32_t i = 0; i < event_count(profile); i++)
        sources[i] = i ? i - (i <= first) : first;
    return events_arrange(profile, sources, event_count(profile));
}

quern_error *save_profile(quern_profile *profile, const struct format *format,
                          const struct write_settings *settings, struct output *output)
{
    if (format->written_shape == SHAPE_STACKS) {
        TRY(profile_to_stacks(profile));
        return format->write(profile, settings, output);
    }
    TRY(warn(&profile->warnings, profile->shape == SHAPE_STACKS && format->writes_arcs,
             "the output keeps all costs and calls, but not the exact stacks; --to pprof or --to "
             "folded keeps those"));
    TRY(put_default_first(profile));
    TRY(profile_to_graph(profile));
    return format->write(profile, settings, output);
}
