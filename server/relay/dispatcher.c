#include "relay/dispatcher.h"

#include "execution/loaded_source.h"
#include "relay/link.h"

#include <string.h>

/* One task more than it can run is kept waiting for each of a machine's slots, to hide the time on the wire. */
enum { TASKS_A_SLOT = 2, MOST_SLOTS = 512, MOST_LISTED_NUMBERS = 20000 };

typedef struct machine {
    int slots;
    gint64 last_heard;
} machine;

typedef struct nats_dispatcher {
    executor executor;
    nats_link link;
    atomic_bool is_failing;
    GMutex lock;
    GHashTable *machines;
    int senders, slots;
} nats_dispatcher;

static bool fits_in_a_message(const task *task)
{
    const batch *batch = task->table->batch;
    return task->table->rows * batch->metrics->len * sizeof(double) < LINK_MESSAGE_BYTES &&
           batch->points->len + (batch->seeds.numbers ? batch->seeds.numbers->len : 0) < MOST_LISTED_NUMBERS;
}

/* Whatever someone is waiting to see stays here, as does all that is not plain numbers. */
static bool can_help_with(const task *task)
{
    return task->table && !task->requester.urgent && !task->fresh && !task->pictures && !task->given &&
           task->state_policy == STATE_RESTORED && !task->pace && !task->is_suspect && fits_in_a_message(task);
}

static const executor_methods METHODS = {.can_help_with = can_help_with};

static bool publish(nats_dispatcher *dispatcher, const task *task, const char *reply)
{
    json_auto_t *order = json_pack("{s:s, s:s, s:s, s:o, s:I, s:I, s:f}", "reply", reply, "maker",
                                   task->source->maker.text, "source", task->source->files->hash.text, "batch",
                                   batch_to_json(task->table->batch), "first_row", (json_int_t)task->table->first_row,
                                   "rows", (json_int_t)task->table->rows, "timeout", task->requester.timeout);
    g_autofree char *text = json_to_text(order);
    natsStatus status = js_Publish(NULL, dispatcher->link.jetstream, dispatcher->link.work_subject, text,
                                   (int)strlen(text), NULL, NULL);
    bool was_failing = atomic_exchange(&dispatcher->is_failing, status != NATS_OK);
    if (status == NATS_OK)
        return true;
    if (!was_failing)
        g_message("NATS takes no tasks, so they are done on this machine: %s.", natsStatus_GetText(status));
    link_make_queue(&dispatcher->link);
    return false;
}

static bool take_result(task *task, natsMsg *message)
{
    json_auto_t *result = link_read(message);
    size_t size = task->table->rows * task->table->batch->metrics->len * sizeof(double);
    size_t length = (size_t)natsMsg_GetDataLength(message);
    if (!json_object_get(result, "notes") || length != strnlen(natsMsg_GetData(message), length) + 1 + size)
        return false;
    memcpy(task->table->metrics, natsMsg_GetData(message) + length - size, size);
    table_notes_from_json(task->table, json_object_get(result, "notes"));
    task->seconds = json_get_number(result, "seconds", 0);
    return true;
}

/* The wait outlasts JetStream's own, so that a task whose worker died goes to another worker first. */
static bool send_task(nats_dispatcher *dispatcher, task *task)
{
    g_autofree char *name = random_name(ID_BYTES);
    g_autofree char *reply = g_strconcat("rangefinder.result.", name, NULL);
    g_autoptr(natsSubscription) answers = NULL;
    if (natsConnection_Status(dispatcher->link.connection) != NATS_CONN_STATUS_CONNECTED ||
        natsConnection_SubscribeSync(&answers, dispatcher->link.connection, reply) != NATS_OK ||
        !publish(dispatcher, task, reply))
        return false;
    for (int silence = 0; silence < LINK_PATIENCE_MILLISECONDS * 3 / 2 && !task_is_unwanted(task);) {
        g_autoptr(natsMsg) message = NULL;
        natsSubscription_NextMsg(&message, answers, LINK_BEAT_MILLISECONDS / 10);
        silence = message ? 0 : silence + LINK_BEAT_MILLISECONDS / 10;
        if (message && natsMsg_GetDataLength(message) > 0)
            return take_result(task, message);
    }
    return false;
}

