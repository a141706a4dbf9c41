/* Signing in and out, and one's own account and API tokens. */
#include "api/accounts/login.h"

#include "accounts/passwords.h"
#include "api/operations.h"
#include "base/error.h"

#include <string.h>

enum { COOKIE_DAYS = 90 };

static json_t *get_me(request *request, GError **error)
{
    json_auto_t *person = people_get(request_store(request), request->caller.person, error);
    json_t *workspaces = person ? workspaces_of(request_store(request), request->caller.person, error) : NULL;
    if (!workspaces)
        return NULL;
    return json_pack("{s:I, s:s, s:s?, s:b, s:b, s:I, s:s, s:o, s:s}", "person", (json_int_t)request->caller.person,
                     "name", json_get_text(person, "name", ""), "login", json_get_text(person, "login", NULL),
                     "has_password", json_object_get(person, "password") != NULL, "is_student",
                     json_object_get(person, "class") != NULL, "workspace", (json_int_t)request->caller.workspace,
                     "role", ROLE_NAMES[request_role_in(request, request->caller.workspace)], "workspaces", workspaces,
                     "link", request->app->link);
}

const operation GET_ME = {"Say whose token this is, and list their workspaces.", get_me};

json_t *login_give_cookie(request *request, gint64 person, GError **error)
{
    json_auto_t *issued =
        tokens_issue(request_store(request), &(token_terms){"browser", person, .days = COOKIE_DAYS}, error);
    if (!issued)
        return NULL;
    request->token = request->new_cookie = g_strdup(json_get_text(issued, "token", ""));
    return request_identify(request, error) ? get_me(request, error) : NULL;
}

/* An API token cannot be traded, or revoking it would not end what it had begun. */
static json_t *sign_in(request *request, GError **error)
{
    json_auto_t *token = request_look_up_token(request, error);
    if (token && !g_str_equal(json_get_text(token, "kind", ""), "link"))
        return fail_null(error, ERROR_FORBIDDEN,
                         "Only the server's own link signs a browser in. Use your name and password.");
    return token ? login_give_cookie(request, request->caller.person, error) : NULL;
}

const operation SIGN_IN = {"Trade the printed link's token for a cookie.", sign_in};

static json_t *log_in(request *request, GError **error)
{
    g_autofree char *login = login_fold(json_get_text(request->options, "login", ""));
    const char *typed = json_get_text(request->options, "password", "");
    json_auto_t *person = people_find_by_login(request_store(request), login, NULL);
    g_autofree char *password = json_object_get(person, "class") ? password_fold_code(typed) : g_strdup(typed);
    if (!password_check(login, json_get_text(person, "password", NULL), password, error))
        return NULL;
    return login_give_cookie(request, json_get_integer(person, "id", 0), error);
}

static const option LOG_IN_OPTIONS[] = {
    {"login", OPTION_TEXT, "The name that was chosen to sign in with.", .max = LONGEST_LABEL + 20, .required = true},
    {"password", OPTION_TEXT, "The password, or a student's code.", .max = LONGEST_PASSWORD, .required = true},
    {NULL},
};

const operation LOG_IN = {"Trade a login and password for a cookie.", log_in, LOG_IN_OPTIONS};

static json_t *sign_out(request *request, GError **error)
{
    json_auto_t *token = request_look_up_token(request, error);
    json_auto_t *revoked =
        token ? tokens_revoke(request_store(request), &(token_terms){"browser"}, json_get_text(token, "id", ""), error)
              : NULL;
    request->new_cookie = g_strdup("");
    request_revoke_sockets(request, request->caller.person);
    return revoked ? json_object() : NULL;
}

const operation SIGN_OUT = {"Revoke this browser's cookie.", sign_out};

char *login_check_name(const char *typed, GError **error)
{
    g_autofree char *login = login_fold(typed);
    if (!*login || g_regex_match_simple("@\\d+$|\\p{Cc}", login, 0, 0))
        return fail_null(error, ERROR_INPUT, "A name cannot be empty, or end with @ and a number.");
    return g_steal_pointer(&login);
}

/* Whoever holds the printed link owns the server, and so needs no old password: that is how the owner's is reset. */
static bool may_change_password(const request *request, const json_t *person, GError **error)
{
    json_auto_t *token = request_look_up_token(request, error);
    const char *kind = json_get_text(token, "kind", "");
    if (g_str_equal(kind, "link") || (g_str_equal(kind, "browser") && !json_object_get(person, "password")))
        return true;
    if (token && password_check(json_get_text(person, "login", ""), json_get_text(person, "password", NULL),
                                json_get_text(request->options, "old_password", ""), NULL))
        return true;
    return token && fail(error, ERROR_FORBIDDEN, "The old password is wrong, or has been tried too often.");
}

static json_t *change_me(request *request, GError **error)
{
    json_auto_t *person = people_get(request_store(request), request->caller.person, error);
    if (!person)
        return NULL;
    if (json_object_get(person, "class"))
        return fail_null(error, ERROR_FORBIDDEN, "Ask your teacher for a new code.");
    const char *typed = json_get_text(request->options, "login", NULL);
    const char *password = json_get_text(request->options, "password", NULL);
    if ((typed || password) && !may_change_password(request, person, error))
        return NULL;
    g_autofree char *login = typed ? login_check_name(typed, error) : NULL;
    g_autofree char *hash = password && (login || !typed) ? password_hash(password, error) : NULL;
    credentials changes = {json_get_text(request->options, "name", NULL), login, hash};
    if ((typed && !login) || (password && !hash) ||
        !people_update(request_store(request), request->caller.person, &changes, request->token, error))
        return NULL;
    if (password)
        request_revoke_sockets(request, request->caller.person);
    return get_me(request, error);
}

static const option CHANGE_OPTIONS[] = {
    {"name", OPTION_TEXT, "What others see.", .max = LONGEST_LABEL},
    {"login", OPTION_TEXT, "The name to sign in with.", .max = LONGEST_LABEL},
    {"password", OPTION_TEXT, "A new password. It signs other browsers out.", .max = LONGEST_PASSWORD},
    {"old_password", OPTION_TEXT, "Needed to change the login or the password.", .max = LONGEST_PASSWORD},
    {NULL},
};

const operation CHANGE_ME = {"Change one's own name, login or password.", change_me, CHANGE_OPTIONS};
