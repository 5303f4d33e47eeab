#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/number.h"
#include "base/utf8.h"

struct reason {
    PCRE2_UCHAR text[128];
};

static struct reason reason_for(int code)
{
    struct reason reason = {0};
    pcre2_get_error_message(code, reason.text, sizeof reason.text);
    return reason;
}

quern_error *pattern_compile(struct pattern *pattern, struct span expression, bool ignores_case)
{
    int code;
    PCRE2_SIZE offset;
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (ignores_case ? PCRE2_CASELESS : 0);
    pattern->code =
        pcre2_compile((PCRE2_SPTR)expression.data, expression.size, options, &code, &offset, NULL);
    if (!pattern->code && code == PCRE2_ERROR_HEAP_FAILED)
        return error_no_memory();
    if (!pattern->code)
        return error_usage("'%.*s' is no regular expression: %s", SPAN_ARGS(expression),
                           reason_for(code).text);
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    return NULL;
}

static quern_error *match_failure(int code, struct span text)
{
    if (code == PCRE2_ERROR_NOMEMORY)
        return error_no_memory();
    return error_new("a regular expression fails on '%.*s': %s", SPAN_ARGS(text),
                     reason_for(code).text);
}

quern_error *pattern_match(const struct pattern *pattern, struct span text, bool *is_match)
{
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    if (!data)
        return error_no_memory();
    int code = pcre2_match(pattern->code, (PCRE2_SPTR)text.data, text.size, 0, 0, data, NULL);
    // The JIT's stack is too small for some long C++ names.
    if (code == PCRE2_ERROR_JIT_STACKLIMIT)
        code = pcre2_match(pattern->code, (PCRE2_SPTR)text.data, text.size, 0, PCRE2_NO_JIT, data,
                           NULL);
    pcre2_match_data_free(data);
    *is_match = code >= 0;
    return code >= PCRE2_ERROR_NOMATCH ? NULL : match_failure(code, text);
}

quern_error *pattern_for_text(struct span text, bool is_whole, struct arena *arena,
                              struct span *expression)
{
    SCOPED(array_free) byte_array escaped = {0};
    TRY(bytes_append(&escaped, is_whole ? SPAN("^") : SPAN("")));
    for (struct span rest = text; rest.size;) {
        const char *start = rest.data;
        uint32_t character = utf8_take(&rest);
        struct span part = span_between(start, rest.data);
        if (character == STRAY_BYTE)
            return error_new("a regular expression cannot match this name, which is not UTF-8");
        if (is_unprintable(character))
            TRY(arena_format(arena, &part, "\\x{%x}", character));
        else if (strchr("\\^$.|?*+()[]{}", *start))
            TRY(array_push(&escaped, '\\'));
        TRY(bytes_append(&escaped, part));
    }
    TRY(bytes_append(&escaped, is_whole ? SPAN("$") : SPAN("")));
    return arena_copy(arena, bytes_span(&escaped), expression);
}

void pattern_free(struct pattern *pattern)
{
    pcre2_code_free(pattern->code);
    pattern->code = NULL;
}

/// Moves past the text before the next delimiter that no backslash precedes, and that delimiter.
static bool take_part(struct span *rest, char delimiter, struct span *part)
{
    for (size_t size = 0; size < rest->size; size += 1 + (rest->data[size] == '\\')) {
        if (rest->data[size] == delimiter) {
            *part = span_first(*rest, size);
            *rest = span_from(*rest, size + 1);
            return true;
        }
    }
    return false;
}

/// Moves past a group as Perl or Python names it: $1, ${1}, \1 or \g<1>.
static bool take_group(struct span *rest, uint64_t *group)
{
    static const char *const forms[][2] = {{"${", "}"}, {"$", ""}, {"\\g<", ">"}, {"\\", ""}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct span after = *rest;
        if (span_take(&after, span_of(forms[i][0])) && span_take_u64(&after, group) &&
            span_take(&after, span_of(forms[i][1]))) {
            *rest = after;
            return true;
        }
    }
    return false;
}

static quern_error *translate_replacement(struct substitution *substitution, struct span rest)
{
    byte_array *replacement = &substitution->replacement;
    uint32_t groups = 0;
    pcre2_pattern_info(substitution->pattern.code, PCRE2_INFO_CAPTURECOUNT, &groups);
    while (rest.size) {
        uint64_t group;
        if (take_group(&rest, &group)) {
            if (group > groups)
                return error_usage("the replacement names a group that the expression lacks");
            TRY(bytes_append(replacement, SPAN("${")));
            TRY(bytes_append(replacement, span_of(numeral_exact(group, 0).text)));
            TRY(array_push(replacement, '}'));
            continue;
        }
        span_take(&rest, SPAN("\\"));
        TRY(bytes_append(replacement, rest.data[0] == '$' ? SPAN("$$") : span_first(rest, 1)));
        rest = span_from(rest, 1);
    }
    return NULL;
}

quern_error *substitution_parse(struct substitution *substitution, const char *expression)
{
    struct span rest = span_of(expression), old, replacement;
    bool is_sound = span_take(&rest, SPAN("s")) && rest.size;
    if (is_sound) {
        char delimiter = rest.data[0];
        rest = span_from(rest, 1);
        is_sound = take_part(&rest, delimiter, &old) && take_part(&rest, delimiter, &replacement) &&
                   strspn(rest.data, "gi") == rest.size;
    }
    if (!is_sound)
        return error_usage(
            "'%s' is no substitution; write s/OLD/NEW/, perhaps with the flags g and i",
            expression);
    substitution->is_global = span_find(rest, 'g');
    TRY(pattern_compile(&substitution->pattern, old, span_find(rest, 'i')));
    return translate_replacement(substitution, replacement);
}

quern_error *substitution_apply(const struct substitution *substitution, struct span text,
                                byte_array *result)
{
    struct span replacement = bytes_span(&substitution->replacement);
    uint32_t options = PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                       (substitution->is_global ? PCRE2_SUBSTITUTE_GLOBAL : 0);
    for (size_t size = text.size + 1;;) {
        TRY(array_reserve(result, size));
        size = result->capacity;
        int code = pcre2_substitute(substitution->pattern.code, (PCRE2_SPTR)text.data, text.size, 0,
                                    options, NULL, NULL, (PCRE2_SPTR)replacement.data,
                                    replacement.size, (PCRE2_UCHAR *)result->items, &size);
        if (code >= 0) {
            result->count = size;
            return NULL;
        }
        if (code == PCRE2_ERROR_JIT_STACKLIMIT && !(options & PCRE2_NO_JIT)) {
            options |= PCRE2_NO_JIT;
            size = result->capacity;
        } else if (code != PCRE2_ERROR_NOMEMORY || size == PCRE2_UNSET ||
                   size <= result->capacity) {
            return match_failure(code, text);
        }
    }
}

void substitution_free(struct substitution *substitution)
{
    pattern_free(&substitution->pattern);
    array_free(&substitution->replacement);
}
