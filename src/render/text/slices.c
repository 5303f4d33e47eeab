#include "render/text/slices.h"

#include "model/events.h"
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

static bool shows_heap(const quern_profile *profile, const struct slices *slices)
{
    return profile->stacks.timeline.is_of_heap && event_kind(profile, slices->event) != EVENT_SUM;
}

static struct numeral time_text(const struct timeline *timeline, int64_t time)
{
    return timeline->axis == AXIS_TIME    ? time_edge_text(time)
           : timeline->axis == AXIS_BYTES ? bytes_text(time)
                                          : count_text(time);
}

static void add_columns(struct table *table, const quern_profile *profile,
                        const struct slices *slices, bool are_snapshots)
{
    static const char *const axes[] = {"Time", "Instructions", "Bytes so far"};
    table_column(table, are_snapshots ? ALIGN_RIGHT : ALIGN_LEFT, "%s",
                 axes[profile->stacks.timeline.axis]);
    table_column(table, ALIGN_RIGHT, shows_heap(profile, slices) ? "Heap" : "Cost");
    table_column(table, ALIGN_LEFT, "%s", "");
    table_column(table, ALIGN_RIGHT, "Overhead");
    table_column(table, ALIGN_RIGHT, "Stacks");
    table_column(table, ALIGN_RIGHT, "Self");
    table_column(table, ALIGN_NAME,
                 shows_heap(profile, slices) ? "Largest holder" : "Hottest function");
}

static void table_bytes(struct table *table, int64_t bytes)
{
    table_cell(table, COLOR_DIM, "%s", bytes ? bytes_text(bytes).text : "");
}

static quern_error *print_track(const quern_profile *profile, const struct slices *slices,
                                const struct slice_track *track, int64_t largest,
                                const struct terminal *terminal, struct output *output)
{
    size_t spare = terminal->width - MIN(terminal->width, COLUMNS_BESIDE_BAR),
           columns = terminal->width ? MIN(MAX(spare / 2, SHORTEST_BAR), LONGEST_BAR) : LONGEST_BAR;
    SCOPED_TABLE(table);
    const struct timeline *timeline = &profile->stacks.timeline;
    add_columns(&table, profile, slices, slices->count && track->rows->snapshot);
    for (const struct slice_row *row = track->rows; row < track->rows + slices->count; row++) {
        int64_t cost = row->self[slices->event];
        // Only an open end keeps what lies on the end.
        bool is_open = row == track->rows + slices->count - 1 && row->to == timeline->end;
        table_cell(&table, COLOR_PLAIN, "%s%s%s", time_text(timeline, row->from).text,
                   row->snapshot ? "" : "..",
                   is_open || row->snapshot ? "" : time_text(timeline, row->to).text);
        table_cell(&table, cost ? COLOR_PLAIN : COLOR_DIM, "%s",
                   cost_text(profile, slices->event, cost).text);
        table_bar(&table, cost, largest, columns);
        table_bytes(&table, row->snapshot ? row->snapshot->overhead : 0);
        table_bytes(&table, row->snapshot ? row->snapshot->stack_size : 0);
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

static void print_legend(const quern_profile *profile, const struct slices *slices,
                         const struct terminal *terminal, struct output *output)
{
    const struct timeline *timeline = &profile->stacks.timeline;
    const char *meaning = "Self is the function's share of its slice.";
    if (slices->count && slices->tracks.count && slices->tracks.items->rows->snapshot)
        meaning = "Each row is a snapshot, and one with a function has a tree.";
    else if (shows_heap(profile, slices))
        meaning = event_kind(profile, slices->event) == EVENT_PEAK
                      ? "Each slice shows the heap at its largest, and Self a function's share."
                      : "Each slice shows the heap at its end, and Self a function's share.";
    if (timeline->axis == AXIS_TIME)
        print_paragraph(output, terminal, COLOR_DIM, "The recording lasts %s. %s%s",
                        time_edge_text(timeline->end).text, meaning,
                        hint_between(" ", terminal->hints.time_range, ".").text);
    else
        print_paragraph(output, terminal, COLOR_DIM,
                        "%s To look at a range, record with --time-unit=ms.", meaning);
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
    print_legend(profile, slices, terminal, output);
    if (slices->tracks_left_out)
        print_paragraph(output, terminal, COLOR_DIM, "Left out: %s thread%s.%s",
                        count_text((int64_t)slices->tracks_left_out).text,
                        plural(slices->tracks_left_out),
                        hint_between(" ", terminal->hints.all_rows, ".").text);
    return NULL;
}
