#include "execution/scheduler.h"

#include "base/error.h"

#include <math.h>

enum { MOMENT_MILLISECONDS = 25, UNCROWDED_TASKS = 8, DENSE_CROWDING = 16, MOST_CROWDING = 40 };

/* In seconds of work. The lead is bounded so that one endless sample does not hold up its person's next preview. */
static const double HEAD_START = 0.1, MOST_LEAD = 0.25, MOST_CREDIT = 0.05;

/* Of the workers' time. In a crowd they also get what refining gives up. */
static const double STORED_JOBS_SHARE = 0.45, STORED_JOBS_SHARE_IN_CROWD = 0.2;

/* Ordinary use never waits: this much debt is let stand, and it lapses at this share of a core. */
static const double DEBT_ALLOWED = 0.1, DEBT_LAPSE = 0.05, INSTALMENT = 0.008;

/* A thread and its idle slot do not begin and end together, so it pays for the time that it takes from others too. */
static const double INSTALMENT_WORTH = 0.7;

/* Someone whose last work is older than this no longer wants the machine. */
static const double ACTIVE_SECONDS = 0.1;

typedef enum lane { LANE_URGENT, LANE_PREVIEW, LANE_STORED, LANES } lane;

typedef struct account {
    double share; /* seconds of work, on the scheduler's clock */
    double debt, debt_at;
} account;

typedef struct activity {
    gint64 person;
    double at;
} activity;

struct scheduler {
    time_meter *meter;
    void *context;
    executor *workers;
    atomic_int helper_slots, crowding;

    GMutex lock; /* guards the rest, and the scheduler's own fields of tasks and executors */
    executor *helper;
    GQueue queued[LANES];    /* of task */
    GQueue running;          /* those on this machine's cores */
    GHashTable *accounts;    /* person -> account */
    double clock;            /* the share of the last person served: someone who comes back starts level with it */
    double stored_credit;    /* how far stored jobs are behind their share */
    gint64 urgent_at;        /* when urgent work was last taken */
    activity last_active[2]; /* two different people, the later first */
};

scheduler *scheduler_new(time_meter *meter, void *context)
{
    scheduler *created = g_new(scheduler, 1);
    *created = (scheduler){meter, context, .accounts = g_hash_table_new(NULL, NULL)};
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

int scheduler_crowding(const scheduler *scheduler)
{
    return CLAMP(scheduler->crowding, 1, MOST_CROWDING);
}

static account *account_of(const scheduler *scheduler, gint64 person)
{
    account *found = g_hash_table_lookup(scheduler->accounts, GSIZE_TO_POINTER(person));
    if (!found)
        g_hash_table_insert(scheduler->accounts, GSIZE_TO_POINTER(person), found = g_new0(account, 1));
    return found;
}

/* In a crowd the clock hardly moves, so a lead that outweighed the head start would hold up urgent work for minutes. */
static double served(const scheduler *scheduler, const task *task)
{
    double most_lead = scheduler->crowding > 1 ? HEAD_START / 2 : MOST_LEAD;
    return CLAMP(task->account->share, scheduler->clock, scheduler->clock + most_lead);
}

static lane lane_of(const task *task)
{
    if (task->requester.urgent)
        return LANE_URGENT;
    return task->requester.is_stored_job ? LANE_STORED : LANE_PREVIEW;
}

/* The lowest goes first. */
static double rank_of(const scheduler *scheduler, const task *task)
{
    return served(scheduler, task) - (task->requester.urgent ? HEAD_START : 0);
}

/* Gives whether someone else wants the machine too. */
static bool note_activity(scheduler *scheduler, gint64 person)
{
    activity *last = scheduler->last_active;
    if (last[0].person != person)
        last[1] = last[0];
    last[0] = (activity){person, (double)g_get_monotonic_time() / G_TIME_SPAN_SECOND};
    return last[0].at - last[1].at < ACTIVE_SECONDS;
}

static void charge_task(const task *task, double seconds)
{
    scheduler *scheduler = task->executor->scheduler;
    gint64 person = task->requester.person;
    g_mutex_lock(&scheduler->lock);
    task->account->share = fmin(served(scheduler, task) + seconds, scheduler->clock + MOST_LEAD);
    if (task->executor->slots > 0) {
        double share = scheduler->crowding > 1 ? STORED_JOBS_SHARE_IN_CROWD : STORED_JOBS_SHARE;
        double credit = scheduler->stored_credit + seconds * (share - (lane_of(task) == LANE_STORED));
        scheduler->stored_credit = CLAMP(credit, -MOST_CREDIT, MOST_CREDIT);
        note_activity(scheduler, person);
    }
    g_mutex_unlock(&scheduler->lock);
    if (scheduler->meter && task->idle_seconds == 0)
        scheduler->meter(person, seconds, scheduler->context);
}

void scheduler_charge(scheduler *scheduler, gint64 person, double seconds, bool is_debt)
{
    g_mutex_lock(&scheduler->lock);
    account *own = account_of(scheduler, person);
    bool is_contended = note_activity(scheduler, person);
    double now = scheduler->last_active[0].at;
    own->debt = fmax(0, own->debt - DEBT_LAPSE * (now - own->debt_at)) + (is_debt ? seconds : 0);
    own->debt = is_contended ? own->debt : fmin(own->debt, DEBT_ALLOWED);
    own->debt_at = now;
    g_mutex_unlock(&scheduler->lock);
    if (scheduler->meter)
        scheduler->meter(person, seconds, scheduler->context);
}

static bool is_in_debt(scheduler *scheduler, gint64 person, bool is_beginning)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    return account_of(scheduler, person)->debt > (is_beginning ? 2 * DEBT_ALLOWED : DEBT_ALLOWED);
}

