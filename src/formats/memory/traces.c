// Profilers disagree about the allocator's own frames, and the cost belongs to the caller. So the
// outermost entry to an allocator goes with all that it calls, and then so do the innermost frames
// that only lead to one:
//
//     main;load;alloc::alloc::alloc;__rust_alloc;malloc   becomes   main;load
#include "formats/memory/traces.h"

#include "symbols/demangle.h"

#define ALLOCATOR \
    "^(_rjem_|je_|tc_|__libc_)*(malloc(_default)?|calloc|realloc(array)?|(m|r|do_r)allocx|" \
    "(posix_)?memalign|aligned_alloc|p?valloc)$|^operator new(\\[\\])?(\\(|$)|^tc_new|" \
    "^(__rustc::)?__rust_(alloc|alloc_zeroed|realloc)$"

struct name_facts {
    uint32_t shown; ///< A string; 0 until the name is seen.
    bool allocates, leads_to_allocator;
};

struct trace_facts {
    uint32_t innermost : 31; ///< The nearest trace, itself included, whose site keeps a frame.
    uint32_t is_in_allocator : 1;
    uint32_t stack; ///< With all frames of its sites; 0 until it is needed.
};

quern_error *traces_add_events(struct traces *traces, unsigned events)
{
    traces->events = events;
    return memory_add_events(traces->reading->profile, events);
}

static bool starts_with_any(struct span text, const char *starts)
{
    for (struct span rest = span_of(starts); rest.size;)
        if (span_starts_with(text, span_take_word(&rest)))
            return true;
    return false;
}

static quern_error *learn_name(struct traces *traces, uint32_t name)
{
    quern_profile *profile = traces->reading->profile;
    if (name >= traces->names.count)
        TRY(array_resize(&traces->names, (size_t)name + 1));
    struct name_facts *facts = &traces->names.items[name];
    if (facts->shown)
        return NULL;
    if (!traces->allocator.code)
        TRY(pattern_compile(&traces->allocator, SPAN(ALLOCATOR), false));
    TRY(demangle(profile_text(profile, name), &traces->text));
    struct span plain = bytes_span(&traces->text);
    TRY(pattern_match(&traces->allocator, plain, &facts->allocates));
    facts->leads_to_allocator =
        starts_with_any(plain, "prof_backtrace je_ _rjem_ tcmalloc:: dhat:: <dhat:: alloc::alloc:: "
                               "<alloc::alloc::");
    facts->shown = name;
    return traces->reading->settings->raw_names ? NULL : build_text(profile, plain, &facts->shown);
}

quern_error *traces_add_frame(struct traces *traces, struct trace_frame frame)
{
    quern_profile *profile = traces->reading->profile;
    struct function *function = &frame.function;
    if (!function->name || span_is(profile_text(profile, function->name), "???"))
        TRY(build_nameless(profile, profile_text(profile, function->object), &function->name));
    TRY(learn_name(traces, function->name));
    return array_push(&traces->frames, frame);
}

quern_error *traces_add_valgrind_frame(struct traces *traces, struct span text)
{
    quern_profile *profile = traces->reading->profile;
    struct trace_frame frame = {0};
    struct span rest = text, group;
    uint64_t address;
    uint32_t line;
    if (span_to_address(span_take_until(&rest, ':'), &address))
        text = span_trim_start(rest);
    rest = text;
    if (!span_take_last_group(&rest, &group))
        group = SPAN("");
    if (span_take(&group, SPAN("in "))) {
        text = rest;
        TRY(build_text(profile, group, &frame.function.object));
    } else if (span_take_last_number(&group, ":", "", &frame.line)) {
        text = rest;
        // That was a column.
        if (span_take_last_number(&group, ":", "", &line))
            frame.line = line;
        TRY(build_text(profile, span_is(group, "???") ? SPAN("") : group, &frame.file));
    }
    frame.function.file = frame.file;
    TRY(build_text(profile, text, &frame.function.name));
    return traces_add_frame(traces, frame);
}

static bool leads_to_allocator(const struct traces *traces, const struct trace_frame *frame)
{
    const quern_profile *profile = traces->reading->profile;
    return traces->names.items[frame->function.name].leads_to_allocator ||
           starts_with_any(span_base_name(profile_text(profile, frame->function.object)),
                           "libtcmalloc libjemalloc vgpreload_") ||
           starts_with_any(span_base_name(profile_text(profile, frame->file)), "vg_replace_");
}

quern_error *traces_end_site(struct traces *traces)
{
    struct trace_site site = {(uint32_t)traces->frames_in_sites,
                              (uint32_t)(traces->frames.count - traces->frames_in_sites)};
    traces->frames_in_sites = traces->frames.count;
    for (uint32_t i = 0; i < site.count && !site.allocates; i++) {
        const struct trace_frame *frame = &traces->frames.items[site.first + i];
        site.allocates =
            !traces->keeps_allocators && traces->names.items[frame->function.name].allocates;
        if (traces->keeps_allocators || !(site.allocates || leads_to_allocator(traces, frame)))
            site.kept = i + 1;
    }
    return array_push(&traces->sites, site);
}

static const struct trace_site *site_of(const struct traces *traces, uint32_t trace)
{
    return &traces->sites.items[tree_at(&traces->tree, trace).key];
}

