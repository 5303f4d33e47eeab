// The public functions that make, read and inspect a profile.
#include <stdlib.h>

#include "api/load.h"
#include "model/events.h"

const char *quern_version(void)
{
    return QUERN_VERSION;
}

quern_error *quern_profile_new(quern_profile **profile)
{
    *profile = calloc(1, sizeof **profile);
    return *profile ? NULL : error_no_memory();
}

void quern_profile_free(quern_profile *profile)
{
    if (profile)
        profile_clear(profile);
    free(profile);
}

quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                const quern_read_options *options)
{
    quern_read_options given = options ? *options : (quern_read_options){0};
    struct load_settings settings = {
        .read = {.detail = DETAIL_INSTRUCTIONS,
                 .keep_labels = true,
                 .salvage = given.salvage,
                 .raw_names = given.raw_names},
        .format = given.format,
        .workers = given.threads,
    };
    if (given.format && !format_named(given.format))
        return error_usage("there is no format '%s'", given.format);
    TRY(load_paths(profile, &path, 1, &settings));
    for (size_t i = 0; given.on_warning && i < profile->warnings.list.count; i++)
        given.on_warning(given.context, profile->warnings.list.items[i].message);
    warnings_free(&profile->warnings);
    return NULL;
}

size_t quern_event_count(const quern_profile *profile)
{
    return profile_width(profile);
}

const char *quern_event_name(const quern_profile *profile, size_t event)
{
    return event_name(profile, event).data;
}

int64_t quern_event_total(const quern_profile *profile, size_t event)
{
    return profile->totals.items[event];
}
