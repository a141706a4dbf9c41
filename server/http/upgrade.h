/* Handing a connection from libmicrohttpd to libwebsockets, so that both live on one port.
 *
 * libmicrohttpd's own upgrade would send a second 101 response, and closing its connection would shut the socket down.
 * So the descriptor is duplicated for libwebsockets, and a dummy is put in its place for libmicrohttpd to close. */
#pragma once

#include "http/server.h"

/* The request as libwebsockets needs to see it, for g_free; or NULL if it is not a WebSocket handshake. */
char *upgrade_handshake(struct MHD_Connection *connection, GError **error);

/* The connection must be suspended. Once it is resumed, its handler must give MHD_NO. */
void upgrade_hand_over(http_server *server, struct MHD_Connection *connection, const char *handshake,
                       const request *admitted);
