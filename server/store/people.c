#include "store/people.h"

#include "base/digest.h"
#include "base/error.h"

#define PERSON_COLUMNS "id, name, login, password, class"

gint64 people_add(transaction *db, const credentials *account, gint64 class)
{
    return db_integer(
        db, "INSERT INTO people (name, login, password, class) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
        "sssn", account->name, account->login, account->password_hash, class);
}

json_t *people_find_by_login(store *store, const char *login, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    return db_finish_with(db, db_row(db, "SELECT " PERSON_COLUMNS " FROM people WHERE login = ?", "s", login), error);
}

json_t *people_find_students(store *store, const char *name, gint64 likeliest_class, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT " PERSON_COLUMNS " FROM people WHERE login = ? || '@' || class"
                           " ORDER BY class = ? DESC, id DESC LIMIT ?",
                           "sii", name, likeliest_class, (gint64)MOST_NAMESAKES);
    return db_finish_with(db, rows, error);
}

json_t *people_get(store *store, gint64 person, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *found = db_row(db, "SELECT " PERSON_COLUMNS " FROM people WHERE id = ?", "i", person);
    if (!db_finish(db, error))
        return NULL;
    return found ? json_incref(found) : fail_null(error, ERROR_NOT_FOUND, "There is no such person.");
}

bool people_update(store *store, gint64 person, const credentials *changes, const char *kept_token, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (db_integer(db, "SELECT 1 FROM people WHERE login = ? AND id != ?", "si", changes->login, person))
        return fail(error, ERROR_CONFLICT, "Someone has the login \"%s\" already.", changes->login);
    db_run(db,
           "UPDATE people SET name = coalesce(?, name), login = coalesce(?, login), password = coalesce(?, password) "
           "WHERE id = ?",
           "sssi", changes->name, changes->login, changes->password_hash, person);
    digest kept = digest_of_text(kept_token ? kept_token : "");
    /* With no browser to keep, this is a reset by someone else, and nothing that the old holder made may live on. */
    if (changes->password_hash)
        db_run(db,
               "DELETE FROM tokens WHERE person = ?1 AND hash IS NOT ?2 AND (kind = 'browser' OR (kind = 'api' AND ?2 "
               "IS NULL))",
               "is", person, kept_token ? kept.text : NULL);
    return db_finish(db, error);
}

char *login_fold(const char *typed)
{
    g_autofree char *plain = g_utf8_normalize(typed, -1, G_NORMALIZE_NFKC);
    g_autofree char *folded = g_strstrip(g_utf8_casefold(plain, -1));
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return g_regex_replace_literal(spaces, folded, -1, 0, " ", 0, NULL);
}
