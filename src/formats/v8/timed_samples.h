// Samples that each last until the next one.
#pragma once

#include "formats/v8/nodes.h"

/// Columns, which take less than records would: a long profile has tens of millions.
struct timed_samples {
    index_array nodes; ///< Any may be NO_INDEX.
    cost_array times;
    cost_array weights; ///< Empty if all are 1.
};

void timed_samples_free(struct timed_samples *samples);

/// Sorts the samples. The last one lasts until `end`, if that is later.
MUST_USE quern_error *add_timed_samples(struct document *document, struct node_table *table,
                                        uint32_t labels, struct timed_samples *samples,
                                        int64_t end);