static quern_error *learn_new_traces(struct traces *traces)
{
    uint32_t trace = (uint32_t)MAX(traces->facts.count, 1);
    TRY(array_resize(&traces->facts, tree_size(&traces->tree)));
    for (; trace < traces->facts.count; trace++) {
        struct trace_facts outer = traces->facts.items[tree_at(&traces->tree, trace).parent];
        const struct trace_site *site = site_of(traces, trace);
        traces->facts.items[trace] = (struct trace_facts){
            (outer.is_in_allocator || !site->kept ? outer.innermost : trace) & INT32_MAX,
            outer.is_in_allocator || site->allocates};
    }
    return NULL;
}

static quern_error *build_trace_frame(struct traces *traces, struct trace_frame *frame)
{
    quern_profile *profile = traces->reading->profile;
    struct function function = frame->function;
    // Most of these profilers do not tell, so a frame is marked only on request.
    bool is_inlined = frame->is_inlined && traces->reading->settings->inlining != INLINING_AS_USUAL;
    struct location location = {
        .file = frame->file, .line = frame->line, .type = is_inlined ? FRAME_INLINED : FRAME_PLAIN};
    function.name = traces->names.items[function.name].shown;
    TRY(build_function(profile, function, &location.function));
    TRY(build_location(profile, location, &frame->location));
    frame->location++;
    return NULL;
}

static quern_error *descend(struct traces *traces, uint32_t first, uint32_t count, uint32_t *stack)
{
    for (uint32_t i = first; i < first + count; i++) {
        struct trace_frame *frame = &traces->frames.items[i];
        if (!frame->location)
            TRY(build_trace_frame(traces, frame));
        TRY(tree_descend(&traces->reading->profile->stacks.tree, stack, frame->location - 1));
    }
    return NULL;
}

static quern_error *find_whole_stack(struct traces *traces, uint32_t trace, uint32_t *stack)
{
    for (; trace && !traces->facts.items[trace].stack; trace = tree_at(&traces->tree, trace).parent)
        TRY(array_push(&traces->path, trace));
    for (*stack = traces->facts.items[trace].stack; traces->path.count;) {
        trace = traces->path.items[--traces->path.count];
        TRY(descend(traces, site_of(traces, trace)->first, site_of(traces, trace)->count, stack));
        traces->facts.items[trace].stack = *stack;
    }
    return NULL;
}

quern_error *traces_find_stack(struct traces *traces, uint32_t trace, uint32_t *stack)
{
    quern_profile *profile = traces->reading->profile;
    if (trace >= traces->facts.count)
        TRY(learn_new_traces(traces));
    trace = traces->facts.items[trace].innermost;
    if (trace == TREE_ROOT) {
        struct location unknown = {0};
        TRY(build_named_function(profile, SPAN("[unknown]"), &unknown.function));
        *stack = TREE_ROOT;
        return build_frame(profile, unknown, stack);
    }
    TRY(find_whole_stack(traces, tree_at(&traces->tree, trace).parent, stack));
    TRY(descend(traces, site_of(traces, trace)->first, site_of(traces, trace)->kept, stack));
    return traces_check_held(traces, 0);
}

quern_error *traces_find_row(struct traces *traces, uint32_t trace, uint32_t *row)
{
    struct sample sample = {0};
    TRY(traces_find_stack(traces, trace, &sample.stack));
    return build_sample(traces->reading->profile, &sample, row);
}

quern_error *traces_add_costs(struct traces *traces, uint32_t trace,
                              const int64_t costs[MEMORY_EVENTS])
{
    quern_profile *profile = traces->reading->profile;
    int64_t picked[MEMORY_EVENTS] = {0};
    struct sample sample = {.costs = picked};
    memory_pick_costs(traces->events, costs, picked);
    if (costs_are_zero(picked, event_count(profile)))
        return NULL;
    TRY(traces_find_stack(traces, trace, &sample.stack));
    return build_sample(profile, &sample, NULL);
}

quern_error *traces_finish(struct traces *traces, const int64_t *whole)
{
    quern_profile *profile = traces->reading->profile;
    struct clock *clock = traces->reading->clock;
    int64_t dropped[MEMORY_EVENTS] = {0};
    TRY(memory_choose_default(profile));
    if (!whole || !clock->settings->ranges.count)
        return NULL;
    memory_pick_costs(traces->events, whole, dropped);
    for (size_t event = 0; event < event_count(profile); event++)
        dropped[event] -= profile->totals.items[event];
    return clock_drop(clock, &(struct sample){.costs = dropped});
}

quern_error *traces_check_held(const struct traces *traces, size_t own)
{
    return reading_check_held(
        traces->reading, own + set_bytes(&traces->tree.branches) + array_bytes(&traces->facts) +
                             array_bytes(&traces->frames) + array_bytes(&traces->sites));
}

void traces_free(struct traces *traces)
{
    tree_free(&traces->tree);
    array_free(&traces->frames);
    array_free(&traces->sites);
    array_free(&traces->facts);
    array_free(&traces->names);
    pattern_free(&traces->allocator);
    array_free(&traces->path);
    array_free(&traces->text);
}
