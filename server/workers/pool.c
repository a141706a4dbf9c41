#include "workers/pool.h"

#include "execution/loaded_source.h"
#include "workers/worker_task.h"

#include <signal.h>
#include <string.h>
#include <uv.h>

enum { THREADS_A_SLOT = 8, OVERSTAY_MILLISECONDS = 60, MOST_IDLE_WORKERS = 128, IDLE_SECONDS = 300 };

/* A worker that has grown in so many tasks, and by so much since its first, is taken to leak. A swollen one is
 * replaced. */
enum { GROWING_TASKS = 8, LEAK_BYTES = 64 << 20, SWOLLEN_BYTES = 256 << 20 };

typedef struct pool {
    executor executor;
    size_t memory_budget;
    int threads; /* guarded by the scheduler's lock. They never end, since a worker dies with the one that started it */
    atomic_size_t bytes; /* of all its workers, as last measured */
    atomic_int busy;
    GMutex lock;
    GQueue idle; /* of process, the last used first */
} pool;

typedef struct running_task {
    pool *pool;
    task *task;
    process *worker;
    size_t counted_bytes; /* its part of the pool's */
    gint64 started_at;
    bool has_overstayed;
} running_task;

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

/* With the lock held. Those of superseded versions are the longest unused, so this finds them, and the swollen. */
static GList *most_wasteful(const pool *pool, gint64 now)
{
    GList *worst = NULL;
    double most = -1;
    for (GList *each = pool->idle.head; each; each = each->next) {
        const process *worker = each->data;
        double waste = (double)worker->bytes * (double)(now - worker->idle_since);
        worst = waste > most ? each : worst;
        most = MAX(most, waste);
    }
    return worst;
}

static process *take_surplus_worker(pool *pool, guint most_kept)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    const process *oldest = g_queue_peek_tail(&pool->idle);
    if (!oldest)
        return NULL;
    gint64 now = g_get_monotonic_time();
    bool is_over_budget = pool->bytes > pool->memory_budget;
    if (!is_over_budget && now - oldest->idle_since <= IDLE_SECONDS * G_TIME_SPAN_SECOND &&
        pool->idle.length <= most_kept)
        return NULL;
    GList *surplus = is_over_budget ? most_wasteful(pool, now) : pool->idle.tail;
    process *worker = surplus->data;
    g_queue_delete_link(&pool->idle, surplus);
    pool->bytes -= worker->bytes;
    return worker;
}

static void retire_idle_workers(pool *pool, guint most_kept)
{
    for (process *worker; (worker = take_surplus_worker(pool, most_kept));)
        process_free(worker);
}

static void count_bytes(running_task *running, size_t bytes)
{
    running->pool->bytes += bytes - running->counted_bytes;
    running->counted_bytes = bytes;
}

/* When the idle are gone and the budget is still passed, one that has more than its part is ended. */
static void keep_within_budget(running_task *running)
{
    pool *pool = running->pool;
    process_measure_memory(running->worker);
    count_bytes(running, running->worker->bytes);
    retire_idle_workers(pool, MOST_IDLE_WORKERS);
    if (pool->bytes > pool->memory_budget && running->counted_bytes > pool->memory_budget / (size_t)pool->busy) {
        running->worker->passed_budget = pool->memory_budget;
        kill(running->worker->child.id, SIGKILL);
    }
}

static bool keep_waiting(void *context)
{
    running_task *running = context;
    if (!running->has_overstayed &&
        g_get_monotonic_time() - running->started_at > OVERSTAY_MILLISECONDS * G_TIME_SPAN_MILLISECOND) {
        running->has_overstayed = true;
        scheduler_note_overstay(running->task);
    }
    if (running->has_overstayed && running->worker && process_is_alive(running->worker))
        keep_within_budget(running);
    return !task_is_unwanted(running->task);
}

/* Gives whether the worker is fit for another task. */
static bool judge_growth(process *worker, task *task, size_t before)
{
    process_measure_memory(worker);
    worker->growing_tasks += worker->bytes > before;
    worker->first_bytes = worker->first_bytes ? worker->first_bytes : worker->bytes;
    size_t growth = worker->bytes - MIN(worker->bytes, worker->first_bytes);
    task->seems_to_leak = growth > MAX(LEAK_BYTES, worker->first_bytes) && worker->growing_tasks > GROWING_TASKS;
    return !task->seems_to_leak || growth < SWOLLEN_BYTES;
}

static void run_in_worker(running_task *running)
{
    pool *pool = running->pool;
    task *task = running->task;
    running->worker = task->fresh ? NULL : take_idle_worker(pool, task->source->prepared);
    size_t before = running->counted_bytes = running->worker ? running->worker->bytes : 0;
    if (running->worker)
        process_check_alive(running->worker);
    pool->busy++;
    worker_task_run(task, &running->worker, &(wait_policy){task->requester.timeout, keep_waiting, running, task->pace});
    pool->busy--;
    process *worker = running->worker;
    bool is_kept = worker && !task->fresh && process_is_alive(worker) && judge_growth(worker, task, before);
    count_bytes(running, is_kept ? worker->bytes : 0);
    if (is_kept)
        keep_idle_worker(pool, worker);
    else if (worker)
        process_free(worker);
}

static void run_task(pool *pool, task *task)
{
    running_task running = {pool, task, .started_at = g_get_monotonic_time()};
    if (task->source)
        run_in_worker(&running);
    else
        g_usleep((gulong)(task->idle_seconds * G_USEC_PER_SEC));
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

/* Half of the machine's memory, or of its control group's limit. */
static size_t usual_memory_budget(void)
{
    uint64_t limit = uv_get_constrained_memory();
    return (limit > 0 ? MIN(limit, uv_get_total_memory()) : uv_get_total_memory()) / 2;
}

void pool_start(scheduler *scheduler, int slots, size_t memory_budget)
{
    pool *started = g_new(pool, 1);
    *started = (pool){{&METHODS, scheduler, slots}, memory_budget ? memory_budget : usual_memory_budget()};
    scheduler_set_workers(scheduler, &started->executor);
}

void pool_end_idle_workers(scheduler *scheduler)
{
    retire_idle_workers((pool *)scheduler_workers(scheduler), 0);
}
