// What a command is, and what it gets to work with.
#pragma once

#include "analysis/views/report.h"
#include "cli/options.h"
#include "io/source.h"
#include "query/query.h"
#include "render/text/terminal.h"

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_BAD_USAGE, EXIT_REGRESSION };

/// One run of one command. main() shows the warnings of its profile.
struct run {
    struct options options;
    struct output output;
    struct terminal terminal;
    struct query query;
    struct arena arena;

    bool may_replace_profile; ///< The output is a profile too, so it may be one of the inputs.
    bool gives_no_hint;       ///< At other commands.
    enum exit_status status;
};

struct command {
    const char *name;
    enum command_id id;
    const char *operands, *summary;
    const char *description, *examples;
    quern_error *(*run)(struct run *run);
};

extern const struct command report_command, info_command, calls_command, annotate_command,
    graph_command, html_command, flame_command, tree_command, timeline_command, latency_command,
    diff_command, merge_command, convert_command, browse_command, record_command;

// dispatch.c

/// In the order of the help, and NULL after the last.
extern const struct command *const commands[];

/// Runs a command line, and commits its output.
MUST_USE quern_error *run_words(struct run *run, int count, char **words);

/// Likewise for a run whose options are set, and borrowed.
MUST_USE quern_error *run_inner(struct run *run, const struct command *command);

// inputs.c

/// Refuses what run_query() would of the options that every command has.
MUST_USE quern_error *check_common_options(const struct options *options);

/// Runs the query that the operands and the options describe. With no operand, it reads standard
/// input.
MUST_USE quern_error *run_query(struct run *run, struct needs needs);

/// What is read where no operand names a profile: "-" or "perf.data". NULL if neither is there.
const char *unnamed_input(void);

MUST_USE quern_error *source_search_of(const struct run *run, struct source_search *search);

// events.c

/// The events in "A,B".
MUST_USE quern_error *named_events(struct run *run, const char *names, struct event_list *list);
/// The events of --show or --event; without those options all events if `wants_all`, else the
/// default one.
MUST_USE quern_error *shown_events(struct run *run, bool wants_all, struct event_list *list);

// run.c

/// The options that views name when they leave something out.
extern const struct hints option_hints;

/// On a terminal, by --color and the environment.
bool wants_color(const struct options *options);
/// Opens the output. A command does so before it reads, so that a bad path is refused at once.
MUST_USE quern_error *open_output(struct run *run);
/// Whether the output's name ends in `extension`, such as ".json", before any .gz or .zst.
bool output_is(const struct run *run, const char *extension);
/// By --to, or else by the output's name; NULL if neither says.
const struct format *asked_format(const struct run *run);
enum table_format { AS_TEXT = 0, AS_JSON = 1 << 0, AS_CSV = 1 << 1, AS_MARKDOWN = 1 << 2 };
/// Like open_output(), and chooses among the `known` formats by an option such as --json, or else
/// by the output's name. Markdown is printed as text is.
MUST_USE quern_error *open_table_output(struct run *run, unsigned known, enum table_format *format);
/// Makes a note of a sentence from a picture or a table, unless it is empty.
MUST_USE quern_error *note_sentence(struct run *run, struct span sentence);
/// Notes what the filters keep, for an output that has no place to say so.
MUST_USE quern_error *note_filters(struct run *run, size_t event);
/// Prints "quern: KIND MESSAGE" on standard error.
void tell(const char *kind, const char *message, uint64_t times);
/// Unless the run is to be quiet.
void show_warnings(const struct run *run);
void run_free(struct run *run);
/// For a run that has borrowed its options.
void inner_run_free(struct run *run);

// browser.c

/// Shows the page with what BROWSER names, or with xdg-open. Failing to is only a warning.
MUST_USE quern_error *open_in_browser(const char *path, struct warnings *warnings);

// help.c
MUST_USE quern_error *print_help(struct output *output);
MUST_USE quern_error *print_command_help(const struct command *command, struct output *output);
