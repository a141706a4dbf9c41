#include "workers/pool.h"

#include "base/error.h"

#include <string.h>

enum {
    LANES_A_SLOT = 8,
    OVERSTAY_MILLISECONDS = 60,
    MOST_IDLE_WORKERS = 128,
    IDLE_SECONDS = 300,
    MOMENT_MILLISECONDS = 25,
};

struct pool {
    GMutex lock; /* guards the rest, and the tasks' own fields */
    GCond work_may_start, work_may_be_lent;
    atomic_int borrowed_slots;
    int slots, lanes, waiting_lanes;
    GQueue queued, running; /* of task */
    GQueue idle;            /* of process, the last used first */
    GHashTable *served;     /* person -> microseconds of work, on the clock below */
    gint64 clock;           /* the share of the last person served: someone who comes back starts level with it */
};

/* A thread that runs one task at a time. Lanes never end, because a worker dies with the thread that started it. */
typedef struct lane {
    pool *pool;
    task *task;
} lane;

static gint64 served(const pool *pool, gint64 person)
{
    gint64 share = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(pool->served, GSIZE_TO_POINTER(person)));
    return MAX(share, pool->clock);
}

static bool has_room_for(const pool *pool, const requester *requester)
{
    int occupied = 0;
    for (const GList *each = pool->running.head; each; each = each->next) {
        const task *other = each->data;
        occupied += !other->overstayed ||
                    (other->requester.person == requester->person && other->requester.urgent >= requester->urgent);
    }
    return occupied < pool->slots;
}

static GList *choose(const pool *pool)
{
    GList *best = NULL;
    gint64 least_served = G_MAXINT64;
    bool urgent = false;
    for (GList *each = pool->queued.head; each; each = each->next) {
        const requester *requester = &((task *)each->data)->requester;
        gint64 share = served(pool, requester->person);
        if ((requester->urgent > urgent || (requester->urgent == urgent && share < least_served)) &&
            has_room_for(pool, requester)) {
            best = each;
            least_served = share;
            urgent = requester->urgent;
        }
    }
    return best;
}

static void *run_lane(void *context);

static void wake_a_lane(pool *pool)
{
    if (!choose(pool))
        return;
    if (pool->waiting_lanes > 0) {
        g_cond_signal(&pool->work_may_start);
    } else if (pool->lanes < pool->slots * LANES_A_SLOT) {
        pool->lanes++;
        g_thread_unref(g_thread_new("lane", run_lane, pool));
    }
}

static bool keep_waiting(void *context)
{
    lane *lane = context;
    task *task = lane->task;
    if (!task->overstayed &&
        g_get_monotonic_time() - task->started_at > OVERSTAY_MILLISECONDS * G_TIME_SPAN_MILLISECOND) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lane->pool->lock);
        task->overstayed = true;
        wake_a_lane(lane->pool);
    }
    return !task_is_unwanted(task);
}

static process *take_idle_worker(pool *pool, const bundle *files)
{
    for (GList *each = pool->idle.head; each; each = each->next) {
        process *worker = each->data;
        if (strcmp(worker->source.text, files->hash.text) == 0) {
            g_queue_delete_link(&pool->idle, each);
            return worker;
        }
    }
    return NULL;
}

/* Ending a process can take a while, so it is done outside the lock. */
static void retire_idle_workers(pool *pool, guint most_kept)
{
    gint64 oldest_kept = g_get_monotonic_time() - IDLE_SECONDS * G_TIME_SPAN_SECOND;
    while (pool->idle.length > most_kept ||
           (pool->idle.tail && ((process *)pool->idle.tail->data)->idle_since < oldest_kept)) {
        process *worker = g_queue_pop_tail(&pool->idle);
        g_mutex_unlock(&pool->lock);
        process_free(worker);
        g_mutex_lock(&pool->lock);
    }
}

static void charge(pool *pool, const task *task, gint64 microseconds)
{
    gint64 share = served(pool, task->requester.person) + microseconds;
    g_hash_table_insert(pool->served, GSIZE_TO_POINTER(task->requester.person), GSIZE_TO_POINTER(share));
}

static void finish(task *task)
{
    task->finished = true;
    g_cond_signal(&task->changed);
}

