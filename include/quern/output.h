/// Writing a profile in any format, and drawing it.
///
/// Each of these functions writes to `path`, or to the `buffer` of its options if that is set. The
/// path then only tells by its extension what to write, and may be NULL.
#ifndef QUERN_OUTPUT_H
#define QUERN_OUTPUT_H

#include <quern/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It is filled only by a call that succeeds. Its bytes are followed by a NUL.
typedef struct quern_buffer {
    char *bytes;
    size_t size;
} quern_buffer;

/// Frees the bytes, and leaves the buffer zeroed.
QUERN_API void quern_buffer_free(quern_buffer *buffer);

typedef struct quern_write_options {
    /// The only event to write. If NULL, all are written, or the default event if the format
    /// holds only one.
    const char *event;
    quern_warning_fn *on_warning;   ///< Receives warnings about what the format cannot hold.
    void *context;                  ///< Passed to `on_warning`.
    bool threads;                   ///< Keep threads apart.
    bool frame_types;               ///< In folded output, add type suffixes such as _[k] to frames.
    quern_progress_fn *on_progress; ///< Gets `context` too.
    quern_buffer *buffer;           ///< Takes the output in place of a file.
    void *reserved[14];             ///< Leave it zeroed.
} quern_write_options;

/// Writes `profile` to `path` ("-" is standard output). `format` is a name that the command's --to
/// takes, such as "pprof". An existing file is replaced only once the new one is complete. The
/// output is compressed if `path` ends in .gz or .zst. Binary output to a terminal is an error.
///
/// If `format` is NULL, the extension of `path` decides. If that names none, it is the one that
/// loses nothing but the timeline and a graph's labels: pprof for stacks, and else Callgrind.
QUERN_API quern_error *quern_profile_write(const quern_profile *profile, const char *path,
                                           const char *format, const quern_write_options *options);

/// The defaults are those of the command `quern flame`.
typedef struct quern_flame_graph_options {
    const char *event;            ///< The event to draw, or NULL for the default event.
    quern_warning_fn *on_warning; ///< Receives warnings, such as that the stacks are estimated.
    void *context;                ///< Passed to `on_warning`.
    const char *title, *subtitle;
    unsigned width;                 ///< The width of an SVG in pixels, or 0 for the default.
    bool reverse;                   ///< Start from the innermost frames.
    bool inverted;                  ///< Turn the picture upside down.
    bool left_heavy;                ///< Order boxes by width instead of by name.
    quern_progress_fn *on_progress; ///< Gets `context` too.
    quern_buffer *buffer;           ///< Takes the output in place of a file.
    void *reserved[14];             ///< Leave it zeroed.
} quern_flame_graph_options;

/// Draws a flame graph as SVG, or as an HTML page if `path` ends in .html. The file is written
/// as by quern_profile_write().
QUERN_API quern_error *quern_profile_draw_flame_graph(const quern_profile *profile,
                                                      const char *path,
                                                      const quern_flame_graph_options *options);

/// The defaults are those of the command `quern graph`.
typedef struct quern_call_graph_options {
    const char *event; ///< The event to draw, or NULL for the default event.
    const char *focus; ///< Draw only the function of this name, its callers and its callees.
    /// The most functions to draw. If 0, up to 40 are drawn, of those with at least 1% of the cost.
    size_t max_nodes;
    quern_progress_fn *on_progress;
    void *context;        ///< Passed to `on_progress`.
    quern_buffer *buffer; ///< Takes the output in place of a file.
    void *reserved[13];   ///< Leave it zeroed.
} quern_call_graph_options;

/// Draws a call graph in the DOT language. If `path` ends in .svg, .png or .pdf, it runs
/// Graphviz's dot to make that picture instead.
QUERN_API quern_error *quern_profile_draw_call_graph(const quern_profile *profile, const char *path,
                                                     const quern_call_graph_options *options);

/// The defaults are those of the command `quern html`.
typedef struct quern_page_options {
    const char *event;            ///< The event that the page opens with, or NULL for the default.
    quern_warning_fn *on_warning; ///< Receives warnings, such as that source files are missing.
    quern_progress_fn *on_progress;
    void *context;        ///< Passed to both.
    quern_buffer *buffer; ///< Takes the output in place of a file.
    const char *title;
    const char *const *source_folders; ///< Where else to look for source files and objects.
    const char *const *source_maps;    ///< Each is "OLD=NEW", for paths that have moved.
    const char *symfs, *home;          ///< As in quern_read_options, for the disassembly.
    bool no_source;                    ///< Leave out source lines and disassembly.
    void *reserved[16];                ///< Leave it zeroed.
} quern_page_options;

/// Writes the HTML page with every view.
QUERN_API quern_error *quern_profile_draw_page(const quern_profile *profile, const char *path,
                                               const quern_page_options *options);

#ifdef __cplusplus
}
#endif

#endif
