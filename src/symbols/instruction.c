#include "symbols/instruction.h"

#include "base/array.h"
#include "base/number.h"

static bool cut_at(struct span *text, struct span mark)
{
    const char *found = span_search(*text, mark);
    if (found)
        *text = span_between(text->data, found);
    return found != NULL;
}

uint64_t instruction_target(struct span text)
{
    cut_at(&text, SPAN("//"));
    bool is_named = cut_at(&text, SPAN(" <"));
    text = span_trim_end(text);
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    struct span last = span_from(text, start);
    uint64_t target;
    return (span_take(&last, SPAN("0x")) || is_named) && span_take_hex(&last, &target) && !last.size
               ? target
               : 0;
}

bool is_conditional_jump(const struct instruction *instruction)
{
    static const char *const names[] = {
        "je",    "jne",  "ja",    "jae",    "jb",  "jbe",  "jg",  "jge",  "jl",
        "jle",   "js",   "jns",   "jo",     "jno", "jp",   "jnp", "jcxz", "jecxz",
        "jrcxz", "loop", "loope", "loopne", "cbz", "cbnz", "tbz", "tbnz",
    };
    if (!instruction->target)
        return false;
    struct span rest = instruction->text, word = span_take_word(&rest);
    while (span_is(word, "bnd") || span_is(word, "cs") || span_is(word, "ds"))
        word = span_take_word(&rest);
    // A hint follows a comma, as in "jne,pt".
    struct span name = span_take_until(&word, ',');
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return true;
    return span_starts_with(name, SPAN("b."));
}
