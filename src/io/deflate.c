#include "io/deflate.h"

#include <zlib.h>

enum { LEVEL = 1 };

quern_error *deflate_bytes(struct span bytes, byte_array *packed)
{
    uLongf size = compressBound(bytes.size);
    TRY(array_reserve(packed, size));
    if (compress2((Bytef *)packed->items, &size, (const Bytef *)bytes.data, bytes.size, LEVEL) !=
        Z_OK)
        return error_no_memory();
    packed->count = size;
    return NULL;
}
