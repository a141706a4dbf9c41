#include "api/routes.h"

#include "api/idempotency.h"
#include "api/operations.h"
#include "base/error.h"
#include "execution/metering.h"

#include <string.h>

/* clang-format off */
const route ROUTES[] = {
    {"GET",    "/api/health",                  SCOPE_ANYONE,    ROLE_NONE,   &GET_HEALTH},
    {"GET",    "/api/openapi.json",            SCOPE_SELF,      ROLE_NONE,   &GET_OPENAPI},
    {"GET",    "/api/analyses",                SCOPE_SELF,      ROLE_NONE,   &LIST_ANALYSES},

    {"POST",   "/api/sign-in",                 SCOPE_SELF,      ROLE_NONE,   &SIGN_IN},
    {"POST",   "/api/sign-out",                SCOPE_SELF,      ROLE_NONE,   &SIGN_OUT},
    {"GET",    "/api/me",                      SCOPE_SELF,      ROLE_NONE,   &GET_ME},
    {"PATCH",  "/api/me",                      SCOPE_SELF,      ROLE_NONE,   &CHANGE_ME},
    {"POST",   "/api/log-in",                  SCOPE_ANYONE,    ROLE_NONE,   &LOG_IN},
    {"POST",   "/api/link",                    SCOPE_ANYONE,    ROLE_NONE,   &LOOK_AT_LINK},
    {"POST",   "/api/join",                    SCOPE_ANYONE,    ROLE_NONE,   &JOIN},
    {"GET",    "/api/tokens",                  SCOPE_SELF,      ROLE_NONE,   &LIST_API_TOKENS},
    {"POST",   "/api/tokens",                  SCOPE_WORKSPACE, ROLE_VIEWER, &MAKE_API_TOKEN},
    {"DELETE", "/api/tokens/{id}",             SCOPE_SELF,      ROLE_NONE,   &REVOKE_API_TOKEN},
    {"GET",    "/api/activity",                SCOPE_SELF,      ROLE_NONE,   &SHOW_ACTIVITY},

    {"POST",   "/api/workspaces",              SCOPE_SELF,      ROLE_NONE,   &ADD_WORKSPACE},
    {"PATCH",  "/api/workspace",               SCOPE_WORKSPACE, ROLE_ADMIN,  &RENAME_WORKSPACE},
    {"DELETE", "/api/workspace",               SCOPE_WORKSPACE, ROLE_ADMIN,  &DELETE_WORKSPACE},
    {"GET",    "/api/workspace.zip",           SCOPE_WORKSPACE, ROLE_ADMIN,  &EXPORT_WORKSPACE},
    {"GET",    "/api/members",                 SCOPE_WORKSPACE, ROLE_ADMIN,  &LIST_MEMBERS},
    {"PATCH",  "/api/members/{id}",            SCOPE_WORKSPACE, ROLE_ADMIN,  &CHANGE_ROLE},
    {"DELETE", "/api/members/{id}",            SCOPE_WORKSPACE, ROLE_ADMIN,  &REMOVE_MEMBER},
    {"POST",   "/api/members/{id}/reset",      SCOPE_WORKSPACE, ROLE_ADMIN,  &RESET_PASSWORD},
    {"GET",    "/api/invitations",             SCOPE_WORKSPACE, ROLE_ADMIN,  &LIST_INVITATIONS},
    {"POST",   "/api/invitations",             SCOPE_WORKSPACE, ROLE_ADMIN,  &INVITE},
    {"DELETE", "/api/invitations/{id}",        SCOPE_WORKSPACE, ROLE_ADMIN,  &REVOKE_INVITATION},

    {"POST",   "/api/sessions",                SCOPE_WORKSPACE, ROLE_MEMBER, &BEGIN_SESSION},
    {"GET",    "/api/sessions/{id}",           SCOPE_SESSION,   ROLE_VIEWER, &GET_SESSION},
    {"PUT",    "/api/sessions/{id}",           SCOPE_SESSION,   ROLE_MEMBER, &MOVE_SESSION},
    {"POST",   "/api/sessions/{id}/copy",      SCOPE_SESSION,   ROLE_VIEWER, &COPY_SESSION},

    {"GET",    "/api/sources",                 SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_SOURCES},
    {"GET",    "/api/sources/{name}",          SCOPE_WORKSPACE, ROLE_VIEWER, &DESCRIBE_SOURCE},
    {"PUT",    "/api/sources/{name}",          SCOPE_WORKSPACE, ROLE_MEMBER, &SAVE_SOURCE},
    {"PATCH",  "/api/sources/{name}",          SCOPE_WORKSPACE, ROLE_MEMBER, &CHANGE_READING},
    {"DELETE", "/api/sources/{name}",          SCOPE_WORKSPACE, ROLE_MEMBER, &DELETE_SOURCE},
    {"GET",    "/api/sources/{name}/files",    SCOPE_WORKSPACE, ROLE_VIEWER, &READ_SOURCE},
    {"GET",    "/api/sources/{name}/cases",    SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_CASES},
    {"DELETE", "/api/sources/{name}/cases",    SCOPE_WORKSPACE, ROLE_MEMBER, &FORGET_CASES},
    {"GET",    "/api/sources/{name}/bounds",   SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_VARIABLES},
    {"PUT",    "/api/sources/{name}/bounds",   SCOPE_WORKSPACE, ROLE_MEMBER, &ACCEPT_PARAMETERS},
    {"POST",   "/api/sources/{name}/hand-out", SCOPE_WORKSPACE, ROLE_ADMIN,  &HAND_OUT},
    {"POST",   "/api/uploads",                 SCOPE_WORKSPACE, ROLE_MEMBER, &HOLD_UPLOAD},
    {"DELETE", "/api/uploads/{id}",            SCOPE_WORKSPACE, ROLE_MEMBER, &DROP_UPLOAD},
    {"GET",    "/api/templates",               SCOPE_SELF,      ROLE_NONE,   &LIST_TEMPLATES},

    {"POST",   "/api/sources/{name}/strips",   SCOPE_WORKSPACE, ROLE_VIEWER, &NEXT_STRIPS},
    {"POST",   "/api/strips",                  SCOPE_WORKSPACE, ROLE_MEMBER, &TRY_STRIPS},
    {"POST",   "/api/outline",                 SCOPE_SELF,      ROLE_NONE,   &OUTLINE_RULES},
    {"GET",    "/api/knowledge-base",          SCOPE_SELF,      ROLE_NONE,   &READ_KNOWLEDGE_BASE},

    {"PUT",    "/api/programs/{name}",         SCOPE_PROGRAM,   ROLE_MEMBER, &INTRODUCE_PROGRAM},
    {"POST",   "/api/programs/{name}/work",    SCOPE_PROGRAM,   ROLE_MEMBER, &EXCHANGE_WORK},
    {"GET",    "/api/clients/{name}",          SCOPE_SELF,      ROLE_NONE,   &DOWNLOAD_CLIENT},

    {"GET",    "/api/kept",                    SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_KEPT},
    {"POST",   "/api/kept",                    SCOPE_WORKSPACE, ROLE_MEMBER, &KEEP_SAMPLE},
    {"DELETE", "/api/kept/{id}",               SCOPE_WORKSPACE, ROLE_MEMBER, &DELETE_KEPT},

    {"GET",    "/api/jobs",                    SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_JOBS},
    {"POST",   "/api/jobs",                    SCOPE_WORKSPACE, ROLE_MEMBER, &SUBMIT_JOB},
    {"GET",    "/api/jobs/{id}",               SCOPE_JOB,       ROLE_VIEWER, &GET_JOB},
    {"PATCH",  "/api/jobs/{id}",               SCOPE_JOB,       ROLE_MEMBER, &RENAME_JOB},
    {"DELETE", "/api/jobs/{id}",               SCOPE_JOB,       ROLE_MEMBER, &DELETE_JOB},
    {"POST",   "/api/jobs/{id}/cancel",        SCOPE_JOB,       ROLE_MEMBER, &CANCEL_JOB},
    {"POST",   "/api/jobs/{id}/pause",         SCOPE_JOB,       ROLE_MEMBER, &PAUSE_JOB},
    {"POST",   "/api/jobs/{id}/resume",        SCOPE_JOB,       ROLE_MEMBER, &RESUME_JOB},
    {"GET",    "/api/jobs/{id}/summary",       SCOPE_JOB,       ROLE_VIEWER, &SUMMARISE_JOB},
    {"GET",    "/api/jobs/{id}/links",         SCOPE_JOB,       ROLE_MEMBER, &LIST_RESULT_LINKS},
    {"POST",   "/api/jobs/{id}/links",         SCOPE_JOB,       ROLE_MEMBER, &SHARE_RESULT},
    {"DELETE", "/api/jobs/{id}/links",         SCOPE_JOB,       ROLE_MEMBER, &UNSHARE_RESULT},
    {"GET",    "/api/jobs/{id}/report",        SCOPE_JOB,       ROLE_VIEWER, &WRITE_REPORT},
    {"GET",    "/api/jobs/{id}/table.csv",     SCOPE_JOB,       ROLE_VIEWER, &EXPORT_TABLE},
    {"POST",   "/api/jobs/{id}/plot",          SCOPE_JOB,       ROLE_VIEWER, &PLOT_TABLE},
    {"POST",   "/api/jobs/{id}/plots",         SCOPE_JOB,       ROLE_VIEWER, &PLOT_MANY},
    {"POST",   "/api/jobs/{id}/landmarks",     SCOPE_JOB,       ROLE_VIEWER, &FIND_LANDMARKS},
    {"POST",   "/api/jobs/{id}/rows",          SCOPE_JOB,       ROLE_VIEWER, &SHOW_ROWS},

    {"GET",    "/api/maps",                    SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_MAPS},
    {"POST",   "/api/maps",                    SCOPE_WORKSPACE, ROLE_MEMBER, &CREATE_MAP},
    {"GET",    "/api/maps/{id}",               SCOPE_WORKSPACE, ROLE_VIEWER, &GET_MAP},
    {"PATCH",  "/api/maps/{id}",               SCOPE_WORKSPACE, ROLE_MEMBER, &EDIT_MAP},
    {"DELETE", "/api/maps/{id}",               SCOPE_WORKSPACE, ROLE_MEMBER, &DELETE_MAP},
    {"GET",    "/api/maps/{id}/turn",          SCOPE_WORKSPACE, ROLE_VIEWER, &GET_TURN},
    {"GET",    "/api/maps/{id}/history",       SCOPE_WORKSPACE, ROLE_VIEWER, &GET_SUGGESTIONS},
    {"GET",    "/api/maps/{id}/variety",       SCOPE_WORKSPACE, ROLE_VIEWER, &GET_VARIETY},
    {"GET",    "/api/maps/{id}/file",          SCOPE_WORKSPACE, ROLE_VIEWER, &EXPORT_MAP},
    {"PUT",    "/api/maps/{id}/file",          SCOPE_WORKSPACE, ROLE_MEMBER, &RELOAD_MAP},
    {"GET",    "/api/maps/{id}/versions",      SCOPE_WORKSPACE, ROLE_VIEWER, &LIST_MAP_FILES},
    {"POST",   "/api/maps/{id}/versions",      SCOPE_WORKSPACE, ROLE_MEMBER, &KEEP_MAP_FILE},
    {"POST",   "/api/map-levels",              SCOPE_WORKSPACE, ROLE_MEMBER, &LIST_MAP_LEVELS},
    {"POST",   "/api/sources/{name}/map",      SCOPE_WORKSPACE, ROLE_VIEWER, &MAP_SOURCE},
    {"POST",   "/api/jobs/{id}/overlay",       SCOPE_JOB,       ROLE_VIEWER, &OVERLAY_TABLE},
    {"POST",   "/api/jobs/{id}/view",          SCOPE_JOB,       ROLE_VIEWER, &VIEW_PLACE},

    {NULL},
};
/* clang-format on */

