/* One named feed of one client. It does one thing at a time, and always the latest: messages and changes that come
 * while it is busy, or while its last frame is unsent, replace those that were waiting. All calls are on the event
 * loop. */
#pragma once

#include "api/feed.h"
#include "loop/bridge.h"

typedef struct channel channel;

typedef struct channel_owner {
    app *app;
    bridge *bridge;
    GHashTable *followers; /* from channel_followers_new, and shared by all owners */
    const char *token;
    /* A frame is ready to be taken. */
    void (*has_frame)(void *context);
    void *context;
} channel_owner;

/* The channels that follow each topic. */
GHashTable *channel_followers_new(void);

/* Has each follower of the topic make a new frame. */
void channel_announce(GHashTable *followers, const char *topic);

channel *channel_new(const channel_owner *owner);

/* Closes the present feed, and opens the one that the message asks for. */
void channel_tune(channel *channel, json_t *message);

/* The next frame's text, for g_free, or NULL. `signed_out` is set if the client's token no longer works. */
char *channel_take_frame(channel *channel, bool *signed_out);

/* The owner is not called again. */
void channel_close(channel *channel);
