/* The HTTP server: libmicrohttpd, driven by the event loop. */
#pragma once

#include "http/long_poll.h"
#include "http/origin.h"
#include "ws/sockets.h"

#include <on_demand/microhttpd.h>

typedef struct http_server {
    app *app;
    bridge *bridge;
    sockets *sockets;
    long_polls *long_polls;
    double request_seconds;
    server_origin own_origin;
    struct MHD_Daemon *daemon;
    uv_poll_t readiness;
    uv_timer_t timer;
    uv_timer_t deadline_timer;
    GQueue deadlines;
    size_t body_bytes;     /* of all the requests that are here, or have been let in */
    GQueue waiting_bodies; /* requests that wait for room */
} http_server;

/* Starts listening. The caller has set the first five members. Port 0 takes any free one. */
bool http_server_start(http_server *server, uv_loop_t *loop, const char *address, int port, const char *public_url,
                       GError **error);

/* Lets a suspended connection go on. */
void http_server_resume(http_server *server, struct MHD_Connection *connection);