/* The thread goes on as soon as the slot is idle, so that it has that core. The task is then the scheduler's to free.
 */
void scheduler_settle(scheduler *scheduler, gint64 person, bool is_beginning)
{
    while (is_in_debt(scheduler, person, is_beginning)) {
        task *instalment = g_atomic_rc_box_new0(task);
        *instalment = (task){{person, .urgent = true}, .idle_seconds = INSTALMENT};
        scheduler_submit(scheduler->workers, g_atomic_rc_box_acquire(instalment));
        g_mutex_lock(&scheduler->lock);
        while (!instalment->was_taken)
            g_cond_wait(&instalment->changed, &scheduler->lock);
        g_mutex_unlock(&scheduler->lock);
        g_atomic_rc_box_release(instalment);
    }
}

/* A person's urgent work gets one place beside their own that has overstayed. */
static bool has_room_for(const executor *executor, const requester *requester)
{
    int occupied = 0;
    int own = 0;
    for (const GList *each = executor->scheduler->running.head; each; each = each->next) {
        const task *other = each->data;
        bool is_own = other->requester.person == requester->person;
        own += is_own;
        occupied += !other->overstayed || (is_own && other->requester.urgent >= requester->urgent);
    }
    return executor->slots == 0 || (occupied < executor->slots && own <= executor->slots);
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
    for (lane lane = 0; lane < LANES && !is_full(executor); lane++)
        for (const GList *each = executor->scheduler->queued[lane].head; each; each = each->next)
            if (may_take(executor, each->data))
                return true;
    return false;
}

/* Nobody's share is below the clock, so the search ends at one that is level with it. */
static GList *least_served_in(const GQueue *queue, const executor *executor)
{
    GList *best = NULL;
    double least = INFINITY;
    for (GList *each = queue->head; each && least > executor->scheduler->clock; each = each->next) {
        double share = served(executor->scheduler, each->data);
        if (share < least && may_take(executor, each->data)) {
            best = each;
            least = share;
        }
    }
    return best;
}

/* While a dense crowd keeps asking, refining its previews would cost the daemon the time that their first rows need. */
static bool should_put_off_refining(const executor *executor)
{
    const scheduler *scheduler = executor->scheduler;
    return scheduler->crowding > DENSE_CROWDING &&
           g_get_monotonic_time() - scheduler->urgent_at < MOMENT_MILLISECONDS * G_TIME_SPAN_MILLISECOND &&
           least_served_in(&scheduler->queued[LANE_STORED], executor);
}

static GList *choose(const executor *executor)
{
    const scheduler *scheduler = executor->scheduler;
    if (is_full(executor))
        return NULL;
    GList *best = scheduler->stored_credit > 0 ? least_served_in(&scheduler->queued[LANE_STORED], executor) : NULL;
    double lowest = best ? -INFINITY : INFINITY;
    for (lane lane = 0; lane < LANES && lowest > scheduler->clock; lane++) {
        if (lane == LANE_PREVIEW && should_put_off_refining(executor))
            continue;
        GList *first = least_served_in(&scheduler->queued[lane], executor);
        if (first && rank_of(scheduler, first->data) < lowest) {
            best = first;
            lowest = rank_of(scheduler, first->data);
        }
    }
    return best;
}

static GQueue *queue_of(scheduler *scheduler, const task *task)
{
    return &scheduler->queued[lane_of(task)];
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
    bool is_out_of_turn = lane_of(taken) == LANE_STORED && scheduler->stored_credit > 0;
    g_queue_delete_link(queue_of(scheduler, taken), chosen);
    taken->executor = executor;
    taken->was_taken = true;
    scheduler->urgent_at = taken->requester.urgent ? g_get_monotonic_time() : scheduler->urgent_at;
    taken->account->debt -= taken->idle_seconds * INSTALMENT_WORTH;
    if (taken->idle_seconds > 0)
        g_cond_signal(&taken->changed);
    scheduler->crowding = (int)(scheduler->queued[LANE_PREVIEW].length + scheduler->queued[LANE_URGENT].length) /
                          (UNCROWDED_TASKS * scheduler->workers->slots);
    if (executor->slots > 0) {
        g_queue_push_tail(&scheduler->running, taken);
        scheduler->clock = is_out_of_turn ? scheduler->clock : fmax(scheduler->clock, rank_of(scheduler, taken));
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
    if (task->idle_seconds > 0)
        g_atomic_rc_box_release(task);
}

void scheduler_finish(task *task, double seconds)
{
    scheduler *scheduler = task->executor->scheduler;
    charge_task(task, seconds);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&scheduler->lock);
    g_queue_remove(&scheduler->running, task);
    end(task);
}

/* Someone is already waiting for it, and for it before those that they submitted later. */
void scheduler_hand_on(task *task, executor *next, double seconds)
{
    charge_task(task, seconds);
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
    task->account = account_of(scheduler, task->requester.person);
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
    int slowing = CLAMP(task->moments, 1, scheduler_crowding(scheduler));
    task->moments++;
    if (!task->finished)
        g_cond_wait_until(&task->changed, &scheduler->lock,
                          g_get_monotonic_time() + slowing * MOMENT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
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
