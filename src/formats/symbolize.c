#include "formats/symbolize.h"

#include "model/builder.h"

quern_error *symbolizer_add(struct symbolizer *symbolizer, enum object_kind kind, const char *path,
                            const char *build_id, uint32_t *object)
{
    const struct reading *reading = symbolizer->reading;
    struct code_wishes wishes = {.lines = reading->profile->graph.detail >= DETAIL_LINES,
                                 .inlining = reading->settings->inlining == INLINING_SHOWN,
                                 .raw_names = reading->settings->raw_names};
    *object = (uint32_t)symbolizer->objects.count;
    return array_push(&symbolizer->objects,
                      (struct code_object){kind, path, build_id, .wishes = wishes});
}

quern_error *symbolizer_add_in_full(struct symbolizer *symbolizer, enum object_kind kind,
                                    const char *path, const char *build_id, uint32_t *object)
{
    bool is_path = *path && *path != '[' && !span_starts_with(span_of(path), SPAN("//"));
    TRY(symbolizer_add(symbolizer, is_path ? kind : OBJECT_NAMELESS, path, build_id, object));
    struct code_wishes *wishes = &array_last(&symbolizer->objects).wishes;
    wishes->lines = wishes->with_parameters = true;
    wishes->inlining = symbolizer->reading->settings->inlining != INLINING_HIDDEN;
    return NULL;
}

quern_error *symbolizer_look_up(struct symbolizer *symbolizer)
{
    const struct reading *reading = symbolizer->reading;
    TRY(code_look_up(symbolizer->objects.items, symbolizer->objects.count,
                     &reading->settings->symbol_paths, reading->workers));
    TRY(array_resize(&symbolizer->texts, symbolizer->objects.count));
    for (size_t i = 0; i < symbolizer->objects.count; i++)
        TRY(arena_new(&symbolizer->memory, &symbolizer->texts.items[i],
                      pool_count(&symbolizer->objects.items[i].facts.strings)));
    return NULL;
}

/// The profile's id for one of an object's strings.
static quern_error *symbolizer_text(struct symbolizer *symbolizer, uint32_t object, uint32_t text,
                                    uint32_t *id)
{
    uint32_t *known = &symbolizer->texts.items[object][text];
    if (text && !*known)
        TRY(build_text(symbolizer->reading->profile,
                       pool_get(&symbolizer->objects.items[object].facts.strings, text), known));
    *id = *known;
    return NULL;
}

/// `scope` names the function, and `site` has the line in it. Both have the object's strings.
static quern_error *add_frame(struct symbolizer *symbolizer, const struct code_address *address,
                              struct code_scope scope, struct code_site site,
                              code_frame_array *frames)
{
    quern_profile *profile = symbolizer->reading->profile;
    bool is_inlined = scope.outer != NO_INDEX;
    enum frame_type type = is_inlined ? FRAME_INLINED : address->type;
    struct code_frame frame = {
        {.object = address->path},
        {.mapping = address->mapping, .start_line = scope.line, .is_unknown = !scope.name},
        {.address = address->offset, .line = site.line, .type = type, .is_inlined = is_inlined},
    };
    uint32_t object = address->object;
    if (object != NO_INDEX) {
        TRY(symbolizer_text(symbolizer, object, scope.name, &frame.function.name));
        TRY(symbolizer_text(symbolizer, object, site.file, &frame.location.file));
        TRY(symbolizer_text(symbolizer, object, scope.file ? scope.file : site.file,
                            &frame.symbol.file));
    }
    if (scope.linker_name != scope.name && symbolizer->reading->settings->keep_mappings)
        TRY(symbolizer_text(symbolizer, object, scope.linker_name, &frame.symbol.linker_name));
    struct function *nameless = &symbolizer->last_nameless;
    if (!scope.name && (!nameless->name || nameless->object != address->path)) {
        nameless->object = address->path;
        TRY(build_nameless(profile, profile_text(profile, address->path), &nameless->name));
    }
    frame.function = scope.name ? frame.function : *nameless;
    return array_push(frames, frame);
}

quern_error *symbolizer_frames(struct symbolizer *symbolizer, const struct code_address *address,
                               code_frame_array *frames)
{
    struct code_scope host = {.outer = NO_INDEX};
    frames->count = 0;
    if (address->object == NO_INDEX)
        return add_frame(symbolizer, address, host, (struct code_site){0}, frames);
    const struct code_object *object = &symbolizer->objects.items[address->object];
    struct code_site site = *code_site_at(object, address->wanted);
    for (uint32_t id = site.scope; id != NO_INDEX; id = host.outer) {
        host = object->facts.scopes.items[id];
        if (host.outer == NO_INDEX || !address->shows_inlined || !host.name)
            continue;
        TRY(add_frame(symbolizer, address, host, site, frames));
        site.file = host.call_file;
        site.line = host.call_line;
    }
    // Names must not depend on whether the debug information was read.
    host.name = site.name;
    host.linker_name = site.linker_name;
    return add_frame(symbolizer, address, host, site, frames);
}

