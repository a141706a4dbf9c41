/* Tokens of every kind; migrations/001_runs.sql lists them. A record is {id, kind, person, name, workspace, role, job,
 * created, expires}. */
#pragma once

#include "store/store.h"

typedef struct token_terms {
    const char *kind;
    gint64 person;
    const char *name;
    gint64 workspace;
    const char *role;
    const char *job;
    gint64 days; /* 0 to last until it is revoked */
    bool is_for_program;
} token_terms;

/* Gives the record, with the token itself as "token". That is never shown again. */
json_t *tokens_issue(store *store, const token_terms *terms, GError **error);

/* Makes this the token of the printed link. The last start's stops working. */
bool tokens_set_link(store *store, gint64 owner, const char *token, GError **error);

/* The record of a token that still works, with its holder's "home" workspace; or an error. */
json_t *tokens_look_up(store *store, const char *token, GError **error);

/* The tokens of one kind that match `terms` in whichever of person, workspace and job it sets. */
json_t *tokens_list(store *store, const token_terms *terms, GError **error);

/* Deletes a token if it is among those that tokens_list would give. Gives its record. */
json_t *tokens_revoke(store *store, const token_terms *terms, const char *id, GError **error);

/* If it is a program's token that has no name yet, it is for this one from now on. */
bool tokens_bind_program(store *store, const char *token, const char *name, GError **error);
