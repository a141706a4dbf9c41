#include "relay/worker.h"

#include "base/error.h"
#include "execution/loaded_source.h"
#include "relay/link.h"
#include "workers/pool.h"
#include "workers/spawn.h"
#include "workers/worker_task.h"

#include <string.h>

enum { NANOSECONDS_A_MILLISECOND = 1000000 };

typedef struct nats_worker {
    nats_link link;
    scheduler *scheduler;
    GMutex lock;
    GHashTable *under_way; /* natsMsg -> its task's reply subject */
} nats_worker;

static bundle *fetch_source(const nats_worker *worker, const char *hash, GError **error)
{
    g_autofree char *subject = g_strconcat(LINK_SOURCE_SUBJECT, hash, NULL);
    g_autoptr(GByteArray) packed = g_byte_array_new();
    for (int size = LINK_MESSAGE_BYTES; size == LINK_MESSAGE_BYTES;) {
        g_autofree char *request = g_strdup_printf("{\"offset\": %u}", packed->len);
        g_autoptr(natsMsg) piece = NULL;
        if (natsConnection_RequestString(&piece, worker->link.connection, subject, request,
                                         LINK_PATIENCE_MILLISECONDS) != NATS_OK)
            return fail_null(error, ERROR_NOT_FOUND, "No server has the source.");
        size = natsMsg_GetDataLength(piece);
        g_byte_array_append(packed, (const guint8 *)natsMsg_GetData(piece), (guint)size);
    }
    if (!g_str_equal(digest_of(packed->data, packed->len).text, hash))
        return fail_null(error, ERROR_INPUT, "The source came damaged.");
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(g_steal_pointer(&packed));
    return bundle_unpack(bytes, true);
}

static table *measure(const nats_worker *worker, const json_t *order, double *seconds, GError **error)
{
    const char *hash = json_get_text(order, "source", "");
    g_autoptr(bundle) files = loaded_source_files(hash);
    if (!files)
        files = fetch_source(worker, hash, error);
    requester requester = {.timeout = json_get_number(order, "timeout", 0)};
    g_autoptr(loaded_source) source = files ? loaded_source_open(worker->scheduler, files, &requester, error) : NULL;
    g_autoptr(batch) rule = source ? batch_from_json(source->about, json_object_get(order, "batch"), error) : NULL;
    if (!rule)
        return NULL;
    if (!g_str_equal(source->maker.text, json_get_text(order, "maker", "")))
        return fail_null(error, ERROR_CONFLICT,
                         "This machine has other versions of the compiler or libraries than the server. `rangefinder "
                         "describe --json` lists them.");
    size_t rows = (size_t)json_get_integer(order, "rows", 0);
    if (rows > worker_task_capacity(rule))
        return fail_null(error, ERROR_TOO_LARGE, "The task has too many rows.");
    g_autoptr(table) made = table_new(rule, (size_t)json_get_integer(order, "first_row", 0), rows);
    task work = {.requester = requester, .table = made};
    loaded_source_run(source, &work);
    *seconds = work.seconds;
    if (work.error)
        g_propagate_error(error, work.error);
    return work.error ? NULL : g_steal_pointer(&made);
}

static GString *result_of(const nats_worker *worker, const json_t *order)
{
    g_autoptr(GError) error = NULL;
    double seconds = 0;
    g_autoptr(table) made = measure(worker, order, &seconds, &error);
    if (made) {
        json_auto_t *header = json_pack("{s:f, s:o}", "seconds", seconds, "notes", table_notes_to_json(made));
        g_autofree char *text = json_to_text(header);
        g_autoptr(GString) result = g_string_new_len(text, (gssize)strlen(text) + 1);
        g_string_append_len(result, (const char *)made->metrics,
                            (gssize)(made->rows * made->batch->metrics->len * sizeof(double)));
        if (result->len <= LINK_MESSAGE_BYTES)
            return g_steal_pointer(&result);
    }
    g_message("A task was handed back: %s", error ? error->message : "its result is too large to send.");
    return g_string_new("{\"error\": true}");
}

static void do_task(nats_worker *worker, natsMsg *message)
{
    json_auto_t *order = link_read(message);
    const char *reply = json_get_text(order, "reply", "");
    g_mutex_lock(&worker->lock);
    g_hash_table_insert(worker->under_way, message, (char *)reply);
    g_mutex_unlock(&worker->lock);

    g_autoptr(GString) result = result_of(worker, order);
    natsConnection_Publish(worker->link.connection, reply, result->str, (int)result->len);

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&worker->lock);
    g_hash_table_remove(worker->under_way, message);
    natsMsg_Ack(message, NULL);
}

static natsSubscription *subscribe(const nats_worker *worker)
{
    /* The consumer is made by hand, or the first subscription to end would delete it for everyone. */
    jsConsumerConfig consumer;
    jsConsumerConfig_Init(&consumer);
    consumer.Durable = engine_version();
    consumer.FilterSubject = worker->link.work_subject;
    consumer.AckPolicy = js_AckExplicit;
    consumer.AckWait = (int64_t)LINK_PATIENCE_MILLISECONDS * NANOSECONDS_A_MILLISECOND;
    natsSubscription *queue = NULL;
    if (link_make_queue(&worker->link) &&
        js_AddConsumer(NULL, worker->link.jetstream, LINK_STREAM, &consumer, NULL, NULL) == NATS_OK)
        js_PullSubscribe(&queue, worker->link.jetstream, worker->link.work_subject, engine_version(), NULL, NULL, NULL);
    return queue;
}

/* An empty queue and one that was lost look alike, so after any fetch that brings nothing the queue is made anew. */
static void *take_tasks(void *context)
{
    nats_worker *worker = context;
    for (;;) {
        g_autoptr(natsSubscription) queue = subscribe(worker);
        if (!queue)
            g_usleep(LINK_BEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
        for (natsMsgList taken = {0};
             queue && natsSubscription_Fetch(&taken, queue, 1, LINK_PATIENCE_MILLISECONDS / 2, NULL) == NATS_OK;
             natsMsgList_Destroy(&taken))
            for (int i = 0; i < taken.Count; i++)
                do_task(worker, taken.Msgs[i]);
    }
    return NULL;
}

static void say_still_working(void *message, void *reply, void *connection)
{
    natsMsg_InProgress(message, NULL);
    natsConnection_Publish(connection, reply, NULL, 0);
}

static void *beat(void *context)
{
    nats_worker *worker = context;
    g_autofree char *machine = random_name(ID_BYTES);
    g_autofree char *heartbeat =
        g_strdup_printf("{\"machine\": \"%s\", \"slots\": %d}", machine, scheduler_slots(worker->scheduler));
    for (;; g_usleep(LINK_BEAT_MILLISECONDS * G_TIME_SPAN_MILLISECOND)) {
        natsConnection_PublishString(worker->link.connection, worker->link.alive_subject, heartbeat);
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&worker->lock);
        g_hash_table_foreach(worker->under_way, say_still_working, worker->link.connection);
    }
    return NULL;
}

bool nats_worker_start(const char *url, int slots, GError **error)
{
    static nats_worker only;
    only.scheduler = scheduler_new(NULL, NULL);
    pool_start(only.scheduler, slots, 0);
    only.under_way = g_hash_table_new(NULL, NULL);
    if (!link_open(&only.link, url, false, error))
        return false;
    /* Two a slot, so that one task is on the wire while another runs. */
    for (int i = 0; i < 2 * slots; i++)
        g_thread_unref(g_thread_new("relay", take_tasks, &only));
    g_thread_unref(g_thread_new("heartbeat", beat, &only));
    return true;
}