enum { MOST_NAMED = 3 };

static bool is_file(const struct code_object *object)
{
    return is_elf_object(object->kind) && object->path[0] != '[' && object->wanted.count;
}

/// As "a, b, c and 2 more", or empty.
static quern_error *list_binaries(const struct symbolizer *symbolizer, enum binary_state state,
                                  struct arena *arena, struct span *list)
{
    size_t count = 0;
    *list = SPAN("");
    for (size_t i = 0; i < symbolizer->objects.count; i++) {
        const struct code_object *object = &symbolizer->objects.items[i];
        if (is_file(object) && object->state == state && count++ < MOST_NAMED)
            TRY(arena_format(arena, list, "%s%s%s", list->data, count > 1 ? ", " : "",
                             object->path));
    }
    return count > MOST_NAMED
               ? arena_format(arena, list, "%s and %zu more", list->data, count - MOST_NAMED)
               : NULL;
}

#define ADVICE \
    "%s: %s, since %s; record again, or put the recorded binaries under a folder, at their old " \
    "paths, and give it as --symfs"

static quern_error *tell_of_binaries(const struct symbolizer *symbolizer, const char *loss,
                                     bool is_fault)
{
    const struct reading *reading = symbolizer->reading;
    struct warnings *warnings = &reading->profile->warnings;
    SCOPED_ARENA(scratch);
    struct span missing, rebuilt, cause;
    TRY(list_binaries(symbolizer, BINARY_MISSING, &scratch, &missing));
    TRY(list_binaries(symbolizer, BINARY_REBUILT, &scratch, &rebuilt));
    if (!missing.size && !rebuilt.size)
        return NULL;
    TRY(arena_format(&scratch, &cause, "%s%s%s%s%s",
                     missing.size ? "there is no readable binary at " : "", missing.data,
                     missing.size && rebuilt.size ? ", and " : "",
                     rebuilt.size ? "there is now another build at " : "", rebuilt.data));
    return is_fault || rebuilt.size
               ? warn(warnings, 1, ADVICE, reading->input->name, loss, cause.data)
               : note(warnings, ADVICE, reading->input->name, loss, cause.data);
}

static quern_error *tell_of_doubts(const struct symbolizer *symbolizer)
{
    const struct reading *reading = symbolizer->reading;
    struct warnings *warnings = &reading->profile->warnings;
    int64_t recorded = reading->settings->symbol_paths.symfs ? 0 : reading->input->modified;
    for (size_t i = 0; i < symbolizer->objects.count; i++) {
        const struct code_object *object = &symbolizer->objects.items[i];
        TRY(warn(warnings,
                 is_file(object) && object->state == BINARY_FOUND && !*object->build_id &&
                     recorded && object->modified > recorded,
                 "%s is newer than the profile, which has no build id to check it by; if it was "
                 "rebuilt, its names are wrong",
                 object->path));
        if (!object->wanted.count || object->state == BINARY_FOUND)
            continue;
        if (object->kind == OBJECT_KERNEL)
            TRY(note(warnings, "the kernel's functions have no names; those need the kernel that "
                               "was recorded, and the right to read /proc/kallsyms"));
        else if (object->kind == OBJECT_JIT_MAP)
            TRY(note(warnings,
                     "code that was compiled at run time has no names, since %s lists none; node "
                     "writes that file with --perf-basic-prof, and Java with "
                     "-XX:+DumpPerfMapAtExit",
                     object->path));
        else if (!strcmp(object->path, "[vdso]"))
            TRY(note(warnings, "[vdso] has no names, since it is another kernel's"));
    }
    return NULL;
}

quern_error *symbolizer_warn(const struct symbolizer *symbolizer, const char *loss)
{
    TRY(tell_of_binaries(symbolizer, loss, true));
    return tell_of_doubts(symbolizer);
}

quern_error *symbolizer_note(const struct symbolizer *symbolizer, const char *loss)
{
    TRY(tell_of_binaries(symbolizer, loss, false));
    return tell_of_doubts(symbolizer);
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    for (size_t i = 0; i < symbolizer->objects.count; i++)
        code_object_free(&symbolizer->objects.items[i]);
    array_free(&symbolizer->objects);
    array_free(&symbolizer->texts);
    arena_free(&symbolizer->memory);
}
