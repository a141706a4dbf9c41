/* Making, listing and revoking the three things that let others in: API tokens, invitations and result links. */
#include "api/operations.h"
#include "base/error.h"

enum { INVITATION_DAYS = 7, CLASS_LINK_DAYS = 365 };

/* `fragment` is what a browser looks for after the #. */
static json_t *issue(request *request, token_terms terms, const char *fragment, GError **error)
{
    json_auto_t *own = request_look_up_token(request, error);
    if (own && g_str_equal(terms.kind, "api") && g_str_equal(json_get_text(own, "kind", ""), "api"))
        return fail_null(error, ERROR_FORBIDDEN, "An API token cannot make another, which would outlive it.");
    terms.person = request->caller.person;
    json_t *issued = own ? tokens_issue(request_store(request), &terms, error) : NULL;
    if (issued)
        json_object_set_new(issued, "link",
                            json_sprintf("%s#%s=%s", request->app->link, fragment, json_get_text(issued, "token", "")));
    return issued;
}

static json_t *list(const request *request, const token_terms *terms, GError **error)
{
    json_t *tokens = tokens_list(request_store(request), terms, error);
    return tokens ? json_pack("{s:o}", "tokens", tokens) : NULL;
}

static json_t *make_api_token(request *request, GError **error)
{
    return issue(request,
                 (token_terms){"api", .name = json_get_text(request->options, "name", ""),
                               .workspace = request->caller.workspace,
                               .is_for_program = json_get_flag(request->options, "for_program")},
                 "token", error);
}

static const option TOKEN_OPTIONS[] = {
    {"name", OPTION_TEXT, "What it is for.", .max = LONGEST_LABEL, .required = true},
    {"for_program", OPTION_FLAG, "It can only serve as one program: the first that connects with it."},
    {NULL},
};

const operation MAKE_API_TOKEN = {"Make a token for scripts. It acts as you, in this workspace unless told otherwise.",
                                  make_api_token, TOKEN_OPTIONS};

static json_t *list_api_tokens(request *request, GError **error)
{
    return list(request, &(token_terms){"api", request->caller.person}, error);
}

const operation LIST_API_TOKENS = {"List your API tokens.", list_api_tokens};

static json_t *revoke_api_token(request *request, GError **error)
{
    json_t *revoked =
        tokens_revoke(request_store(request), &(token_terms){"api", request->caller.person}, request->name, error);
    if (revoked)
        request_revoke_sockets(request, request->caller.person);
    return revoked;
}

const operation REVOKE_API_TOKEN = {"Revoke one of your API tokens.", revoke_api_token};

static json_t *invite(request *request, GError **error)
{
    json_auto_t *workspace = workspaces_get(request_store(request), request->caller.workspace, error);
    const char *role = json_get_text(request->options, "role", "");
    bool is_for_students = g_str_equal(role, "student");
    if (!workspace)
        return NULL;
    if (json_object_get(workspace, "class") || (is_for_students && !json_get_flag(workspace, "is_class")))
        return fail_null(error, ERROR_CONFLICT, "Students join a class, and nobody joins a student's workspace.");
    token_terms terms = {"invitation", .workspace = request->caller.workspace, .role = role,
                         .days = is_for_students ? CLASS_LINK_DAYS : INVITATION_DAYS};
    return issue(request, terms, "join", error);
}

static const option INVITE_OPTIONS[] = {
    {"role", OPTION_CHOICE, "What those who join will be.", "member",
     .choices = (const char *const[]){"viewer", "member", "admin", "student", NULL}},
    {NULL},
};

const operation INVITE = {
    "Make a link by which any number of people can join, for a week; one for students lasts a year.", invite,
    INVITE_OPTIONS};

static json_t *list_invitations(request *request, GError **error)
{
    return list(request, &(token_terms){"invitation", .workspace = request->caller.workspace}, error);
}

const operation LIST_INVITATIONS = {"List the workspace's open invitations.", list_invitations};

static json_t *revoke_invitation(request *request, GError **error)
{
    return tokens_revoke(request_store(request), &(token_terms){"invitation", .workspace = request->caller.workspace},
                         request->name, error);
}

const operation REVOKE_INVITATION = {"Close an invitation. Those who have joined stay.", revoke_invitation};

static json_t *share_result(request *request, GError **error)
{
    if (request->job->is_preview)
        return fail_null(error, ERROR_CONFLICT, "A preview is not stored. Run it as a job first.");
    return issue(request, (token_terms){"result", .workspace = request->job->workspace, .job = request->job->id},
                 "result", error);
}

const operation SHARE_RESULT = {"Make a link that lets anyone read this job, and nothing else.", share_result};

static json_t *list_result_links(request *request, GError **error)
{
    return list(request, &(token_terms){"result", .job = request->job->id}, error);
}

const operation LIST_RESULT_LINKS = {"List a job's read-only links.", list_result_links};

static json_t *unshare_result(request *request, GError **error)
{
    token_terms terms = {"result", .job = request->job->id};
    json_auto_t *links = tokens_list(request_store(request), &terms, error);
    for (size_t i = 0; i < json_array_size(links); i++) {
        json_auto_t *revoked =
            tokens_revoke(request_store(request), &terms, json_get_text(json_array_get(links, i), "id", ""), error);
        if (!revoked)
            return NULL;
    }
    return links ? json_object() : NULL;
}

const operation UNSHARE_RESULT = {"Revoke all of a job's read-only links.", unshare_result};

static json_t *look_at_link(request *request, GError **error)
{
    json_auto_t *token = tokens_look_up(request_store(request), json_get_text(request->options, "token", ""), error);
    json_auto_t *workspace =
        token ? workspaces_get(request_store(request), json_get_integer(token, "workspace", OWNERS_WORKSPACE), error)
              : NULL;
    if (!workspace)
        return NULL;
    if (json_object_get(token, "job"))
        return json_pack("{s:O}", "job", json_object_get(token, "job"));
    return json_pack("{s:O*, s:O}", "role", json_object_get(token, "role"), "workspace", workspace);
}

static const option LINK_OPTIONS[] = {
    {"token", OPTION_TEXT, "The token in the link.", .max = LONGEST_LABEL, .required = true},
    {NULL},
};

const operation LOOK_AT_LINK = {"Say what an invitation or a result link is for.", look_at_link, LINK_OPTIONS};
