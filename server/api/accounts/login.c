/* Signing in and out, and one's own account and API tokens. */
#include "api/accounts/login.h"

#include "accounts/passwords.h"
#include "api/operations.h"
#include "base/error.h"

#include <string.h>

enum { COOKIE_DAYS = 90, RESET_MILLISECONDS = 60 * 60 * 1000 };

/* The name of a cookie that was traded for the printed link. */
static const char FROM_LINK[] = "link";

/* Whoever holds the printed link owns the server, and so needs no old password: that is how the owner's is reset. A
 * browser keeps that right for an hour, so that one left signed in does not have it. */
static bool needs_old_password(const request *request, const json_t *person)
{
    json_auto_t *token = request_look_up_token(request, NULL);
    const char *kind = json_get_text(token, "kind", "");
    bool is_fresh_from_link = g_str_equal(json_get_text(token, "name", ""), FROM_LINK) &&
                              store_now() - json_get_integer(token, "created", 0) < RESET_MILLISECONDS;
    return !g_str_equal(kind, "link") &&
           !(g_str_equal(kind, "browser") && (is_fresh_from_link || !json_object_get(person, "password")));
}

static json_t *get_me(request *request, GError **error)
{
    json_auto_t *person = people_get(request_store(request), request->caller.person, error);
    json_t *workspaces = person ? workspaces_of(request_store(request), request->caller.person, error) : NULL;
    if (!workspaces)
        return NULL;
    return json_pack("{s:I, s:s, s:s?, s:b, s:b, s:I, s:s, s:o, s:s, s:b}", "person",
                     (json_int_t)request->caller.person, "name", json_get_text(person, "name", ""), "login",
                     json_get_text(person, "login", NULL), "has_password", json_object_get(person, "password") != NULL,
                     "is_student", json_object_get(person, "class") != NULL, "workspace",
                     (json_int_t)request->caller.workspace, "role",
                     ROLE_NAMES[request_role_in(request, request->caller.workspace)], "workspaces", workspaces, "link",
                     request->app->link, "needs_old_password", needs_old_password(request, person));
}

const operation GET_ME = {"Say whose token this is, and list their workspaces.", get_me};

/* The browser's other tabs must not go on as whoever was here before. */
static void end_earlier_cookie(const request *request, gint64 newcomer)
{
    json_auto_t *earlier = request->cookie ? tokens_look_up(request_store(request), request->cookie, NULL) : NULL;
    gint64 person = json_get_integer(earlier, "person", newcomer);
    if (person == newcomer)
        return;
    json_decref(
        tokens_revoke(request_store(request), &(token_terms){"browser"}, json_get_text(earlier, "id", ""), NULL));
    request_revoke_sockets(request, person);
}

json_t *login_give_cookie(request *request, gint64 person, const char *name, GError **error)
{
    json_auto_t *issued =
        tokens_issue(request_store(request), &(token_terms){"browser", person, name, .days = COOKIE_DAYS}, error);
    if (!issued)
        return NULL;
    end_earlier_cookie(request, person);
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
    return token ? login_give_cookie(request, request->caller.person, FROM_LINK, error) : NULL;
}

const operation SIGN_IN = {"Trade the printed link's token for a cookie.", sign_in};

/* A student may not know their class's number, and its link may be closed. Their code tells namesakes apart. */
static gint64 find_student(const request *request, const char *name, const char *typed)
{
    g_autofree char *code = password_fold_code(typed);
    json_auto_t *namesakes = strlen(code) == FOLDED_CODE_LENGTH
                                 ? people_find_students(request_store(request), name, request->wanted_workspace, NULL)
                                 : NULL;
    const char *hashes[MOST_NAMESAKES + 1] = {NULL};
    for (size_t i = 0; i < json_array_size(namesakes); i++)
        hashes[i] = json_get_text(json_array_get(namesakes, i), "password", "");
    g_autofree char *any_class = g_strconcat(name, "@0", NULL);
    int found = *hashes ? password_find(any_class, hashes, code, NULL) : -1;
    return found < 0 ? 0 : json_get_integer(json_array_get(namesakes, (size_t)found), "id", 0);
}

static json_t *log_in(request *request, GError **error)
{
    g_autofree char *login = login_fold(json_get_text(request->options, "login", ""));
    const char *typed = json_get_text(request->options, "password", "");
    gint64 student = find_student(request, login, typed);
    if (student)
        return login_give_cookie(request, student, NULL, error);
    json_auto_t *person = people_find_by_login(request_store(request), login, NULL);
    g_autofree char *password = json_object_get(person, "class") ? password_fold_code(typed) : g_strdup(typed);
    if (!password_check(login, json_get_text(person, "password", NULL), password, error))
        return NULL;
    return login_give_cookie(request, json_get_integer(person, "id", 0), NULL, error);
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

static bool may_change_password(const request *request, const json_t *person, GError **error)
{
    return !needs_old_password(request, person) ||
           password_check(json_get_text(person, "login", ""), json_get_text(person, "password", NULL),
                          json_get_text(request->options, "old_password", ""), NULL) ||
           fail(error, ERROR_FORBIDDEN, "The old password is wrong, or has been tried too often.");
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
    if (password) {
        password_forgive(login ? login : json_get_text(person, "login", ""));
        request_revoke_sockets(request, request->caller.person);
    }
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
