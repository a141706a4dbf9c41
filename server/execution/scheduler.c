#include "execution/scheduler.h"

#include "base/error.h"

enum { MOMENT_MILLISECONDS = 25 };

struct scheduler {
    time_meter *meter;
    void *context;
    executor *workers;
    atomic_int helper_slots;

    GMutex lock; /* guards the rest, and the scheduler's own fields of tasks and executors */
    executor *helper;
    GQueue queued[2];   /* of task, by whether it is urgent */
    GQueue running;     /* those on this machine's cores */
    GHashTable *served; /* person -> microseconds of work, on the clock below */
    gint64 clock;       /* the share of the last person served: someone who comes back starts level with it */
};

scheduler *scheduler_new(time_meter *meter, void *context)
{
    scheduler *created = g_new(scheduler, 1);
    *created = (scheduler){meter, context, .served = g_hash_table_new(NULL, NULL)};
    return created;
}

void scheduler_set_workers(scheduler *scheduler, executor *workers)
{
    scheduler->workers = workers;
}

executor *scheduler_workers(const scheduler *scheduler)
{
    return scheduler->workers;
}

void scheduler_set_helper(scheduler *scheduler, executor *helper, int slots)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    scheduler->helper = helper;
    scheduler->helper_slots = slots;
}

int scheduler_slots(const scheduler *scheduler)
{
    return scheduler->workers->slots + scheduler->helper_slots;
}

static gint64 served(const scheduler *scheduler, gint64 person)
{
    gint64 share = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(scheduler->served, GSIZE_TO_POINTER(person)));
    return MAX(share, scheduler->clock);
}

static void add_to_share(scheduler *scheduler, gint64 person, double seconds)
{
    gint64 share = served(scheduler, person) + (gint64)(seconds * G_TIME_SPAN_SECOND);
    g_hash_table_insert(scheduler->served, GSIZE_TO_POINTER(person), GSIZE_TO_POINTER(share));
}

void scheduler_charge(scheduler *scheduler, gint64 person, double seconds)
{
    g_mutex_lock(&scheduler->lock);
    add_to_share(scheduler, person, seconds);
    g_mutex_unlock(&scheduler->lock);
    if (scheduler->meter)
        scheduler->meter(person, seconds, scheduler->context);
}

static bool has_room_for(const executor *executor, const requester *requester)
{
    int occupied = 0;
    for (const GList *each = executor->scheduler->running.head; each; each = each->next) {
        const task *other = each->data;
        occupied += !other->overstayed ||
                    (other->requester.person == requester->person && other->requester.urgent >= requester->urgent);
    }
    return executor->slots == 0 || occupied < executor->slots;
}

static bool may_take(const executor *executor, const task *task)
{
    if (task_is_unwanted(task))
        return false;
    if (task->executor == executor)
        return has_room_for(executor, &task->requester);
    return task->executor == executor->scheduler->workers && executor->methods->can_help_with &&
           executor->methods->can_help_with(task);
}

/* Most calls find every slot busy, and then the queue need not be read. */
static bool is_full(const executor *executor)
{
    return !has_room_for(executor, &(requester){.person = -1});
}

static bool has_work_for(const executor *executor)
{
    for (int urgent = 0; urgent < 2 && !is_full(executor); urgent++)
        for (const GList *each = executor->scheduler->queued[urgent].head; each; each = each->next)
            if (may_take(executor, each->data))
                return true;
    return false;
}

/* Nobody's share is below the clock, so the search ends at one that is level with it. */
static GList *least_served_in(const GQueue *queue, const executor *executor)
{
    GList *best = NULL;
    gint64 least = G_MAXINT64;
    for (GList *each = queue->head; each && least > executor->scheduler->clock; each = each->next) {
        gint64 share = served(executor->scheduler, ((task *)each->data)->requester.person);
        if (share < least && may_take(executor, each->data)) {
            best = each;
            least = share;
        }
    }
    return best;
}

static GList *choose(const executor *executor)
{
    GList *best = NULL;
    for (int urgent = 1; urgent >= 0 && !best && !is_full(executor); urgent--)
        best = least_served_in(&executor->scheduler->queued[urgent], executor);
    return best;
}

