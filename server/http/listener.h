/* The listening socket. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct listener {
    int socket;
    int port;
} listener;

/* Port 0 takes any free one. */
bool listener_open(listener *listener, const char *address, int port, GError **error);
