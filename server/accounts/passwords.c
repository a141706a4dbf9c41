#include "accounts/passwords.h"

#include "base/error.h"

#include <semaphore.h>
#include <sodium.h>
#include <string.h>

enum {
    FREE_TRIES = 5,
    LONGEST_WAIT_SECONDS = 300,
    FORGOTTEN_AFTER_SECONDS = 3600,
    HASHES_AT_ONCE = 2,
    MOST_WAITING = 200
};

typedef struct tries {
    int count;
    gint64 next_allowed;
} tries;

static GMutex lock;
static GHashTable *tries_by_login;

/* Each hash takes 64 MB, so a class that arrives together takes turns. */
static sem_t seats;
static int waiting;

__attribute__((constructor)) static void prepare(void)
{
    sem_init(&seats, 0, HASHES_AT_ONCE);
    tries_by_login = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static bool take_seat(GError **error)
{
    bool has_room = g_atomic_int_add(&waiting, 1) < MOST_WAITING;
    if (has_room)
        TEMP_FAILURE_RETRY(sem_wait(&seats));
    g_atomic_int_add(&waiting, -1);
    return has_room || fail(error, ERROR_TOO_MANY, "Many people are signing in. Try again in a moment.");
}

static char *hash_of(const char *password, GError **error)
{
    char hash[crypto_pwhash_STRBYTES];
    if (!take_seat(error))
        return NULL;
    int outcome = crypto_pwhash_str(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                                    crypto_pwhash_MEMLIMIT_INTERACTIVE);
    sem_post(&seats);
    return outcome == 0 ? g_strdup(hash) : fail_null(error, ERROR_ENVIRONMENT, "The server is out of memory.");
}

char *password_hash(const char *password, GError **error)
{
    if (g_utf8_strlen(password, -1) < SHORTEST_PASSWORD)
        return fail_null(error, ERROR_INPUT, "A password needs at least %d characters.", SHORTEST_PASSWORD);
    return hash_of(password, error);
}

static gboolean is_forgotten(void *login, void *record, void *now)
{
    return *(gint64 *)now - ((tries *)record)->next_allowed > FORGOTTEN_AFTER_SECONDS * G_TIME_SPAN_SECOND;
}

/* A try is counted before it is made, or many could be made at once. */
static bool count_try(const char *login, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    gint64 now = g_get_monotonic_time();
    g_hash_table_foreach_remove(tries_by_login, is_forgotten, &now);
    if (!g_hash_table_contains(tries_by_login, login))
        g_hash_table_insert(tries_by_login, g_strdup(login), g_new0(tries, 1));
    tries *record = g_hash_table_lookup(tries_by_login, login);
    if (now < record->next_allowed)
        return fail(error, ERROR_TOO_MANY, "That was wrong too many times. Wait %ld s, and try again.",
                    (record->next_allowed - now) / G_TIME_SPAN_SECOND + 1);
    int excess = ++record->count - FREE_TRIES;
    record->next_allowed =
        now + (excess < 0 ? 0 : MIN(5 << MIN(excess, 10), LONGEST_WAIT_SECONDS) * G_TIME_SPAN_SECOND);
    return true;
}

int password_find(const char *login, const char *const *hashes, const char *password, GError **error)
{
    if (!count_try(login, error) || (*hashes && !take_seat(error)))
        return -1;
    int found = 0;
    while (hashes[found] && crypto_pwhash_str_verify(hashes[found], password, strlen(password)) != 0)
        found++;
    if (*hashes)
        sem_post(&seats);
    else
        g_free(hash_of(password, NULL));
    if (!hashes[found]) {
        g_set_error_literal(error, error_domain(), ERROR_SIGNED_OUT, "That name and password do not match.");
        return -1;
    }
    password_forgive(login);
    return found;
}

bool password_check(const char *login, const char *hash, const char *password, GError **error)
{
    return password_find(login, (const char *const[]){hash, NULL}, password, error) == 0;
}

void password_forgive(const char *login)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_hash_table_remove(tries_by_login, login);
}

char *password_invent(void)
{
    static const char UNMISTAKABLE[] = "23456789abcdefghjkmnpqrstuvwxyz";
    char *code = g_strdup("xxxx-xxxx-xxxx");
    for (char *place = code; *place; place++)
        if (*place == 'x')
            *place = UNMISTAKABLE[randombytes_uniform(sizeof UNMISTAKABLE - 1)];
    return code;
}

char *password_fold_code(const char *typed)
{
    GString *folded = g_string_new("");
    for (; *typed; typed++)
        if (g_ascii_isalnum(*typed))
            g_string_append_c(folded, g_ascii_tolower(*typed));
    return g_string_free(folded, false);
}
