#include "ws/channel.h"

#include "base/error.h"
#include "execution/metering.h"

struct channel {
    channel_owner owner;
    char *token; /* its own copy, since a thread may still be using it when the owner has gone */
    json_t *next_message;
    feed *feed;
    GList following; /* its place among the followers of its feed's topic */
    bool is_stale, is_busy, is_closed;
    atomic_bool is_replaced; /* by another message, or by closing, so its frame need not be finished */
    char *frame;

    /* While the channel is busy, these belong to the thread. */
    json_t *message;
    feed *opened;
    char *made;
    bool signed_out;
    gint64 person; /* whose the feed is */
};

GHashTable *channel_followers_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
}

channel *channel_new(const channel_owner *owner)
{
    channel *created = g_new0(channel, 1);
    created->owner = *owner;
    created->following.data = created;
    created->token = g_strdup(owner->token);
    return created;
}

static void keep_frame(channel *channel, json_t *frame, const GError *error)
{
    json_auto_t *labelled = error ? json_pack("{s:o}", "error", json_text(error->message)) : json_incref(frame);
    if (!labelled)
        return;
    json_copy_member(labelled, channel->message, "as");
    json_copy_member(labelled, channel->message, "tag");
    channel->made = json_to_text(labelled);
    channel->signed_out = error && error_kind_of(error) == ERROR_SIGNED_OUT;
}

static request request_of(const channel *channel)
{
    return (request){.app = channel->owner.app,
                     .token = channel->token,
                     .wanted_workspace = json_get_integer(channel->message, "workspace", 0),
                     .expected_person = json_get_integer(channel->message, "person", 0)};
}

static void open_feed(void *data)
{
    channel *channel = data;
    g_auto(request) request = request_of(channel);
    g_autoptr(GError) error = NULL;
    channel->opened = feed_open(&request, channel->message, &error);
    channel->person = request.caller.person;
    keep_frame(channel, NULL, error);
}

static void make_frame(void *data)
{
    channel *channel = data;
    g_auto(request) request = request_of(channel);
    g_autoptr(GError) error = NULL;
    g_auto(metering) metering;
    metering_begin(&metering, channel->owner.app->services.scheduler, channel->person);
    metering.is_unwanted = &channel->is_replaced;
    json_auto_t *frame = channel->feed->frame(channel->feed, &request, &error);
    if (!error || !channel->is_replaced)
        keep_frame(channel, frame, error);
}

static void follow(channel *channel)
{
    GQueue *others = g_hash_table_lookup(channel->owner.followers, channel->feed->topic);
    if (!others)
        g_hash_table_insert(channel->owner.followers, g_strdup(channel->feed->topic), others = g_queue_new());
    g_queue_push_tail_link(others, &channel->following);
}

static void unfollow(channel *channel)
{
    GQueue *others = g_hash_table_lookup(channel->owner.followers, channel->feed->topic);
    g_queue_unlink(others, &channel->following);
    if (others->length == 0)
        g_hash_table_remove(channel->owner.followers, channel->feed->topic);
}

static void drop_feed(channel *channel)
{
    if (channel->feed) {
        unfollow(channel);
        feed_free(g_steal_pointer(&channel->feed), channel->owner.app);
    }
    g_clear_pointer(&channel->frame, g_free);
    g_clear_pointer(&channel->message, json_decref);
}

static void advance(channel *channel);

static void come_back(void *data)
{
    channel *channel = data;
    channel->is_busy = false;
    if (channel->opened) {
        channel->feed = g_steal_pointer(&channel->opened);
        channel->is_stale = true;
        follow(channel);
    }
    channel->frame = g_steal_pointer(&channel->made);
    if (channel->frame && !channel->is_closed)
        channel->owner.has_frame(channel->owner.context);
    advance(channel);
}

static void advance(channel *channel)
{
    if (channel->is_busy)
        return;
    if (channel->is_closed) {
        drop_feed(channel);
        json_decref(channel->next_message);
        g_free(channel->token);
        g_free(channel);
    } else if (channel->next_message) {
        drop_feed(channel);
        channel->is_replaced = false;
        channel->message = g_steal_pointer(&channel->next_message);
        channel->is_busy = true;
        bridge_offload(channel->owner.bridge, open_feed, come_back, channel);
    } else if (channel->feed && channel->is_stale && !channel->frame) {
        channel->is_stale = false;
        channel->is_busy = true;
        bridge_offload(channel->owner.bridge, make_frame, come_back, channel);
    }
}

void channel_tune(channel *channel, json_t *message)
{
    json_decref(channel->next_message);
    channel->next_message = json_incref(message);
    channel->is_replaced = true;
    advance(channel);
}

/* No follower leaves meanwhile: one that is closed or retuned, and not busy, has dropped its feed already. */
void channel_announce(GHashTable *followers, const char *topic)
{
    const GQueue *channels = g_hash_table_lookup(followers, topic);
    for (const GList *each = channels ? channels->head : NULL; each; each = each->next) {
        ((channel *)each->data)->is_stale = true;
        advance(each->data);
    }
}

char *channel_take_frame(channel *channel, bool *signed_out)
{
    char *frame = g_steal_pointer(&channel->frame);
    *signed_out = frame && channel->signed_out;
    advance(channel);
    return frame;
}

void channel_close(channel *channel)
{
    channel->is_closed = true;
    channel->is_replaced = true;
    advance(channel);
}
