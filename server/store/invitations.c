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

/* `name` and `student_workspace` may each be left out, to mean all. */
static void hand_out(transaction *db, gint64 class, const char *name, gint64 student_workspace)
{
    gint64 now = store_now();
    db_run(db,
           "WITH handouts AS (SELECT name, bundle, person, max(number) FROM versions WHERE workspace = ?1 AND (?2 IS "
           "NULL OR name = ?2) GROUP BY name),"
           " copies AS (SELECT id AS workspace, bundle, handouts.person, iif(EXISTS (SELECT 1 FROM versions JOIN "
           "people ON people.id = versions.person"
           "  WHERE workspace = workspaces.id AND versions.name = handouts.name AND people.class = ?1), 'teacher-', "
           "'') || handouts.name AS name"
           "  FROM workspaces, handouts WHERE class = ?1 AND (?3 IS NULL OR id = ?3))"
           " INSERT INTO versions (workspace, name, number, bundle, person, created)"
           " SELECT workspace, name, 1 + (SELECT count(*) FROM versions WHERE workspace = copies.workspace AND name = "
           "copies.name), bundle, person, ?4"
           " FROM copies WHERE bundle IS NOT (SELECT bundle FROM versions WHERE workspace = copies.workspace AND name "
           "= copies.name ORDER BY number DESC)",
           "isni", class, name, student_workspace, now);
    /* Discovered parameters come along, so that they are offered again after a student's edit. */
    db_run(db,
           "REPLACE INTO bounds (workspace, hash, name, exposed, accepted)"
           " SELECT versions.workspace, hash, versions.name, exposed, accepted FROM bounds, versions, workspaces"
           " WHERE bounds.workspace = ?1 AND class = ?1 AND versions.workspace = workspaces.id AND created = ?2"
           " AND versions.name IN (bounds.name, 'teacher-' || bounds.name)",
           "ii", class, now);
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
                         "There is a %s in this class already. If that is you, come back with your code; if not, add "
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
