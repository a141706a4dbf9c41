#include "http/deadlines.h"

enum { SLOWEST_BYTES_A_SECOND = 8 << 10, CHECK_MILLISECONDS = 500 };

typedef struct deadline {
    GList link;
    int socket;
    gint64 ends;
} deadline;

static deadline *deadline_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* libmicrohttpd then sees the connection end, and clears up as it would for any other. */
static void cut_off_the_late(uv_timer_t *timer)
{
    const http_server *server = timer->data;
    gint64 now = g_get_monotonic_time();
    for (const GList *each = server->deadlines.head; each; each = each->next)
        if (now > ((deadline *)each->data)->ends)
            shutdown(((deadline *)each->data)->socket, SHUT_RDWR);
}

void deadlines_start(http_server *server, uv_loop_t *loop)
{
    uv_timer_init(loop, &server->deadline_timer);
    server->deadline_timer.data = server;
    uv_timer_start(&server->deadline_timer, cut_off_the_late, CHECK_MILLISECONDS, CHECK_MILLISECONDS);
}

void deadlines_notice(void *server, struct MHD_Connection *connection, void **state,
                      enum MHD_ConnectionNotificationCode code)
{
    GQueue *all = &((struct http_server *)server)->deadlines;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        g_queue_unlink(all, &((deadline *)*state)->link);
        g_free(*state);
        return;
    }
    deadline *added = *state = g_new0(deadline, 1);
    added->link.data = added;
    added->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    g_queue_push_tail_link(all, &added->link);
    deadline_await_request(server, connection);
}

void deadline_await_request(const http_server *server, struct MHD_Connection *connection)
{
    deadline_of(connection)->ends = g_get_monotonic_time() + (gint64)(server->request_seconds * G_TIME_SPAN_SECOND);
}

void deadline_extend(struct MHD_Connection *connection, size_t bytes_received)
{
    deadline_of(connection)->ends += (gint64)bytes_received * G_TIME_SPAN_SECOND / SLOWEST_BYTES_A_SECOND;
}

void deadline_lift(struct MHD_Connection *connection)
{
    deadline_of(connection)->ends = G_MAXINT64;
}
