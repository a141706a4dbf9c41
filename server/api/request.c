#include "api/request.h"

#include "base/error.h"
#include "store/shared_views.h"

enum { LOOK_SECONDS = 10 };

requester request_as_requester(const request *request)
{
    return (requester){.person = request->caller.person, .urgent = true, .timeout = LOOK_SECONDS};
}

json_t *request_look_up_token(const request *request, GError **error)
{
    if (!request->token || !*request->token)
        return fail_null(
            error, ERROR_SIGNED_OUT,
            "This needs a token. Open the link that the server printed, or send \"Authorization: Bearer TOKEN\".");
    return tokens_look_up(request_store(request), request->token, error);
}

bool request_may_compute(const request *request, GError **error)
{
    return quotas_allow_computing(request->app->services.quotas, request_store(request), request->caller.person, error);
}

/* A program's token is for the first name under which it is used. */
static bool admit_program(const request *request, const json_t *token, GError **error)
{
    const char *name = json_get_text(token, "program", "");
    bool is_elsewhere =
        request->wanted_workspace && request->wanted_workspace != json_get_integer(token, "workspace", 0);
    if (!request->is_about_program || is_elsewhere)
        return fail(error, ERROR_FORBIDDEN, "That link lets a program connect, and nothing else.");
    return !*name || g_str_equal(name, request->name) ||
           fail(error, ERROR_FORBIDDEN, "That link is for %s. Make another, with Connect a program in the Library.",
                name);
}

bool request_identify(request *request, GError **error)
{
    json_auto_t *token = request_look_up_token(request, error);
    if (!token)
        return false;
    const char *kind = json_get_text(token, "kind", "");
    if (g_str_equal(kind, "invitation"))
        return fail(error, ERROR_SIGNED_OUT, "That is an invitation. Open it in a browser to join.");
    if (json_object_get(token, "program") && !admit_program(request, token, error))
        return false;
    if (request->expected_person && request->expected_person != json_get_integer(token, "person", 0))
        return fail(error, ERROR_SIGNED_OUT, "Someone else has signed in on this browser, so this page is signed out.");
    gint64 usual = json_get_integer(token, "workspace", json_get_integer(token, "home", 0));
    request->caller =
        (caller){json_get_integer(token, "person", 0), request->wanted_workspace ? request->wanted_workspace : usual};
    request->caller.is_guest = g_str_equal(kind, "result");
    g_strlcpy(request->caller.guest_of, json_get_text(token, "job", ""), sizeof request->caller.guest_of);
    return true;
}

role request_role_in(const request *request, gint64 workspace)
{
    return request->caller.is_guest ? ROLE_NONE
                                    : workspaces_role_of(request_store(request), request->caller.person, workspace);
}

static bool is_enough(role held, role needed, GError **error)
{
    return held >= needed || fail(error, ERROR_FORBIDDEN, "That is for a workspace's %ss, and you are a %s here.",
                                  ROLE_NAMES[needed], ROLE_NAMES[held]);
}

bool request_require_role_in(const request *request, gint64 workspace, role needed, const char *what, GError **error)
{
    role held = request_role_in(request, workspace);
    if (held == ROLE_NONE && needed > ROLE_NONE)
        return fail(error, ERROR_NOT_FOUND, "There is no such %s.", what);
    return is_enough(held, needed, error);
}

bool request_require_role(const request *request, role needed, GError **error)
{
    return request_require_role_in(request, request->caller.workspace, needed, "workspace", error);
}

job *request_find_job(const request *request, const char *id, role needed, GError **error)
{
    g_autoptr(job) found = jobs_find(request->app->jobs, id, error);
    if (!found)
        return NULL;
    bool is_their_result = request->caller.is_guest && g_str_equal(request->caller.guest_of, id);
    bool allowed = is_their_result ? is_enough(ROLE_VIEWER, needed, error)
                                   : request_require_role_in(request, found->workspace, needed, "job", error);
    return allowed ? g_steal_pointer(&found) : NULL;
}

json_t *request_find_session(const request *request, const char *id, role needed, GError **error)
{
    json_auto_t *session = shared_views_get(request_store(request), id, error);
    bool allowed = session && request_require_role_in(request, json_get_integer(session, "workspace", 0), needed,
                                                      "session", error);
    return allowed ? json_incref(session) : NULL;
}

void request_revoke_sockets(const request *request, gint64 person)
{
    services_announce(&request->app->services, REVOKED_TOPIC "%ld", person);
}

bool request_park(request *request, double seconds)
{
    gint64 until = request->began_at + (gint64)(seconds * G_TIME_SPAN_SECOND);
    request->parked_until = request->began_at && until > g_get_monotonic_time() ? until : 0;
    return request->parked_until != 0;
}

void request_stop_counting(request *request)
{
    if (request->counted_for)
        quotas_give_back(request->app->services.quotas, request->counted_for, LIMIT_REQUESTS);
    request->counted_for = 0;
}

void request_clear(request *request)
{
    request_stop_counting(request);
    g_clear_pointer(&request->name, g_free);
    g_clear_pointer(&request->job, job_unref);
    g_clear_pointer(&request->options, json_decref);
    g_clear_pointer(&request->new_cookie, g_free);
    g_free(request->download.file_name);
    if (request->download.free)
        request->download.free(request->download.state);
    request->download = (download){0};
}
