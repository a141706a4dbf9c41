/* libmicrohttpd calls once with the headers, once for each piece of the body, and once more when it is whole. Whatever
 * needs the store is done on a thread, with the connection suspended; the same call then comes again.
 *
 *     headers --> [ADMITTING] --> RECEIVING --> ANSWERING --> response
 *                      |                        \--> parked, and answered again, for a long poll
 *                      \--> HANDED_OVER, for a WebSocket
 */
#include "http/exchange.h"

#include "api/routes.h"
#include "base/error.h"
#include "http/deadlines.h"
#include "http/form.h"
#include "http/responses.h"
#include "http/upgrade.h"

#include <string.h>

/* A body above the first is not read until its sender is known. */
enum { SMALL_BODY_BYTES = 16 << 10, USUAL_BODY_BYTES = 1 << 20, ALL_BODIES_BYTES = 768 << 20 };

/* Parsed, each costs dozens of bytes. */
enum { MOST_JSON_VALUES = 2000000 };

typedef enum phase { ADMITTING, RECEIVING, ANSWERING, HANDED_OVER } phase;

typedef struct exchange {
    http_server *server;
    struct MHD_Connection *connection;
    phase phase;
    const route *route; /* NULL for a file of the client */
    request request;
    char *handshake;
    json_t *query;
    GString *body;
    size_t declared_bytes, reserved_bytes;
    form *form; /* takes the body instead, if it is one */
    json_t *parsed_body;
    long_poll *long_poll;
    struct MHD_Response *response;
    GError *error;
} exchange;

static const route SOCKET_ROUTE = {"GET", "/ws", SCOPE_SELF};

static const char *header(const exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static const char *cookie_of(const exchange *exchange)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, exchange->server->own_origin.cookie_name);
}

static const char *token_of(const exchange *exchange)
{
    static const char SCHEME[] = "Bearer ";
    const char *authorization = header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (authorization && g_ascii_strncasecmp(authorization, SCHEME, strlen(SCHEME)) == 0)
        return authorization + strlen(SCHEME);
    return cookie_of(exchange);
}

static enum MHD_Result add_to_query(void *query, enum MHD_ValueKind kind, const char *name, const char *value)
{
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    json_object_set_new(query, valid_name, json_text(value ? value : "true"));
    return MHD_YES;
}

static bool body_fits(exchange *exchange, guint64 size)
{
    const operation *operation = exchange->route ? exchange->route->operation : NULL;
    size_t most = operation && operation->most_body_bytes ? operation->most_body_bytes : USUAL_BODY_BYTES;
    if (exchange->form)
        most = FORM_MAX_BYTES;
    return size <= most ||
           fail(&exchange->error, ERROR_TOO_LARGE, "This request's body may be at most %zu MB.", most >> 20);
}

static void admit(void *data)
{
    exchange *exchange = data;
    route_admit(exchange->route, &exchange->request, &exchange->error);
}

static json_t *parse_body(const GString *body, GError **error)
{
    size_t values = 0;
    bool is_in_text = false;
    for (size_t i = 0; body->len > MOST_JSON_VALUES && i < body->len; i++) {
        char letter = body->str[i];
        i += is_in_text && letter == '\\';
        is_in_text ^= letter == '"';
        values += !is_in_text && (letter == ',' || letter == '[' || letter == '{');
    }
    if (values > MOST_JSON_VALUES)
        return fail_null(error, ERROR_TOO_LARGE, "A body may hold at most %d values.", MOST_JSON_VALUES);
    return json_parse(body->str, body->len, "The body", error);
}

static void answer(void *data)
{
    exchange *exchange = data;
    if (exchange->form) {
        exchange->parsed_body = form_finish(exchange->form, &exchange->request.form_files, &exchange->error);
        g_clear_pointer(&exchange->form, form_free);
        if (!exchange->parsed_body)
            return;
    } else if (exchange->body && exchange->body->len > 0) {
        /* Someone with no token is told that first, whatever they sent. */
        g_autoptr(GError) malformed = NULL;
        exchange->parsed_body = parse_body(exchange->body, &malformed);
        g_string_free(g_steal_pointer(&exchange->body), true);
        if (!exchange->parsed_body && route_admit(exchange->route, &exchange->request, &exchange->error))
            exchange->error = g_steal_pointer(&malformed);
        if (!exchange->parsed_body)
            return;
    }
    exchange->request.parked_until = 0;
    json_auto_t *result =
        route_call(exchange->route, &exchange->request, exchange->parsed_body, exchange->query, &exchange->error);
    if (exchange->request.parked_until)
        return;
    g_clear_pointer(&exchange->parsed_body, json_decref);
    if (result && !exchange->request.download.next)
        exchange->response = response_from_json(result);
}

