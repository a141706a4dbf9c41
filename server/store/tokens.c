#include "store/tokens.h"

#include "base/digest.h"
#include "base/error.h"

enum { DAY_MILLISECONDS = 24 * 60 * 60 * 1000, MOST_TOKENS_A_PERSON = 1000 };

#define TOKEN_COLUMNS "id, kind, person, name, workspace, role, job, program, created, expires"
#define MATCHES_TERMS \
    "kind = ?1 AND (?2 IS NULL OR person = ?2) AND (?3 IS NULL OR workspace = ?3) AND (?4 IS NULL OR job = ?4)"

static json_t *add(transaction *db, const token_terms *terms, const char *token)
{
    g_autofree char *id = random_name(ID_BYTES);
    gint64 now = store_now();
    db_run(db, "DELETE FROM tokens WHERE expires < ?", "i", now);
    return db_row(db,
                  "INSERT INTO tokens (hash, " TOKEN_COLUMNS
                  ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING " TOKEN_COLUMNS,
                  "sssisnsssin", digest_of_text(token).text, id, terms->kind, terms->person, terms->name,
                  terms->workspace, terms->role, terms->job, terms->is_for_program ? "" : NULL, now,
                  terms->days ? now + terms->days * DAY_MILLISECONDS : 0);
}

json_t *tokens_issue(store *store, const token_terms *terms, GError **error)
{
    g_autofree char *token = random_name(TOKEN_BYTES);
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    if (!terms->days && db_integer(db, "SELECT count(*) FROM tokens WHERE person = ? AND expires IS NULL", "i",
                                   terms->person) >= MOST_TOKENS_A_PERSON)
        return fail_null(error, ERROR_TOO_MANY, "You have %d tokens and links. Revoke some first.",
                         MOST_TOKENS_A_PERSON);
    json_t *record = add(db, terms, token);
    json_object_set_new(record, "token", json_string(token));
    return db_finish_with(db, record, error);
}

bool tokens_set_link(store *store, gint64 owner, const char *token, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    if (db_integer(db, "SELECT 1 FROM tokens WHERE kind = 'link' AND hash = ?", "s", digest_of_text(token).text))
        return true;
    db_run(db, "DELETE FROM tokens WHERE kind = 'link'", "");
    json_decref(add(db, &(token_terms){"link", owner}, token));
    return db_finish(db, error);
}

bool tokens_bind_program(store *store, const char *token, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    db_run(db, "UPDATE tokens SET program = ? WHERE hash = ? AND program = ''", "ss", name, digest_of_text(token).text);
    return db_finish(db, error);
}

json_t *tokens_look_up(store *store, const char *token, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *record =
        db_row(db,
               "SELECT " TOKEN_COLUMNS ", (SELECT members.workspace FROM members WHERE members.person = tokens.person"
               " ORDER BY members.role = 'viewer', members.workspace) AS home"
               " FROM tokens WHERE hash = ? AND (expires IS NULL OR expires > ?)",
               "si", digest_of_text(token).text, store_now());
    if (!db_finish(db, error))
        return NULL;
    return record ? json_incref(record)
                  : fail_null(error, ERROR_SIGNED_OUT,
                              "That link or token is not valid. It may have been revoked, or be from before the server "
                              "last started.");
}

json_t *tokens_list(store *store, const token_terms *terms, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT " TOKEN_COLUMNS " FROM tokens WHERE " MATCHES_TERMS
                           " AND (expires IS NULL OR expires > ?5) ORDER BY created",
                           "snnsi", terms->kind, terms->person, terms->workspace, terms->job, store_now());
    return db_finish_with(db, rows, error);
}

json_t *tokens_revoke(store *store, const token_terms *terms, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    json_auto_t *record = db_row(db, "DELETE FROM tokens WHERE " MATCHES_TERMS " AND id = ?5 RETURNING " TOKEN_COLUMNS,
                                 "snnss", terms->kind, terms->person, terms->workspace, terms->job, id);
    if (!db_finish(db, error))
        return NULL;
    return record ? json_incref(record) : fail_null(error, ERROR_NOT_FOUND, "There is no such token or link.");
}
