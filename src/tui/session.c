#include "tui/session.h"

#include "model/events.h"
#include "model/threads.h"

static void forget(struct session *session, bool is_only_time)
{
    compared_calls_free(&session->calls);
    query_free(&session->timed);
    session->timed = (struct query){0};
    session->shown = NULL;
    // Sides are scaled by the last of the two queries.
    if (is_only_time && !session->normalizes)
        return;
    query_free(&session->filtered);
    session->filtered = (struct query){0};
    session->has_filtered = false;
}

void session_free(struct session *session)
{
    forget(session, false);
    array_free(&session->steps);
    arena_free(&session->arena);
}

static bool are_alike(const struct step *a, const struct step *b)
{
    return a->kind == b->kind && a->filter == b->filter;
}

bool step_is_in_force(const struct session *session, const struct step *step)
{
    for (const struct step *later = step + 1; later < session->steps.items + session->steps.count;
         later++)
        if (later->replaces && are_alike(later, step))
            return false;
    return true;
}

const struct step *session_step(const struct session *session, enum step_kind kind)
{
    for (size_t i = session->steps.count; i--;)
        if (session->steps.items[i].kind == kind)
            return &session->steps.items[i];
    return NULL;
}

bool session_has_time(const struct session *session)
{
    const struct query *whole = session->whole;
    return timeline_has_ranges(&whole->profile.stacks.timeline) &&
           (!query_compares(whole) || session->keeps_base_time ||
            timeline_has_ranges(&whole->base.stacks.timeline));
}

static quern_error *open_on(struct query *query, const struct request *request,
                            const struct query *source)
{
    return query_open(query, request, &source->profile,
                      query_compares(source) ? &source->base : NULL);
}

static quern_error *apply_filters(struct session *session, struct request request)
{
    SCOPED(filters_free) struct filters filters = {0};
    for (size_t i = 0; i < session->steps.count; i++) {
        const struct step *step = &session->steps.items[i];
        for (size_t j = 0; j < COUNT_OF(step->texts) && step_is_in_force(session, step); j++)
            if (step->texts[j])
                TRY(filters_add(&filters, step->filter, step->texts[j]));
    }
    request.selection.filters = filters;
    TRY(open_on(&session->filtered, &request, session->whole));
    // The stacks of a large graph take ten times as long with their lines, so those come on demand.
    session->detail = session->filtered.profile.graph.detail < session->whole->profile.graph.detail
                          ? request.needs.detail
                          : DETAIL_INSTRUCTIONS;
    session->has_filtered = true;
    session->filterings++;
    return NULL;
}

bool session_is_ready(const struct session *session, enum detail detail)
{
    return session->shown && session->detail >= detail;
}

quern_error *session_select(struct session *session, enum detail detail)
{
    const struct step *range = session_step(session, STEP_TIME);
    struct request request = {
        {detail, .one_event = true},
        {event_name(&session->whole->profile, session->event).data,
         .normalize = session->normalizes && !range},
    };
    if (session->detail < detail)
        forget(session, false);
    if (!session->has_filtered)
        TRY(apply_filters(session, request));
    if (range) {
        request.selection.normalize = session->normalizes;
        request.selection.times[NEW] = range->time;
        if (!session->keeps_base_time)
            request.selection.times[BASE] = range->time;
        TRY(open_on(&session->timed, &request, &session->filtered));
    }
    session->shown = range ? &session->timed : &session->filtered;
    return NULL;
}

/// Whether ids and events mean the same in both.
static bool is_same_profile(const quern_profile *a, const quern_profile *b)
{
    bool is_same = a->functions.count == b->functions.count && event_count(a) == event_count(b);
    for (size_t event = 0; is_same && event < event_count(a); event++)
        is_same = a->totals.items[event] == b->totals.items[event];
    for (uint32_t function = 0; is_same && function < a->functions.count; function++)
        is_same = span_equals(function_name(a, function), function_name(b, function));
    return is_same;
}

quern_error *session_need_addresses(struct session *session)
{
    const struct query *before = session->whole, *after;
    if (before->profile.graph.detail == DETAIL_INSTRUCTIONS)
        return NULL;
    TRY(session->reload(session->context, &after));
    if (!is_same_profile(&before->profile, &after->profile) ||
        !is_same_profile(&before->base, &after->base))
        return error_new(
            "the profile has changed since it was opened; open it again to see its instructions");
    forget(session, false);
    session->whole = after;
    return NULL;
}

quern_error *session_need_calls(struct session *session)
{
    if (session->calls.comparison)
        return NULL;
    quern_error *error = compared_calls_make(&session->calls, &session->shown->comparison);
    if (error)
        compared_calls_free(&session->calls);
    return error;
}

void session_set_event(struct session *session, uint32_t event)
{
    session->event = event;
    forget(session, false);
}

quern_error *session_add_step(struct session *session, struct step step)
{
    SCOPED(filters_free) struct filters trial = {0};
    for (size_t i = 0; i < COUNT_OF(step.texts); i++)
        if (step.texts[i])
            TRY(filters_add(&trial, step.filter, step.texts[i]));
    TRY(arena_copy(&session->arena, step.subject.size ? step.subject : SPAN(""), &step.subject));
    // Moving a range, or going through the threads, is one step to undo.
    if (step.kind != STEP_FILTER && session->steps.count &&
        array_last(&session->steps).kind == step.kind)
        session->steps.count--;
    forget(session, step.kind == STEP_TIME);
    return array_push(&session->steps, step);
}

quern_error *session_filter_by(struct session *session, enum filter_kind filter, struct span name)
{
    struct span pattern;
    TRY(pattern_for_text(name, true, &session->arena, &pattern));
    // Two of these would mean either, and so widen the selection.
    bool replaces = filter == FILTER_FOCUS || filter == FILTER_SHOW_FROM;
    return session_add_step(
        session, (struct step){STEP_FILTER, filter, {pattern.data}, name, .replaces = replaces});
}

quern_error *session_keep_thread(struct session *session, struct span name)
{
    static const char *const keys[] = {LABEL_THREAD_NAME, LABEL_THREAD_ID};
    const struct comparison *whole = &session->whole->comparison;
    for (int side = NEW; side >= BASE && whole->sides[side]; side--) {
        uint32_t labels;
        TRY(labels_of_thread(whole->sides[side], name, &labels));
        if (labels == NO_INDEX)
            continue;
        struct step step = {STEP_THREAD, FILTER_LABEL, .subject = name, .replaces = true};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            struct span text;
            TRY(label_text(whole->sides[side], labels, keys[i], &session->arena, &text));
            if (!text.size)
                continue;
            TRY(pattern_for_text(text, true, &session->arena, &text));
            TRY(arena_format(&session->arena, &text, "%s=%s", keys[i], text.data));
            step.texts[i] = text.data;
        }
        return session_add_step(session, step);
    }
    return error_new("these costs name no thread");
}

void session_drop_steps(struct session *session, enum step_kind kind)
{
    size_t kept = 0;
    for (size_t i = 0; i < session->steps.count; i++)
        if (session->steps.items[i].kind != kind)
            session->steps.items[kept++] = session->steps.items[i];
    if (kept < session->steps.count)
        forget(session, kind == STEP_TIME);
    session->steps.count = kept;
}

void session_undo(struct session *session)
{
    forget(session, session->steps.items[--session->steps.count].kind == STEP_TIME);
}
