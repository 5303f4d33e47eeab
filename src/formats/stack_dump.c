#include "formats/stack_dump.h"

#include "model/builder.h"

quern_error *stack_dump_add_frame(struct stack_dump *dump, struct span text)
{
    TRY(array_push(&dump->frames, '\n'));
    TRY(bytes_append(&dump->frames, text));
    return reading_check_held(dump->reading, dump->frames.count + pool_bytes(&dump->texts));
}

static quern_error *add_location(quern_profile *profile, struct dumped_frame frame, uint32_t *id)
{
    struct function function = {0};
    struct location location = {.line = frame.line, .type = frame.type};
    uint64_t address;
    bool is_nameless =
        !frame.name.size || span_to_address(frame.name, &address) || span_is(frame.name, "???");
    TRY(is_nameless ? build_nameless(profile, frame.object, &function.name)
                    : build_text(profile, frame.name, &function.name));
    TRY(build_text(profile, frame.object, &function.object));
    TRY(build_text(profile, frame.file, &location.file));
    TRY(build_function(profile, function, &location.function));
    return build_location(profile, location, id);
}

static quern_error *descend(struct stack_dump *dump, struct span text, bool is_kernel,
                            uint32_t *stack)
{
    quern_profile *profile = dump->reading->profile;
    uint32_t id;
    TRY(pool_intern(&dump->texts, text, &id));
    if (2 * (size_t)id >= dump->locations.count)
        TRY(array_resize(&dump->locations, 2 * pool_count(&dump->texts)));
    uint32_t *known = &dump->locations.items[2 * (size_t)id + is_kernel];
    if (!*known) {
        struct dumped_frame frame = dump->parse(text);
        if (is_kernel && frame.type == FRAME_PLAIN)
            frame.type = FRAME_KERNEL;
        TRY(add_location(profile, frame, known));
        ++*known;
    }
    return tree_descend(&profile->stacks.tree, stack, *known - 1);
}

static quern_error *add_labels(const struct stack_dump *dump, uint32_t *id)
{
    quern_profile *profile = dump->reading->profile;
    struct label labels[2];
    size_t count = 0;
    if (dump->thread.count)
        TRY(build_text_label(profile, LABEL_THREAD_NAME, bytes_span(&dump->thread),
                             &labels[count++]));
    if (dump->process.text[0])
        TRY(build_text_label(profile, LABEL_PROCESS_ID, span_of(dump->process.text),
                             &labels[count++]));
    return build_label_set(profile, labels, count, id);
}

/// Only for the innermost frames, since the outer ones are shared and stay in the cache.
static void prefetch_frames(const struct stack_dump *dump)
{
    enum { INNERMOST = 6 };
    struct span texts[INNERMOST] = {0}, rest = {dump->frames.items + 1, dump->frames.count - 1};
    uint32_t ids[INNERMOST];
    size_t count = 0;
    while (rest.size && count < INNERMOST)
        texts[count++] = span_take_until(&rest, '\n');
    pool_prefetch(&dump->texts, texts, count, ids);
    for (size_t i = 0; i < count; i++)
        prefetch(&dump->locations.items[2 * (size_t)ids[i]]);
}

quern_error *stack_dump_add_record(struct stack_dump *dump, uint32_t event, int64_t cost)
{
    struct sample sample = {.costs = &cost, .events = &event, .event_count = 1};
    if (pool_is_large(&dump->texts) && dump->frames.count)
        prefetch_frames(dump);
    for (struct span rest = bytes_span(&dump->frames); rest.size;) {
        const char *start = span_find_last(rest, '\n');
        struct span text = span_between(start + 1, span_end(rest));
        rest.size -= text.size + 1;
        TRY(descend(dump, text, rest.size < dump->kernel_end, &sample.stack));
    }
    if (sample.stack == TREE_ROOT)
        TRY(descend(dump, SPAN(""), false, &sample.stack));
    if (dump->reading->settings->keep_labels)
        TRY(add_labels(dump, &sample.labels));
    stack_dump_drop_record(dump);
    TRY(build_sample(dump->reading->profile, &sample, NULL));
    return reading_check_held(dump->reading, pool_bytes(&dump->texts));
}

void stack_dump_drop_record(struct stack_dump *dump)
{
    dump->frames.count = dump->kernel_end = dump->thread.count = 0;
    dump->process.text[0] = 0;
}

quern_error *stack_dump_finish(struct stack_dump *dump, quern_error *error)
{
    quern_profile *profile = dump->reading->profile;
    profile->shape = SHAPE_STACKS;
    if (!error && dump->frames.count)
        error = error_damage("the file ends in a stack without its count");
    TRY(reading_salvage_if(dump->reading, profile->stacks.rows.count,
                           lines_error(&dump->lines, error)));
    return event_count(profile) ? NULL : error_new("it holds no stack with a count");
}

void stack_dump_free(struct stack_dump *dump)
{
    array_free(&dump->frames);
    array_free(&dump->thread);
    pool_free(&dump->texts);
    array_free(&dump->locations);
}

bool is_count_line(struct span line)
{
    struct span rest = span_trim_start(line);
    return rest.size < line.size && span_take_digits(&rest).size && !rest.size;
}

quern_error *parse_count_line(struct span line, int64_t factor, int64_t *count)
{
    uint64_t number;
    return !span_to_u64(span_trim_start(line), &number) ||
                   __builtin_mul_overflow(number, factor, count)
               ? error_damage("the count does not fit in 64 bits")
               : NULL;
}

bool count_follows(struct input *input, bool (*passes)(struct span line))
{
    struct span line, before = SPAN("");
    for (size_t offset = 0; peek_filled_line(input, &offset, &line); before = line)
        if (span_starts_with(before, SPAN(" ")) && is_count_line(line) &&
            passes(span_trim_start(before)))
            return true;
    return false;
}

struct span without_hex_offset(struct span text)
{
    const char *plus = span_find_last(text, '+');
    uint64_t offset;
    return plus && span_to_address(span_between(plus + 1, span_end(text)), &offset)
               ? span_between(text.data, plus)
               : text;
}
