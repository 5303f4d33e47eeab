// pprof's profile.proto.
#pragma once

#include "formats/format.h"

enum profile_field {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_KEEP_FRAMES,
    PROFILE_TIME,
    PROFILE_DURATION,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_TYPE,
    PROFILE_DOCUMENTATION,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_UNIT };
enum { FIELD_ID = 1 };
enum {
    MAPPING_START = 2,
    MAPPING_LIMIT,
    MAPPING_OFFSET,
    MAPPING_FILE,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_FILES,
    MAPPING_HAS_LINES,
    MAPPING_HAS_INLINED
};
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE, LOCATION_IS_FOLDED };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_COLUMN };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START };

/// The number of the field that quern adds to a message, and that other readers skip. In a profile
/// it is the remarks, in a sample the calls, and in a label a sign that its text is empty.
enum { FIELD_OF_QUERN = 1717 };
/// In a mapping it is this message. A stand-in only names the object of some functions.
enum { OWN_MAPPING_IS_STAND_IN = 1, OWN_MAPPING_IS_LINKED, OWN_MAPPING_LINKER_START };
/// In a line, or a location without lines, it is this one. It tells the whole frame, and is there
/// only where pprof's own fields would give another.
enum {
    OWN_FUNCTION_FILE = 1,
    OWN_OBJECT,
    OWN_FILE,
    OWN_LINE,
    OWN_TYPE,
    OWN_SYMBOL_FILE,
    OWN_FUNCTION_ID,
    OWN_IS_UNKNOWN,
    OWN_NAME ///< Only without lines.
};

/// A comment of quern's, followed by "COLUMN SCALE FREQUENCY COUNTER". The last is the column
/// that counts this one's samples, or 0.
#define UNIT_COMMENT "quern unit: "

/// Another, followed by "lower" or "estimate", where inclusive costs are only that.
#define BOUNDS_COMMENT "quern bounds: "

/// The file of the mapping that quern writes where there is none, since pprof asks for one.
#define PLACEHOLDER_MAPPING "profile"

/// The name of the event that counts a weight's samples, or 0. Go puts it right before the weight.
uint32_t pprof_usual_counter(const quern_profile *profile, size_t event);

bool pprof_detect(struct input *input);
MUST_USE quern_error *pprof_read(const struct reading *reading);
MUST_USE quern_error *pprof_write(quern_profile *profile, const struct write_settings *settings,
                                  struct output *output);
