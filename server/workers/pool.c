#include "workers/pool.h"

#include "execution/loaded_source.h"
#include "workers/worker_task.h"

#include <string.h>

enum { THREADS_A_SLOT = 8, OVERSTAY_MILLISECONDS = 60, MOST_IDLE_WORKERS = 128, IDLE_SECONDS = 300 };

typedef struct pool {
    executor executor;
    int threads; /* guarded by the scheduler's lock. They never end, since a worker dies with the one that started it */
    GMutex lock;
    GQueue idle; /* of process, the last used first */
} pool;

typedef struct running_task {
    task *task;
    gint64 started_at;
    bool has_overstayed;
} running_task;

static bool keep_waiting(void *context)
{
    running_task *running = context;
    if (!running->has_overstayed &&
        g_get_monotonic_time() - running->started_at > OVERSTAY_MILLISECONDS * G_TIME_SPAN_MILLISECOND) {
        running->has_overstayed = true;
        scheduler_note_overstay(running->task);
    }
    return !task_is_unwanted(running->task);
}

static process *take_idle_worker(pool *pool, const bundle *files)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    for (GList *each = pool->idle.head; each; each = each->next) {
        process *worker = each->data;
        if (strcmp(worker->source.text, files->hash.text) == 0) {
            g_queue_delete_link(&pool->idle, each);
            return worker;
        }
    }
    return NULL;
}

static void keep_idle_worker(pool *pool, process *worker)
{
    worker->idle_since = g_get_monotonic_time();
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    g_queue_push_head(&pool->idle, worker);
}

static process *take_surplus_worker(pool *pool, guint most_kept)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    const process *oldest = g_queue_peek_tail(&pool->idle);
    bool is_stale = oldest && g_get_monotonic_time() - oldest->idle_since > IDLE_SECONDS * G_TIME_SPAN_SECOND;
    return is_stale || pool->idle.length > most_kept ? g_queue_pop_tail(&pool->idle) : NULL;
}

static void retire_idle_workers(pool *pool, guint most_kept)
{
    for (process *worker; (worker = take_surplus_worker(pool, most_kept));)
        process_free(worker);
}

static void run_task(pool *pool, task *task)
{
    running_task running = {task, g_get_monotonic_time()};
    process *worker = task->fresh ? NULL : take_idle_worker(pool, task->source->prepared);
    if (worker)
        process_check_alive(worker);
    worker_task_run(task, &worker, &(wait_policy){task->requester.timeout, keep_waiting, &running, task->pace});
    if (worker && (task->fresh || !process_is_alive(worker)))
        process_free(worker);
    else if (worker)
        keep_idle_worker(pool, worker);
    scheduler_finish(task, (double)(g_get_monotonic_time() - running.started_at) / G_TIME_SPAN_SECOND);
}

static void *run_thread(void *context)
{
    pool *pool = context;
    for (;;) {
        task *task = scheduler_take(&pool->executor, IDLE_SECONDS);
        if (task)
            run_task(pool, task);
        retire_idle_workers(pool, MOST_IDLE_WORKERS);
    }
    return NULL;
}

static void add_thread(executor *executor)
{
    pool *pool = (struct pool *)executor;
    if (pool->threads == executor->slots * THREADS_A_SLOT)
        return;
    pool->threads++;
    g_thread_unref(g_thread_new("worker", run_thread, pool));
}

static const executor_methods METHODS = {
    .wake = add_thread, .task_seconds = 0.008, .trip_seconds = 0.0001, .is_cacheable = true, .isolates_samples = true};

void pool_start(scheduler *scheduler, int slots)
{
    pool *started = g_new(pool, 1);
    *started = (pool){{&METHODS, scheduler, slots}};
    scheduler_set_workers(scheduler, &started->executor);
}

void pool_end_idle_workers(scheduler *scheduler)
{
    retire_idle_workers((pool *)scheduler_workers(scheduler), 0);
}
