#include "store/people.h"

#include "base/digest.h"
#include "base/error.h"

static void add_token(transaction *db, const char *token, gint64 person, const char *kind)
{
    db_run(db, "INSERT INTO tokens (hash, person, kind, created) VALUES (?, ?, ?, ?)", "sisi",
           digest_of_text(token).text, person, kind, store_now());
}

bool people_set_link_token(store *store, const char *token, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "DELETE FROM tokens WHERE kind = 'link'", "");
    add_token(db, token, OWNER, "link");
    return db_finish(db, error);
}

char *people_sign_in(store *store, gint64 person, GError **error)
{
    g_autofree char *token = random_name(TOKEN_BYTES);
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    add_token(db, token, person, "browser");
    return db_finish(db, error) ? g_steal_pointer(&token) : NULL;
}

bool people_revoke_token(store *store, const char *token, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "DELETE FROM tokens WHERE hash = ? AND kind != 'link'", "s", digest_of_text(token).text);
    return db_finish(db, error);
}

json_t *people_identify(store *store, const char *token, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *holder = db_row(db,
                                 "SELECT people.id AS person, name,"
                                 " (SELECT min(workspace) FROM members WHERE members.person = people.id) AS workspace"
                                 " FROM tokens JOIN people ON people.id = tokens.person WHERE hash = ?",
                                 "s", digest_of_text(token).text);
    if (!db_finish(db, error))
        return NULL;
    return holder ? json_incref(holder)
                  : fail_null(error, ERROR_SIGNED_OUT,
                              "That token is not valid. Use the link that the server printed when it last started.");
}

role people_role_in(store *store, gint64 person, gint64 workspace)
{
    g_autoptr(transaction) db = store_read(store);
    return (role)db_integer(db,
                            "SELECT CASE role WHEN 'viewer' THEN ? WHEN 'member' THEN ? ELSE ? END"
                            " FROM members WHERE person = ? AND workspace = ?",
                            "iiiii", (gint64)ROLE_VIEWER, (gint64)ROLE_MEMBER, (gint64)ROLE_ADMIN, person, workspace);
}
