#include "http/server.h"

#include "base/error.h"
#include "http/deadlines.h"
#include "http/exchange.h"
#include "http/listener.h"

enum { MOST_CONNECTIONS = 16384, IDLE_SECONDS = 60, CONNECTION_BYTES = 128 << 10 };

static void run(http_server *server);

static void on_timer(uv_timer_t *timer)
{
    run(timer->data);
}

static void on_ready(uv_poll_t *readiness, int status, int events)
{
    run(readiness->data);
}

static void run(http_server *server)
{
    uv_timer_stop(&server->timer);
    MHD_run(server->daemon);
    /* A connection that was resumed during the run has set the timer already. */
    MHD_UNSIGNED_LONG_LONG milliseconds;
    if (!uv_is_active((uv_handle_t *)&server->timer) && MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES)
        uv_timer_start(&server->timer, on_timer, milliseconds, 0);
}

void http_server_resume(http_server *server, struct MHD_Connection *connection)
{
    MHD_resume_connection(connection);
    uv_timer_start(&server->timer, on_timer, 0, 0);
}

bool http_server_start(http_server *server, uv_loop_t *loop, const char *address, int port, const char *public_url,
                       GError **error)
{
    listener listener;
    if (!listener_open(&listener, address, port, error) ||
        !server_origin_init(&server->own_origin, address, listener.port, public_url, error))
        return false;
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, exchange_advance, server,
                         MHD_OPTION_LISTEN_SOCKET, listener.socket, MHD_OPTION_NOTIFY_COMPLETED, exchange_end, NULL,
                         MHD_OPTION_NOTIFY_CONNECTION, deadlines_notice, server, MHD_OPTION_CONNECTION_LIMIT,
                         (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                         MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_END);
    if (!server->daemon)
        return fail(error, ERROR_ENVIRONMENT, "libmicrohttpd could not start.");
    server->app->link = server->own_origin.link;
    deadlines_start(server, loop);
    uv_timer_init(loop, &server->timer);
    uv_poll_init(loop, &server->readiness, MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    server->timer.data = server->readiness.data = server;
    uv_poll_start(&server->readiness, UV_READABLE, on_ready);
    return true;
}
