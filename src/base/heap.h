// A priority queue of indexes. Of equal weights the lowest index comes first.
#pragma once

#include "base/array.h"

struct heap_entry {
    int64_t weight;
    uint32_t index;
};

typedef ARRAY(struct heap_entry) heap;

MUST_USE quern_error *heap_push(heap *queue, int64_t weight, uint32_t index);
/// Takes the heaviest entry of a queue that is not empty.
struct heap_entry heap_pop(heap *queue);