static GQueue *queue_of(scheduler *scheduler, const task *task)
{
    return &scheduler->queued[task->requester.urgent];
}

static void wake(executor *executor)
{
    if (!executor || !has_work_for(executor))
        return;
    if (executor->waiting_threads > 0)
        g_cond_signal(&executor->has_work);
    else if (executor->methods->wake)
        executor->methods->wake(executor);
}

task *scheduler_take(executor *executor, double seconds)
{
    scheduler *scheduler = executor->scheduler;
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_TIME_SPAN_SECOND);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    GList *chosen = choose(executor);
    for (bool is_in_time = seconds > 0; !chosen && is_in_time; chosen = choose(executor)) {
        executor->waiting_threads++;
        is_in_time = g_cond_wait_until(&executor->has_work, &scheduler->lock, deadline);
        executor->waiting_threads--;
    }
    if (!chosen)
        return NULL;
    task *taken = chosen->data;
    g_queue_delete_link(queue_of(scheduler, taken), chosen);
    taken->executor = executor;
    if (executor->slots > 0) {
        g_queue_push_tail(&scheduler->running, taken);
        scheduler->clock = taken->requester.urgent ? scheduler->clock : served(scheduler, taken->requester.person);
    }
    wake(executor);
    return taken;
}

void scheduler_note_overstay(task *task)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&task->executor->scheduler->lock);
    task->overstayed = true;
    wake(task->executor);
}

/* With the lock held. The task may be freed as soon as that is let go. */
static void end(task *task)
{
    g_clear_pointer(&task->given, json_decref);
    task->finished = true;
    g_cond_signal(&task->changed);
}

void scheduler_finish(task *task, double seconds)
{
    scheduler *scheduler = task->executor->scheduler;
    scheduler_charge(scheduler, task->requester.person, seconds);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    g_queue_remove(&scheduler->running, task);
    end(task);
}

/* Someone is already waiting for it, and for it before those that they submitted later. */
void scheduler_hand_on(task *task, executor *next, double seconds)
{
    scheduler_charge(next->scheduler, task->requester.person, seconds);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&next->scheduler->lock);
    task->executor = next;
    g_queue_push_head(queue_of(next->scheduler, task), task);
    wake(next);
}

void scheduler_submit(executor *first, task *task)
{
    scheduler *scheduler = first->scheduler;
    bool has_part = !first->methods->has_part_in || first->methods->has_part_in(task);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    g_cond_init(&task->changed);
    task->executor = has_part ? first : scheduler->workers;
    g_queue_push_tail(queue_of(scheduler, task), task);
    wake(task->executor);
    wake(scheduler->helper);
}

/* With the lock held. It lets go of that while the executor looks, so the task may have moved on meanwhile. */
static void drop_if_hopeless(scheduler *scheduler, task *task)
{
    executor *executor = task->executor;
    g_autoptr(GError) problem = NULL;
    if (executor->methods->watch) {
        g_mutex_unlock(&scheduler->lock);
        executor->methods->watch(executor, task, &problem);
        g_mutex_lock(&scheduler->lock);
    }
    if (task_is_unwanted(task)) {
        g_clear_error(&problem);
        g_set_error_literal(&problem, error_domain(), ERROR_CANCELLED, "Cancelled.");
    }
    if (problem && task->executor == executor && g_queue_remove(queue_of(scheduler, task), task)) {
        task->error = g_steal_pointer(&problem);
        end(task);
    }
}

bool scheduler_wait_a_moment(scheduler *scheduler, task *task)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    if (!task->finished)
        drop_if_hopeless(scheduler, task);
    if (!task->finished)
        g_cond_wait_until(&task->changed, &scheduler->lock,
                          g_get_monotonic_time() + MOMENT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    return task->finished;
}

void scheduler_wait(scheduler *scheduler, task *task)
{
    while (!scheduler_wait_a_moment(scheduler, task))
        continue;
}

void scheduler_withdraw(scheduler *scheduler, task *task)
{
    atomic_store(&task->withdrawn, true);
    scheduler_wait(scheduler, task);
}