/* Large bodies are let in while there is room for them all, in the order in which they came. */
static void let_bodies_in(http_server *server)
{
    for (exchange *first; (first = g_queue_peek_head(&server->waiting_bodies));) {
        if (server->body_bytes > 0 && server->body_bytes + first->declared_bytes > ALL_BODIES_BYTES)
            return;
        server->body_bytes += first->reserved_bytes = first->declared_bytes;
        g_queue_pop_head(&server->waiting_bodies);
        http_server_resume(server, first->connection);
    }
}

static void come_back(void *data)
{
    exchange *exchange = data;
    if (exchange->phase == ADMITTING && !exchange->error && !exchange->handshake &&
        exchange->declared_bytes > USUAL_BODY_BYTES) {
        g_queue_push_tail(&exchange->server->waiting_bodies, exchange);
        let_bodies_in(exchange->server);
        return;
    }
    if (exchange->request.parked_until) {
        long_poll_park(exchange->long_poll, exchange->request.parked_until);
        return;
    }
    if (exchange->handshake && !exchange->error) {
        upgrade_hand_over(exchange->server, exchange->connection, exchange->handshake, &exchange->request);
        exchange->phase = HANDED_OVER;
    }
    http_server_resume(exchange->server, exchange->connection);
}

static enum MHD_Result go_to_thread(exchange *exchange, phase phase, bridge_function *work)
{
    exchange->phase = phase;
    deadline_lift(exchange->connection);
    MHD_suspend_connection(exchange->connection);
    bridge_offload(exchange->server->bridge, work, come_back, exchange);
    return MHD_YES;
}

static void answer_again(void *data)
{
    bridge_offload(((exchange *)data)->server->bridge, answer, come_back, data);
}

static enum MHD_Result begin_answering(exchange *exchange)
{
    const char *waits_on = exchange->route->operation->waits_on;
    if (waits_on) {
        g_autofree char *topic = g_strconcat(waits_on, exchange->request.name, NULL);
        exchange->long_poll = long_poll_begin(exchange->server->long_polls, topic, answer_again, exchange);
        exchange->request.began_at = g_get_monotonic_time();
        exchange->request.others_waiting = long_polls_count(exchange->server->long_polls);
    }
    return go_to_thread(exchange, ANSWERING, answer);
}

/* The log has refusals, the server's own faults, and what admins and newcomers do. Paths hold no secrets. */
static void log_outcome(const exchange *exchange)
{
    const route *route = exchange->route;
    unsigned status = exchange->error ? response_status_of(exchange->error) : MHD_HTTP_OK;
    bool is_notable = status == MHD_HTTP_FORBIDDEN || status == MHD_HTTP_TOO_MANY_REQUESTS ||
                      status >= MHD_HTTP_INTERNAL_SERVER_ERROR;
    bool changes_access =
        route && !g_str_equal(route->method, "GET") && (route->role == ROLE_ADMIN || route->role == ROLE_NONE);
    if (route && (is_notable || changes_access))
        g_message("%u %s %s, person %ld, workspace %ld%s%s", status, route->method, route->path,
                  exchange->request.caller.person, exchange->request.caller.workspace, exchange->error ? ": " : "",
                  exchange->error ? exchange->error->message : "");
}

static enum MHD_Result respond(exchange *exchange)
{
    deadline_lift(exchange->connection);
    log_outcome(exchange);
    if (exchange->error) {
        return response_send(exchange->connection, response_status_of(exchange->error),
                             response_from_error(exchange->error));
    }
    if (exchange->request.download.next)
        exchange->response = response_from_download(exchange->server, exchange->connection, &exchange->request);
    if (exchange->request.new_cookie) {
        g_autofree char *cookie = server_origin_cookie(&exchange->server->own_origin, exchange->request.new_cookie);
        MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_SET_COOKIE, cookie);
    }
    return response_send(exchange->connection, MHD_HTTP_OK, g_steal_pointer(&exchange->response));
}

static bool find_target(exchange *exchange, const char *method, const char *path)
{
    if (!server_origin_check(&exchange->server->own_origin, header(exchange, MHD_HTTP_HEADER_HOST),
                             header(exchange, "Origin"), &exchange->error))
        return false;
    if (g_str_equal(method, "HEAD"))
        method = "GET";
    if (g_str_equal(method, "GET"))
        exchange->response = response_from_client_file(path);
    if (g_str_equal(method, SOCKET_ROUTE.method) && g_str_equal(path, SOCKET_ROUTE.path)) {
        exchange->route = &SOCKET_ROUTE;
        exchange->handshake = upgrade_handshake(exchange->connection, &exchange->error);
    } else if (!exchange->response) {
        exchange->route = route_match(method, path, &exchange->request, &exchange->error);
    }
    return !exchange->error;
}

