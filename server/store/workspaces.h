/* Workspaces, and who may do what in each. */
#pragma once

#include "store/store.h"

/* Each role may do all that the ones before it may. */
typedef enum role { ROLE_NONE, ROLE_VIEWER, ROLE_MEMBER, ROLE_ADMIN } role;
extern const char *const ROLE_NAMES[];

role workspaces_role_of(store *store, gint64 person, gint64 workspace);

/* [{id, name, role, is_class, class}]: those that a person belongs to, and their students'. */
json_t *workspaces_of(store *store, gint64 person, GError **error);

/* {id, name, is_class, class} */
json_t *workspaces_get(store *store, gint64 workspace, GError **error);

json_t *workspaces_add(store *store, gint64 admin, const char *name, bool is_class, GError **error);
bool workspaces_rename(store *store, gint64 workspace, const char *name, GError **error);

/* With all that is in it; for a class, with its students' accounts and workspaces too. */
bool workspaces_delete(store *store, gint64 workspace, GError **error);

/* [{id, name, login, role, workspace, sources, runs, active, links}]. `links` counts their result links, and the four
 * before it are a student's own. */
json_t *members_list(store *store, gint64 workspace, GError **error);

/* Never lowers a role that the person has. */
void members_add(transaction *db, gint64 workspace, gint64 person, const char *role);

/* NULL removes the person, and closes the workspace's join links. What they had handed out, invitations and result
 * links, goes if they could not make it now; unless `heir` is not 0, who then takes over the result links. */
bool members_set_role(store *store, gint64 workspace, gint64 person, const char *role, gint64 heir, GError **error);
