#include "programs/program.h"

#include "base/error.h"
#include "base/text.h"
#include "programs/work.h"

enum { ABSENT_SECONDS = 2, LEASE_MARGIN_SECONDS = 2 };

struct program {
    executor executor;
    char *name;
    char *library_key; /* the workspace and the name, which all its versions share */
    char *fingerprint;
    GList *leases;
    gint64 connections, connected_at;
    gint64 present_until;
    json_t *examples; /* its first copy's, since how many there are follows the clock */
    int local_copies;
    bool was_edited; /* as one of the copies that this process keeps has found */
};

typedef struct lease {
    task *task;
    gint64 ticket, ends_at;
    size_t rows;
    double timeout;
} lease;

/* One lock serves all programs: there are few, and they come a few times a second. It is taken before the scheduler's.
 */
static GMutex lock;
static GHashTable *programs; /* id -> program */
static GHashTable *newest;   /* library key -> program */

static struct {
    void (*function)(const char *name, void *context);
    void *context;
} listener;

void programs_set_listener(void (*function)(const char *name, void *context), void *context)
{
    listener.function = function;
    listener.context = context;
}

static void wake(executor *executor)
{
    if (listener.function)
        listener.function(((program *)executor)->name, listener.context);
}

static void stay_present(program *program, gint64 until)
{
    program->present_until = MAX(program->present_until, until + ABSENT_SECONDS * G_TIME_SPAN_SECOND);
}

static bool is_running(const program *program)
{
    return program->leases || program->local_copies > 0 || g_get_monotonic_time() < program->present_until;
}

static const char *missing(executor *executor)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return is_running((program *)executor) ? NULL : ((program *)executor)->name;
}

/* Gives its task. */
static task *end_lease(program *program, lease *ended)
{
    task *task = ended->task;
    program->leases = g_list_remove(program->leases, ended);
    g_free(ended);
    return task;
}

static void keep_pace(task *task)
{
    bool has_timeouts = false;
    for (size_t i = 0; i < json_array_size(task->given); i++)
        has_timeouts |= json_get_flag(json_array_get(task->given, i), "timed_out");
    if (has_timeouts)
        task->has_stragglers = work_timeout(task) < task->requester.timeout;
    else
        pace_add(task->pace, (pace_sample){json_array_size(task->given), task->seconds});
}

/* The task's pace and its new process were the program's concern, and are not the workers'. */
static void give_back(program *program, task *task, double seconds)
{
    task->seconds += seconds;
    if (json_array_size(task->given) < work_row_count(task)) {
        scheduler_hand_on(task, &program->executor, seconds);
    } else if (work_is_all_of(task)) {
        task->answer = json_incref(json_array_get(task->given, 0));
        scheduler_finish(task, seconds);
    } else {
        if (task->pace)
            keep_pace(task);
        task->pace = NULL;
        task->fresh = false;
        scheduler_hand_on(task, scheduler_workers(program->executor.scheduler), seconds);
    }
}

static void lose(program *program, lease *lost, const char *reason, bool timed_out)
{
    task *task = end_lease(program, lost);
    if (task->is_suspect)
        json_array_append_new(task->given, json_pack("{s:o, s:b}", "error", json_text(reason), "timed_out", timed_out));
    task->is_suspect = !task->is_suspect;
    give_back(program, task, 0);
}

static void review_leases(program *program)
{
    for (GList *each = program->leases, *next; each; each = next) {
        next = each->next;
        lease *held = each->data;
        if (task_is_unwanted(held->task)) {
            /* A copy that is still at work on it is no less there. */
            stay_present(program, held->ends_at);
            scheduler_hand_on(end_lease(program, held), &program->executor, 0);
        } else if (program->local_copies == 0 && g_get_monotonic_time() > held->ends_at) {
            g_autofree char *reason =
                g_strdup_printf("timed out after %s s, or ended the program", number_text(held->timeout).text);
            lose(program, held, reason, true);
        }
    }
}

static bool watch(executor *executor, task *task, GError **error)
{
    program *program = (struct program *)executor;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    review_leases(program);
    if (is_running(program) && !program->was_edited)
        return true;
    const struct program *latest = g_hash_table_lookup(newest, program->library_key);
    if (program->was_edited || (latest && latest != program && is_running(latest)))
        return fail(error, ERROR_CONFLICT,
                    "%s has been edited since, and a run never mixes two versions. Start a new run.", program->name);
    return !task->requester.urgent ||
           fail(error, ERROR_CONFLICT, "%s is not running. Start it, and it will connect by itself.", program->name);
}

static bool has_part_in(const task *task)
{
    return work_row_count(task) > 0;
}

/* A program pays for each trip, and holds up nobody else. Its fingerprint is only its own word. */
static const executor_methods METHODS = {.has_part_in = has_part_in,
                                         .wake = wake,
                                         .watch = watch,
                                         .missing = missing,
                                         .task_seconds = PROGRAM_REPLY_SECONDS * 0.8,
                                         .trip_seconds = 0.005};

static char *library_key_of(gint64 workspace, const char *name)
{
    return g_strdup_printf("%ld/%s", workspace, name);
}

static program *find_or_add(scheduler *scheduler, const json_t *identity)
{
    if (!programs) {
        programs = g_hash_table_new(g_str_hash, g_str_equal);
        newest = g_hash_table_new(g_str_hash, g_str_equal);
    }
    const char *id = json_get_text(identity, "id", "");
    program *found = g_hash_table_lookup(programs, id);
    if (!found) {
        const char *name = json_get_text(identity, "name", "");
        found = g_new(program, 1);
        *found = (program){{&METHODS, scheduler},
                           g_strdup(name),
                           library_key_of(json_get_integer(identity, "workspace", 0), name),
                           g_strdup(json_get_text(identity, "fingerprint", ""))};
        g_hash_table_insert(programs, g_strdup(id), found);
    }
    return found;
}

