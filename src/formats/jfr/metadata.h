// A chunk's classes. Ids and layouts vary, so those that matter are recognised by name.
#pragma once

#include "formats/jfr/text.h"

enum jfr_kind {
    JFR_OTHER,
    // The primitives.
    JFR_LONG,
    JFR_INT,
    JFR_SHORT,
    JFR_CHAR,
    JFR_BYTE,
    JFR_BOOLEAN,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING,
    // What events refer to.
    JFR_STACK,
    JFR_FRAME,
    JFR_METHOD,
    JFR_CLASS,
    JFR_SYMBOL,
    JFR_FRAME_TYPE,
    JFR_THREAD_STATE,
    JFR_THREAD,
    // The events.
    JFR_EXECUTION,
    JFR_CPU_TIME,
    JFR_WALL_CLOCK,
    JFR_NATIVE_METHOD,
    JFR_NEW_TLAB,
    JFR_OUTSIDE_TLAB,
    JFR_ALLOCATION,
    JFR_MONITOR,
    JFR_PARK,
    JFR_MALLOC,
    JFR_LOST_SAMPLES,
    JFR_KINDS,
};

/// The names of the fields that matter.
enum jfr_role {
    ROLE_NONE,
    ROLE_STACK_TRACE,
    ROLE_SAMPLED_THREAD,
    ROLE_EVENT_THREAD,
    ROLE_START_TIME,
    ROLE_TIME_SPAN,
    ROLE_STATE,
    ROLE_SAMPLES,
    ROLE_TLAB_SIZE,
    ROLE_ALLOCATION_SIZE,
    ROLE_WEIGHT,
    ROLE_DURATION,
    ROLE_SIZE,
    ROLE_OBJECT_CLASS,
    ROLE_MONITOR_CLASS,
    ROLE_PARKED_CLASS,
    ROLE_TRUNCATED,
    ROLE_FRAMES,
    ROLE_METHOD,
    ROLE_LINE_NUMBER,
    ROLE_TYPE,
    ROLE_NAME,
    ROLE_STRING,
    ROLE_DESCRIPTION,
    ROLE_JAVA_NAME,
    ROLE_OS_NAME,
    ROLE_OS_THREAD_ID,
    ROLE_JAVA_THREAD_ID,
    ROLE_LOST_SAMPLES,
    JFR_ROLES,
};

struct jfr_field {
    uint64_t class_id;
    uint32_t type;      ///< NO_INDEX if the class is not declared.
    enum jfr_kind kind; ///< Of that type.
    enum jfr_role role;
    bool is_key, is_array;
};

struct jfr_type {
    enum jfr_kind kind;
    uint32_t first_field, field_count;
    const struct jfr_field *by_role[JFR_ROLES];
};

struct jfr_metadata {
    SET(uint64_t) ids; ///< One per type.
    ARRAY(struct jfr_type) types;
    ARRAY(struct jfr_field) fields;
};

static inline bool jfr_is_primitive(enum jfr_kind kind)
{
    return kind >= JFR_LONG && kind <= JFR_STRING;
}

/// Reads the payload of a metadata record.
MUST_USE quern_error *jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_decoder *decoder,
                                        struct jfr_cursor payload);
void jfr_metadata_free(struct jfr_metadata *metadata);
