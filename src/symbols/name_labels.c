// A label starts as the base name, and takes in the other parts while they fit:
//
//     run    B::run    B::run<…>(…)    …B<…>::run<long>(…)    a::B<int>::run<long>(string)
//
// Where different names end up with one label, each gets a pin: the word at which they first
// differ, which its label then always shows, as in "run<…long>". That is done a few times over,
// and labels that are still alike get a number.
//
// viewer/labels.js takes the same steps, since boxes change their widths in a browser. A browser
// test holds the two to the same labels.
#include "symbols/name_labels.h"

#include <stdio.h>

#include "base/pool.h"
#include "base/utf8.h"
#include "symbols/name.h"

#define ELLIPSIS SPAN("…")

enum {
    /// A budget is the columns that a kind of part may fill. With none it shows as "(…)".
    HIDDEN = -1,
    WHOLE = INT32_MAX,
    /// Less of a base is not worth reading. An owner or parameters need twice as much.
    SHORTEST_HEAD = 6,
    MOST_PINS = 4,
    /// So many of the pins go past a qualifier: "List" says more than the "util" before it.
    LOOSE_PINS = 2,
    LONGEST_PIN = 32,
};

struct range {
    size_t start, end;
};

struct pins {
    size_t count;
    uint32_t at[MOST_PINS]; ///< Ascending.
    bool lack_room;
};

/// What a label shows of a name.
struct form {
    int32_t budgets[PART_KINDS];
    size_t from;  ///< The parts before this byte are left out.
    size_t reach; ///< The most characters of each pin.
};

struct fitter {
    struct name name;
    struct pins pins;
    size_t room;
    struct form form;
    // The last form drawn.
    byte_array text;
    size_t width, base_start;
    bool has_gap;
    quern_error *fault;
};

static void fitter_free(struct fitter *fitter)
{
    array_free(&fitter->text);
}

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t character_before(const char *text, struct name_part part, size_t at)
{
    while (--at > part.start && is_continuation(text[at]))
        continue;
    return at;
}

static size_t character_after(const char *text, struct name_part part, size_t at)
{
    while (++at < part.end && is_continuation(text[at]))
        continue;
    return at;
}

/// The word at a pin. If that is too long, a piece of it from a capital, or else from the pin.
static struct range pinned_word(const struct fitter *fitter, struct name_part part, size_t at)
{
    const char *text = fitter->name.text.data;
    size_t reach = fitter->form.reach, before = 0, after = 1;
    struct range word = {at, character_after(text, part, at)};
    for (; word.start > part.start && before < reach && is_word_byte(text[word.start - 1]);
         before++)
        word.start = character_before(text, part, word.start);
    for (; word.end < part.end && after < reach && is_word_byte(text[word.end]); after++)
        word.end = character_after(text, part, word.end);
    if (before + after <= reach)
        return word;
    size_t capital = at;
    for (before = 0;
         capital > word.start && (uint8_t)text[capital] >= 'a' && text[capital - 1] != '_';
         before++)
        capital = character_before(text, part, capital);
    if (before >= reach / 2)
        before = 0;
    word.start = before ? capital : at;
    for (; before + after > reach; after--)
        word.end = character_before(text, part, word.end);
    return word;
}

static void add_text(struct fitter *fitter, struct span text)
{
    if (fitter->has_gap) {
        fitter->has_gap = false;
        fitter->fault = error_first(fitter->fault, bytes_append(&fitter->text, ELLIPSIS));
        fitter->width++;
    }
    fitter->width += utf8_width(text);
    fitter->fault = error_first(fitter->fault, bytes_append(&fitter->text, text));
}

/// Draws a part's head and its pins. If the part `is_marked`, the rest leaves an ellipsis.
static void draw_part(struct fitter *fitter, struct name_part part, struct span head,
                      bool is_marked)
{
    const char *text = fitter->name.text.data;
    size_t drawn = part.start + head.size;
    if (head.size)
        add_text(fitter, head);
    if (part.kind == PART_BASE)
        fitter->base_start = fitter->text.count - head.size;
    for (size_t i = 0; i < fitter->pins.count; i++) {
        if (fitter->pins.at[i] < part.start || fitter->pins.at[i] >= part.end)
            continue;
        struct range word = pinned_word(fitter, part, fitter->pins.at[i]);
        is_marked = true;
        fitter->has_gap |= word.start > drawn;
        if (word.end > drawn)
            add_text(fitter, span_between(text + MAX(word.start, drawn), text + word.end));
        drawn = MAX(drawn, word.end);
    }
    fitter->has_gap |= is_marked && drawn < part.end;
}

