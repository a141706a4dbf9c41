#include "relay/link.h"

#include "base/error.h"
#include "workers/spawn.h"

#include <string.h>

/* A task that nobody has taken by then has long since been done by its daemon. */
static const int64_t TASK_LIFE_NANOSECONDS = 60e9;

bool link_make_queue(const nats_link *link)
{
    jsStreamConfig queue;
    jsStreamConfig_Init(&queue);
    queue.Name = LINK_STREAM;
    queue.Subjects = (const char *[]){"rangefinder.work.*"};
    queue.SubjectsLen = 1;
    queue.Retention = js_WorkQueuePolicy;
    queue.Storage = js_MemoryStorage;
    queue.MaxAge = TASK_LIFE_NANOSECONDS;
    return js_AddStream(NULL, link->jetstream, &queue, NULL, NULL) == NATS_OK;
}

static void say_connected(natsConnection *connection, void *context)
{
    g_message("NATS is up.");
}

bool link_open(nats_link *link, const char *url, bool may_wait, GError **error)
{
    natsOptions *options = NULL;
    natsOptions_Create(&options);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, LINK_BEAT_MILLISECONDS);
    natsOptions_SetSendAsap(options, true);
    natsStatus status = natsOptions_SetURL(options, url);
    if (status == NATS_OK)
        status = natsConnection_Connect(&link->connection, options);
    bool is_waiting = may_wait && status == NATS_NO_SERVER;
    if (is_waiting) {
        g_message("NATS is not up. Work is done on this machine until it is.");
        natsOptions_SetRetryOnFailedConnect(options, true, say_connected, NULL);
        status = natsConnection_Connect(&link->connection, options);
    }
    natsOptions_Destroy(options);
    if (status != NATS_OK && status != NATS_NOT_YET_CONNECTED)
        return fail(error, ERROR_INPUT, "Cannot reach NATS: %s.", natsStatus_GetText(status));
    jsOptions patience;
    jsOptions_Init(&patience);
    patience.Wait = LINK_PATIENCE_MILLISECONDS;
    natsConnection_JetStream(&link->jetstream, link->connection, &patience);
    link->work_subject = g_strconcat("rangefinder.work.", engine_version(), NULL);
    link->alive_subject = g_strconcat("rangefinder.alive.", engine_version(), NULL);
    return is_waiting || link_make_queue(link) ||
           fail(error, ERROR_INPUT, "NATS would not make the work queue. Start it with JetStream: nats-server -js");
}

json_t *link_read(natsMsg *message)
{
    const char *data = natsMsg_GetData(message);
    return data ? json_loadb(data, strnlen(data, (size_t)natsMsg_GetDataLength(message)), 0, NULL) : NULL;
}
