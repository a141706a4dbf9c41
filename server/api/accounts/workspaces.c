/* Workspaces, their members, and what is running in them. */
#include "api/operations.h"
#include "base/error.h"

static char *name_given(const request *request, GError **error)
{
    g_autofree char *name = g_strstrip(g_strdup(json_get_text(request->options, "name", "")));
    return *name ? g_steal_pointer(&name) : fail_null(error, ERROR_INPUT, "A workspace needs a name.");
}

static json_t *add_workspace(request *request, GError **error)
{
    json_auto_t *own = workspaces_of(request_store(request), request->caller.person, error);
    bool is_an_admin = request->caller.person == OWNER;
    for (size_t i = 0; i < json_array_size(own); i++)
        is_an_admin = is_an_admin || json_get_integer(json_array_get(own, i), "rank", 0) == ROLE_ADMIN;
    /* Whoever has a workspace can invite strangers to the server, so making one is for those already trusted to. */
    if (!own || !is_an_admin)
        return own ? fail_null(error, ERROR_FORBIDDEN, "Only an admin of some workspace can make another.") : NULL;
    g_autofree char *name = name_given(request, error);
    bool is_class = json_get_flag(request->options, "is_class");
    return name ? workspaces_add(request_store(request), request->caller.person, name, is_class, error) : NULL;
}

static const option ADD_OPTIONS[] = {
    {"name", OPTION_TEXT, "What to call it.", .max = LONGEST_LABEL, .required = true},
    {"is_class", OPTION_FLAG, "Each student who joins gets a private workspace."},
    {NULL},
};

const operation ADD_WORKSPACE = {"Make a workspace or a class, and be its admin.", add_workspace, ADD_OPTIONS};

static json_t *rename_workspace(request *request, GError **error)
{
    g_autofree char *name = name_given(request, error);
    bool renamed = name && workspaces_rename(request_store(request), request->caller.workspace, name, error);
    return renamed ? workspaces_get(request_store(request), request->caller.workspace, error) : NULL;
}

static const option RENAME_OPTIONS[] = {
    {"name", OPTION_TEXT, "What to call it.", .max = LONGEST_LABEL, .required = true},
    {NULL},
};

const operation RENAME_WORKSPACE = {"Rename the workspace.", rename_workspace, RENAME_OPTIONS};

static json_t *delete_workspace(request *request, GError **error)
{
    gint64 workspace = request->caller.workspace;
    json_auto_t *found = workspaces_get(request_store(request), workspace, error);
    json_auto_t *members = found ? members_list(request_store(request), workspace, error) : NULL;
    if (!members)
        return NULL;
    if (workspace == OWNERS_WORKSPACE)
        return fail_null(error, ERROR_CONFLICT, "The server's first workspace cannot be deleted.");
    if (!g_str_equal(json_get_text(request->options, "name", ""), json_get_text(found, "name", "")))
        return fail_null(error, ERROR_INPUT, "To delete it, give its name exactly: %s",
                         json_get_text(found, "name", ""));
    jobs_cancel_all_in(request->app->jobs, workspace);
    for (size_t i = 0; i < json_array_size(members); i++)
        jobs_cancel_all_in(request->app->jobs, json_get_integer(json_array_get(members, i), "workspace", 0));
    if (!workspaces_delete(request_store(request), workspace, error))
        return NULL;
    for (size_t i = 0; i < json_array_size(members); i++)
        request_revoke_sockets(request, json_get_integer(json_array_get(members, i), "id", 0));
    services_announce(&request->app->services, "/api/members");
    return json_object();
}

static const option DELETE_OPTIONS[] = {
    {"name", OPTION_TEXT, "Its name, to make sure that it is the right one.", .max = LONGEST_LABEL, .required = true},
    {NULL},
};

const operation DELETE_WORKSPACE = {"Delete the workspace and all in it. A class takes its students' accounts with it.",
                                    delete_workspace, DELETE_OPTIONS};

static json_t *list_members(request *request, GError **error)
{
    json_t *members = members_list(request_store(request), request->caller.workspace, error);
    return members ? json_pack("{s:o}", "members", members) : NULL;
}

const operation LIST_MEMBERS = {"List the workspace's people, and each student's work.", list_members};

static json_t *set_role(request *request, GError **error)
{
    gint64 person = g_ascii_strtoll(request->name, NULL, 10);
    if (!members_set_role(request_store(request), request->caller.workspace, person,
                          json_get_text(request->options, "role", NULL),
                          json_get_flag(request->options, "keep_links") ? request->caller.person : 0, error))
        return NULL;
    request_revoke_sockets(request, person);
    services_announce(&request->app->services, "/api/members");
    return json_object();
}

#define KEEP_LINKS_OPTION                                                                              \
    {                                                                                                  \
        "keep_links", OPTION_FLAG, "Take over their result links, which would otherwise stop working." \
    }

static const option ROLE_OPTIONS[] = {
    KEEP_LINKS_OPTION,
    {"role", OPTION_CHOICE, "The new role.", .choices = (const char *const[]){"viewer", "member", "admin", NULL},
     .required = true},
    {NULL},
};

const operation CHANGE_ROLE = {"Change someone's role in the workspace.", set_role, ROLE_OPTIONS};

static const option REMOVE_OPTIONS[] = {KEEP_LINKS_OPTION, {NULL}};

const operation REMOVE_MEMBER = {"Remove someone, and close the workspace's join links. What they made stays.",
                                 set_role, REMOVE_OPTIONS};

/* The owner runs the machine, and so sees how busy each person keeps it; but not what is in a stranger's workspace. */
static json_t *show_activity(request *request, GError **error)
{
    json_t *shown = json_array();
    g_autoptr(GPtrArray) under_way = jobs_under_way(request->app->jobs);
    for (guint i = 0; i < under_way->len; i++) {
        job *job = under_way->pdata[i];
        role held = request_role_in(request, job->workspace);
        if (held == ROLE_NONE && request->caller.person != OWNER)
            continue;
        json_t *brief = job_to_json(job, true);
        json_object_del(brief, "view");
        if (held == ROLE_NONE)
            json_object_update_new(brief, json_pack("{s:s, s:[], s:{}, s:[]}", "name", "A run in another workspace",
                                                    "sources", "options", "remarks"));
        json_auto_t *person = people_get(request_store(request), job->person, NULL);
        json_object_update_new(brief, json_pack("{s:s, s:b}", "by", json_get_text(person, "name", ""),
                                                "is_yours_to_stop", held >= ROLE_MEMBER));
        json_array_append_new(shown, brief);
    }
    services *services = &request->app->services;
    return json_pack("{s:o, s:I, s:i, s:o}", "jobs", shown, "all_jobs", (json_int_t)under_way->len, "workers",
                     scheduler_slots(services->scheduler), "usage",
                     quotas_show(services->quotas, services->store, request->caller.person));
}

const operation SHOW_ACTIVITY = {"Show what is running, and how much of your quotas you have used.", show_activity};
