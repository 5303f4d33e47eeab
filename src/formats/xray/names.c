#include "formats/xray/names.h"

quern_error *xray_names_add(struct xray_names *names, uint32_t id, struct span name)
{
    uint32_t place;
    TRY(dense_set_intern(&names->ids, &id, &place));
    TRY(array_resize(&names->text_of, names->ids.count));
    // LLVM's tools write "@(address)" or "#id" where they found no symbol.
    if (names->text_of.items[place] || span_starts_with(name, SPAN("@(")) ||
        span_starts_with(name, SPAN("#")))
        return NULL;
    return pool_intern(&names->texts, name, &names->text_of.items[place]);
}

struct span xray_name_of(const struct xray_names *names, uint32_t id)
{
    uint32_t place = dense_set_find(&names->ids, &id);
    return pool_get(&names->texts, place == NO_INDEX ? 0 : names->text_of.items[place]);
}

uint32_t xray_sound_ids(const struct xray_names *names)
{
    uint32_t id = 1;
    while (names && dense_set_find(&names->ids, &id) != NO_INDEX)
        id++;
    return names ? id : UINT32_MAX;
}

bool xray_names_lack(const struct xray_names *names, uint32_t id)
{
    return names && id < XRAY_LOCAL_IDS && dense_set_find(&names->ids, &id) == NO_INDEX;
}

void xray_names_free(struct xray_names *names)
{
    pool_free(&names->texts);
    dense_set_free(&names->ids);
    array_free(&names->text_of);
}
