// What the user has chosen to see of a profile, and the queries that give it.
#pragma once

#include "analysis/compare/calls.h"
#include "query/query.h"

enum step_kind { STEP_FILTER, STEP_THREAD, STEP_TIME };

/// One choice that can be undone.
struct step {
    enum step_kind kind;
    enum filter_kind filter;
    const char *texts[2]; ///< As the filter's option takes them. A thread may need both.
    struct span subject;  ///< What the status line calls it.
    struct interval time;
    bool replaces; ///< Earlier steps of its kind, until it is undone.
};

/// Start it with its first six members. It must not move.
struct session {
    const struct query *whole;
    uint32_t event; ///< Of the whole.
    bool normalizes;
    bool keeps_base_time; ///< A range is only for the new side.
    /// Loads the whole anew, with the addresses that it lacks. The result outlasts the session.
    quern_error *(*reload)(void *context, const struct query **whole);
    void *context;

    ARRAY(struct step) steps;
    struct query filtered;     ///< By all but the range of time.
    struct query timed;        ///< That again, if there is a range.
    const struct query *shown; ///< One of those two, or NULL if the choices have changed since.
    bool has_filtered;
    enum detail detail; ///< That `filtered` has.
    size_t filterings;  ///< How often that was made.
    struct compared_calls calls;
    struct arena arena;
};

void session_free(struct session *session);

bool session_is_ready(const struct session *session, enum detail detail);
MUST_USE quern_error *session_select(struct session *session, enum detail detail);
/// Reloads the whole if it lacks them, after which nothing is selected.
MUST_USE quern_error *session_need_addresses(struct session *session);
/// Makes `calls`, if that has not been done since the selection.
MUST_USE quern_error *session_need_calls(struct session *session);

void session_set_event(struct session *session, uint32_t event);
MUST_USE quern_error *session_add_step(struct session *session, struct step step);
/// A filter for exactly this function, file or object.
MUST_USE quern_error *session_filter_by(struct session *session, enum filter_kind filter,
                                        struct span name);
/// `name` is as thread_name() gives it.
MUST_USE quern_error *session_keep_thread(struct session *session, struct span name);
void session_drop_steps(struct session *session, enum step_kind kind);
void session_undo(struct session *session);

bool step_is_in_force(const struct session *session, const struct step *step);
/// The thread or the range of time in force, or NULL.
const struct step *session_step(const struct session *session, enum step_kind kind);
bool session_has_time(const struct session *session);
