#include "api/request.h"

#include "base/error.h"

enum { LOOK_SECONDS = 10 };

claim request_claim(const request *request)
{
    return (claim){.person = request->caller.person, .urgent = true, .timeout = LOOK_SECONDS};
}

bool request_identify(request *request, GError **error)
{
    if (!request->token || !*request->token)
        return fail(
            error, ERROR_SIGNED_OUT,
            "This needs a token. Open the link that the server printed, or send \"Authorization: Bearer TOKEN\".");
    json_auto_t *holder = people_identify(request_store(request), request->token, error);
    request->caller = (caller){json_get_integer(holder, "person", 0), json_get_integer(holder, "workspace", 0)};
    return holder != NULL;
}

static bool is_enough(role held, role needed, GError **error)
{
    return held >= needed || fail(error, ERROR_FORBIDDEN, "Your role in this workspace does not allow that.");
}

bool request_require_role(const request *request, role needed, GError **error)
{
    return is_enough(people_role_in(request_store(request), request->caller.person, request->caller.workspace), needed,
                     error);
}

job *request_find_job(const request *request, const char *id, role needed, GError **error)
{
    g_autoptr(job) found = jobs_find(request->app->jobs, id, error);
    if (!found)
        return NULL;
    role held = people_role_in(request_store(request), request->caller.person, found->workspace);
    if (held == ROLE_NONE)
        return fail_null(error, ERROR_NOT_FOUND, "There is no such job.");
    return is_enough(held, needed, error) ? g_steal_pointer(&found) : NULL;
}

void request_clear(request *request)
{
    g_clear_pointer(&request->name, g_free);
    g_clear_pointer(&request->job, job_unref);
    g_clear_pointer(&request->options, json_decref);
    g_clear_pointer(&request->new_cookie, g_free);
    g_free(request->download.file_name);
    if (request->download.free)
        request->download.free(request->download.state);
    request->download = (download){0};
}
