#include "base/edit_distance.h"

#include "base/array.h"

size_t edit_distance(struct span a, struct span b)
{
    enum { LONGEST = 64 };
    a = span_first(a, LONGEST);
    b = span_first(b, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= b.size; j++)
        row[j] = j;
    for (size_t i = 0; i < a.size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size; j++) {
            size_t replaced = diagonal + ((a.data[i] | 0x20) != (b.data[j] | 0x20));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[b.size];
}
