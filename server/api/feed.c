#include "api/feed.h"

#include "api/routes.h"
#include "base/error.h"

typedef struct route_feed {
    feed feed;
    json_t *query;
} route_feed;

static json_t *call_again(feed *feed, request *request, GError **error)
{
    const route *route = route_match("GET", feed->topic, request, error);
    json_t *data = route ? route_call(route, request, ((route_feed *)feed)->query, NULL, error) : NULL;
    if (request->download.next) {
        json_decref(data);
        return fail_null(error, ERROR_USAGE, "A download cannot be followed.");
    }
    return data ? json_pack("{s:o}", "data", data) : NULL;
}

static void close_route_feed(feed *feed, app *app)
{
    json_decref(((route_feed *)feed)->query);
}

static feed *follow(request *request, const json_t *message, GError **error)
{
    route_feed *opened = g_new(route_feed, 1);
    *opened = (route_feed){{g_strdup(json_get_text(message, "follow", "")), call_again, close_route_feed},
                           json_incref(json_object_get(message, "query"))};
    return &opened->feed;
}

/* `role` is needed in the caller's workspace. A feed about someone's object checks that too. */
static const struct {
    const char *key;
    role role;
    feed *(*open)(request *request, const json_t *message, GError **error);
} KINDS[] = {
    {"watch", ROLE_NONE, job_feed_watch},
    {"preview", ROLE_VIEWER, job_feed_preview},
    {"follow", ROLE_NONE, follow},
    {"session", ROLE_NONE, session_feed_join},
};

feed *feed_open(request *request, const json_t *message, GError **error)
{
    if (!request_identify(request, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (json_object_get(message, KINDS[i].key))
            return request_require_role(request, KINDS[i].role, error) ? KINDS[i].open(request, message, error) : NULL;
    return fail_null(error, ERROR_USAGE,
                     "A message needs one of \"watch\", \"preview\", \"follow\", \"session\" or \"stop\".");
}

void feed_free(feed *feed, app *app)
{
    feed->close(feed, app);
    g_free(feed->topic);
    g_free(feed);
}
