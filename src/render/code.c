#include "render/code.h"

#include <inttypes.h>

/// Files that were checked out or unpacked together differ by so much.
enum { CHECKOUT_SECONDS = 1 };

quern_error *find_source(struct code_finder finder, uint32_t file, uint32_t last_line,
                         struct source *source)
{
    const quern_profile *profile = finder.profile;
    bool is_new;
    TRY(sources_get(finder.sources, profile_text(profile, file), source, &is_new));
    if (!source->path)
        return file ? note(finder.warnings, "some sources were not found%s",
                           hint_between("; ", finder.hints->find_source, "").text)
                    : NULL;
    TRY(warn(finder.warnings,
             is_new && profile->origin.modified &&
                 source->modified > profile->origin.modified + CHECKOUT_SECONDS,
             "%s is newer than the profile, so its lines may have moved", source->path));
    return warn(finder.warnings, last_line > source->line_count,
                "%s has %zu lines, but the profile has costs on line %" PRIu32
                "; is it the same version?",
                source->path, source->line_count, last_line);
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
                       struct disassembly *code)
{
    struct span object =
        profile_text(finder.profile, finder.profile->functions.items[listing->function].object);
    const char *path;
    TRY(source_locate(&finder.sources->search, object, &code->text, &path));
    if (!path)
        return note(finder.warnings, "%s was not found, so there is no disassembly%s",
                    object.size ? object.data : "the object",
                    hint_between("; ", finder.hints->find_object, "").text);
    quern_error *failure = disassemble_ranges(code, path, listing), *error = NULL;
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
