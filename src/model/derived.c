#include "model/derived.h"

#include "base/number.h"
#include "model/events.h"
#include "model/share.h"

static bool parse_term(struct span text, struct term *term)
{
    text = span_trim(text);
    uint64_t factor = 1;
    if (text.size && is_digit(text.data[0])) {
        if (!(span_take(&text, SPAN("0x")) ? span_take_hex(&text, &factor)
                                           : span_take_u64(&text, &factor)))
            return false;
        text = span_trim_start(text);
        span_take(&text, SPAN("*"));
    }
    *term = (struct term){span_take_word(&text), (int64_t)factor};
    return term->name.size && !text.size && factor <= INT64_MAX;
}

bool formula_take_term(struct span *rest, struct term *term)
{
    return rest->size && parse_term(span_take_until(rest, '+'), term);
}

bool formula_is_well_formed(struct span text)
{
    if (!text.size || span_ends_with(text, SPAN("+")))
        return false;
    for (struct term term; text.size;)
        if (!parse_term(span_take_until(&text, '+'), &term))
            return false;
    return true;
}

quern_error *formula_add(quern_profile *profile, struct formula formula)
{
    for (size_t i = 0; i < profile->formulas.count; i++)
        if (profile->formulas.items[i].name == formula.name)
            return NULL;
    if (profile->formulas.count == MAX_EVENTS)
        return error_too_many_events();
    return array_push(&profile->formulas, formula);
}

/// The derived events so far, each as a factor for every stored event.
struct derivation {
    size_t stored;
    ARRAY(struct event) events;
    cost_array factors;
};

static void derivation_free(struct derivation *derivation)
{
    array_free(&derivation->events);
    array_free(&derivation->factors);
}

static uint32_t find_derived(const quern_profile *profile, const struct derivation *derivation,
                             struct span name)
{
    uint32_t id = pool_find(&profile->strings, name);
    for (uint32_t i = 0; i < derivation->events.count; i++)
        if (derivation->events.items[i].name == id)
            return i;
    return NO_INDEX;
}

static quern_error *add_product(int64_t *sum, int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? error_overflow() : cost_add(sum, product);
}

/// A sum has the unit of its terms, if they agree.
static quern_error *describe_by_terms(const quern_profile *profile, const int64_t *factors,
                                      struct event *sum)
{
    const struct event *first = NULL;
    for (size_t i = 0; i < event_count(profile); i++) {
        const struct event *term = &profile->events.items[i];
        if (!factors[i])
            continue;
        if (!first)
            *sum = (struct event){sum->name,
                                  sum->long_name,
                                  term->unit,
                                  .scale = term->scale,
                                  .frequency = term->frequency,
                                  .is_derived = true};
        first = first ? first : term;
        if (term->scale != first->scale)
            return error_new(
                "the events of '%s' have different numbers of decimals, so they cannot be added",
                profile_text(profile, sum->name).data);
        if (term->unit != first->unit || term->frequency != first->frequency)
            sum->frequency = sum->unit = 0;
        sum->is_self_only |= term->is_self_only;
    }
    return NULL;
}

/// Adds the formula's event, unless it names one that is not known yet.
static quern_error *try_formula(const quern_profile *profile, struct derivation *derivation,
                                struct formula formula)
{
    size_t stored = derivation->stored, row = derivation->events.count;
    derivation->factors.count = row * stored;
    TRY(array_resize(&derivation->factors, (row + 1) * stored));
    int64_t *factors = cost_row(&derivation->factors, stored, row);
    struct term term;
    for (struct span text = profile_text(profile, formula.text); formula_take_term(&text, &term);) {
        uint32_t event = event_find(profile, term.name);
        uint32_t derived = find_derived(profile, derivation, term.name);
        if (event != NO_INDEX)
            TRY(cost_add(&factors[event], term.factor));
        else if (derived == NO_INDEX)
            return NULL;
        for (size_t i = 0; derived != NO_INDEX && i < stored; i++)
            TRY(add_product(&factors[i], cost_row(&derivation->factors, stored, derived)[i],
                            term.factor));
    }
    struct event event = {.name = formula.name, .long_name = formula.long_name, .is_derived = true};
    TRY(describe_by_terms(profile, factors, &event));
    return array_push(&derivation->events, event);
}

static bool is_known(const quern_profile *profile, const struct derivation *derivation,
                     uint32_t name)
{
    struct span text = profile_text(profile, name);
    return event_find(profile, text) != NO_INDEX ||
           find_derived(profile, derivation, text) != NO_INDEX;
}

static quern_error *derive_row(const void *context, const int64_t *old, int64_t *fresh)
{
    const struct derivation *derivation = context;
    size_t stored = derivation->stored;
    memcpy(fresh, old, stored * sizeof *fresh);
    for (size_t derived = 0; derived < derivation->events.count; derived++)
        for (size_t i = 0; i < stored; i++)
            TRY(add_product(&fresh[stored + derived],
                            cost_row(&derivation->factors, stored, derived)[i], old[i]));
    return NULL;
}

quern_error *derived_events_compute(quern_profile *profile)
{
    // A formula may mix peaks and sums, which a range of time takes in different ways.
    if (profile->formulas.count && profile->stacks.timeline.is_of_heap)
        profile_drop_timeline(profile);
    TRY(derived_events_drop(profile));
    SCOPED(derivation_free) struct derivation derivation = {.stored = event_count(profile)};
    // A formula may use one that is defined after it.
    for (size_t before = SIZE_MAX; before != derivation.events.count;) {
        before = derivation.events.count;
        for (size_t i = 0; i < profile->formulas.count; i++)
            if (!is_known(profile, &derivation, profile->formulas.items[i].name))
                TRY(try_formula(profile, &derivation, profile->formulas.items[i]));
    }
    for (size_t i = 0; i < profile->formulas.count; i++) {
        uint32_t name = profile->formulas.items[i].name;
        TRY(warn(&profile->warnings, !is_known(profile, &derivation, name),
                 "the event '%s' is left out: its formula needs an event that the profile lacks",
                 profile_text(profile, name).data));
    }
    size_t width = derivation.stored + derivation.events.count;
    if (width > MAX_EVENTS)
        return error_too_many_events();
    if (width > derivation.stored)
        TRY(profile_rewrite_costs(
            profile, &(struct cost_rewrite){derivation.stored, width, derive_row, &derivation}));
    for (size_t i = 0; i < derivation.events.count; i++)
        TRY(array_push(&profile->events, derivation.events.items[i]));
    return NULL;
}

quern_error *derived_events_drop(quern_profile *profile)
{
    uint32_t sources[MAX_EVENTS];
    size_t stored = events_stored(profile);
    for (uint32_t i = 0; i < stored; i++)
        sources[i] = i;
    return events_arrange(profile, sources, stored);
}
