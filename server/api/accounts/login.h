#pragma once

#include "api/request.h"

/* Gives the browser a cookie of its own for this person, and answers as GET /api/me does. */
json_t *signing_give_cookie(request *request, gint64 person, GError **error);

/* The folded form of a login that someone has chosen, if it is allowed. */
char *signing_check_login(const char *typed, GError **error);
