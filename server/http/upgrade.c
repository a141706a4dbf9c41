#include "http/upgrade.h"

#include "base/error.h"
#include "base/memory_file.h"

#include <fcntl.h>
#include <unistd.h>

/* Only these headers are passed on: a large cookie would overflow libwebsockets' buffer. */
char *upgrade_handshake(struct MHD_Connection *connection, GError **error)
{
    const char *upgrade = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_UPGRADE);
    const char *key = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Sec-WebSocket-Key");
    if (!upgrade || g_ascii_strcasecmp(upgrade, "websocket") != 0 || !key ||
        !g_regex_match_simple("^[A-Za-z0-9+/]{22}==$", key, G_REGEX_RAW, 0))
        return fail_null(error, ERROR_USAGE,
                         "/ws is a WebSocket. A proxy must pass on the Upgrade and Connection headers.");
    return g_strdup_printf("GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                           "Sec-WebSocket-Key: %s\r\nSec-WebSocket-Version: 13\r\n\r\n",
                           key);
}

void upgrade_hand_over(http_server *server, struct MHD_Connection *connection, const char *handshake,
                       const request *admitted)
{
    int original = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    g_auto(descriptor) duplicate = fcntl(original, F_DUPFD_CLOEXEC, 0);
    g_auto(descriptor) dummy = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (duplicate >= 0 && dummy >= 0 && dup3(dummy, original, O_CLOEXEC) >= 0)
        sockets_adopt(server->sockets, g_steal_fd(&duplicate), handshake, admitted);
}
