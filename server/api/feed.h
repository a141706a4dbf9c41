/* Feeds: what a WebSocket can ask to be kept up to date on. A feed has a topic, which is an address such as
 * "/api/jobs/ID". Whenever that is announced, the feed makes a frame of the latest state. So a slow client skips frames
 * and holds nobody up.
 *
 *     {"watch": ID, "plot": {...}, "gallery": 12}      a job's progress; the plot and first rows are optional
 *     {"preview": {job}, "plot": {...}, "gallery": 12} the same, for a job that lives only as long as the feed
 *     {"follow": "/api/jobs", "query": {...}}          any GET route's answer, as "data"
 *     {"session": ID}                                  a shared session, as "data"; the caller is seen to be there
 *
 * A message may name its "workspace". Every frame checks the caller's access again. */
#pragma once

#include "api/request.h"

typedef struct feed feed;

/* Each kind's own struct begins with this. */
struct feed {
    char *topic;
    /* Runs on a thread. Gives NULL and no error if there is nothing worth sending yet. */
    json_t *(*frame)(feed *feed, request *request, GError **error);
    /* Runs on the event loop, and so must not wait. */
    void (*close)(feed *feed, app *app);
};

feed *feed_open(request *request, const json_t *message, GError **error);
void feed_free(feed *feed, app *app);

/* The kinds, for feed.c's table. Each is given the whole message. */
feed *session_feed_join(request *request, const json_t *message, GError **error);
feed *job_feed_watch(request *request, const json_t *message, GError **error);
feed *job_feed_preview(request *request, const json_t *message, GError **error);
