// What a view says about seeing more. Only its client knows how a user does that: with an option,
// a key or a member of a struct.
#pragma once

/// Where a member is NULL, the view gives no hint, or uses plain words in place of a name.
struct hints {
    // Whole phrases.
    const char *all_rows;                  ///< How to see the rows that were left out.
    const char *other_event;               ///< How to choose another event.
    const char *fewer_boxes;               ///< How to make a tree smaller.
    const char *no_source;                 ///< How to keep source lines out of a page.
    const char *find_source, *find_object; ///< How to say where missing files are.
    const char *allow_file;                ///< How to show a file that does not look like code.
    const char *time_range;                ///< How to look at one range of time.
    // The names of limits.
    const char *threshold, *depth, *max_nodes;
};

/// Short text, returned by value.
struct hint_text {
    char text[128];
};

/// `hint` between `before` and `after`, or nothing at all if it is NULL.
struct hint_text hint_between(const char *before, const char *hint, const char *after);
