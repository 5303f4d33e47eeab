// The public functions that make, read, merge and write a profile.
#include <stdlib.h>

#include "api/shared.h"
#include "model/remap.h"
#include "model/share.h"
#include "query/load.h"
#include "query/save.h"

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

void deliver_warnings(struct warnings *warnings, quern_warning_fn *on_warning, void *context)
{
    for (size_t i = 0; on_warning && i < warnings->list.count; i++)
        on_warning(context, warnings->list.items[i].message);
    warnings_free(warnings);
}

/// `bytes` are the file, or else NULL and `name` is its path.
static quern_error *read_with(quern_profile *profile, const char *name, const struct span *bytes,
                              const quern_read_options *options)
{
    quern_read_options given = options ? *options : (quern_read_options){0};
    struct load_settings settings = {
        .read = {.detail = DETAIL_INSTRUCTIONS,
                 .keep_mappings = true,
                 .keep_labels = true,
                 .binary = given.binary,
                 .instr_map = given.instr_map,
                 .symbol_paths = {given.symfs, given.home},
                 .inlining = (enum inlining)given.inlining,
                 .salvage = given.salvage,
                 .raw_names = given.raw_names,
                 .columns = (unsigned)given.columns},
        .format = given.format,
        .workers = given.threads,
    };
    if (given.format && !format_is_read(given.format))
        return error_usage("quern reads no format '%s'", given.format);
    if (given.inlining > QUERN_INLINING_HIDDEN)
        return error_usage("%zu is no quern_inlining", given.inlining);
    if (given.columns > 2)
        return error_usage("a folded line has 1 or 2 columns, not %zu", given.columns);
    TRY(bytes ? load_memory(profile, name, *bytes, &settings)
              : load_paths(profile, &name, 1, &settings));
    deliver_warnings(&profile->warnings, given.on_warning, given.context);
    return NULL;
}

quern_error *quern_profile_read(quern_profile *profile, const char *path,
                                const quern_read_options *options)
{
    return read_with(profile, path, NULL, options);
}

quern_error *quern_profile_read_memory(quern_profile *profile, const char *name, const void *bytes,
                                       size_t size, const quern_read_options *options)
{
    return read_with(profile, name, &(struct span){bytes, size}, options);
}

quern_error *quern_profile_merge(quern_profile *into, const quern_profile *from,
                                 quern_merge_kind kind)
{
    SCOPED_PROFILE(copy);
    TRY(profile_copy(&copy, from));
    TRY(load_profile(into, &copy));
    return kind == QUERN_MERGE_BY_STACK && into->shape == SHAPE_STACKS ? stacks_drop_labels(into)
                                                                       : NULL;
}

quern_error *quern_profile_write(const quern_profile *profile, const char *path,
                                 const char *format_name, const quern_write_options *options)
{
    quern_write_options given = options ? *options : (quern_write_options){0};
    const struct format *format = format_named(format_name);
    if (!format || !format->write)
        return error_usage("quern writes no format '%s'", format_name);
    struct request request = {needs_of_format(format),
                              {given.event, .leading.threads = given.threads}};
    SCOPED_QUERY(query);
    SCOPED_OUTPUT(output);
    TRY(query_open(&query, &request, profile, NULL));
    TRY(output_open(&output, path));
    TRY(query_save(&query, &(struct save_settings){format, given.frame_types, given.threads},
                   &output));
    TRY(output_commit(&output));
    deliver_warnings(&query.profile.warnings, given.on_warning, given.context);
    return NULL;
}
