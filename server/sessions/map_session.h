/* A map that is being edited, with its colleague. Its state is stored before any change is acknowledged:
 *
 *     name, revision
 *     rows, locks    as colleague/draft.h has them
 *     area           marks like the locks: if there are any, the only cells that suggestions may change
 *     settings       complete preferences
 *     file           if it came from one: {name, hash, level, level_name, levels, rows, locks, separate_regions,
 * is_read_only, notes} overwritten    edits that the file's last change undid, and that can be made again
 *
 * Finished suggestions are stored too. The populations and the pen live only in memory. */
#pragma once

#include "colleague/colleague.h"
#include "jobs/job.h"

typedef struct map_sessions map_sessions;

typedef struct map_session {
    map_sessions *owner;
    char *id;
    gint64 workspace;
    gint64 used_at;             /* guarded by the owner's lock */
    _Atomic gint64 last_person; /* who asked for it last, and so pays for its evolution */

    GMutex writing; /* held from reading the state to storing the next one; taken before `lock` */

    GMutex lock; /* guards the rest. The JSON values are replaced, and never changed in place */
    json_t *state;
    json_t *pen; /* {id, person, name, used}, or NULL */
    json_t *turn;
    gint64 turns_asked;
    bool is_evolving;

    /* These belong to the thread that evolves. */
    gint64 turns_begun;
    colleague *colleague;
    json_t *colleague_settings;
} map_session;

/* It lasts as long as the program. */
map_sessions *map_sessions_new(const services *services);

/* A map of another workspace is reported as not existing. */
map_session *map_sessions_find(map_sessions *sessions, gint64 workspace, gint64 person, const char *id, GError **error);

bool map_session_delete(map_session *session, GError **error);

/* A reference to one of the members that `lock` guards, such as &session->state. */
json_t *map_session_read(map_session *session, json_t *const *member);

/* With `writing` held: stores the state, tells the watchers, and starts a turn unless only the name has changed. */
bool map_session_commit(map_session *session, json_t *state, const bundle *files, GError **error);

/* With `writing` held. `pen` is {id, person, name}. Unless `by_force`, it fails if someone else has drawn lately. */
bool map_session_hold_pen(map_session *session, const json_t *pen, bool by_force, GError **error);

/* {id, name, seconds_left} of whoever has drawn lately, or NULL. */
json_t *map_session_pen(map_session *session);

map_session *map_session_ref(map_session *session);
void map_session_unref(map_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(map_session, map_session_unref)

/* The parts of a state that the colleague works from. */
bool map_state_read(const json_t *state, draft *map, cell_set *area, GError **error);