/* Called with the lock held, and lets go of it while the task runs. */
static void run_task(pool *pool, task *task)
{
    g_queue_push_tail(&pool->running, task);
    task->started_at = g_get_monotonic_time();
    if (!task->requester.urgent)
        pool->clock = served(pool, task->requester.person);
    process *worker = task->fresh ? NULL : take_idle_worker(pool, task->files);
    wake_a_lane(pool);

    g_mutex_unlock(&pool->lock);
    if (worker)
        process_check_alive(worker);
    task_run(task, &worker, &(wait_policy){task->requester.timeout, keep_waiting, &(lane){pool, task}, task->pace});
    if (worker && (task->fresh || worker->id == 0))
        g_clear_pointer(&worker, process_free);
    g_mutex_lock(&pool->lock);

    gint64 now = g_get_monotonic_time();
    charge(pool, task, now - task->started_at);
    if (worker) {
        worker->idle_since = now;
        g_queue_push_head(&pool->idle, worker);
    }
    g_queue_remove(&pool->running, task);
    finish(task);
}

static void *run_lane(void *context)
{
    pool *pool = context;
    g_mutex_lock(&pool->lock);
    for (;;) {
        retire_idle_workers(pool, MOST_IDLE_WORKERS);
        GList *chosen = choose(pool);
        if (chosen) {
            task *task = chosen->data;
            g_queue_delete_link(&pool->queued, chosen);
            run_task(pool, task);
        } else {
            pool->waiting_lanes++;
            g_cond_wait_until(&pool->work_may_start, &pool->lock,
                              g_get_monotonic_time() + IDLE_SECONDS * G_TIME_SPAN_SECOND);
            pool->waiting_lanes--;
        }
    }
    return NULL;
}

pool *pool_new(int slots)
{
    pool *created = g_new0(pool, 1);
    created->slots = slots;
    created->served = g_hash_table_new(NULL, NULL);
    return created;
}

int pool_slots(const pool *pool)
{
    return pool->slots + atomic_load(&pool->borrowed_slots);
}

void pool_set_borrowed_slots(pool *pool, int slots)
{
    atomic_store(&pool->borrowed_slots, slots);
}

/* Whatever someone is waiting to see stays here, as does all that is not plain numbers. */
static GList *choose_to_lend(const pool *pool, bool (*fits)(const task *task))
{
    GList *best = NULL;
    for (GList *each = pool->queued.head; each; each = each->next) {
        const task *task = each->data;
        bool can_go = task->table && !task->requester.urgent && !task->fresh && !task->pictures && !task->given &&
                      task->state_policy == STATE_RESTORED && !task->pace && !task->stays_here && fits(task);
        if (can_go && (!best || served(pool, task->requester.person) <
                                    served(pool, ((struct task *)best->data)->requester.person)))
            best = each;
    }
    return best;
}

task *pool_lend(pool *pool, bool (*fits)(const task *task), int milliseconds)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    GList *chosen;
    while (!(chosen = choose_to_lend(pool, fits)))
        if (!g_cond_wait_until(&pool->work_may_be_lent, &pool->lock, deadline))
            return NULL;
    task *lent = chosen->data;
    g_queue_delete_link(&pool->queued, chosen);
    return lent;
}

void pool_take_back(pool *pool, task *task, bool is_finished)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    if (is_finished) {
        charge(pool, task, (gint64)(task->seconds * G_TIME_SPAN_SECOND));
        finish(task);
        return;
    }
    task->stays_here = true;
    g_queue_push_head(&pool->queued, task);
    wake_a_lane(pool);
}

void pool_end_idle_workers(pool *pool)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    retire_idle_workers(pool, 0);
}

void pool_submit(pool *pool, task *task)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    g_cond_init(&task->changed);
    g_queue_push_tail(&pool->queued, task);
    g_cond_signal(&pool->work_may_be_lent);
    wake_a_lane(pool);
}

bool pool_wait_a_moment(pool *pool, task *task)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    if (!task->finished && task_is_unwanted(task) && g_queue_remove(&pool->queued, task)) {
        g_set_error_literal(&task->error, error_domain(), ERROR_CANCELLED, "Cancelled.");
        finish(task);
    }
    if (!task->finished)
        g_cond_wait_until(&task->changed, &pool->lock,
                          g_get_monotonic_time() + MOMENT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    return task->finished;
}

void pool_wait(pool *pool, task *task)
{
    while (!pool_wait_a_moment(pool, task))
        continue;
}

void pool_withdraw(pool *pool, task *task)
{
    atomic_store(&task->withdrawn, true);
    pool_wait(pool, task);
}