/* Gives the placeholder's value, or "" if the pattern has none, or NULL if the path does not fit. */
static char *fit(const char *pattern, const char *path)
{
    size_t before = strcspn(pattern, "{");
    if (!pattern[before])
        return g_str_equal(pattern, path) ? g_strdup("") : NULL;
    if (strncmp(pattern, path, before) != 0)
        return NULL;
    size_t length = strcspn(path + before, "/");
    bool fits = length > 0 && g_str_equal(strchr(pattern, '}') + 1, path + before + length);
    return fits ? g_utf8_make_valid(path + before, (gssize)length) : NULL;
}

const route *route_match(const char *method, const char *path, request *request, GError **error)
{
    for (const route *each = ROUTES; each->method; each++) {
        char *name = g_str_equal(each->method, method) ? fit(each->path, path) : NULL;
        if (name) {
            g_free(request->name);
            request->name = name;
            return each;
        }
    }
    return fail_null(error, ERROR_NOT_FOUND, "There is no %.10s %.200s. /api/openapi.json lists the routes.", method,
                     path);
}

bool route_admit(const route *route, request *request, GError **error)
{
    if (route->scope == SCOPE_ANYONE) {
        request->expected_person = 0;
        return true;
    }
    request->is_about_program = route->scope == SCOPE_PROGRAM;
    if (!request_identify(request, error))
        return false;
    switch (route->scope) {
    case SCOPE_SELF:
        return !request->caller.is_guest ||
               fail(error, ERROR_FORBIDDEN, "That link opens one result, and nothing else.");
    case SCOPE_SESSION: {
        json_auto_t *session = request_find_session(request, request->name, route->role, error);
        return session != NULL;
    }
    case SCOPE_WORKSPACE:
    case SCOPE_PROGRAM:
        return request_require_role(request, route->role, error);
    case SCOPE_JOB:
        g_clear_pointer(&request->job, job_unref);
        request->job = request_find_job(request, request->name, route->role, error);
        return request->job != NULL;
    default:
        return fail(error, ERROR_FORBIDDEN, "This route has no access rule.");
    }
}

