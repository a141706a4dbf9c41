/* Shared sessions: one view, which everyone on the link sees and the workspace's members can move. The view is in the
 * store, so all that memory holds of a session is who is there. */
#include "api/feed.h"
#include "api/operations.h"
#include "base/error.h"
#include "store/shared_views.h"

enum { MOST_VIEW_BYTES = 1 << 16 };

typedef struct presence {
    feed feed;
    char *session;
    gint64 person;
    char *name;
} presence;

static GMutex present_lock;
static GQueue present; /* of presence */

static json_t *people_in(const char *session)
{
    json_t *people = json_object();
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&present_lock);
    for (const GList *each = present.head; each; each = each->next) {
        const presence *one = each->data;
        g_autofree char *person = g_strdup_printf("%ld", one->person);
        if (g_str_equal(one->session, session))
            json_object_set_new(people, person, json_string(one->name));
    }
    return people;
}

static json_t *show(const request *request, const char *id, GError **error)
{
    json_t *session = request_find_session(request, id, ROLE_VIEWER, error);
    if (!session)
        return NULL;
    bool can_steer = request_role_in(request, json_get_integer(session, "workspace", 0)) >= ROLE_MEMBER;
    json_object_update_new(session, json_pack("{s:b, s:o}", "can_steer", can_steer, "people", people_in(id)));
    return session;
}

static const option VIEW_OPTIONS[] = {
    {"page", OPTION_TEXT, "The page that is on show.", .max = LONGEST_LABEL, .required = true},
    {"query", OPTION_OBJECT, "The rest of its address, as names and values.", "{}"},
    {"mover", OPTION_TEXT, "Any name for this browser, so that it can tell its own moves.", .max = LONGEST_LABEL},
    {NULL},
};

static json_t *begin_session(request *request, GError **error)
{
    return shared_views_add(request_store(request), request->caller.workspace, request->caller.person, request->options,
                            error);
}

const operation BEGIN_SESSION = {"Start a shared session on a view.", begin_session, VIEW_OPTIONS, .stores = true,
                                 .most_body_bytes = MOST_VIEW_BYTES};

static json_t *get_session(request *request, GError **error)
{
    return show(request, request->name, error);
}

const operation GET_SESSION = {"Show a session's view, and who is there.", get_session};

static json_t *move_session(request *request, GError **error)
{
    json_object_set_new(request->options, "person", json_integer(request->caller.person));
    if (!shared_views_move(request_store(request), request->name, request->options, error))
        return NULL;
    services_announce(&request->app->services, "/api/sessions/%s", request->name);
    return json_object();
}

const operation MOVE_SESSION = {"Change what everyone in a session sees.", move_session, VIEW_OPTIONS,
                                .most_body_bytes = MOST_VIEW_BYTES};

static json_t *make_frame(feed *feed, request *request, GError **error)
{
    json_t *session = request_identify(request, error) ? show(request, ((presence *)feed)->session, error) : NULL;
    return session ? json_pack("{s:o}", "data", session) : NULL;
}

static void leave(feed *feed, app *app)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&present_lock);
    g_queue_remove(&present, feed);
    g_free(((presence *)feed)->session);
    g_free(((presence *)feed)->name);
    services_announce(&app->services, "%s", feed->topic);
}

feed *session_feed_join(request *request, const json_t *message, GError **error)
{
    const char *id = json_get_text(message, "session", "");
    json_auto_t *session = request_find_session(request, id, ROLE_VIEWER, error);
    json_auto_t *person = session ? people_get(request_store(request), request->caller.person, error) : NULL;
    if (!person)
        return NULL;
    presence *joined = g_new(presence, 1);
    *joined = (presence){{g_strconcat("/api/sessions/", id, NULL), make_frame, leave},
                         g_strdup(id),
                         request->caller.person,
                         g_strdup(json_get_text(person, "name", ""))};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&present_lock);
    g_queue_push_tail(&present, joined);
    services_announce(&request->app->services, "%s", joined->feed.topic);
    return &joined->feed;
}
