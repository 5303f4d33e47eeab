#include "analysis/breakdown.h"
#include "cli/options.h"

#define AT(member) offsetof(struct options, member)

// clang-format off
const struct option_row option_rows[] = {
    {REPORT, 0, "by", BREAKDOWN_NAMES, OPTION_CHOICE, AT(by),
     "what a row is; the default is function"},
    {REPORT, 0, "inclusive", NULL, OPTION_FLAG, AT(inclusive),
     "sort and cut by inclusive cost instead of self cost"},
    {REPORT, 0, "show", "A,B", OPTION_TEXT, AT(show),
     "the events to show"},
    {REPORT, 0, "sort", "A,B", OPTION_TEXT, AT(sort),
     "the events to sort by"},
    {REPORT, 0, "threshold", "P", OPTION_PERCENT, AT(threshold),
     "leave out rows below P percent of the total"},
    {REPORT, 0, "top", "N", OPTION_COUNT, AT(top),
     "show N rows at most, or all for 0; a table has 30"},
    {REPORT | INFO, 0, "json", NULL, OPTION_FLAG, AT(json),
     "write JSON, with exact numbers"},
    {REPORT, 0, "csv", NULL, OPTION_FLAG, AT(csv),
     "write CSV, with exact numbers"},

    {CONVERT | MERGE, 0, "to", "FORMAT", OPTION_WRITTEN_FORMAT, AT(to),
     "the format to write"},
    {CONVERT | MERGE, 0, "frame-types", NULL, OPTION_FLAG, AT(frame_types),
     "end folded frames in _[j], _[i], _[k] and so on"},

    {EVERY_COMMAND, 'o', "output", "FILE", OPTION_TEXT, AT(output),
     "write to FILE; a name that ends in .gz or .zst is compressed"},
    {EVERY_COMMAND, 'e', "event", "NAME", OPTION_TEXT, AT(event),
     "the event to use; quern info lists them"},
    {EVERY_COMMAND, 0, "from", "FORMAT", OPTION_READ_FORMAT, AT(from),
     "the inputs' format, instead of what their content says"},
    {EVERY_COMMAND, 0, "salvage", NULL, OPTION_FLAG, AT(salvage),
     "keep what precedes the damage in a file, and warn"},
    {EVERY_COMMAND, 0, "raw-names", NULL, OPTION_FLAG, AT(raw_names),
     "no demangling, and no folding of Valgrind's f'2 and f'caller"},
    {EVERY_COMMAND, 0, "mod-funcname", "s/A/B/", OPTION_LIST, AT(function_renames),
     "rename functions before adding up"},
    {EVERY_COMMAND, 0, "mod-filename", "s/A/B/", OPTION_LIST, AT(file_renames),
     "rename source files and objects before adding up"},
    {EVERY_COMMAND, 'j', "jobs", "N", OPTION_COUNT, AT(jobs),
     "worker threads; the default is one per processor"},
    {EVERY_COMMAND, 'q', "quiet", NULL, OPTION_FLAG, AT(quiet),
     "no warnings, notes or progress bar"},
    {EVERY_COMMAND, 0, "color", "auto|always|never", OPTION_CHOICE, AT(color),
     "when to use colour; NO_COLOR holds too"},
    {EVERY_COMMAND, 'h', "help", NULL, OPTION_FLAG, AT(help),
     "show this help"},
    {EVERY_COMMAND, 0, "version", NULL, OPTION_FLAG, AT(version),
     "show quern's version"},
};
// clang-format on
const size_t option_row_count = COUNT_OF(option_rows);
