#include "api/save.h"

#include "analysis/reshape.h"

quern_error *save_profile(quern_profile *profile, const struct format *format,
                          const struct write_settings *settings, struct output *output)
{
    if (format->written_shape == SHAPE_STACKS)
        TRY(profile_to_stacks(profile, settings->event));
    else
        TRY(profile_to_graph(profile));
    return format->write(profile, settings, output);
}
