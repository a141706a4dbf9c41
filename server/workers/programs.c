#include "workers/programs.h"

#include "base/error.h"
#include "base/text.h"

enum { POLL_SECONDS = 2, ABSENT_SECONDS = 2, LEASE_MARGIN_SECONDS = 2, AWAIT_MILLISECONDS = 50 };

struct program {
    char *name;
    char *library_key; /* the workspace and the name, which all its versions share */
    char *fingerprint;
    GQueue orders;
    int polling;
    gint64 connections;
    bool is_local;
    bool was_edited; /* as one of the copies that this process keeps has found */
    gint64 last_seen;
};

struct program_order {
    program *program;
    json_t *terms;
    json_t *made;
    double seconds;
    bool urgent;
    bool is_suspect; /* a copy was lost with it */
    gint64 ticket;   /* 0 unless a copy has it */
    gint64 lease_ends;
    size_t rows_lent;
};

/* One lock and one condition serve all programs: there are few, and they come a few times a second. */
static GMutex lock;
static GCond changed;
static GHashTable *programs; /* id -> program */
static GHashTable *newest;   /* library key -> program */

static char *library_key_of(gint64 workspace, const char *name)
{
    return g_strdup_printf("%ld/%s", workspace, name);
}

static program *find_or_add(const json_t *identity)
{
    if (!programs) {
        programs = g_hash_table_new(g_str_hash, g_str_equal);
        newest = g_hash_table_new(g_str_hash, g_str_equal);
    }
    const char *id = json_get_text(identity, "id", "");
    program *found = g_hash_table_lookup(programs, id);
    if (!found) {
        found = g_new0(program, 1);
        found->name = g_strdup(json_get_text(identity, "name", ""));
        found->fingerprint = g_strdup(json_get_text(identity, "fingerprint", ""));
        found->library_key = library_key_of(json_get_integer(identity, "workspace", 0), found->name);
        g_hash_table_insert(programs, g_strdup(id), found);
    }
    return found;
}

bundle *program_introduce(gint64 workspace, const char *name, const json_t *hello)
{
    json_t *identity = json_pack("{s:I, s:o, s:O?}", "workspace", (json_int_t)workspace, "name", json_text(name),
                                 "fingerprint", json_object_get(hello, "fingerprint"));
    bundle *files = bundle_new();
    json_object_update_new(files->options, json_pack("{s:s, s:o, s:O?}", "kind", "program", "program", identity,
                                                     "description", json_object_get(hello, "description")));
    g_autofree char *everything = json_dumps(files->options, JSON_SORT_KEYS);
    json_object_set_new(identity, "id", json_string(digest_of_text(everything).text));

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program *introduced = find_or_add(identity);
    introduced->connections++;
    introduced->last_seen = g_get_monotonic_time();
    g_hash_table_insert(newest, introduced->library_key, introduced);
    g_cond_broadcast(&changed);
    return bundle_seal(files);
}

program *program_of(const bundle *files)
{
    if (json_object_get(files->options, "given"))
        return NULL;
    if (!g_str_equal(json_get_text(files->options, "kind", ""), "program"))
        return files->members->len > 0 ? program_of(files->members->pdata[0]) : NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return find_or_add(json_object_get(files->options, "program"));
}

program *program_find(gint64 workspace, const char *name, const char *id)
{
    g_autofree char *library_key = library_key_of(workspace, name);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program *found = programs ? g_hash_table_lookup(programs, id) : NULL;
    return found && g_str_equal(found->library_key, library_key) ? found : NULL;
}

void program_mark_local(program *program)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program->is_local = true;
}

gint64 program_connections(gint64 workspace, const char *name)
{
    g_autofree char *library_key = library_key_of(workspace, name);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    const program *found = newest ? g_hash_table_lookup(newest, library_key) : NULL;
    return found ? found->connections : 0;
}

const char *program_name(const program *program)
{
    return program->name;
}

static bool is_running(const program *program)
{
    for (const GList *each = program->orders.head; each; each = each->next)
        if (((program_order *)each->data)->ticket)
            return true;
    return program->is_local || program->polling > 0 ||
           (program->last_seen && g_get_monotonic_time() - program->last_seen < ABSENT_SECONDS * G_TIME_SPAN_SECOND);
}

bool program_is_running(program *program)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return is_running(program);
}

static size_t rows_left(const program_order *order)
{
    return json_array_size(json_object_get(order->terms, "rows")) - json_array_size(order->made);
}

static program_order *order_with_ticket(const program *program, gint64 ticket)
{
    for (const GList *each = program->orders.head; ticket && each; each = each->next)
        if (((program_order *)each->data)->ticket == ticket)
            return each->data;
    return NULL;
}

static void lose(program_order *order, const char *reason, bool timed_out)
{
    if (order->is_suspect)
        json_array_append_new(order->made, json_pack("{s:o, s:b}", "error", json_text(reason), "timed_out", timed_out));
    order->is_suspect = !order->is_suspect;
    order->ticket = 0;
    g_cond_broadcast(&changed);
}

void program_lose(program *program, gint64 ticket, const char *reason, bool timed_out)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program_order *order = order_with_ticket(program, ticket);
    if (order)
        lose(order, reason, timed_out);
}

