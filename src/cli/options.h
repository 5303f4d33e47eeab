// The command line: one table of options gives the parser, the help and the completions.
#pragma once

#include "analysis/transform/filter.h"
#include "base/arena.h"
#include "base/number.h"

/// As bits, so that an option can name its commands.
enum command_id {
    REPORT = 1 << 0,
    INFO = 1 << 1,
    CONVERT = 1 << 2,
    MERGE = 1 << 3,
    CALLS = 1 << 4,
    GRAPH = 1 << 5,
    ANNOTATE = 1 << 6,
    FLAME = 1 << 7,
    TREE = 1 << 8,
    LATENCY = 1 << 9,
    DIFF = 1 << 10,
    HTML = 1 << 11,
    TIMELINE = 1 << 12,
    BROWSE = 1 << 13,
    RECORD = 1 << 14,
    EVERY_COMMAND = 0xffff,
};

typedef ARRAY(const char *) text_list;

/// The value of a count or a percentage that was not given.
enum { NOT_GIVEN = -1 };

static inline size_t count_or(int64_t given, size_t otherwise)
{
    return given == NOT_GIVEN ? otherwise : (size_t)given;
}

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum tool_choice { TOOL_AUTO, TOOL_PERF, TOOL_CALLGRIND, TOOL_HEAPTRACK };

struct options {
    text_list operands;
    const char *output, *event, *from, *to;
    const char *dropped_event; ///< The first that a later --event replaced.
    size_t dropped_events;
    text_list function_renames, file_renames;
    const char *name_style, *folded_event, *binary, *instr_map, *symfs;
    text_list filters[FILTER_KINDS], times, definitions;
    int64_t jobs;
    int columns; ///< The place in "1|2", or NOT_GIVEN.
    int color;
    bool help, version, quiet, salvage, raw_names, shows_inlined, hides_inlined;
    bool folds_recursion, threads, cpus, schedulers;

    bool inclusive, json, csv, frame_types, time_order;
    int by, latency_sort;
    const char *show, *sort;
    percentage threshold, edge_threshold, fold_below;
    int64_t top, depth, max_nodes, context, slices;
    text_list functions, source_folders, source_maps;
    bool list_functions, instructions, no_source, no_timeline, opens_browser;

    bool normalize, has_runs, markdown;
    text_list bases, base_times;
    percentage fail_above;

    const char *title, *subtitle, *count_name;
    bool reverse, inverted, left_heavy, opens_tree, samples, total, hash;
    int64_t width, row_height, text_width;
    int palette;

    int tool;
    text_list tool_options;
    const char *base_program, *duration, *recording_folder;
    int64_t process, repeats;
    bool opens_terminal_browser;
};

static inline bool options_compare(const struct options *options)
{
    return options->bases.count || options->base_times.count;
}

enum option_kind {
    OPTION_FLAG,           ///< bool
    OPTION_TEXT,           ///< const char *
    OPTION_LIST,           ///< text_list: it may be repeated
    OPTION_COUNT,          ///< int64_t
    OPTION_PERCENT,        ///< percentage
    OPTION_CHOICE,         ///< int: the place of the word among those of `argument`, "a|b|c"
    OPTION_READ_FORMAT,    ///< const char *
    OPTION_WRITTEN_FORMAT, ///< const char *
};

struct option_row {
    unsigned commands;
    char letter; ///< 0 for none.
    const char *name, *argument;
    enum option_kind kind;
    size_t offset; ///< Of its value in struct options.
    const char *help;
};

/// Where two rows have one name, the first that lists a command holds for it.
extern const struct option_row option_rows[];
extern const size_t option_row_count;

/// Whether the row is the one that its name means to `command`.
bool option_applies(const struct option_row *row, unsigned command);
/// The words that an option takes, as "a|b|c"; empty if it takes any.
MUST_USE quern_error *option_choices(const struct option_row *row, struct arena *arena,
                                     struct span *choices);

/// Those of a command line that has none.
struct options options_unset(void);
/// `words[0]` is the command's name. Free `options` even after an error.
MUST_USE quern_error *options_parse(struct options *options, unsigned command, int count,
                                    char **words);
/// How many words an option of any command takes up, with its value. 0 for a word that is none.
int words_of_option(const char *word);
/// Takes the first operand, which must exist, off the list.
const char *take_operand(struct options *options);
void options_free(struct options *options);

/// Finds the candidate that a mistyped word is most likely to mean.
struct spelling {
    struct span typed;
    const char *nearest; ///< NULL while none is near.
    size_t distance;
};

void spelling_try(struct spelling *spelling, const char *candidate);
