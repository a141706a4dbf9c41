#include "http/long_poll.h"

#include <stdatomic.h>

struct long_polls {
    uv_loop_t *loop;
    bridge *bridge;
    GHashTable *open; /* topic -> GQueue of long_poll */
    atomic_int count;
};

struct long_poll {
    uv_timer_t timer; /* it runs while the request is parked */
    GList link;
    long_polls *polls;
    char *topic;
    bool has_news;
    bridge_function *try_again;
    void *data;
};

typedef struct announcement {
    long_polls *polls;
    char *topic;
} announcement;

long_polls *long_polls_new(uv_loop_t *loop, bridge *bridge)
{
    GHashTable *open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    return g_memdup2(&(long_polls){loop, bridge, open}, sizeof(long_polls));
}

static void resume(uv_timer_t *timer)
{
    long_poll *poll = (long_poll *)timer;
    uv_timer_stop(timer);
    poll->has_news = false;
    poll->try_again(poll->data);
}

static void deliver(void *data)
{
    g_autofree announcement *news = data;
    const GQueue *waiting = g_hash_table_lookup(news->polls->open, news->topic);
    for (const GList *each = waiting ? waiting->head : NULL; each; each = each->next) {
        long_poll *poll = each->data;
        poll->has_news = true;
        if (uv_is_active((uv_handle_t *)&poll->timer))
            resume(&poll->timer);
    }
    g_free(news->topic);
}

void long_polls_announce(long_polls *polls, const char *topic)
{
    if (polls->count > 0)
        bridge_post(polls->bridge, deliver, g_memdup2(&(announcement){polls, g_strdup(topic)}, sizeof(announcement)));
}

long_poll *long_poll_begin(long_polls *polls, const char *topic, bridge_function *try_again, void *data)
{
    long_poll *poll = g_new(long_poll, 1);
    *poll = (long_poll){.polls = polls, .topic = g_strdup(topic), .try_again = try_again, .data = data};
    uv_timer_init(polls->loop, &poll->timer);
    poll->link.data = poll;
    GQueue *others = g_hash_table_lookup(polls->open, topic);
    if (!others)
        g_hash_table_insert(polls->open, g_strdup(topic), others = g_queue_new());
    g_queue_push_tail_link(others, &poll->link);
    polls->count++;
    return poll;
}

int long_polls_count(const long_polls *polls)
{
    return polls->count;
}

void long_poll_park(long_poll *poll, gint64 until)
{
    gint64 milliseconds = (until - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND + 1;
    uv_timer_start(&poll->timer, resume, poll->has_news ? 0 : (uint64_t)MAX(milliseconds, 0), 0);
}

static void free_poll(uv_handle_t *timer)
{
    g_free(((long_poll *)timer)->topic);
    g_free(timer);
}

void long_poll_end(long_poll *poll)
{
    GQueue *others = g_hash_table_lookup(poll->polls->open, poll->topic);
    g_queue_unlink(others, &poll->link);
    if (others->length == 0)
        g_hash_table_remove(poll->polls->open, poll->topic);
    poll->polls->count--;
    uv_close((uv_handle_t *)&poll->timer, free_poll);
}
