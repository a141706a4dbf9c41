/* People, their tokens, and what they may do where. */
#pragma once

#include "store/store.h"

enum { OWNER = 1, OWNERS_WORKSPACE = 1 };

/* Each role may do all that the ones before it may. */
typedef enum role { ROLE_NONE, ROLE_VIEWER, ROLE_MEMBER, ROLE_ADMIN } role;

/* Makes this the token of the printed link. The last start's stops working. */
bool people_set_link_token(store *store, const char *token, GError **error);

/* A new token that a browser can keep, for g_free. */
char *people_sign_in(store *store, gint64 person, GError **error);
bool people_revoke_token(store *store, const char *token, GError **error);

/* {person, name, workspace}: the token's holder and their first workspace. An unknown token is an error. */
json_t *people_identify(store *store, const char *token, GError **error);

role people_role_in(store *store, gint64 person, gint64 workspace);
