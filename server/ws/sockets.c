#include "ws/sockets.h"

#include "base/error.h"
#include "ws/channel.h"

#include <on_demand/websockets.h>
#include <string.h>

enum { MOST_CHANNELS = 64, MOST_MESSAGE_BYTES = 256 << 10, PING_SECONDS = 25, HANG_UP_SECONDS = 60 };

struct sockets {
    bridge *bridge;
    app *app;
    struct lws_vhost *host;
    GHashTable *passes; /* descriptor -> pass, from adoption until the handshake is done */
    GHashTable *followers;
    GQueue clients;
};

typedef struct pass {
    gint64 person;
    char token[];
} pass;

typedef struct client {
    sockets *sockets; /* NULL until the handshake is done */
    struct lws *connection;
    pass *pass;
    GString *incoming;
    GHashTable *channels; /* name -> channel */
    char *complaint;      /* a frame about a message that opened no channel */
    bool is_counted, must_close;
} client;

static void ask_to_write(void *context)
{
    lws_callback_on_writable(((client *)context)->connection);
}

static void complain(client *client, const GError *error)
{
    json_auto_t *complaint = json_pack("{s:o}", "error", json_text(error->message));
    g_free(client->complaint);
    client->complaint = json_to_text(complaint);
    ask_to_write(client);
}

static bool welcome(client *client, struct lws *connection)
{
    sockets *sockets = lws_context_user(lws_get_context(connection));
    void *admitted = NULL;
    if (!g_hash_table_steal_extended(sockets->passes, GINT_TO_POINTER(lws_get_socket_fd(connection)), NULL, &admitted))
        return false;
    *client = (struct client){sockets, connection, admitted, g_string_new(""),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)channel_close)};
    g_queue_push_tail(&sockets->clients, client);
    g_autoptr(GError) error = NULL;
    client->is_counted = quotas_take(sockets->app->services.quotas, client->pass->person, LIMIT_SOCKETS, &error);
    client->must_close = !client->is_counted;
    if (error)
        complain(client, error);
    return true;
}

static void say_farewell(client *client)
{
    g_queue_remove(&client->sockets->clients, client);
    if (client->is_counted)
        quotas_give_back(client->sockets->app->services.quotas, client->pass->person, LIMIT_SOCKETS);
    g_hash_table_unref(client->channels);
    g_string_free(client->incoming, true);
    g_free(client->complaint);
    g_free(client->pass);
}

static bool obey(client *client, GError **error)
{
    json_auto_t *message = json_parse(client->incoming->str, client->incoming->len, "The message", error);
    if (!message)
        return false;
    if (json_object_get(message, "stop")) {
        g_hash_table_remove(client->channels, json_get_text(message, "stop", ""));
        return true;
    }
    /* Unnamed, a watch is known by its job's id, so that a script can watch several. */
    const char *name = json_get_text(message, "as", json_get_text(message, "watch", ""));
    channel *channel = g_hash_table_lookup(client->channels, name);
    if (!channel && g_hash_table_size(client->channels) == MOST_CHANNELS)
        return fail(error, ERROR_TOO_MANY, "A socket may have at most %d feeds. Stop one first.", MOST_CHANNELS);
    if (!channel) {
        channel = channel_new(&(channel_owner){client->sockets->app, client->sockets->bridge,
                                               client->sockets->followers, client->pass->token, ask_to_write, client});
        g_hash_table_insert(client->channels, g_strdup(name), channel);
    }
    channel_tune(channel, message);
    return true;
}

static bool receive(client *client, const char *bytes, size_t size)
{
    if (client->incoming->len + size > MOST_MESSAGE_BYTES) {
        lws_close_reason(client->connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, NULL, 0);
        return false;
    }
    g_string_append_len(client->incoming, bytes, (gssize)size);
    if (!lws_is_final_fragment(client->connection))
        return true;
    g_autoptr(GError) error = NULL;
    if (!client->must_close && !obey(client, &error))
        complain(client, error);
    g_string_truncate(client->incoming, 0);
    return true;
}

