#include "http/responses.h"

#include "base/assets.h"
#include "base/error.h"
#include "execution/metering.h"

#include <string.h>

enum { DOWNLOAD_BLOCK_BYTES = 64 << 10 };

static const char *const SECURITY_HEADERS[][2] = {
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
                                "style-src-attr 'unsafe-inline'; "
                                "form-action 'self'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

static struct MHD_Response *label(struct MHD_Response *response, const char *media_type, const char *caching)
{
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, caching);
    for (size_t i = 0; i < G_N_ELEMENTS(SECURITY_HEADERS); i++)
        MHD_add_response_header(response, SECURITY_HEADERS[i][0], SECURITY_HEADERS[i][1]);
    return response;
}

struct MHD_Response *response_from_json(const json_t *json)
{
    char *text = json_to_text(json);
    return label(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE), "application/json",
                 "no-store");
}

struct MHD_Response *response_from_error(const GError *error)
{
    json_auto_t *json = json_pack("{s:o}", "error", json_text(error->message));
    return response_from_json(json);
}

unsigned response_status_of(const GError *error)
{
    static const unsigned STATUSES[] = {
        [ERROR_INPUT] = MHD_HTTP_BAD_REQUEST,
        [ERROR_USAGE] = MHD_HTTP_BAD_REQUEST,
        [ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
        [ERROR_SIGNED_OUT] = MHD_HTTP_UNAUTHORIZED,
        [ERROR_FORBIDDEN] = MHD_HTTP_FORBIDDEN,
        [ERROR_CONFLICT] = MHD_HTTP_CONFLICT,
        [ERROR_TOO_LARGE] = MHD_HTTP_CONTENT_TOO_LARGE,
        [ERROR_TOO_MANY] = MHD_HTTP_TOO_MANY_REQUESTS,
        [ERROR_CANCELLED] = MHD_HTTP_CONFLICT,
        [ERROR_TIMED_OUT] = MHD_HTTP_BAD_REQUEST,
        [ERROR_ENVIRONMENT] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    };
    return STATUSES[error_kind_of(error)];
}

struct MHD_Response *response_from_client_file(const char *path)
{
    static const char *const MEDIA_TYPES[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".woff2", "font/woff2"},
    };
    g_autofree char *name = g_strconcat("web", g_str_equal(path, "/") ? "/index.html" : path, NULL);
    const asset *file = asset_find(name);
    size_t type = 0;
    while (type < G_N_ELEMENTS(MEDIA_TYPES) && !g_str_has_suffix(name, MEDIA_TYPES[type][0]))
        type++;
    if (!file || type == G_N_ELEMENTS(MEDIA_TYPES))
        return NULL;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(asset_size(file), (void *)file->start, MHD_RESPMEM_PERSISTENT);
    /* web/build.mjs gzips scripts and styles, and puts a hash in the name of all that is in parts/. */
    if (g_str_has_suffix(name, ".js") || g_str_has_suffix(name, ".css"))
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    return label(response, MEDIA_TYPES[type][1],
                 g_str_has_prefix(path, "/parts/") ? "max-age=31536000, immutable" : "no-cache");
}

typedef struct transfer {
    http_server *server;
    struct MHD_Connection *connection;
    download *download;
    gint64 person;
    GString *piece;
    size_t sent;
    ssize_t ending; /* 0 until there are no more pieces */
} transfer;

static void make_piece(void *data)
{
    transfer *transfer = data;
    g_auto(metering) metering;
    metering_begin(&metering, transfer->server->app->services.scheduler, transfer->person);
    g_string_truncate(transfer->piece, 0);
    transfer->sent = 0;
    if (!transfer->download->next(transfer->download->state, transfer->piece, NULL))
        transfer->ending = MHD_CONTENT_READER_END_WITH_ERROR;
    else if (transfer->piece->len == 0)
        transfer->ending = MHD_CONTENT_READER_END_OF_STREAM;
}

static void resume_transfer(void *data)
{
    http_server_resume(((transfer *)data)->server, ((transfer *)data)->connection);
}

static ssize_t read_transfer(void *data, uint64_t position, char *buffer, size_t room)
{
    transfer *transfer = data;
    if (transfer->ending)
        return transfer->ending;
    size_t size = MIN(room, transfer->piece->len - transfer->sent);
    memcpy(buffer, transfer->piece->str + transfer->sent, size);
    transfer->sent += size;
    if (size == 0) {
        MHD_suspend_connection(transfer->connection);
        bridge_offload(transfer->server->bridge, make_piece, resume_transfer, transfer);
    }
    return (ssize_t)size;
}

static void free_transfer(void *data)
{
    g_string_free(((transfer *)data)->piece, true);
    g_free(data);
}

struct MHD_Response *response_from_download(http_server *server, struct MHD_Connection *connection, request *request)
{
    download *download = &request->download;
    transfer *begun =
        g_memdup2(&(transfer){server, connection, download, request->caller.person, g_string_new("")}, sizeof *begun);
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, DOWNLOAD_BLOCK_BYTES, read_transfer, begun, free_transfer);
    g_autofree char *name = g_uri_escape_string(download->file_name, NULL, false);
    g_autofree char *disposition = g_strconcat("attachment; filename*=UTF-8''", name, NULL);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
    return label(response, download->media_type, "no-store");
}

enum MHD_Result response_send(struct MHD_Connection *connection, unsigned status, struct MHD_Response *response)
{
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}