static gboolean is_silent(void *name, void *heard, void *unused)
{
    return g_get_monotonic_time() - ((machine *)heard)->last_heard >
           LINK_PATIENCE_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
}

static void add_slots(void *name, void *heard, void *total)
{
    *(int *)total += ((machine *)heard)->slots;
}

/* With the lock held. */
static void count_slots(nats_dispatcher *dispatcher)
{
    int slots = 0;
    g_hash_table_foreach_remove(dispatcher->machines, is_silent, NULL);
    g_hash_table_foreach(dispatcher->machines, add_slots, &slots);
    slots = MIN(slots, MOST_SLOTS);
    if (slots != dispatcher->slots)
        g_message("Other machines now lend %d workers.", slots);
    dispatcher->slots = slots;
    scheduler_set_helper(dispatcher->executor.scheduler, &dispatcher->executor, slots);
}

static bool is_still_needed(nats_dispatcher *dispatcher)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&dispatcher->lock);
    count_slots(dispatcher);
    bool is_needed = dispatcher->senders <= dispatcher->slots * TASKS_A_SLOT;
    dispatcher->senders -= !is_needed;
    return is_needed;
}

static void *send_tasks(void *context)
{
    nats_dispatcher *dispatcher = context;
    while (is_still_needed(dispatcher)) {
        task *task = scheduler_take(&dispatcher->executor, LINK_BEAT_MILLISECONDS / 1000.0);
        if (!task)
            continue;
        task->is_suspect = !send_task(dispatcher, task);
        if (task->is_suspect)
            scheduler_hand_on(task, scheduler_workers(dispatcher->executor.scheduler), 0);
        else
            scheduler_finish(task, task->seconds);
    }
    return NULL;
}

static void on_heartbeat(natsConnection *connection, natsSubscription *subscription, natsMsg *message, void *context)
{
    nats_dispatcher *dispatcher = context;
    json_auto_t *beat = link_read(message);
    natsMsg_Destroy(message);
    machine heard = {(int)CLAMP(json_get_integer(beat, "slots", 0), 0, MOST_SLOTS), g_get_monotonic_time()};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&dispatcher->lock);
    g_hash_table_insert(dispatcher->machines, g_strdup(json_get_text(beat, "machine", "")),
                        g_memdup2(&heard, sizeof heard));
    count_slots(dispatcher);
    for (; dispatcher->senders < dispatcher->slots * TASKS_A_SLOT; dispatcher->senders++)
        g_thread_unref(g_thread_new("dispatch", send_tasks, dispatcher));
}

/* The last piece is the first that is not full. */
static void on_source_wanted(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                             void *context)
{
    g_autoptr(natsMsg) request = message;
    g_autoptr(bundle) files = loaded_source_files(natsMsg_GetSubject(request) + strlen(LINK_SOURCE_SUBJECT));
    json_auto_t *wanted = link_read(request);
    if (!files || !natsMsg_GetReply(request))
        return;
    gsize size;
    const char *packed = g_bytes_get_data(files->packed, &size);
    size_t offset = MIN((size_t)json_get_integer(wanted, "offset", 0), size);
    natsConnection_Publish(connection, natsMsg_GetReply(request), packed + offset,
                           (int)MIN(size - offset, LINK_MESSAGE_BYTES));
}

bool nats_dispatcher_start(scheduler *scheduler, const char *url, GError **error)
{
    static nats_dispatcher only;
    static natsSubscription *heartbeats;
    static natsSubscription *sources;
    only.executor = (executor){&METHODS, scheduler};
    only.machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!link_open(&only.link, url, true, error))
        return false;
    natsConnection_Subscribe(&heartbeats, only.link.connection, only.link.alive_subject, on_heartbeat, &only);
    natsConnection_Subscribe(&sources, only.link.connection, LINK_SOURCE_SUBJECT "*", on_source_wanted, &only);
    return true;
}
