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

/// Code that is further apart, such as a function's cold part, is disassembled on its own.
enum { WIDEST_GAP = 1 << 16, MOST_RANGES = 16 };

/// Estimated stacks do not know where their calls stand, so those come first, at address 0.
static size_t first_placed(const struct listing *listing)
{
    size_t first = 0;
    while (first < listing->entries.count && !listing->entries.items[first].site.address &&
           listing->entries.items[first].kind == ENTRY_CALL)
        first++;
    return first;
}

static quern_error *disassemble_ranges(struct disassembly *code, const char *path,
                                       const struct listing *listing)
{
    const struct listing_entry *entries = listing->entries.items;
    size_t count = listing->entries.count, ranges = 0;
    for (size_t first = first_placed(listing), last = first; first < count; first = ++last) {
        while (last + 1 < count &&
               entries[last + 1].site.address - entries[last].site.address < WIDEST_GAP)
            last++;
        if (++ranges > MOST_RANGES)
            return error_new("%s: a function's addresses lie too far apart", path);
        TRY(disassemble(code, path, entries[first].site.address, entries[last].site.address));
    }
    return NULL;
}

static bool fits(const struct disassembly *code, const struct listing *listing)
{
    for (size_t i = first_placed(listing), at = 0; i < listing->entries.count; i++) {
        uint64_t address = listing->entries.items[i].site.address;
        while (at < code->instructions.count && code->instructions.items[at].address < address)
            at++;
        if (at == code->instructions.count || code->instructions.items[at].address != address)
            return false;
    }
    return true;
}

quern_error *find_code(struct code_finder finder, const struct listing *listing,
                       struct found_file *object, struct disassembly *code)
{
    struct span name =
        profile_text(finder.profile, finder.profile->functions.items[listing->function].object);
    TRY(sources_find_object(finder.sources, name, object));
    if (object->is_withheld)
        return NULL;
    const char *path = object->path;
    if (!path)
        return note(finder.warnings, "%s was not found, so there is no disassembly%s",
                    name.size ? name.data : "the object",
                    hint_between("; ", finder.hints->find_object, "").text);
    quern_error *failure = disassemble_ranges(code, object->resolved, listing), *error = NULL;
    if (failure)
        error = warn(finder.warnings, 1, "no disassembly of %s", failure->message);
    else if (fits(code, listing))
        return NULL;
    else
        error = warn(finder.warnings, 1,
                     "the instructions of %s do not start at the profile's addresses, so they are "
                     "left out; was it built again?",
                     path);
    quern_error_free(failure);
    code->instructions.count = 0;
    return error;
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
