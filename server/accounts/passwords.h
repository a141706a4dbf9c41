/* Passwords, hashed with Argon2id, and the brake on guessing them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { SHORTEST_PASSWORD = 8, LONGEST_PASSWORD = 200, FOLDED_CODE_LENGTH = 12 };

char *password_hash(const char *password, GError **error);

/* `hash` may be NULL, for a login that does not exist: that takes as long, and fails the same way. After a few failures
 * the login, not the address, must wait before each further try, since a whole class shares one address. */
bool password_check(const char *login, const char *hash, const char *password, GError **error);

/* The same, as one try, for several hashes that end with NULL. Gives the position of the one that matches, or -1. */
int password_find(const char *login, const char *const *hashes, const char *password, GError **error);

/* Lets a login be tried again at once, as after a reset. */
void password_forgive(const char *login);

/* A password that is easy to copy from a screen, for students: "k3f9-x2mq-7hwd". */
char *password_invent(void);

/* The form in which such a code is hashed: its capitals, spaces and dashes do not matter. */
char *password_fold_code(const char *typed);
