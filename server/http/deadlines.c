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
    const door *door = timer->data;
    gint64 now = g_get_monotonic_time();
    for (const GList *each = door->deadlines.head; each; each = each->next)
        if (now > ((deadline *)each->data)->ends)
            shutdown(((deadline *)each->data)->socket, SHUT_RDWR);
}

void deadlines_start(door *door, uv_loop_t *loop)
{
    uv_timer_init(loop, &door->deadline_timer);
    door->deadline_timer.data = door;
    uv_timer_start(&door->deadline_timer, cut_off_the_late, CHECK_MILLISECONDS, CHECK_MILLISECONDS);
}

void deadlines_notice(void *door, struct MHD_Connection *connection, void **state,
                      enum MHD_ConnectionNotificationCode code)
{
    GQueue *all = &((struct door *)door)->deadlines;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        g_queue_unlink(all, &((deadline *)*state)->link);
        g_free(*state);
        return;
    }
    deadline *added = *state = g_new0(deadline, 1);
    added->link.data = added;
    added->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    g_queue_push_tail_link(all, &added->link);
    deadline_await_request(door, connection);
}

void deadline_await_request(const door *door, struct MHD_Connection *connection)
{
    deadline_of(connection)->ends = g_get_monotonic_time() + (gint64)(door->request_seconds * G_TIME_SPAN_SECOND);
}

void deadline_extend(struct MHD_Connection *connection, size_t bytes_received)
{
    deadline_of(connection)->ends += (gint64)bytes_received * G_TIME_SPAN_SECOND / SLOWEST_BYTES_A_SECOND;
}

void deadline_lift(struct MHD_Connection *connection)
{
    deadline_of(connection)->ends = G_MAXINT64;
}
