/* Accepting an invitation, and what an admin does for those who have joined. */
#include "store/invitations.h"

#include "accounts/passwords.h"
#include "api/accounts/login.h"
#include "api/operations.h"
#include "base/error.h"

/* Gives a new code, and its hash. Anyone but a student types it as a password, exactly. */
static char *new_code(bool is_for_student, char **hash, GError **error)
{
    g_autofree char *code = password_invent();
    g_autofree char *folded = password_fold_code(code);
    *hash = password_hash(is_for_student ? folded : code, error);
    return *hash ? g_steal_pointer(&code) : NULL;
}

static json_t *join_class(request *request, gint64 class, const char *name, const char *folded, GError **error)
{
    g_autofree char *login = g_strdup_printf("%s@%ld", folded, class);
    g_autofree char *hash = NULL;
    g_autofree char *code = new_code(true, &hash, error);
    gint64 student =
        code ? invitations_add_student(request_store(request), class, &(credentials){name, login, hash}, error) : 0;
    json_t *me = student ? login_give_cookie(request, student, NULL, error) : NULL;
    json_object_set_new(me, "code", json_string(code));
    return me;
}

static json_t *join_as_newcomer(request *request, gint64 workspace, const char *role, GError **error)
{
    g_autofree char *name = g_strstrip(g_strdup(json_get_text(request->options, "name", "")));
    g_autofree char *login = login_check_name(name, error);
    if (!login)
        return NULL;
    if (g_str_equal(role, "student"))
        return join_class(request, workspace, name, login, error);
    g_autofree char *hash = password_hash(json_get_text(request->options, "password", ""), error);
    gint64 person = hash ? invitations_add_member(request_store(request), workspace, role, 0,
                                                  &(credentials){name, login, hash}, error)
                         : 0;
    return person ? login_give_cookie(request, person, NULL, error) : NULL;
}

static json_t *join_as_oneself(request *request, gint64 workspace, const char *role, GError **error)
{
    json_auto_t *person =
        request_identify(request, error) ? people_get(request_store(request), request->caller.person, error) : NULL;
    if (!person)
        return NULL;
    if (request->caller.is_guest || json_object_get(person, "class") || g_str_equal(role, "student"))
        return fail_null(error, ERROR_INPUT, "This needs a new account. Give a \"name\".");
    if (!invitations_add_member(request_store(request), workspace, role, request->caller.person, NULL, error))
        return NULL;
    return json_pack("{s:I}", "workspace", (json_int_t)workspace);
}

static json_t *join(request *request, GError **error)
{
    json_auto_t *invitation =
        tokens_look_up(request_store(request), json_get_text(request->options, "token", ""), error);
    if (!invitation)
        return NULL;
    const char *role = json_get_text(invitation, "role", NULL);
    if (!role)
        return fail_null(error, ERROR_INPUT, "That is not an invitation.");
    request->wanted_workspace = 0;
    json_t *joined = (json_object_get(request->options, "name") ? join_as_newcomer : join_as_oneself)(
        request, json_get_integer(invitation, "workspace", 0), role, error);
    services_announce(&request->app->services, "/api/members");
    return joined;
}

static const option JOIN_OPTIONS[] = {
    {"token", OPTION_TEXT, "The token in the invitation.", .max = LONGEST_LABEL, .required = true},
    {"name", OPTION_TEXT, "For a new account. Without it, whoever is signed in joins.", .max = LONGEST_LABEL},
    {"password", OPTION_TEXT, "For a new account, unless it is a student's, who is given a code.",
     .max = LONGEST_PASSWORD},
    {NULL},
};

const operation JOIN = {"Accept an invitation.", join, JOIN_OPTIONS};

/* Whoever resets a password can become that person, so must already have all the access that they have. */
static bool may_reset(const request *request, const json_t *person, GError **error)
{
    gint64 id = json_get_integer(person, "id", 0);
    if (!person || (request->caller.person != OWNER &&
                    workspaces_role_of(request_store(request), id, request->caller.workspace) == ROLE_NONE))
        return fail(error, ERROR_NOT_FOUND, "There is no such person here.");
    if (id == OWNER)
        return fail(error, ERROR_FORBIDDEN, "The owner's password is reset from the link that the server printed.");
    json_auto_t *places = workspaces_of(request_store(request), id, error);
    for (size_t i = 0; request->caller.person != OWNER && i < json_array_size(places); i++)
        if (request_role_in(request, json_get_integer(json_array_get(places, i), "id", 0)) < ROLE_ADMIN)
            return fail(error, ERROR_FORBIDDEN,
                        "%s is also in a workspace that you do not manage. Ask the server's owner to reset it.",
                        json_get_text(person, "name", ""));
    return places != NULL;
}

static json_t *find_person(const request *request)
{
    gint64 id = 0;
    g_autofree char *login = login_fold(request->name);
    return g_ascii_string_to_signed(request->name, 10, 1, G_MAXINT64, &id, NULL)
               ? people_get(request_store(request), id, NULL)
               : people_find_by_login(request_store(request), login, NULL);
}

static json_t *reset_password(request *request, GError **error)
{
    json_auto_t *person = find_person(request);
    if (!may_reset(request, person, error))
        return NULL;
    gint64 id = json_get_integer(person, "id", 0);
    g_autofree char *hash = NULL;
    g_autofree char *code = new_code(json_object_get(person, "class") != NULL, &hash, error);
    if (!code || !people_update(request_store(request), id, &(credentials){.password_hash = hash}, NULL, error))
        return NULL;
    password_forgive(json_get_text(person, "login", ""));
    request_revoke_sockets(request, id);
    return json_pack("{s:s, s:s}", "login", json_get_text(person, "login", ""), "code", code);
}

const operation RESET_PASSWORD = {"Give someone, by id or login, a new password or code, and sign them out everywhere.",
                                  reset_password};

static json_t *hand_out(request *request, GError **error)
{
    gint64 students = invitations_hand_out(request_store(request), request->caller.workspace, request->name, error);
    services_announce(&request->app->services, "/api/sources");
    return students < 0 ? NULL : json_pack("{s:I}", "students", (json_int_t)students);
}

const operation HAND_OUT = {"Copy one of a class's sources to every student.", hand_out};