bundle *program_introduce(scheduler *scheduler, gint64 workspace, const char *name, const json_t *hello)
{
    json_t *identity = json_pack("{s:I, s:o, s:O?}", "workspace", (json_int_t)workspace, "name", json_text(name),
                                 "fingerprint", json_object_get(hello, "fingerprint"));
    bundle *files = bundle_new();
    json_t *described = json_copy(json_object_get(hello, "description"));
    json_object_del(described, "examples");
    json_object_update_new(files->options, json_pack("{s:s, s:o, s:o?}", "kind", "program", "program", identity,
                                                     "description", described));
    g_autofree char *everything = json_dumps(files->options, JSON_SORT_KEYS);
    json_object_set_new(identity, "id", json_string(digest_of_text(everything).text));

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program *introduced = find_or_add(scheduler, identity);
    introduced->examples =
        introduced->examples ?: json_incref(json_object_get(json_object_get(hello, "description"), "examples"));
    json_object_set(described, "examples", introduced->examples);
    introduced->was_edited = false;
    introduced->connections++;
    introduced->connected_at = g_get_monotonic_time();
    stay_present(introduced, introduced->connected_at);
    g_hash_table_insert(newest, introduced->library_key, introduced);
    wake(&introduced->executor);
    return bundle_seal(files);
}

program *program_of(scheduler *scheduler, const bundle *files)
{
    if (json_object_get(files->options, "given"))
        return NULL;
    if (!g_str_equal(json_get_text(files->options, "kind", ""), "program"))
        return files->members->len > 0 ? program_of(scheduler, files->members->pdata[0]) : NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return find_or_add(scheduler, json_object_get(files->options, "program"));
}

executor *program_executor(program *program)
{
    return &program->executor;
}

program *program_find(gint64 workspace, const char *name, const char *id)
{
    g_autofree char *library_key = library_key_of(workspace, name);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program *found = programs ? g_hash_table_lookup(programs, id) : NULL;
    return found && g_str_equal(found->library_key, library_key) ? found : NULL;
}

void program_count_local_copies(program *program, int more)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program->local_copies += more;
}

gint64 program_connections(gint64 workspace, const char *name, bool *is_there)
{
    g_autofree char *library_key = library_key_of(workspace, name);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    const program *found = newest ? g_hash_table_lookup(newest, library_key) : NULL;
    *is_there = found && is_running(found);
    return found ? found->connections : 0;
}

bool program_has_restarted(program *program, gint64 since)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return program->connected_at > since;
}

static lease *lease_with_ticket(const program *program, gint64 ticket)
{
    for (const GList *each = program->leases; each; each = each->next)
        if (((lease *)each->data)->ticket == ticket)
            return each->data;
    return NULL;
}

bool program_holds_lease(program *program, gint64 ticket)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    return lease_with_ticket(program, ticket) != NULL;
}

void program_lose(program *program, gint64 ticket, const char *reason, bool timed_out)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    lease *lost = lease_with_ticket(program, ticket);
    if (lost)
        lose(program, lost, reason, timed_out);
}

bool program_hand_in(program *program, const json_t *answer)
{
    bool is_this_version =
        g_str_equal(json_get_text(answer, "fingerprint", program->fingerprint), program->fingerprint);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    program->was_edited |= !is_this_version && program->local_copies > 0;
    if (is_this_version)
        stay_present(program, g_get_monotonic_time());
    lease *held = lease_with_ticket(program, json_get_integer(answer, "ticket", 0));
    if (!held)
        return is_this_version;
    const json_t *rows = is_this_version ? json_object_get(answer, "rows") : NULL;
    if (held->rows == 1 && !json_object_get(json_array_get(rows, 0), "seconds"))
        json_copy_member(json_array_get(rows, 0), answer, "seconds");
    for (size_t i = 0; i < MIN(json_array_size(rows), held->rows); i++)
        json_array_append(held->task->given, json_array_get(rows, i));
    give_back(program, end_lease(program, held), CLAMP(json_get_number(answer, "seconds", 0), 0, G_MAXINT));
    return is_this_version;
}

void program_expect(program *program, gint64 when)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    stay_present(program, when - G_TIME_SPAN_SECOND);
}

json_t *program_take_work(program *program, double seconds)
{
    task *task = scheduler_take(&program->executor, seconds);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!task)
        return NULL;
    task->given = task->given ? task->given : json_array();
    size_t first = json_array_size(task->given);
    /* The ticket is random, so that an answer to the last server's cannot be taken for one to this one's. */
    lease begun = {task, g_random_int_range(1, G_MAXINT32),
                   .rows = task->is_suspect || work_is_timed(task) ? 1 : work_row_count(task) - first,
                   .timeout = work_timeout(task)};
    begun.ends_at = g_get_monotonic_time() +
                    (gint64)((begun.timeout + PROGRAM_REPLY_SECONDS + LEASE_MARGIN_SECONDS) * G_TIME_SPAN_SECOND);
    program->leases = g_list_prepend(program->leases, g_memdup2(&begun, sizeof begun));
    json_t *work = work_to_json(task, first, begun.rows);
    json_object_update_new(work, json_pack("{s:I, s:f, s:f}", "ticket", (json_int_t)begun.ticket, "timeout",
                                           begun.timeout, "shift", PROGRAM_REPLY_SECONDS));
    return work;
}
