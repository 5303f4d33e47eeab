// The files of viewer/, which the build embeds.
#pragma once

#include "base/span.h"

struct asset {
    const char *name;
    struct span bytes;
};

extern const struct asset assets[];
extern const size_t asset_count;

static inline struct span asset_named(const char *name)
{
    for (size_t i = 0; i < asset_count; i++)
        if (!strcmp(assets[i].name, name))
            return assets[i].bytes;
    return SPAN("");
}