static json_t *check_options(const operation *operation, json_t *body, const json_t *query, GError **error)
{
    if (operation->schema)
        return json_is_object(body) ? json_incref(body)
                                    : fail_null(error, ERROR_USAGE, "The body must be a JSON object.");
    const option *lists[] = {operation->options, NULL};
    json_auto_t *typed = json_object();
    const char *name;
    json_t *text;
    json_object_foreach((json_t *)query, name, text) {
        const option *option = options_require(lists, name, error);
        if (!option || !option_add_typed(option, json_string_value(text), typed, error))
            return NULL;
    }
    return options_check(lists, body ? body : typed, error);
}

json_t *route_call(const route *route, request *request, json_t *body, const json_t *query, GError **error)
{
    if (!route_admit(route, request, error))
        return NULL;
    const services *services = &request->app->services;
    if (route->operation->stores && !quotas_allow_storing(services->quotas, services->store, request->caller.person,
                                                          (gint64)request->body_size, error))
        return NULL;
    json_decref(request->options);
    request->options = check_options(route->operation, body, query, error);
    /* The readers of someone's links cannot use up that person's own share. */
    gint64 holder = request->caller.is_guest ? -request->caller.person : request->caller.person;
    if (!request->options ||
        (holder && !request->counted_for && !quotas_take(services->quotas, holder, LIMIT_REQUESTS, error)))
        return NULL;
    request->counted_for = holder;
    if (route->operation->computes && !request_may_compute(request, error))
        return NULL;
    g_auto(metering) metering;
    metering_begin(&metering, services->scheduler, request->caller.person);
    metering.socket = request->socket;
    json_t *answer = g_str_equal(route->method, "POST") ? idempotency_run(route, request, error)
                                                        : route->operation->run(request, error);
    if (!request->parked_until)
        request_stop_counting(request);
    return answer;
}