/// Returns whether the form fits.
static bool draw(struct fitter *fitter)
{
    struct form form = fitter->form;
    fitter->text.count = fitter->width = 0;
    fitter->has_gap = false;
    for (size_t i = 0; i < fitter->name.count && fitter->width <= fitter->room; i++) {
        struct name_part part = fitter->name.parts[i];
        struct span text = name_part_text(&fitter->name, part), head = span_first(text, 0);
        int32_t *budget = &form.budgets[part.kind];
        bool is_shown = *budget != HIDDEN && part.start >= form.from;
        if (is_shown && (part.is_punctuation || *budget == WHOLE)) {
            head = text.size > fitter->room ? utf8_head(text, fitter->room + 1) : text;
        } else if (is_shown) {
            head = utf8_head(text, (size_t)*budget);
            *budget = head.size < text.size ? 0 : *budget - (int32_t)utf8_width(head);
        }
        bool follows_pin = part.start < form.from && fitter->width;
        draw_part(fitter, part, head,
                  is_shown || follows_pin || (part.kind == PART_SCOPE && *budget != HIDDEN));
    }
    add_text(fitter, SPAN(""));
    return fitter->width <= fitter->room;
}

/// Takes on `form` if that fits.
static bool try_form(struct fitter *fitter, struct form form)
{
    struct form before = fitter->form;
    fitter->form = form;
    if (draw(fitter))
        return true;
    fitter->form = before;
    return false;
}

static bool has_kind(const struct name *name, enum part_kind kind)
{
    for (size_t i = 0; i < name->count; i++)
        if (name->parts[i].kind == kind)
            return true;
    return false;
}

static bool try_budget(struct fitter *fitter, enum part_kind kind, int32_t budget)
{
    struct form form = fitter->form;
    form.budgets[kind] = MAX(form.budgets[kind], budget);
    return !has_kind(&fitter->name, kind) || try_form(fitter, form);
}

/// Gives a kind of part all the columns that `form` leaves, if there are `fewest`.
static bool try_head(struct fitter *fitter, struct form form, enum part_kind kind, size_t fewest)
{
    struct form before = fitter->form;
    form.budgets[kind] = 0;
    if (try_form(fitter, form) && fitter->width + fewest <= fitter->room) {
        form.budgets[kind] = (int32_t)MIN(fitter->room - fitter->width, WHOLE);
        if (try_form(fitter, form))
            return true;
    }
    fitter->form = before;
    return false;
}

static const struct name_part *part_at(const struct name *name, size_t at)
{
    const struct name_part *part = name->parts;
    while (part->end <= at)
        part++;
    return part;
}

static size_t section_start(const struct name *name, enum part_kind kind)
{
    return (size_t)(name_section(name, kind).data - name->text.data);
}

/// Starts the form with the base and the pins. Returns whether all of the base fits.
static bool fit_base(struct fitter *fitter)
{
    struct form form = {.from = section_start(&fitter->name, PART_BASE)};
    for (size_t kind = 0; kind < PART_KINDS; kind++)
        form.budgets[kind] = kind == PART_BASE ? WHOLE : HIDDEN;
    struct form bare = form;
    for (size_t i = 0; i < fitter->pins.count; i++) {
        enum part_kind kind = part_at(&fitter->name, fitter->pins.at[i])->kind;
        form.budgets[kind] = MAX(form.budgets[kind], 0);
    }
    if (fitter->pins.count) {
        for (form.reach = LONGEST_PIN; form.reach > 2; form.reach /= 2)
            if (try_form(fitter, form))
                return true;
        for (form.reach = LONGEST_PIN / 2; form.reach; form.reach /= 2)
            if ((form.reach <= 2 && try_form(fitter, form)) ||
                try_head(fitter, form, PART_BASE, MAX(form.reach / 2, SHORTEST_HEAD)))
                return false;
        fitter->pins.count = 0;
    }
    if (try_form(fitter, bare))
        return true;
    bare.budgets[PART_BASE] = (int32_t)MIN(fitter->room - 1, WHOLE);
    fitter->form = bare;
    return false;
}

/// Each of these returns whether all of its parts fit.
static bool fit_closure(struct fitter *fitter)
{
    if (try_budget(fitter, PART_CLOSURE, WHOLE))
        return true;
    try_head(fitter, fitter->form, PART_CLOSURE, 0);
    return false;
}

static bool fit_owner(struct fitter *fitter)
{
    if (!has_kind(&fitter->name, PART_OWNER))
        return true;
    struct form form = fitter->form;
    form.from = section_start(&fitter->name, PART_OWNER);
    form.budgets[PART_OWNER] = WHOLE;
    if (try_form(fitter, form))
        return true;
    try_head(fitter, form, PART_OWNER, 2 * SHORTEST_HEAD);
    return false;
}

