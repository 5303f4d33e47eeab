#include "analysis/transform/define.h"

#include <inttypes.h>

#include "model/builder.h"
#include "model/derived.h"
#include "model/events.h"

#define REMEDY "Valgrind records misses with --cache-sim=yes --branch-sim=yes"

/// KCachegrind's, each as a sum of the events that Valgrind records.
static const struct usual_event {
    const char *name, *meaning, *formula;
} usual_events[] = {
    {"L1m", "Misses of the first cache level", "I1mr + D1mr + D1mw"},
    {"LLm", "Misses of the last cache level", "ILmr + DLmr + DLmw"},
    {"Bm", "Mispredicted branches", "Bim + Bcm"},
    {"CEst", "Estimated cycles",
     "Ir + 10 Bim + 10 Bcm + 10 I1mr + 10 D1mr + 10 D1mw + 20 Ge + 100 ILmr + 100 DLmr + 100 DLmw"},
};

struct definition {
    struct span name, formula;
};

static struct definition split(const char *text)
{
    struct span rest = span_of(text), name = span_trim(span_take_until(&rest, '='));
    return (struct definition){name, span_trim(rest)};
}

quern_error *definitions_check(const struct definitions *definitions)
{
    for (size_t i = 0; i < definitions->count; i++) {
        struct definition one = split(definitions->texts[i]);
        bool is_name = one.name.size && !is_digit(one.name.data[0]);
        for (const char *at = one.name.data; at < span_end(one.name); at++)
            is_name &= is_letter(*at) || is_digit(*at) || *at == '_' || *at == '-';
        if (!is_name || !formula_is_well_formed(one.formula))
            return error_usage(
                "--define takes a name and a sum of events with whole factors, as in "
                "'Misses = D1mr + 10 DLmr', not '%s'",
                definitions->texts[i]);
    }
    return NULL;
}

static bool is_named(const struct definitions *definitions, const char *name)
{
    struct term term;
    for (size_t i = 0; i < COUNT_OF(definitions->named); i++)
        for (struct span rest = span_of(definitions->named[i]); rest.size;)
            if (span_is(span_trim(span_take_until(&rest, ',')), name))
                return true;
    for (size_t i = 0; i < definitions->count; i++)
        for (struct span rest = split(definitions->texts[i]).formula;
             formula_take_term(&rest, &term);)
            if (span_is(term.name, name))
                return true;
    return false;
}

static bool is_defined(const struct definitions *definitions, struct span name)
{
    for (size_t i = 0; i < definitions->count; i++)
        if (span_equals(split(definitions->texts[i]).name, name))
            return true;
    return false;
}

static quern_error *add_formula(quern_profile *profile, struct definition definition,
                                const char *meaning)
{
    struct formula formula;
    TRY(build_text(profile, definition.name, &formula.name));
    TRY(build_text(profile, span_of(meaning), &formula.long_name));
    TRY(build_text(profile, definition.formula, &formula.text));
    return formula_add(profile, formula);
}

/// It is made of those of its events that the profile has.
static quern_error *add_usual(quern_profile *profile, const struct usual_event *usual)
{
    SCOPED_ARENA(scratch);
    struct span formula = SPAN("");
    struct term term;
    for (struct span rest = span_of(usual->formula); formula_take_term(&rest, &term);)
        if (event_find(profile, term.name) != NO_INDEX)
            TRY(arena_format(&scratch, &formula, "%s%s%" PRId64 " %.*s", formula.data,
                             formula.size ? " + " : "", term.factor, SPAN_ARGS(term.name)));
    if (!formula.size)
        return error_usage("%s has none of the events of %s, which is %s; " REMEDY,
                           profile_text(profile, profile->origin.first_input).data, usual->name,
                           usual->formula);
    if (span_is(formula, "1 Ir"))
        TRY(note(&profile->warnings, "%s is only Ir here; " REMEDY, usual->name));
    return add_formula(profile, (struct definition){span_of(usual->name), formula}, usual->meaning);
}

static quern_error *check_terms(const quern_profile *profile, struct definition definition)
{
    uint32_t event;
    struct term term;
    SCOPED_ARENA(scratch);
    for (struct span rest = definition.formula; formula_take_term(&rest, &term);) {
        TRY(arena_copy(&scratch, term.name, &term.name));
        TRY(event_named(profile, term.name.data, &event));
    }
    return NULL;
}

quern_error *definitions_apply(const struct definitions *definitions, quern_profile *profile)
{
    size_t before = profile->formulas.count;
    for (size_t i = 0; i < definitions->count; i++) {
        struct definition one = split(definitions->texts[i]);
        bool is_repeated = is_defined(&(struct definitions){definitions->texts, i}, one.name);
        if (is_repeated || event_find(profile, one.name) != NO_INDEX)
            return error_usage("--define needs a new name, and there is an event '%.*s' already",
                               SPAN_ARGS(one.name));
        TRY(add_formula(profile, one, NULL));
    }
    for (const struct usual_event *usual = usual_events;
         usual < usual_events + COUNT_OF(usual_events); usual++)
        if (is_named(definitions, usual->name) && !is_defined(definitions, span_of(usual->name)) &&
            event_find(profile, span_of(usual->name)) == NO_INDEX)
            TRY(add_usual(profile, usual));
    if (profile->formulas.count > before)
        TRY(derived_events_compute(profile));
    for (size_t i = 0; i < definitions->count; i++)
        TRY(check_terms(profile, split(definitions->texts[i])));
    return NULL;
}