static bool send_a_frame(client *client)
{
    if (client->must_close && !client->complaint) {
        lws_close_reason(client->connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
        return false;
    }
    g_autofree char *frame = g_steal_pointer(&client->complaint);
    GHashTableIter channels;
    g_hash_table_iter_init(&channels, client->channels);
    for (void *each; !frame && g_hash_table_iter_next(&channels, NULL, &each);)
        frame = channel_take_frame(each, &client->must_close);
    if (!frame)
        return true;
    size_t size = strlen(frame);
    g_autofree unsigned char *padded = g_malloc(LWS_PRE + size + 1);
    memcpy(padded + LWS_PRE, frame, size + 1);
    ask_to_write(client);
    return lws_write(client->connection, padded + LWS_PRE, size, LWS_WRITE_TEXT) >= 0;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *bytes, size_t size)
{
    client *client = user;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return welcome(client, connection) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        return receive(client, bytes, size) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return send_a_frame(client) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        /* This can come without ESTABLISHED. */
        if (client && client->sockets)
            say_farewell(client);
        return 0;
    case LWS_CALLBACK_HTTP:
        return -1;
    default:
        return 0;
    }
}

sockets *sockets_new(uv_loop_t *loop, bridge *bridge, app *app, GError **error)
{
    static const struct lws_protocols PROTOCOLS[] = {
        {"rangefinder", on_event, sizeof(client), .tx_packet_size = 1 << 20}, {NULL}};
    /* Pings keep proxies from hanging up, and find the laptops that have been shut. */
    static const lws_retry_bo_t KEEP_ALIVE = {.secs_since_valid_ping = PING_SECONDS,
                                              .secs_since_valid_hangup = HANG_UP_SECONDS};
    sockets *created = g_new0(sockets, 1);
    *created = (sockets){.bridge = bridge,
                         .app = app,
                         .passes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         .followers = channel_followers_new()};
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = (void *[]){loop},
        .retry_and_idle_policy = &KEEP_ALIVE,
        .user = created,
        .uid = -1,
        .gid = -1,
    };
    struct lws_context *context = lws_create_context(&settings);
    created->host = context ? lws_create_vhost(context, &settings) : NULL;
    if (!created->host)
        return fail_null(error, ERROR_ENVIRONMENT,
                         "libwebsockets could not start. Is libwebsockets-evlib-uv installed?");
    return created;
}

void sockets_adopt(sockets *sockets, int connection, const char *handshake, const request *admitted)
{
    size_t size = strlen(admitted->token) + 1;
    pass *given = g_malloc(sizeof *given + size);
    given->person = admitted->caller.person;
    memcpy(given->token, admitted->token, size);
    g_hash_table_insert(sockets->passes, GINT_TO_POINTER(connection), given);
    lws_adopt_socket_vhost_readbuf(sockets->host, connection, handshake, strlen(handshake));
}

typedef struct announcement {
    sockets *sockets;
    char *topic;
} announcement;

static void tell_clients(void *data)
{
    announcement *news = data;
    gint64 revoked = g_str_has_prefix(news->topic, REVOKED_TOPIC)
                         ? g_ascii_strtoll(news->topic + strlen(REVOKED_TOPIC), NULL, 10)
                         : 0;
    channel_announce(news->sockets->followers, news->topic);
    for (const GList *each = revoked ? news->sockets->clients.head : NULL; each; each = each->next) {
        client *client = each->data;
        if (client->pass->person == revoked) {
            client->must_close = true;
            ask_to_write(client);
        }
    }
    g_free(news->topic);
    g_free(news);
}

void sockets_announce(const char *topic, void *context)
{
    sockets *sockets = context;
    bridge_post(sockets->bridge, tell_clients,
                g_memdup2(&(announcement){sockets, g_strdup(topic)}, sizeof(announcement)));
}
