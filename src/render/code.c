#include "render/code.h"

#include <inttypes.h>

#include "render/quantity.h"

/// Files that were checked out or unpacked together differ by so much.
enum { CHECKOUT_SECONDS = 1 };

quern_error *find_source(struct code_finder finder, uint32_t file, uint32_t last_line,
                         struct source *source)
{
    const quern_profile *profile = finder.profile;
    bool is_new;
    TRY(sources_get(finder.sources, profile_text(profile, file), source, &is_new));
    if (!source->file.path)
        return file && !source->file.is_withheld
                   ? note(finder.warnings, "some sources were not found%s",
                          hint_between("; ", finder.hints->find_source, "").text)
                   : NULL;
    TRY(warn(finder.warnings,
             is_new && profile->origin.modified &&
                 source->file.modified > profile->origin.modified + CHECKOUT_SECONDS,
             "%s is newer than the profile, so its lines may have moved", source->file.path));
    return warn(finder.warnings, last_line > source->line_count,
                "%s has %zu lines, but the profile has costs on line %" PRIu32
                "; is it the same version?",
                source->file.path, source->line_count, last_line);
}

quern_error *list_paths(const struct pool *paths, byte_array *list)
{
    for (uint32_t id = 1; id < pool_count(paths); id++) {
        TRY(bytes_append(list, SPAN(ERROR_LIST_ITEM)));
        TRY(bytes_append(list, pool_get(paths, id)));
    }
    return array_push(list, '\0');
}

quern_error *note_withheld(struct code_finder finder)
{
    SCOPED(array_free) byte_array list = {0};
    size_t count = pool_count(&finder.sources->withheld) - 1;
    if (!count)
        return NULL;
    TRY(list_paths(&finder.sources->withheld, &list));
    return note(finder.warnings, "left out %zu file%s that may be private rather than code%s:%s",
                count, plural(count), hint_between("; ", finder.hints->allow_file, "").text,
                list.items);
}
