/* Where the server lives, and so which requests can be meant for it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct server_origin {
    char *link;        /* what people open; it ends with a slash */
    GUri *public_url;  /* NULL unless one was given */
    char *cookie_name; /* browsers share cookies between ports, so it holds the port */
} server_origin;

bool server_origin_init(server_origin *own_origin, const char *address, int port, const char *public_url,
                        GError **error);

/* Refuses a request that another site's page has had a browser send: by a name that was pointed at this machine (the
 * Host header), or from that page itself (the Origin header). Either header may be NULL. */
bool server_origin_check(const server_origin *own_origin, const char *host, const char *origin, GError **error);

/* The value of a Set-Cookie header. An empty token removes the cookie. */
char *server_origin_cookie(const server_origin *own_origin, const char *token);
