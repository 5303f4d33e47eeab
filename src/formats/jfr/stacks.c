// An event names a stack trace, whose frames name methods, which name classes and symbols: all are
// entries of the pools. Each entry remembers in `made` what it became in the profile, so it is
// decoded once however many events refer to it.
#include "formats/jfr/stacks.h"

#include "base/number.h"
#include "formats/jfr/names.h"
#include "model/builder.h"

#define UNKNOWN SPAN("[unknown]")

static uint32_t *made_of(struct jfr_stacks *stacks, uint32_t entry)
{
    return stacks->pools->entries.items[entry].made;
}

static quern_error *count_name(struct jfr_stacks *stacks, size_t size)
{
    stacks->name_bytes += size;
    if (stacks->name_bytes / JFR_NAME_BYTES_PER_BYTE <= stacks->pools->chunk.size)
        return reading_check_held(stacks->pools->reading, stacks->pools->chunk.size);
    return error_new(
        "the names in this chunk come to more than %d times its size; check it with 'jfr summary'",
        JFR_NAME_BYTES_PER_BYTE);
}

/// Interns the text that was put together, and starts the next.
static quern_error *finish_text(struct jfr_stacks *stacks, uint32_t *id)
{
    struct span text = bytes_span(&stacks->text);
    stacks->text.count = 0;
    return build_text(stacks->profile, text, id);
}

static quern_error *make_function(struct jfr_stacks *stacks, uint32_t entry, bool is_native,
                                  uint32_t *id)
{
    struct jfr_pools *pools = stacks->pools;
    struct jfr_object method;
    struct span owner, name;
    struct function function = {0};
    jfr_open_entry(pools, entry, &method);
    TRY(jfr_entry_name(pools, jfr_follow(pools, &method, ROLE_TYPE, JFR_CLASS), &owner));
    TRY(jfr_field_text(pools, &method, ROLE_NAME, &name));
    TRY(count_name(stacks, owner.size + name.size));
    if (is_native || !owner.size) {
        TRY(build_text(stacks->profile, name.size ? name : UNKNOWN, &function.name));
        TRY(build_text(stacks->profile, owner, &function.object));
    } else {
        TRY(jfr_method_name(&stacks->text, owner, name));
        TRY(finish_text(stacks, &function.name));
        TRY(jfr_source_path(&stacks->text, owner));
        TRY(finish_text(stacks, &function.file));
    }
    return build_function(stacks->profile, function, id);
}

static quern_error *find_function(struct jfr_stacks *stacks, uint32_t method, uint32_t type,
                                  uint32_t *id)
{
    if (method == NO_INDEX)
        return build_named_function(stacks->profile, UNKNOWN, id);
    // In the JDK's own chunks, "Native" is a Java method that is declared native.
    bool is_native = stacks->is_async_profiler &&
                     (type == FRAME_NATIVE || type == FRAME_CPP || type == FRAME_KERNEL);
    uint32_t *made = &made_of(stacks, method)[is_native];
    if (*made == NO_INDEX)
        TRY(make_function(stacks, method, is_native, made));
    *id = *made;
    return NULL;
}

static quern_error *find_frame_type(struct jfr_stacks *stacks, uint32_t entry, uint32_t *type)
{
    static const char *const descriptions[FRAME_TYPES] = {
        [FRAME_INTERPRETED] = "Interpreted",
        [FRAME_JIT] = "JIT compiled",
        [FRAME_INLINED] = "Inlined",
        [FRAME_NATIVE] = "Native",
        [FRAME_CPP] = "C++",
        [FRAME_KERNEL] = "Kernel",
        [FRAME_C1] = "C1 compiled",
    };
    if (entry == NO_INDEX)
        return NULL;
    uint32_t *made = made_of(stacks, entry);
    if (*made == NO_INDEX) {
        struct span description;
        TRY(jfr_entry_name(stacks->pools, entry, &description));
        *made = FRAME_PLAIN;
        for (uint32_t i = 0; i < FRAME_TYPES; i++)
            if (descriptions[i] && span_is(description, descriptions[i]))
                *made = i;
    }
    *type = *made;
    return NULL;
}

static quern_error *push_frame(struct jfr_stacks *stacks, const struct jfr_object *object)
{
    int64_t line = jfr_number(object, ROLE_LINE_NUMBER);
    struct jfr_frame frame = {jfr_follow(stacks->pools, object, ROLE_METHOD, JFR_METHOD),
                              FRAME_PLAIN, line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0};
    TRY(find_frame_type(stacks, jfr_follow(stacks->pools, object, ROLE_TYPE, JFR_FRAME_TYPE),
                        &frame.type));
    if (frame.method != NO_INDEX)
        prefetch(&stacks->pools->entries.items[frame.method]);
    return array_push(&stacks->frames, frame);
}

static quern_error *locate(struct jfr_stacks *stacks, struct jfr_frame *frame)
{
    quern_profile *profile = stacks->profile;
    struct jfr_entry none = {0}, *method = frame->method == NO_INDEX
                                               ? &none
                                               : &stacks->pools->entries.items[frame->method];
    if (!method->location || method->type != frame->type || method->line != frame->line) {
        struct location location = {.type = (enum frame_type)frame->type};
        TRY(find_function(stacks, frame->method, frame->type, &location.function));
        location.file = profile->functions.items[location.function].file;
        location.line = location.file ? frame->line : 0;
        TRY(build_location(profile, location, &method->location));
        method->location++;
        method->type = frame->type;
        method->line = frame->line;
    }
    frame->location = method->location - 1;
    return NULL;
}

