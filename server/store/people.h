/* People, and how they prove who they are. */
#pragma once

#include "store/tokens.h"
#include "store/workspaces.h"

enum { OWNER = 1, OWNERS_WORKSPACE = 1, MOST_NAMESAKES = 16 };

/* What a new account needs. The password has been hashed. */
typedef struct credentials {
    const char *name, *login, *password_hash;
} credentials;

/* Gives the new person, or 0 if the login is taken. `class` is 0 for anyone but a student. */
gint64 people_add(transaction *db, const credentials *account, gint64 class);

/* {id, name, login, password, class}, or NULL with no error if there is nobody. */
json_t *people_find_by_login(store *store, const char *login, GError **error);
json_t *people_get(store *store, gint64 person, GError **error);

/* The students of every class who have this folded name: that class's first, and then the newest. */
json_t *people_find_students(store *store, const char *name, gint64 likeliest_class, GError **error);

/* NULL leaves a field as it is. A new password signs every browser out but the one with `kept_token`. */
bool people_update(store *store, gint64 person, const credentials *changes, const char *kept_token, GError **error);

/* How a login is stored, so that letter case and spacing do not matter. */
char *login_fold(const char *typed);