static bool fit_scopes(struct fitter *fitter)
{
    for (size_t i = fitter->name.count; i--;) {
        struct name_part part = fitter->name.parts[i];
        struct form form = fitter->form;
        form.from = part.start;
        form.budgets[PART_SCOPE] = WHOLE;
        if (part.kind == PART_SCOPE && !part.is_punctuation && !try_form(fitter, form))
            return false;
    }
    return true;
}

static void choose_form(struct fitter *fitter, bool omits_parameters)
{
    if (!fit_base(fitter) || !fit_closure(fitter) || !fit_owner(fitter))
        return;
    if (!try_budget(fitter, PART_ARGUMENTS, 0) || !try_budget(fitter, PART_OWNER_ARGUMENTS, 0) ||
        !(omits_parameters || try_budget(fitter, PART_PARAMETERS, 0)))
        return;
    try_budget(fitter, PART_SCOPE, WHOLE);
    bool is_whole = try_budget(fitter, PART_ARGUMENTS, WHOLE);
    bool has_parameters = omits_parameters || try_budget(fitter, PART_PARAMETERS, WHOLE);
    is_whole &= try_budget(fitter, PART_OWNER_ARGUMENTS, WHOLE);
    is_whole &= fit_scopes(fitter);
    if (!has_parameters)
        try_head(fitter, fitter->form, PART_PARAMETERS, 2 * SHORTEST_HEAD);
    if (!is_whole || !has_parameters || omits_parameters)
        return;
    struct form form = fitter->form;
    form.from = 0;
    if (try_form(fitter, form) && try_budget(fitter, PART_QUALIFIER, WHOLE) &&
        try_budget(fitter, PART_ASIDE, WHOLE))
        try_budget(fitter, PART_RETURN_TYPE, WHOLE);
}

static bool fits_whole(const struct name_label *label)
{
    return !label->name.size || (!label->omits_parameters &&
                                 utf8_head(label->name, label->room).size == label->name.size);
}

/// `number` follows the label, within its room.
static quern_error *shorten(struct fitter *fitter, struct name_label *label, struct pins pins,
                            struct span number, struct arena *arena)
{
    name_parse(&fitter->name, label->name);
    fitter->pins = pins;
    fitter->room = label->room - number.size;
    choose_form(fitter, label->omits_parameters);
    draw(fitter);
    add_text(fitter, number);
    quern_error *fault = fitter->fault;
    fitter->fault = NULL;
    TRY(fault);
    label->base_start = fitter->base_start;
    return arena_copy(arena, bytes_span(&fitter->text), &label->text);
}

/// The labels that have one text.
struct clash {
    uint32_t first;
    bool has_others; ///< Of another name than the first has.
    bool takes_pins;
    // The names first differ in a section of this kind, after so many of its bytes.
    enum part_kind kind;
    size_t shared;
};

struct view {
    struct name_label *labels;
    size_t count;
    struct pins *pins;
    uint32_t *clash_of;
    ARRAY(struct clash) clashes;
    struct arena scratch;
};

static void view_free(struct view *view)
{
    array_free(&view->clashes);
    arena_free(&view->scratch);
}

static quern_error *find_clashes(struct view *view, bool *has_any)
{
    SCOPED(pool_free) struct pool texts = {0};
    *has_any = false;
    view->clashes.count = 0;
    TRY(array_push(&view->clashes, (struct clash){0})); // For the empty text.
    for (uint32_t i = 0; i < view->count; i++) {
        const struct name_label *label = &view->labels[i];
        uint32_t id = 0;
        if (label->room >= SHORTEST_HEAD || fits_whole(label))
            TRY(pool_intern(&texts, label->text, &id));
        view->clash_of[i] = id;
        if (id == view->clashes.count)
            TRY(array_push(&view->clashes,
                           (struct clash){i, .kind = PART_KINDS, .shared = SIZE_MAX}));
        struct clash *clash = &view->clashes.items[id];
        clash->has_others |= id && !span_equals(view->labels[clash->first].name, label->name);
        clash->takes_pins |= !view->pins[i].lack_room;
        *has_any |= clash->has_others;
    }
    return NULL;
}

/// The clash of a label that can do something about it, or NULL.
static struct clash *clash_to_mend(const struct view *view, size_t index)
{
    struct clash *clash = &view->clashes.items[view->clash_of[index]];
    return clash->has_others && !fits_whole(&view->labels[index]) ? clash : NULL;
}

/// PART_KINDS stands for the whole name.
static struct span section_or_all(const struct name *name, enum part_kind kind)
{
    return kind == PART_KINDS ? name->text : name_section(name, kind);
}

