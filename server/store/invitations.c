#include "store/invitations.h"

#include "base/error.h"

enum { MOST_STUDENTS = 500 };

gint64 invitations_add_member(store *store, gint64 workspace, const char *role, gint64 person,
                              const credentials *account, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (!person)
        person = people_add(db, account, 0);
    if (person)
        members_add(db, workspace, person, role);
    if (!db_finish(db, error))
        return 0;
    return person ? person
                  : fail(error, ERROR_CONFLICT, "Someone has the login \"%s\" already. If that is you, sign in first.",
                         account->login);
}

/* NAME, teacher-NAME, teacher-2-NAME and so on: the first under which the student has saved nothing. */
static char *free_name(transaction *db, gint64 class, gint64 workspace, const char *name)
{
    for (int number = 0;; number++) {
        g_autofree char *tried = number < 2 ? g_strconcat(number ? "teacher-" : "", name, NULL)
                                            : g_strdup_printf("teacher-%d-%s", number, name);
        if (!db_integer(db,
                        "SELECT 1 FROM versions JOIN people ON people.id = versions.person"
                        " WHERE workspace = ? AND versions.name = ? AND people.class = ?",
                        "isi", workspace, tried, class))
            return g_steal_pointer(&tried);
    }
}

static void give(transaction *db, gint64 class, const json_t *handout)
{
    gint64 workspace = json_get_integer(handout, "student", 0);
    const char *name = json_get_text(handout, "name", "");
    g_autofree char *copy = free_name(db, class, workspace, name);
    bool is_new = db_run(db,
                         "WITH own AS (SELECT number, bundle FROM versions WHERE workspace = ?1 AND name = ?2)"
                         " INSERT INTO versions (workspace, name, number, bundle, person, created)"
                         " SELECT ?1, ?2, 1 + (SELECT count(*) FROM own), ?3, ?4, ?5"
                         " WHERE ?3 IS NOT (SELECT bundle FROM own ORDER BY number DESC)",
                         "issni", workspace, copy, json_get_text(handout, "bundle", ""),
                         json_get_integer(handout, "person", 0), store_now());
    /* Discovered parameters come along, so that they are offered again after a student's edit. */
    if (is_new)
        db_run(db,
               "REPLACE INTO bounds (workspace, hash, name, exposed, accepted)"
               " SELECT ?, hash, ?, exposed, accepted FROM bounds WHERE workspace = ? AND name = ?",
               "isis", workspace, copy, class, name);
}

/* `name` and `student_workspace` may each be left out, to mean all. */
static void hand_out(transaction *db, gint64 class, const char *name, gint64 student_workspace)
{
    json_auto_t *handouts = db_rows(db,
                                    "SELECT id AS student, newest.name, bundle, person FROM workspaces,"
                                    " (SELECT name, bundle, person, max(number) FROM versions"
                                    "  WHERE workspace = ?1 AND (?2 IS NULL OR name = ?2) GROUP BY name) AS newest"
                                    " WHERE class = ?1 AND (?3 IS NULL OR id = ?3)",
                                    "isn", class, name, student_workspace);
    for (size_t i = 0; i < json_array_size(handouts); i++)
        give(db, class, json_array_get(handouts, i));
}

static gint64 count_students(transaction *db, gint64 class)
{
    return db_integer(db, "SELECT count(*) FROM workspaces WHERE class = ?", "i", class);
}

gint64 invitations_add_student(store *store, gint64 class, const credentials *account, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (count_students(db, class) >= MOST_STUDENTS)
        return fail(error, ERROR_TOO_MANY, "This class is full: it has %d students.", MOST_STUDENTS);
    gint64 person = people_add(db, account, class);
    if (person) {
        gint64 own = db_integer(db, "INSERT INTO workspaces (name, class) VALUES (?, ?) RETURNING id", "si",
                                account->name, class);
        members_add(db, own, person, "member");
        members_add(db, class, person, "viewer");
        hand_out(db, class, NULL, own);
    }
    if (!db_finish(db, error))
        return 0;
    return person ? person
                  : fail(error, ERROR_CONFLICT,
                         "The name %s is in this class already. If that is you, come back with your code; if not, add "
                         "an initial.",
                         account->name);
}

gint64 invitations_hand_out(store *store, gint64 class, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    bool exists = db_integer(db, "SELECT 1 FROM versions WHERE workspace = ? AND name = ?", "is", class, name);
    hand_out(db, class, name, 0);
    gint64 students = count_students(db, class);
    return db_finish(db, error) && (exists || fail(error, ERROR_NOT_FOUND, "The class's library has no \"%s\".", name))
               ? students
               : -1;
}
