#include "formats/mangled.h"

#include "model/sum.h"
#include "symbols/demangle.h"

struct demangler {
    bool omits_parameters;
    byte_array text;
    int64_t growth; ///< Of all names so far. A short one can stand for a very long one.
};

static void demangler_free(struct demangler *demangler)
{
    array_free(&demangler->text);
}

static quern_error *rewrite(void *context, struct span name, struct span *renamed)
{
    struct demangler *demangler = context;
    TRY(demangler->omits_parameters ? demangle_without_parameters(name, &demangler->text)
                                    : demangle(name, &demangler->text));
    *renamed = bytes_span(&demangler->text);
    demangler->growth += (int64_t)renamed->size - (int64_t)name.size;
    return demangler->growth > HELD_AT_MOST
               ? error_new("demangling makes its names more than %d MiB longer; give --raw-names",
                           HELD_AT_MOST >> 20)
               : NULL;
}

quern_error *demangle_functions(const struct reading *reading, bool omits_parameters)
{
    quern_profile *profile = reading->profile;
    SCOPED(demangler_free) struct demangler demangler = {omits_parameters};
    // Renaming builds the profile anew, so it waits for a name that changes.
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        struct span name = function_name(profile, function), renamed;
        if (!looks_mangled(name))
            continue;
        TRY(rewrite(&demangler, name, &renamed));
        if (!span_equals(name, renamed))
            return profile_rename(profile, (struct renamer){rewrite, &demangler},
                                  (struct renamer){0});
    }
    return NULL;
}
