#include "cli/connection.h"

#include "base/error.h"
#include "cli/client.h"

#include <stdatomic.h>

enum { RETRY_MICROSECONDS = 1000000, MOMENT_MICROSECONDS = 100000 };

/* What the copies share. */
typedef struct connection {
    char *route;
    GMutex lock;
    json_t *hello, *accepted;
    bool has_complained;
} connection;

typedef struct copy {
    connection *shared;
    row_maker *maker;
    client *client;
} copy;

static GError *_Atomic refusal;

/* `stale` is the introduction that the server no longer knows, or NULL. Only the first copy to find that out acts on
 * it. */
static json_t *introduce(const copy *copy, const json_t *stale, bool has_changed, GError **error)
{
    connection *shared = copy->shared;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    if (shared->accepted != stale)
        return json_incref(shared->accepted);
    json_t *hello = has_changed ? copy->maker->methods->introduce(copy->maker, error) : json_incref(shared->hello);
    json_t *accepted = hello ? client_call(copy->client, "PUT", shared->route, hello, error) : NULL;
    if (!accepted) {
        json_decref(hello);
        return NULL;
    }
    json_decref(shared->hello);
    json_decref(shared->accepted);
    shared->hello = hello;
    shared->has_complained = false;
    return json_incref(shared->accepted = accepted);
}

/* Where a row ends the copy, the work is halved until that row is alone, or is left for next time. */
static json_t *answer(row_maker *maker, json_t *work)
{
    json_t *rows = json_object_get(work, "rows");
    for (;;) {
        g_autoptr(GError) error = NULL;
        json_t *made = maker->methods->work_on(maker, work, &error);
        if (made || json_array_size(rows) <= 1)
            return made
                       ?: json_pack("{s:O, s:[{s:o, s:b}]}", "ticket", json_object_get(work, "ticket"), "rows", "error",
                                    json_text(error->message), "timed_out", error_kind_of(error) == ERROR_TIMED_OUT);
        for (size_t half = json_array_size(rows) / 2; json_array_size(rows) > half;)
            json_array_remove(rows, json_array_size(rows) - 1);
    }
}

/* Goes on until a request fails, and gives whether the program's code had changed by then. */
static bool exchange_work(const copy *copy, const json_t *accepted, GError **error)
{
    g_autofree char *route = g_strconcat(copy->shared->route, "/work", NULL);
    json_auto_t *body = json_object();
    for (json_t *work;
         json_copy_member(body, accepted, "program"), (work = client_call(copy->client, "POST", route, body, error));) {
        json_decref(body);
        body = json_object_get(work, "ticket") ? answer(copy->maker, work) : json_object();
        json_decref(work);
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&copy->shared->lock);
    const json_t *fingerprint = json_object_get(body, "fingerprint");
    return fingerprint && !json_equal(fingerprint, json_object_get(copy->shared->hello, "fingerprint"));
}

static void complain(connection *shared, const GError *error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    if (!shared->has_complained)
        g_printerr("%s Still trying.\n", error->message);
    shared->has_complained = true;
}

static void *keep_working(void *data)
{
    const copy *copy = data;
    json_auto_t *accepted = NULL;
    for (bool has_changed = false; !refusal;) {
        g_autoptr(GError) error = NULL;
        json_t *latest = introduce(copy, accepted, has_changed, &error);
        if (latest) {
            json_decref(accepted);
            has_changed = exchange_work(copy, accepted = latest, &error);
        }
        if (error_kind_of(error) == ERROR_SIGNED_OUT || error_kind_of(error) == ERROR_FORBIDDEN) {
            atomic_compare_exchange_strong(&refusal, &(GError *){NULL}, g_steal_pointer(&error));
        } else if (!latest || error_kind_of(error) != ERROR_NOT_FOUND) {
            complain(copy->shared, error);
            g_usleep(RETRY_MICROSECONDS);
        }
    }
    return NULL;
}

json_t *connection_start(row_maker *maker, const char *name, const char *server, int copies, GError **error)
{
    static GSList *started;
    g_autofree char *escaped = g_uri_escape_string(name, NULL, false);
    copy *all = g_new0(copy, copies);
    started = g_slist_prepend(started, all);
    connection *shared = g_new0(connection, 1);
    shared->route = g_strconcat("api/programs/", escaped, NULL);
    for (int i = 0; i < copies; i++) {
        all[i] = (copy){shared, i == 0 ? maker : maker->methods->another(maker), client_new(server, error)};
        if (!all[i].client)
            return NULL;
    }
    json_t *accepted = introduce(all, NULL, true, error);
    for (int i = 0; accepted && i < copies; i++)
        g_thread_unref(g_thread_new("connection", keep_working, &all[i]));
    return accepted;
}

bool connections_are_accepted(GError **error)
{
    g_usleep(MOMENT_MICROSECONDS);
    if (refusal)
        g_propagate_error(error, g_error_copy(refusal));
    return !refusal;
}
