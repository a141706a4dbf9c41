#include "http/listener.h"

#include "base/error.h"
#include "base/memory_file.h"

#include <errno.h>
#include <uv.h>

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

bool listener_open(listener *listener, const char *address, int port, GError **error)
{
    socket_address place = {0};
    bool is_v4 = uv_ip4_addr(g_str_equal(address, "localhost") ? "127.0.0.1" : address, port, &place.v4) == 0;
    if (!is_v4 && uv_ip6_addr(address, port, &place.v6) != 0)
        return fail(error, ERROR_USAGE, "--listen takes an address such as 127.0.0.1 or 0.0.0.0, not \"%s\".", address);
    socklen_t size = is_v4 ? sizeof place.v4 : sizeof place.v6;
    g_auto(descriptor) opened = socket(place.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (opened < 0 || setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(opened, &place.any, size) != 0 || listen(opened, SOMAXCONN) != 0 ||
        getsockname(opened, &place.any, &size) != 0)
        return fail(error, ERROR_INPUT, "Cannot listen on %s, port %d: %s.%s", address, port, g_strerror(errno),
                    errno == EADDRINUSE ? " Choose another with --port." : "");
    listener->socket = g_steal_fd(&opened);
    listener->port = ntohs(is_v4 ? place.v4.sin_port : place.v6.sin6_port);
    return true;
}
