#include "render/text/slices.h"

#include "render/quantity.h"
#include "render/text/heading.h"

enum { LONGEST_BAR = 24, SHORTEST_BAR = 6, COLUMNS_BESIDE_BAR = 64, EIGHTHS = 8 };

static void table_bar(struct table *table, int64_t cost, int64_t largest, size_t columns)
{
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    char bar[LONGEST_BAR * sizeof "█"] = "", *end = bar;
    size_t eighths =
        cost > 0 ? (size_t)MAX(scale_rounded(cost, (int64_t)columns * EIGHTHS, largest), 1) : 0;
    for (; eighths >= EIGHTHS; eighths -= EIGHTHS)
        end = stpcpy(end, "█");
    table_cell(table, COLOR_WARM, "%s%s", bar, ends[eighths]);
}

static int64_t largest_cost(const struct slices *slices)
{
    int64_t largest = 0;
    for (size_t track = 0; track < slices->tracks.count; track++)
        for (size_t i = 0; i < slices->count; i++)
            largest = MAX(largest, slices->tracks.items[track].rows[i].self[slices->event]);
    return largest;
}

static quern_error *print_track(const quern_profile *profile, const struct slices *slices,
                                const struct slice_track *track, int64_t largest,
                                const struct terminal *terminal, struct output *output)
{
    size_t spare = terminal->width - MIN(terminal->width, COLUMNS_BESIDE_BAR),
           columns = terminal->width ? MIN(MAX(spare / 2, SHORTEST_BAR), LONGEST_BAR) : LONGEST_BAR;
    SCOPED_TABLE(table);
    table_column(&table, ALIGN_LEFT, "Time");
    table_column(&table, ALIGN_RIGHT, "Cost");
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_RIGHT, "Self");
    table_column(&table, ALIGN_NAME, "Hottest function");
    for (const struct slice_row *row = track->rows; row < track->rows + slices->count; row++) {
        int64_t cost = row->self[slices->event];
        // Only an open end keeps what lies on the end.
        bool is_open =
            row == track->rows + slices->count - 1 && row->to == profile->stacks.timeline.end;
        table_cell(&table, COLOR_PLAIN, "%s..%s", time_edge_text(row->from).text,
                   is_open ? "" : time_edge_text(row->to).text);
        table_cell(&table, cost ? COLOR_PLAIN : COLOR_DIM, "%s",
                   cost_text(profile, slices->event, cost).text);
        table_bar(&table, cost, largest, columns);
        if (row->hottest != NO_INDEX) {
            table_cell(&table, COLOR_DIM, "%s", share_text(row->hottest_cost, cost).text);
            table_function(&table, COLOR_NAME, SPAN(""), function_name(profile, row->hottest));
        }
        table_end_row(&table);
    }
    TRY(table_print(&table, terminal, output));
    output_char(output, '\n');
    return NULL;
}

quern_error *slices_print(const quern_profile *profile, const struct slices *slices,
                          const struct terminal *terminal, struct output *output)
{
    int64_t largest = largest_cost(slices);
    TRY(print_heading(profile, (struct event_list){&(uint32_t){(uint32_t)slices->event}, 1},
                      terminal, output));
    for (size_t i = 0; i < slices->tracks.count; i++) {
        const struct slice_track *track = &slices->tracks.items[i];
        if (track->thread.size)
            print_paragraph(output, terminal, COLOR_BOLD, "%s: %s, %s", track->thread.data,
                            cost_text(profile, slices->event, track->total).text,
                            share_text(track->total, profile->totals.items[slices->event]).text);
        TRY(print_track(profile, slices, track, largest, terminal, output));
    }
    print_paragraph(output, terminal, COLOR_DIM,
                    "The recording lasts %s. Self is the function's share of its slice.%s",
                    time_edge_text(profile->stacks.timeline.end).text,
                    hint_between(" ", terminal->hints.time_range, ".").text);
    if (slices->tracks_left_out)
        print_paragraph(output, terminal, COLOR_DIM, "Left out: %s thread%s.%s",
                        count_text((int64_t)slices->tracks_left_out).text,
                        plural(slices->tracks_left_out),
                        hint_between(" ", terminal->hints.all_rows, ".").text);
    return NULL;
}
