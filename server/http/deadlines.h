/* libmicrohttpd only notices a connection that is silent, so one that sends a byte now and then could stay for ever.
 * Here each request has a time by which it must have arrived, which a body extends as it comes at a fair rate. */
#pragma once

#include "http/server.h"

void deadlines_start(http_server *server, uv_loop_t *loop);

/* libmicrohttpd's MHD_OPTION_NOTIFY_CONNECTION callback. */
void deadlines_notice(void *server, struct MHD_Connection *connection, void **state,
                      enum MHD_ConnectionNotificationCode code);

void deadline_await_request(const http_server *server, struct MHD_Connection *connection);
void deadline_extend(struct MHD_Connection *connection, size_t bytes_received);

/* The request is here, and the time is now the server's own. */
void deadline_lift(struct MHD_Connection *connection);
