// Telling XRay's binary files apart.
#include "base/bytes.h"
#include "formats/xray/replay.h"
#include "formats/xray/xray.h"

enum { LOG_BASIC, LOG_FDR };
enum { NEWEST_BASIC = 3, NEWEST_FDR = 5 };

static bool is_log(struct span start, int type, int newest_version)
{
    return start.size >= XRAY_LOG_TYPE_AT + sizeof(uint16_t) &&
           load_u16(start.data + XRAY_LOG_TYPE_AT) == type && load_u16(start.data) >= 1 &&
           load_u16(start.data) <= newest_version;
}

bool xray_detect(struct input *input)
{
    struct span start = input_peek(input, strlen(XRAY_PROFILE_MAGIC));
    return is_log(start, LOG_BASIC, NEWEST_BASIC) || is_log(start, LOG_FDR, NEWEST_FDR) ||
           span_starts_with(start, SPAN(XRAY_PROFILE_MAGIC));
}

static quern_error *read_log(struct replay *replay)
{
    struct span header = input_peek(replay->paths->reading->input, XRAY_HEADER_SIZE);
    replay->paths->frequency = load_u64(header.data + XRAY_LOG_FREQUENCY_AT);
    return is_log(header, LOG_BASIC, NEWEST_BASIC) ? xray_basic_read(replay)
                                                   : xray_fdr_read(replay);
}

static quern_error *read_profile(const struct reading *reading, bool has_header)
{
    SCOPED(xray_paths_free) struct xray_paths paths = {0};
    TRY(clock_stop(reading->clock, "an XRay file of profiling mode has no time; record in basic or "
                                   "FDR mode"));
    if (reading->clock->only_measures)
        return NULL;
    TRY(xray_add_event(reading->profile));
    TRY(xray_paths_start(&paths, reading));
    TRY(xray_profile_read(&paths, has_header));
    return xray_paths_finish(&paths);
}

quern_error *xray_read(const struct reading *reading)
{
    struct span header = input_peek(reading->input, XRAY_HEADER_SIZE);
    if (header.size < XRAY_HEADER_SIZE)
        return input_error_at_byte(reading->input, 0, error_new("the file ends inside its header"));
    return span_starts_with(header, SPAN(XRAY_PROFILE_MAGIC)) ? read_profile(reading, true)
                                                              : replay_input(reading, read_log);
}

quern_error *xray_headerless_read(const struct reading *reading)
{
    if (!xray_headerless_detect(reading->input))
        return input_error_at_byte(reading->input, 0,
                                   error_new("this is no XRay file of a version that quern knows"));
    return read_profile(reading, false);
}
