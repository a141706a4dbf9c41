#include "sessions/map_session.h"

#include "base/error.h"
#include "execution/metering.h"
#include "sessions/turns.h"
#include "store/maps.h"

enum { SESSIONS_IN_MEMORY = 256, IDLE_MILLISECONDS = 10 * 60 * 1000, PEN_LAPSES_MILLISECONDS = 60 * 1000 };
enum { EVOLVING_A_PERSON = 4 };

struct map_sessions {
    const services *services;
    GMutex evolvers_lock; /* taken last */
    GHashTable *evolvers; /* person -> GThreadPool, so that nobody's turn queues behind another's maps */
    GMutex lock;
    GHashTable *open; /* id -> map_session */
};

map_session *map_session_ref(map_session *session)
{
    return g_atomic_rc_box_acquire(session);
}

static void clear_session(void *data)
{
    map_session *session = data;
    g_free(session->id);
    g_mutex_clear(&session->writing);
    g_mutex_clear(&session->lock);
    json_decref(session->state);
    json_decref(session->pen);
    json_decref(session->turn);
    json_decref(session->colleague_settings);
    g_clear_pointer(&session->colleague, colleague_free);
}

void map_session_unref(map_session *session)
{
    g_atomic_rc_box_release_full(session, clear_session);
}

static void evolve(void *data, void *context);

static void queue_turn(map_session *session)
{
    map_sessions *owner = session->owner;
    void *person = GSIZE_TO_POINTER(session->last_person);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&owner->evolvers_lock);
    GThreadPool *threads = g_hash_table_lookup(owner->evolvers, person);
    if (!threads) {
        threads = g_thread_pool_new(evolve, owner, EVOLVING_A_PERSON, false, NULL);
        g_hash_table_insert(owner->evolvers, person, threads);
    }
    g_thread_pool_push(threads, map_session_ref(session), NULL);
}

static void evolve(void *data, void *context)
{
    const services *services = ((map_sessions *)context)->services;
    g_autoptr(map_session) session = data;
    g_auto(metering) metering;
    metering_begin(&metering, services->scheduler, session->last_person);
    if (turns_take_next(session, services))
        queue_turn(session);
}

map_sessions *map_sessions_new(const services *services)
{
    map_sessions *created = g_new0(map_sessions, 1);
    created->services = services;
    created->evolvers = g_hash_table_new(NULL, NULL);
    created->open = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)map_session_unref);
    return created;
}

static void ask_for_turn(map_session *session)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    session->turns_asked++;
    if (!session->is_evolving)
        queue_turn(session);
    session->is_evolving = true;
}

static gboolean is_idle(void *id, void *session, void *context)
{
    return store_now() - ((map_session *)session)->used_at > IDLE_MILLISECONDS;
}

/* With the owner's lock held. */
static map_session *open_session(map_sessions *sessions, gint64 workspace, gint64 person, const char *id,
                                 GError **error)
{
    json_t *state = maps_get(sessions->services->store, workspace, id, error);
    if (!state)
        return NULL;
    if (g_hash_table_size(sessions->open) >= SESSIONS_IN_MEMORY)
        g_hash_table_foreach_remove(sessions->open, is_idle, NULL);
    map_session *opened = g_atomic_rc_box_new0(map_session);
    *opened =
        (map_session){sessions, g_strdup(id), workspace, .last_person = person, .state = state, .turn = json_object()};
    opened->turns_asked = maps_last_suggestion(sessions->services->store, id);
    g_hash_table_insert(sessions->open, opened->id, opened);
    ask_for_turn(opened);
    return opened;
}

map_session *map_sessions_find(map_sessions *sessions, gint64 workspace, gint64 person, const char *id, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&sessions->lock);
    map_session *found = g_hash_table_lookup(sessions->open, id);
    if (found && found->workspace != workspace)
        return fail_null(error, ERROR_NOT_FOUND, "There is no such map.");
    if (!found && !(found = open_session(sessions, workspace, person, id, error)))
        return NULL;
    found->used_at = store_now();
    found->last_person = person;
    return map_session_ref(found);
}

static void announce(const map_session *session)
{
    services_announce(session->owner->services, "/api/maps/%s", session->id);
    services_announce(session->owner->services, "/api/maps");
}

bool map_session_delete(map_session *session, GError **error)
{
    if (!maps_delete(session->owner->services->store, session->id, error))
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->owner->lock);
    g_hash_table_remove(session->owner->open, session->id);
    announce(session);
    return true;
}

json_t *map_session_read(map_session *session, json_t *const *member)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    return json_incref(*member);
}

/* Takes the value. */
static void replace(map_session *session, json_t **member, json_t *value)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    json_decref(*member);
    *member = value;
}

static bool concerns_colleague(const json_t *before, const json_t *after)
{
    static const char *const PARTS[] = {"rows", "locks", "area", "settings"};
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        if (!json_equal(json_object_get(before, PARTS[i]), json_object_get(after, PARTS[i])))
            return true;
    return false;
}

bool map_session_commit(map_session *session, json_t *state, const bundle *files, GError **error)
{
    json_auto_t *before = map_session_read(session, &session->state);
    json_object_set_new(state, "revision", json_integer(json_get_integer(before, "revision", 0) + 1));
    if (!maps_update(session->owner->services->store, session->id, state, files, error))
        return false;
    replace(session, &session->state, json_incref(state));
    if (concerns_colleague(before, state))
        ask_for_turn(session);
    announce(session);
    return true;
}

static bool is_in_use(const json_t *pen)
{
    return pen && store_now() - json_get_integer(pen, "used", 0) < PEN_LAPSES_MILLISECONDS;
}

bool map_session_hold_pen(map_session *session, const json_t *pen, bool by_force, GError **error)
{
    json_auto_t *held = map_session_read(session, &session->pen);
    bool is_own = json_equal(json_object_get(held, "id"), json_object_get(pen, "id")) &&
                  json_equal(json_object_get(held, "person"), json_object_get(pen, "person"));
    if (!by_force && !is_own && is_in_use(held))
        return fail(error, ERROR_CONFLICT, "%s has the pen. Take it over to draw.", json_get_text(held, "name", ""));
    json_t *taken = json_deep_copy(pen);
    json_object_set_new(taken, "used", json_integer(store_now()));
    replace(session, &session->pen, taken);
    return true;
}

json_t *map_session_pen(map_session *session)
{
    json_auto_t *held = map_session_read(session, &session->pen);
    if (!is_in_use(held))
        return NULL;
    gint64 left = PEN_LAPSES_MILLISECONDS - (store_now() - json_get_integer(held, "used", 0));
    return json_pack("{s:O, s:O, s:f}", "id", json_object_get(held, "id"), "name", json_object_get(held, "name"),
                     "seconds_left", (double)left / 1000);
}

bool map_state_read(const json_t *state, draft *map, cell_set *area, GError **error)
{
    return draft_from_json(map, state, error) &&
           marks_from_json(area, &map->floor, json_object_get(state, "area"), "area", error);
}
