/* Browsers trade the link's token for a cookie of their own, which outlasts a restart of the server. */
#include "api/operations.h"

static json_t *get_me(request *request, GError **error)
{
    return people_identify(request_store(request), request->token, error);
}

const operation GET_ME = {"Say whose token this is.", get_me};

static json_t *sign_in(request *request, GError **error)
{
    request->new_cookie = people_sign_in(request_store(request), request->caller.person, error);
    return request->new_cookie ? get_me(request, error) : NULL;
}

const operation SIGN_IN = {"Give this browser a cookie for the token's holder.", sign_in};

static json_t *sign_out(request *request, GError **error)
{
    request->new_cookie = g_strdup("");
    return people_revoke_token(request_store(request), request->token, error) ? json_object() : NULL;
}

const operation SIGN_OUT = {"Revoke this browser's cookie.", sign_out};
