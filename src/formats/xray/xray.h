// LLVM XRay: basic and FDR logs, YAML traces and profiles.
#pragma once

#include "formats/format.h"

#define XRAY_EVENT "ticks"
#define XRAY_PROFILE_MAGIC "forpyarx"
enum { XRAY_HEADER_SIZE = 32, XRAY_PROFILE_VERSION = 0x20180424 };

/// Offsets in a log's header, which starts with its version.
enum { XRAY_LOG_TYPE_AT = 2, XRAY_LOG_FREQUENCY_AT = 8, XRAY_LOG_BUFFER_SIZE_AT = 16 };
/// A profile's block starts with its size, its number and its thread. Each path in it is ids, an
/// id of 0, and two counters: calls and ticks.
enum { XRAY_BLOCK_HEADER_SIZE = 16, XRAY_ID_SIZE = 4, XRAY_COUNTERS_SIZE = 16 };

extern const struct format_hooks xray_hooks;
/// The names from --binary or --instr-map, or NULL.
const struct xray_names *xray_given_names(const struct reading *reading);
/// Notes that this input has a function that they lack.
void xray_reject_given_names(const struct reading *reading);

/// The files that start with a header: logs, and profiles as the runtime writes them.
bool xray_detect(struct input *input);
MUST_USE quern_error *xray_read(const struct reading *reading);

bool xray_yaml_detect(struct input *input);
MUST_USE quern_error *xray_yaml_read(const struct reading *reading);

/// The layout of LLVM's loadProfile.
bool xray_headerless_detect(struct input *input);
MUST_USE quern_error *xray_headerless_read(const struct reading *reading);

MUST_USE quern_error *xray_profile_write(quern_profile *profile,
                                         const struct write_settings *settings,
                                         struct output *output);