static gint64 take_number(json_t *query, const char *name)
{
    gint64 number = g_ascii_strtoll(json_get_text(query, name, "0"), NULL, 10);
    json_object_del(query, name);
    return number;
}

static bool begin_form(exchange *exchange)
{
    const operation *operation = exchange->route ? exchange->route->operation : NULL;
    if (operation && operation->takes_form && form_is_sent(exchange->connection))
        exchange->form = form_new(exchange->connection, &exchange->error);
    return !exchange->error;
}

/* Most clients read no answer until they have sent their whole body, so that is first read and dropped. The request's
 * deadline bounds how long that takes. */
static enum MHD_Result refuse(exchange *exchange)
{
    exchange->phase = RECEIVING;
    return header(exchange, MHD_HTTP_HEADER_EXPECT) ? respond(exchange) : MHD_YES;
}

static enum MHD_Result begin(exchange *exchange, const char *method, const char *path)
{
    exchange->request = (request){
        .app = exchange->server->app,
        .token = token_of(exchange),
        .cookie = cookie_of(exchange),
        .socket = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .idempotency_key = header(exchange, "Idempotency-Key")};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_to_query, exchange->query);
    exchange->request.wanted_workspace = take_number(exchange->query, "workspace");
    exchange->request.expected_person = take_number(exchange->query, "person");
    const char *length = header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    size_t size = exchange->declared_bytes = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    if (!find_target(exchange, method, path) || !begin_form(exchange) || !body_fits(exchange, size))
        return refuse(exchange);
    bool may_be_large = size > SMALL_BODY_BYTES || header(exchange, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    if (exchange->handshake || (exchange->route && may_be_large))
        return go_to_thread(exchange, ADMITTING, admit);
    exchange->phase = RECEIVING;
    return MHD_YES;
}

/* No response can be sent in the middle of a body, so the rest of one that has grown too large is dropped. */
static void receive(exchange *exchange, const char *upload, size_t *upload_size)
{
    /* One that gave no length could not queue. */
    bool is_unannounced = exchange->request.body_size > MAX(USUAL_BODY_BYTES, exchange->declared_bytes);
    if (!exchange->error && is_unannounced && exchange->server->body_bytes > ALL_BODIES_BYTES)
        g_set_error_literal(&exchange->error, error_domain(), ERROR_TOO_MANY,
                            "The server is taking other large uploads. Try again shortly.");
    if (!exchange->error && body_fits(exchange, exchange->request.body_size + *upload_size)) {
        if (exchange->form)
            form_add(exchange->form, upload, *upload_size, &exchange->error);
        else
            g_string_append_len(exchange->body, upload, (gssize)*upload_size);
        exchange->request.body_size += *upload_size;
        size_t more = exchange->request.body_size - MIN(exchange->request.body_size, exchange->reserved_bytes);
        exchange->reserved_bytes += more;
        exchange->server->body_bytes += more;
        deadline_extend(exchange->connection, *upload_size);
    }
    *upload_size = 0;
}

enum MHD_Result exchange_advance(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                 const char *version, const char *upload, size_t *upload_size, void **state)
{
    exchange *present = *state;
    if (!present) {
        *state = g_memdup2(&(exchange){server, connection, .query = json_object(), .body = g_string_new("")},
                           sizeof(exchange));
        return begin(*state, method, path);
    }
    switch (present->phase) {
    case ADMITTING:
        present->phase = RECEIVING;
        deadline_await_request(server, connection);
        return present->error ? refuse(present) : MHD_YES;
    case RECEIVING:
        if (*upload_size > 0) {
            receive(present, upload, upload_size);
            return MHD_YES;
        }
        return present->route && !present->error ? begin_answering(present) : respond(present);
    case ANSWERING:
        return respond(present);
    default:
        return MHD_NO;
    }
}

void exchange_end(void *unused, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode reason)
{
    exchange *ended = g_steal_pointer(state);
    if (!ended)
        return;
    deadline_await_request(ended->server, connection);
    ended->server->body_bytes -= ended->reserved_bytes;
    let_bodies_in(ended->server);
    g_clear_pointer(&ended->form, form_free);
    g_clear_pointer(&ended->request.form_files, bundle_unref);
    request_clear(&ended->request);
    g_free(ended->handshake);
    json_decref(ended->query);
    json_decref(ended->parsed_body);
    g_clear_pointer(&ended->long_poll, long_poll_end);
    if (ended->body)
        g_string_free(ended->body, true);
    g_clear_pointer(&ended->response, MHD_destroy_response);
    g_clear_error(&ended->error);
    g_free(ended);
}
