/* The WebSocket server. Each message opens a feed (api/feed.h) under the name in its "as", and closes the feed that had
 * that name; {"stop": NAME} only closes. Frames carry the "as" and the "tag" of the message that asked for them. */
#pragma once

#include "api/request.h"
#include "loop/bridge.h"

typedef struct sockets sockets;

/* It lasts as long as the program. */
sockets *sockets_new(uv_loop_t *loop, bridge *bridge, app *app, GError **error);

/* Takes over a connection whose token has been checked. `handshake` is the request that asked for the upgrade. */
void sockets_adopt(sockets *sockets, int connection, const char *handshake, const request *admitted);

/* From any thread: feeds with this topic make a new frame. */
void sockets_announce(const char *topic, void *context);