/// Moves the clash's difference forward to that of two names, in the order of the kinds.
static void note_difference(struct clash *clash, struct span first, struct span second)
{
    struct name left, right;
    name_parse(&left, first);
    name_parse(&right, second);
    for (enum part_kind kind = 0; kind <= clash->kind; kind++) {
        struct span a = section_or_all(&left, kind), b = section_or_all(&right, kind);
        if (span_equals(a, b))
            continue;
        size_t shared = 0;
        while (shared < MIN(a.size, b.size) && a.data[shared] == b.data[shared])
            shared++;
        clash->shared = kind < clash->kind ? shared : MIN(clash->shared, shared);
        clash->kind = kind;
        return;
    }
}

static void add_pin(struct pins *pins, struct span text, const struct clash *clash, bool is_loose)
{
    struct name name;
    name_parse(&name, text);
    struct span section = section_or_all(&name, clash->kind);
    if (!section.size)
        return;
    size_t at = (size_t)(section.data - text.data) + MIN(clash->shared, section.size - 1);
    at += text.data[at] == ' ' && text.data + at + 1 < span_end(section);
    const struct name_part *part = part_at(&name, at);
    at = character_before(text.data, *part, at + 1);
    at = is_loose && part->kind == PART_QUALIFIER ? part->end : at;
    size_t place = pins->count++;
    for (; place && pins->at[place - 1] > at; place--)
        pins->at[place] = pins->at[place - 1];
    pins->at[place] = (uint32_t)at;
}

static quern_error *pin_differences(struct view *view, struct fitter *fitter, bool is_loose,
                                    struct arena *arena)
{
    for (size_t i = 0; i < view->count; i++) {
        struct clash *clash = &view->clashes.items[view->clash_of[i]];
        if (clash->has_others && clash->takes_pins &&
            !span_equals(view->labels[clash->first].name, view->labels[i].name))
            note_difference(clash, view->labels[clash->first].name, view->labels[i].name);
    }
    for (size_t i = 0; i < view->count; i++) {
        const struct clash *clash = clash_to_mend(view, i);
        if (!clash || view->pins[i].lack_room)
            continue;
        add_pin(&view->pins[i], view->labels[i].name, clash, is_loose);
        TRY(shorten(fitter, &view->labels[i], view->pins[i], SPAN(""), arena));
        view->pins[i].lack_room = fitter->pins.count < view->pins[i].count;
    }
    return NULL;
}

/// The numbers run through the view, so that no two names share one.
static quern_error *number_clashes(struct view *view, struct fitter *fitter, struct arena *arena)
{
    SCOPED(pool_free) struct pool names = {0};
    for (size_t i = 0; i < view->count; i++) {
        struct name_label *label = &view->labels[i];
        char number[sizeof "#4294967295"];
        uint32_t id;
        if (!clash_to_mend(view, i) || label->room < (size_t)2 * SHORTEST_HEAD)
            continue;
        TRY(pool_intern(&names, label->name, &id));
        snprintf(number, sizeof number, "#%u", id);
        TRY(shorten(fitter, label, view->pins[i], span_of(number), arena));
    }
    return NULL;
}

quern_error *name_labels_fit(struct name_label *labels, size_t count, struct arena *arena)
{
    SCOPED(fitter_free) struct fitter fitter = {0};
    bool has_shortened = false;
    for (size_t i = 0; i < count; i++) {
        struct name_label *label = &labels[i];
        label->text = label->name;
        label->base_start = 0;
        if (fits_whole(label))
            continue;
        has_shortened = true;
        TRY(shorten(&fitter, label, (struct pins){0}, SPAN(""), arena));
    }
    if (!has_shortened)
        return NULL;
    SCOPED(view_free) struct view view = {labels, count};
    TRY(arena_new(&view.scratch, &view.pins, count));
    TRY(arena_new(&view.scratch, &view.clash_of, count));
    for (size_t round = 0;; round++) {
        bool has_clashes;
        TRY(find_clashes(&view, &has_clashes));
        if (!has_clashes)
            return NULL;
        if (round == MOST_PINS)
            return number_clashes(&view, &fitter, arena);
        TRY(pin_differences(&view, &fitter, round < LOOSE_PINS, arena));
    }
}

quern_error *name_labels_drop_places(struct name_label *labels, size_t count)
{
    struct namesakes {
        struct span first_place;
        bool is_known, has_other_place;
    } * groups;
    SCOPED(pool_free) struct pool names = {0};
    SCOPED_ARENA(scratch);
    TRY(arena_new(&scratch, &groups, count + 1));
    for (size_t i = 0; i < count; i++) {
        uint32_t id;
        TRY(pool_intern(&names, labels[i].name, &id));
        if (!groups[id].is_known)
            groups[id] = (struct namesakes){labels[i].place, true};
        groups[id].has_other_place |= !span_equals(groups[id].first_place, labels[i].place);
    }
    for (size_t i = 0; i < count; i++)
        if (!groups[pool_find(&names, labels[i].name)].has_other_place)
            labels[i].place = SPAN("");
    return NULL;
}