static void end_leases(const program *program)
{
    for (const GList *each = program->orders.head; each; each = each->next) {
        program_order *order = each->data;
        if (order->ticket && !program->is_local && g_get_monotonic_time() > order->lease_ends) {
            g_autofree char *reason = g_strdup_printf("timed out after %s s, or ended the program",
                                                      number_text(json_get_number(order->terms, "timeout", 0)).text);
            lose(order, reason, true);
        }
    }
}

static bool is_from_this_version(const program *program, const json_t *answer)
{
    return g_str_equal(json_get_text(answer, "fingerprint", program->fingerprint), program->fingerprint);
}

static void take_answer(const program *program, const json_t *answer)
{
    program_order *order = order_with_ticket(program, json_get_integer(answer, "ticket", 0));
    if (!order)
        return;
    const json_t *rows = is_from_this_version(program, answer) ? json_object_get(answer, "rows") : NULL;
    for (size_t i = 0; i < MIN(json_array_size(rows), order->rows_lent); i++)
        json_array_append(order->made, json_array_get(rows, i));
    order->seconds += CLAMP(json_get_number(answer, "seconds", 0), 0, G_MAXINT);
    order->ticket = 0;
    g_cond_broadcast(&changed);
}

static program_order *next_order(const program *program)
{
    program_order *best = NULL;
    for (const GList *each = program->orders.head; each; each = each->next) {
        program_order *order = each->data;
        if (!order->ticket && rows_left(order) > 0 && (!best || order->urgent > best->urgent))
            best = order;
    }
    return best;
}

static json_t *lend(program_order *order)
{
    /* Random, so that an answer to the last server's ticket cannot be taken for one of this one's. */
    order->ticket = g_random_int_range(1, G_MAXINT32);
    order->rows_lent = order->is_suspect ? 1 : rows_left(order);
    double seconds = json_get_number(order->terms, "timeout", 0) + PROGRAM_REPLY_SECONDS + LEASE_MARGIN_SECONDS;
    order->lease_ends = g_get_monotonic_time() + (gint64)(seconds * G_TIME_SPAN_SECOND);
    size_t first = json_array_size(order->made);
    json_t *rows = json_array();
    for (size_t i = 0; i < order->rows_lent; i++)
        json_array_append(rows, json_array_get(json_object_get(order->terms, "rows"), first + i));
    json_t *work = json_copy(order->terms);
    json_int_t pictures = MAX(json_get_integer(work, "pictures", 0) - (json_int_t)first, 0);
    json_object_update_new(work, json_pack("{s:I, s:o, s:I, s:f}", "ticket", (json_int_t)order->ticket, "rows", rows,
                                           "pictures", pictures, "shift", PROGRAM_REPLY_SECONDS));
    return work;
}

json_t *program_exchange(program *program, const json_t *answer)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    take_answer(program, answer);
    if (!is_from_this_version(program, answer)) {
        program->was_edited = program->is_local;
        return NULL;
    }
    gint64 deadline = g_get_monotonic_time() + POLL_SECONDS * G_TIME_SPAN_SECOND;
    /* After a restart, the copy that asked may be dead. It gets no work, and asks again if it is not. */
    gint64 connections = program->connections;
    program->polling++;
    while (connections == program->connections && !next_order(program) && g_cond_wait_until(&changed, &lock, deadline))
        continue;
    program->polling--;
    program->last_seen = g_get_monotonic_time();
    program_order *order = connections == program->connections ? next_order(program) : NULL;
    return order ? lend(order) : json_object();
}

program_order *program_place_order(program *program, json_t *terms, bool urgent)
{
    program_order *order = g_new(program_order, 1);
    *order = (program_order){.program = program, .terms = json_incref(terms), .made = json_array(), .urgent = urgent};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_queue_push_tail(&program->orders, order);
    g_cond_broadcast(&changed);
    return order;
}

json_t *program_await(program_order *order, double *seconds, GError **error)
{
    program *program = order->program;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    gint64 deadline = g_get_monotonic_time() + AWAIT_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    while (rows_left(order) > 0 && g_cond_wait_until(&changed, &lock, deadline))
        continue;
    end_leases(program);
    if (rows_left(order) == 0) {
        *seconds += order->seconds;
        return json_incref(order->made);
    }
    if (is_running(program) && !program->was_edited)
        return NULL;
    const struct program *latest = g_hash_table_lookup(newest, program->library_key);
    if (program->was_edited || (latest && latest != program && is_running(latest)))
        return fail_null(error, ERROR_CONFLICT,
                         "%s has been edited since, and a run never mixes two versions. Start a new run.",
                         program->name);
    if (order->urgent)
        return fail_null(error, ERROR_CONFLICT, "%s is not running. Start it, and it will connect by itself.",
                         program->name);
    return NULL;
}

void program_order_free(program_order *order)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    /* A copy that is still at work on it is no less there. */
    if (order->ticket)
        order->program->last_seen = MAX(order->program->last_seen, order->lease_ends);
    g_queue_remove(&order->program->orders, order);
    json_decref(order->terms);
    json_decref(order->made);
    g_free(order);
}
