#include "store/workspaces.h"

#include "base/error.h"
#include "store/sweep.h"

enum { MOST_WORKSPACES_A_PERSON = 100 };

const char *const ROLE_NAMES[] = {"none", "viewer", "member", "admin", NULL};

G_STATIC_ASSERT(ROLE_VIEWER == 1 && ROLE_MEMBER == 2 && ROLE_ADMIN == 3);
#define RANK(column) "CASE " column " WHEN 'viewer' THEN 1 WHEN 'member' THEN 2 ELSE 3 END"

/* Each workspace with each role that a person has in it, directly or as the teacher of its class. */
#define ACCESS                                                                                                         \
    " workspaces JOIN members ON members.workspace = workspaces.id OR (members.workspace = workspaces.class AND role " \
    "= 'admin')"

#define WORKSPACE_COLUMNS "id, name, iif(is_class, 'true', 'false') AS 'is_class:json', class"

role workspaces_role_of(store *store, gint64 person, gint64 workspace)
{
    g_autoptr(transaction) db = store_read(store);
    return (role)db_integer(db, "SELECT max(" RANK("role") ") FROM" ACCESS " WHERE person = ? AND id = ?", "ii", person,
                            workspace);
}

json_t *workspaces_of(store *store, gint64 person, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT " WORKSPACE_COLUMNS ", role, max(" RANK(
                               "role") ") AS rank FROM" ACCESS
                                       " WHERE person = ? GROUP BY id ORDER BY class IS NOT NULL, name COLLATE NOCASE",
                           "i", person);
    return db_finish_with(db, rows, error);
}

json_t *workspaces_get(store *store, gint64 workspace, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *found = db_row(db, "SELECT " WORKSPACE_COLUMNS " FROM workspaces WHERE id = ?", "i", workspace);
    if (!db_finish(db, error))
        return NULL;
    return found ? json_incref(found) : fail_null(error, ERROR_NOT_FOUND, "There is no such workspace.");
}

json_t *workspaces_add(store *store, gint64 admin, const char *name, bool is_class, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (db_integer(db, "SELECT count(*) FROM members WHERE person = ? AND role = 'admin'", "i", admin) >=
        MOST_WORKSPACES_A_PERSON)
        return fail_null(error, ERROR_TOO_MANY, "You have %d workspaces. Delete some first.", MOST_WORKSPACES_A_PERSON);
    json_t *added = db_row(db, "INSERT INTO workspaces (name, is_class) VALUES (?, ?) RETURNING " WORKSPACE_COLUMNS,
                           "si", name, (gint64)is_class);
    members_add(db, json_get_integer(added, "id", 0), admin, "admin");
    return db_finish_with(db, added, error);
}

bool workspaces_rename(store *store, gint64 workspace, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "UPDATE workspaces SET name = ? WHERE id = ?", "si", name, workspace);
    return db_finish(db, error);
}

bool workspaces_delete(store *store, gint64 workspace, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    /* A student's account is nothing without their workspace. */
    db_run(db,
           "DELETE FROM people WHERE class = (SELECT class FROM workspaces WHERE id = ?1) AND id IN (SELECT person "
           "FROM members WHERE workspace = ?1)",
           "i", workspace);
    db_run(db, "DELETE FROM workspaces WHERE id = ?", "i", workspace);
    return db_finish_and_sweep(&db, error);
}

json_t *members_list(store *store, gint64 workspace, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows =
        db_rows(db,
                "SELECT people.id, people.name, login, iif(own.id IS NULL, here.role, 'student') AS role, own.id AS "
                "workspace, own.name AS workspace_name,"
                " (SELECT count(DISTINCT name) FROM versions WHERE workspace = own.id) AS sources,"
                " (SELECT count(*) FROM jobs WHERE workspace = own.id) AS runs,"
                " (SELECT count(*) FROM tokens WHERE kind = 'result' AND person = people.id AND tokens.workspace IN"
                "  (SELECT id FROM workspaces WHERE here.workspace IN (id, class))) AS links,"
                " (SELECT max(created) FROM (SELECT created FROM jobs WHERE workspace = own.id"
                "  UNION ALL SELECT created FROM versions WHERE workspace = own.id AND person = people.id)) AS active"
                " FROM members AS here JOIN people ON people.id = here.person"
                " LEFT JOIN workspaces AS own ON own.class = here.workspace AND people.class = here.workspace"
                "  AND own.id IN (SELECT workspace FROM members WHERE person = people.id)"
                " WHERE here.workspace = ? ORDER BY own.id IS NOT NULL, people.name COLLATE NOCASE",
                "i", workspace);
    return db_finish_with(db, rows, error);
}

void members_add(transaction *db, gint64 workspace, gint64 person, const char *role)
{
    db_run(db,
           "INSERT INTO members (workspace, person, role) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET role = "
           "excluded.role WHERE " RANK("excluded.role") " > " RANK("role"),
           "iis", workspace, person, role);
}

bool members_set_role(store *store, gint64 workspace, gint64 person, const char *role, gint64 heir, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (db_integer(db, "SELECT class FROM people WHERE id = ?", "i", person))
        return fail(error, ERROR_CONFLICT, "A student's role cannot change.");
    int changed = role ? db_run(db, "UPDATE members SET role = ? WHERE workspace = ? AND person = ?", "sii", role,
                                workspace, person)
                       : db_run(db, "DELETE FROM members WHERE workspace = ? AND person = ?", "ii", workspace, person);
    if (changed && !db_integer(db, "SELECT 1 FROM members WHERE workspace = ? AND role = 'admin'", "i", workspace))
        return fail(error, ERROR_CONFLICT, "A workspace needs an admin. Make someone else one first.");
    if (heir)
        db_run(db,
               "UPDATE tokens SET person = ?3 WHERE kind = 'result' AND person = ?1"
               " AND workspace IN (SELECT id FROM workspaces WHERE ?2 IN (id, class))",
               "iii", person, workspace, heir);
    /* They may still have the link that they came by, and could use it under any name. */
    if (changed && !role)
        db_run(db, "DELETE FROM tokens WHERE kind = 'invitation' AND workspace = ? AND role != 'student'", "i",
               workspace);
    db_run(
        db,
        "DELETE FROM tokens WHERE person = ?1 AND workspace IN (SELECT id FROM workspaces WHERE ?2 IN (id, class)) AND"
        " (?3 IS NULL OR (kind = 'invitation' AND ?3 != 'admin') OR (kind = 'result' AND ?3 = 'viewer'))",
        "iis", person, workspace, role);
    return db_finish(db, error) && (changed || fail(error, ERROR_NOT_FOUND, "That person is not in this workspace."));
}
