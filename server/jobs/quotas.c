#include "jobs/quotas.h"

#include "base/error.h"
#include "store/people.h"
#include "store/usage.h"

/* The count is written down this often, so a restart forgives at most this much. */
static const double UNSAVED_SECONDS = 5;

/* Half of the threads that answer requests. */
enum { MOST_AT_ONCE = 256 };

typedef struct day_of_work {
    gint64 day;
    double seconds, saved_seconds;
} day_of_work;

bool quotas_allow_storing(quotas *quotas, store *store, gint64 person, gint64 bytes, GError **error)
{
    if (quotas->server_bytes && usage_database_bytes(store) + bytes > quotas->server_bytes)
        return fail(error, ERROR_TOO_MANY,
                    "The server's storage is at its cap of %ld MB. Delete some runs, or have the cap raised.",
                    quotas->server_bytes >> 20);
    if (person != OWNER && quotas->bytes_a_person && usage_stored_bytes(store, person) + bytes > quotas->bytes_a_person)
        return fail(error, ERROR_TOO_MANY, "This would pass your %ld MB of storage. Delete some runs first.",
                    quotas->bytes_a_person >> 20);
    return true;
}

static day_of_work add_to_today(quotas *quotas, store *store, gint64 person, double seconds)
{
    gint64 today = g_get_real_time() / G_TIME_SPAN_DAY;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&quotas->lock);
    if (!quotas->computed)
        quotas->computed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    day_of_work *work = g_hash_table_lookup(quotas->computed, GSIZE_TO_POINTER(person));
    if (!work || work->day != today) {
        double saved = (double)usage_compute(store, person, today) / 1000;
        work = g_memdup2(&(day_of_work){today, saved, saved}, sizeof *work);
        g_hash_table_insert(quotas->computed, GSIZE_TO_POINTER(person), work);
    }
    work->seconds += seconds;
    day_of_work before_saving = *work;
    if (work->seconds - work->saved_seconds > UNSAVED_SECONDS)
        work->saved_seconds = work->seconds;
    return before_saving;
}

void quotas_charge(quotas *quotas, store *store, gint64 person, double seconds)
{
    day_of_work work = add_to_today(quotas, store, person, seconds);
    if (work.seconds - work.saved_seconds > UNSAVED_SECONDS)
        usage_set_compute(store, person, work.day, (gint64)(work.seconds * 1000));
}

bool quotas_allow_computing(quotas *quotas, store *store, gint64 person, GError **error)
{
    return quotas_seconds_left(quotas, store, person) > 0 ||
           fail(error, ERROR_TOO_MANY,
                "You have used today's %g minutes of computing. They come back at midnight, UTC.",
                (double)quotas->seconds_a_day / 60);
}

double quotas_seconds_left(quotas *quotas, store *store, gint64 person)
{
    return person == OWNER || !quotas->seconds_a_day
               ? G_MAXDOUBLE
               : (double)quotas->seconds_a_day - add_to_today(quotas, store, person, 0).seconds;
}

static gsize add_to_held(quotas *quotas, gint64 person, concurrency_limit limit, gssize change)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&quotas->held_lock);
    if (!quotas->held[limit])
        quotas->held[limit] = g_hash_table_new(NULL, NULL);
    gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(quotas->held[limit], GSIZE_TO_POINTER(person))) + (gsize)change;
    g_hash_table_insert(quotas->held[limit], GSIZE_TO_POINTER(person), GSIZE_TO_POINTER(count));
    return count;
}

bool quotas_take(quotas *quotas, gint64 person, concurrency_limit limit, GError **error)
{
    static const char *const NAMES[CONCURRENCY_LIMITS] = {"requests under way", "previews open", "sockets open"};
    if (add_to_held(quotas, person, limit, 1) <= MOST_AT_ONCE || person == OWNER)
        return true;
    quotas_give_back(quotas, person, limit);
    return fail(error, ERROR_TOO_MANY, "You have %d %s, which is the limit. Let some end first.", MOST_AT_ONCE,
                NAMES[limit]);
}

void quotas_give_back(quotas *quotas, gint64 person, concurrency_limit limit)
{
    add_to_held(quotas, person, limit, -1);
}

json_t *quotas_show(quotas *quotas, store *store, gint64 person)
{
    return json_pack("{s:I, s:I, s:f, s:I}", "stored", (json_int_t)usage_stored_bytes(store, person), "storage_quota",
                     (json_int_t)(person == OWNER ? quotas->server_bytes : quotas->bytes_a_person), "computed",
                     add_to_today(quotas, store, person, 0).seconds, "compute_quota",
                     (json_int_t)(person == OWNER ? 0 : quotas->seconds_a_day));
}
