#include "render/hints.h"

#include <stdio.h>

struct hint_text hint_between(const char *before, const char *hint, const char *after)
{
    struct hint_text result = {""};
    if (hint)
        snprintf(result.text, sizeof result.text, "%s%s%s", before, hint, after);
    return result;
}
