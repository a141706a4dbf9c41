#pragma once

#include "api/request.h"

/* Gives the browser a cookie of its own for this person, and answers as GET /api/me does. */
json_t *login_give_cookie(request *request, gint64 person, const char *name, GError **error);

/* The folded form of a login that someone has chosen, if it is allowed. */
char *login_check_name(const char *typed, GError **error);
