#include "sessions/turns.h"

#include "store/maps.h"

static const gint64 SHOW_EVERY_MICROSECONDS = 40 * G_TIME_SPAN_MILLISECOND;

/* A suggestion that cannot be stored, as when its map has just been deleted, is still worth showing. */
static void remember(const map_session *session, const services *services, json_t *suggestion)
{
    json_auto_t *entry = json_copy(suggestion);
    json_object_del(entry, "fitness");
    json_object_del(entry, "unreachable");
    if (maps_add_suggestion(services->store, session->id, entry, NULL))
        services_announce(services, "/api/maps/%s/history", session->id);
}

static void show(map_session *session, const services *services, const json_t *state, bool is_done)
{
    json_t *suggestion = colleague_suggestion(session->colleague);
    json_copy_member(suggestion, state, "revision");
    json_object_update_new(suggestion,
                           json_pack("{s:b, s:I}", "done", is_done, "number", (json_int_t)session->turns_begun));
    if (is_done)
        remember(session, services, suggestion);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    json_decref(session->turn);
    session->turn = suggestion;
    services_announce(services, "/api/maps/%s/turn", session->id);
}

static json_t *begin(map_session *session)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    session->turns_begun = session->turns_asked;
    return json_incref(session->state);
}

static bool is_outdated(map_session *session)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    return session->turns_asked > session->turns_begun;
}

/* New settings start the populations afresh, so that nothing bred under the old ones lingers. */
static void reset_if_settings_changed(map_session *session, json_t *settings)
{
    if (json_equal(settings, session->colleague_settings))
        return;
    preferences chosen = preferences_from_json(settings);
    g_clear_pointer(&session->colleague, colleague_free);
    session->colleague = colleague_new(&chosen);
    json_decref(session->colleague_settings);
    session->colleague_settings = json_incref(settings);
}

bool turns_take_next(map_session *session, const services *services)
{
    json_auto_t *state = begin(session);
    draft map;
    cell_set area;
    if (quotas_allow_computing(services->quotas, services->store, session->last_person, NULL) &&
        map_state_read(state, &map, &area, NULL)) {
        gint64 shown_at = g_get_monotonic_time();
        reset_if_settings_changed(session, json_object_get(state, "settings"));
        colleague_begin(session->colleague, &map, &area);
        bool is_done = false;
        while (!is_done && !is_outdated(session)) {
            is_done = !colleague_step(session->colleague);
            if (!is_done && g_get_monotonic_time() - shown_at < SHOW_EVERY_MICROSECONDS)
                continue;
            show(session, services, state, is_done);
            shown_at = g_get_monotonic_time();
        }
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&session->lock);
    session->is_evolving = session->turns_asked > session->turns_begun;
    return session->is_evolving;
}
