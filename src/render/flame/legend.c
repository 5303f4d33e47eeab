#include "render/flame/legend.h"

#include <inttypes.h>

/// In pixels.
enum { SWATCH_SIZE = 10, GLYPH_WIDTH = 7 };

static void add_changes(struct legend *legend)
{
    static const struct {
        const char *title;
        int64_t before, after;
    } changes[] = {
        {"grew", 1, 3}, {"shrank", 3, 1}, {"new", 0, 1}, {"vanished", 1, 0}, {"unchanged", 1, 1}};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        legend->entries[legend->count++] = (struct legend_entry){
            changes[i].title, change_color(changes[i].before, changes[i].after)};
}

static void add_types(struct legend *legend, const struct call_tree *tree)
{
    unsigned types = 0;
    for (size_t i = 1; i < tree->boxes.count; i++)
        types |= 1U << tree->boxes.items[i].type;
    for (enum frame_type type = FRAME_JIT; type < FRAME_TYPES; type++)
        if (types >> type & 1)
            legend->entries[legend->count++] =
                (struct legend_entry){frame_type_title(type), frame_type_color(type)};
}

struct legend legend_make(const struct call_tree *tree, bool compares, bool has_runs,
                          enum palette palette, int64_t left, int64_t right)
{
    struct legend legend = {0};
    if (compares)
        add_changes(&legend);
    else if (palette == PALETTE_TYPES)
        add_types(&legend, tree);
    if (has_runs)
        legend.entries[legend.count - 1].title = "no real change";
    int64_t x = left;
    for (struct legend_entry *entry = legend.entries; entry < legend.entries + legend.count;
         entry++) {
        int64_t width = 3 * SWATCH_SIZE + GLYPH_WIDTH * (int64_t)strlen(entry->title);
        if (!legend.rows || x + width > right) {
            x = left;
            legend.rows++;
        }
        entry->x = x;
        entry->row = legend.rows - 1;
        x += width;
    }
    return legend;
}

void legend_write(const struct legend *legend, int64_t baseline, int64_t row_height,
                  struct output *output)
{
    for (size_t i = 0; i < legend->count; i++) {
        const struct legend_entry *entry = &legend->entries[i];
        int64_t y = baseline + entry->row * row_height;
        output_format(output,
                      "<rect x=\"%" PRId64 "\" y=\"%" PRId64
                      "\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"#%06" PRIx32 "\"/>"
                      "<text class=\"legend\" x=\"%" PRId64 "\" y=\"%" PRId64 "\">%s</text>\n",
                      entry->x, y - SWATCH_SIZE + 1, SWATCH_SIZE, SWATCH_SIZE, entry->color,
                      entry->x + SWATCH_SIZE + 4, y, entry->title);
    }
}
