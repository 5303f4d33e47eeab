/// quern reads the files that profilers write, adds them up, converts and draws them.
///
/// Functions that can fail return NULL on success, or an error that the caller frees with
/// quern_error_free(). The library never prints or exits, and has no global state. Different
/// threads may use different profiles, or share one that they only pass as const.
///
/// An event is what a profiler measured, such as instructions or samples, and a cost is an amount
/// of it. A function's self cost is that of its own code. Its inclusive cost adds all it calls.
///
/// For the default options, pass NULL or a struct filled with zeros. A list of strings ends in
/// NULL, and a NULL list is empty.
#ifndef QUERN_QUERN_H
#define QUERN_QUERN_H

#include <quern/build.h>   // Making a profile from your own measurements.
#include <quern/common.h>  // Errors, warnings and progress.
#include <quern/compare.h> // Comparisons and their verdicts.
#include <quern/output.h>  // Other formats, pictures and the page.
#include <quern/profile.h> // Reading, adding up and selecting.
#include <quern/table.h>   // Costs by function, line, call, stack and time.

#endif