/// Fills `frames`, innermost first.
static quern_error *read_frames(struct jfr_stacks *stacks, const struct jfr_object *trace)
{
    const struct jfr_field *field = trace->type->by_role[ROLE_FRAMES];
    stacks->frames.count = 0;
    if (!field || !field->is_array || field->is_key || field->kind != JFR_FRAME)
        return NULL;
    struct jfr_cursor cursor = jfr_cursor_at(stacks->pools, trace->at[ROLE_FRAMES]);
    for (size_t count = jfr_count(&cursor); count; count--) {
        struct jfr_object frame;
        jfr_take_object(&stacks->pools->metadata, &cursor, field->type, &frame);
        TRY(push_frame(stacks, &frame));
    }
    for (size_t i = 0; i < stacks->frames.count; i++)
        TRY(locate(stacks, &stacks->frames.items[i]));
    return NULL;
}

static quern_error *named_frame(quern_profile *profile, struct span name, uint32_t *stack)
{
    struct location location = {0};
    TRY(build_named_function(profile, name, &location.function));
    return build_frame(profile, location, stack);
}

static quern_error *make_stack(struct jfr_stacks *stacks, uint32_t entry, uint32_t *stack)
{
    struct jfr_object trace;
    jfr_open_entry(stacks->pools, entry, &trace);
    TRY(read_frames(stacks, &trace));
    *stack = TREE_ROOT;
    if (!stacks->frames.count)
        return named_frame(stacks->profile, UNKNOWN, stack);
    if (jfr_number(&trace, ROLE_TRUNCATED))
        TRY(named_frame(stacks->profile, SPAN("[truncated]"), stack));
    for (size_t i = stacks->frames.count; i--;)
        TRY(tree_descend(&stacks->profile->stacks.tree, stack, stacks->frames.items[i].location));
    return NULL;
}

static quern_error *add_leaf(struct jfr_stacks *stacks, uint32_t entry, uint32_t *stack)
{
    struct span name;
    TRY(jfr_entry_name(stacks->pools, entry, &name));
    if (!name.size)
        return NULL;
    uint32_t *made = made_of(stacks, entry);
    if (*made == NO_INDEX) {
        struct function function = {0};
        TRY(count_name(stacks, name.size));
        TRY(jfr_type_name(&stacks->text, name));
        TRY(finish_text(stacks, &function.name));
        TRY(build_function(stacks->profile, function, made));
    }
    return build_frame(stacks->profile, (struct location){.function = *made, .type = FRAME_CLASS},
                       stack);
}

quern_error *jfr_build_stack(struct jfr_stacks *stacks, uint32_t trace, uint32_t leaf,
                             uint32_t *stack)
{
    TRY(reading_check_held(stacks->pools->reading, stacks->pools->chunk.size));
    if (trace == NO_INDEX) {
        *stack = TREE_ROOT;
        TRY(named_frame(stacks->profile, UNKNOWN, stack));
    } else {
        uint32_t *made = made_of(stacks, trace);
        if (*made == NO_INDEX)
            TRY(make_stack(stacks, trace, made));
        *stack = *made;
    }
    return add_leaf(stacks, leaf, stack);
}

/// A virtual thread has no id of the system.
static int64_t thread_id(const struct jfr_object *thread)
{
    int64_t system = jfr_number(thread, ROLE_OS_THREAD_ID),
            java = jfr_number(thread, ROLE_JAVA_THREAD_ID);
    return system <= 0 && java > 0 ? java : system;
}

static quern_error *make_labels(struct jfr_stacks *stacks, uint32_t entry, uint32_t *id)
{
    struct jfr_object thread;
    struct span name;
    jfr_open_entry(stacks->pools, entry, &thread);
    TRY(jfr_field_text(stacks->pools, &thread, ROLE_JAVA_NAME, &name));
    if (!name.size)
        TRY(jfr_field_text(stacks->pools, &thread, ROLE_OS_NAME, &name));
    TRY(count_name(stacks, name.size));

    struct label labels[2];
    size_t count = 0;
    int64_t number = thread_id(&thread);
    if (name.size)
        TRY(build_text_label(stacks->profile, LABEL_THREAD_NAME, name, &labels[count++]));
    if (number || thread.type->by_role[ROLE_OS_THREAD_ID])
        TRY(build_text_label(stacks->profile, LABEL_THREAD_ID,
                             span_of(numeral_exact(number, 0).text), &labels[count++]));
    return build_label_set(stacks->profile, labels, count, id);
}

quern_error *jfr_build_labels(struct jfr_stacks *stacks, uint32_t thread, uint32_t *labels)
{
    *labels = 0;
    if (thread == NO_INDEX)
        return NULL;
    uint32_t *made = made_of(stacks, thread);
    if (*made == NO_INDEX)
        TRY(make_labels(stacks, thread, made));
    *labels = *made;
    return NULL;
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    array_free(&stacks->text);
    array_free(&stacks->frames);
}
