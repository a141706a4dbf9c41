/* The HTTP door: libmicrohttpd, driven by the event loop. */
#pragma once

#include "http/site.h"
#include "ws/sockets.h"

#include <microhttpd.h>

typedef struct door {
    app *app;
    bridge *bridge;
    sockets *sockets;
    double request_seconds;
    site site;
    struct MHD_Daemon *daemon;
    uv_poll_t readiness;
    uv_timer_t timer;
    uv_timer_t deadline_timer;
    GQueue deadlines;
    size_t body_bytes; /* of all the requests that are here */
} door;

/* Starts listening. The caller has set the first four members. Port 0 takes any free one. */
bool door_open(door *door, uv_loop_t *loop, const char *address, int port, const char *public_url, GError **error);

/* Lets a suspended connection go on. */
void door_resume(door *door, struct MHD_Connection *connection);
