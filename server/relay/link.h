/* What the daemon and its workers on other machines share: NATS, and the messages that they send over it.
 *
 *     rangefinder.work.ENGINE     a JetStream work queue of tasks: {reply, source, batch, first_row, rows, timeout}
 *     rangefinder.alive.ENGINE    each machine's heartbeat: {machine, slots}
 *     rangefinder.source.HASH     asks any daemon for a piece of a source, by its offset
 *     a task's `reply`            empty while it is being worked on; then {seconds, notes} or {error}, a NUL, and the
 *                                 metrics
 *
 * ENGINE is the engine's version, so that only the same code ever makes a run's rows. */
#pragma once

#include "base/json.h"

#include <on_demand/nats.h>

/* NATS refuses messages of over 1 MB. */
enum { LINK_MESSAGE_BYTES = 900 << 10, LINK_BEAT_MILLISECONDS = 500, LINK_PATIENCE_MILLISECONDS = 3000 };

#define LINK_STREAM "RANGEFINDER"
#define LINK_SOURCE_SUBJECT "rangefinder.source."

typedef struct nats_link {
    natsConnection *connection;
    jsCtx *jetstream;
    char *work_subject, *alive_subject;
} nats_link;

/* A lost connection comes back by itself. */
/* With `may_wait`, a NATS server that is not up yet is no error, and is joined when it is. */
bool link_open(nats_link *link, const char *url, bool may_wait, GError **error);

/* The queue is kept in memory, and so has to be made again whenever NATS has restarted. */
bool link_make_queue(const nats_link *link);

/* The JSON at the start of a message, or NULL. */
json_t *link_read(natsMsg *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsMsg, natsMsg_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsSubscription, natsSubscription_Destroy)
