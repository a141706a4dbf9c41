#include "cli/client.h"

#include "base/error.h"

#include <on_demand/curl.h>
#include <string.h>

enum { CONNECT_SECONDS = 15, PROBE_SECONDS = 10, FIRST_FAILING_STATUS = 300 };

struct client {
    CURL *curl;
    char *base;
    struct curl_slist *headers, *json_headers;
};

typedef struct reception {
    CURL *curl;
    GString *text;
    output_file *file; /* gets the body instead, unless that is an error's */
    GError *error;
    const char *base;
    curl_off_t moved; /* bytes, either way */
    gint64 heard_at;
} reception;

client *client_new(const char *address, GError **error)
{
    const char *in_link = strstr(address, "#token=");
    g_autofree char *token =
        in_link ? g_uri_unescape_string(in_link + strlen("#token="), NULL) : g_strdup(g_getenv("RANGEFINDER_TOKEN"));
    if (!token || !*token || strpbrk(token, "\r\n"))
        return fail_null(error, ERROR_USAGE, "Set RANGEFINDER_TOKEN to the token that is in the server's link.");
    client *created = g_new0(client, 1);
    created->curl = curl_easy_init();
    g_autofree char *base = g_strndup(address, strcspn(address, "#?"));
    created->base = g_strconcat(base, g_str_has_suffix(base, "/") ? "" : "/", NULL);
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", token, NULL);
    created->headers = curl_slist_append(NULL, authorization);
    created->json_headers = curl_slist_append(curl_slist_append(NULL, authorization), "Content-Type: application/json");
    return created;
}

static bool has_failed(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status >= FIRST_FAILING_STATUS;
}

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    reception *reception = context;
    if (reception->file && !has_failed(reception->curl))
        return output_file_write(reception->file, bytes, size, &reception->error) ? size : 0;
    g_string_append_len(reception->text, bytes, (gssize)size);
    return size;
}

static bool is_healthy(const char *base)
{
    g_autofree char *address = g_strconcat(base, "api/health", NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, address);
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)PROBE_SECONDS);
    bool has_answered = curl_easy_perform(curl) == CURLE_OK;
    curl_easy_cleanup(curl);
    return has_answered;
}

/* An answer may rightly take minutes, so a silent server is asked whether it is still there. */
static int check_on_server(void *context, curl_off_t to_come, curl_off_t received, curl_off_t to_go, curl_off_t sent)
{
    reception *reception = context;
    bool is_silent = reception->moved == received + sent;
    if (is_silent && g_get_monotonic_time() - reception->heard_at < PROBE_SECONDS * G_TIME_SPAN_SECOND)
        return 0;
    if (is_silent && !is_healthy(reception->base))
        return !fail(&reception->error, ERROR_ENVIRONMENT, "%s has stopped answering.", reception->base);
    reception->moved = received + sent;
    reception->heard_at = g_get_monotonic_time();
    return 0;
}

static GString *perform(client *client, const char *method, const char *path, const json_t *body, curl_mime *form,
                        output_file *file, GError **error)
{
    g_autofree char *address = g_strconcat(client->base, path, NULL);
    g_autofree char *sent = body ? json_to_text(body) : NULL;
    g_autoptr(GString) text = g_string_new("");
    reception reception = {client->curl, text, file, .base = client->base, .heard_at = g_get_monotonic_time()};
    CURL *curl = client->curl;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, address);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, sent ? client->json_headers : client->headers);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reception);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_on_server);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &reception);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (sent)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, sent);
    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    CURLcode outcome = curl_easy_perform(curl);
    if (reception.error) {
        g_propagate_error(error, reception.error);
        return NULL;
    }
    if (outcome != CURLE_OK)
        return fail_null(error, ERROR_ENVIRONMENT, "Cannot reach %s: %s.", client->base, curl_easy_strerror(outcome));
    if (!has_failed(curl))
        return g_steal_pointer(&text);
    json_auto_t *refusal = json_loadb(text->str, text->len, 0, NULL);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    error_kind kind = status == 401   ? ERROR_SIGNED_OUT
                      : status == 403 ? ERROR_FORBIDDEN
                      : status == 404 ? ERROR_NOT_FOUND
                                      : ERROR_INPUT;
    return fail_null(error, kind, "%s",
                     json_get_text(refusal, "error", "That address does not answer as a Rangefinder server."));
}

json_t *client_call(client *client, const char *method, const char *path, const json_t *body, GError **error)
{
    g_autoptr(GString) text = perform(client, method, path, body, NULL, NULL, error);
    return text ? json_parse(text->str, text->len, "The server's answer", error) : NULL;
}

static void add_part(curl_mime *form, const char *name, const char *file_name, const void *bytes, size_t size)
{
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, name);
    curl_mime_filename(part, file_name);
    curl_mime_data(part, size ? bytes : "", size);
}

json_t *client_upload(client *client, const char *path, const bundle *files, GError **error)
{
    curl_mime *form = curl_mime_init(client->curl);
    g_autofree char *options = json_to_text(files->options);
    add_part(form, "options", NULL, options, strlen(options));
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        add_part(form, "files", file->name, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    }
    g_autoptr(GString) text = perform(client, "PUT", path, NULL, form, NULL, error);
    curl_mime_free(form);
    return text ? json_parse(text->str, text->len, "The server's answer", error) : NULL;
}

bool client_download(client *client, const char *path, output_file *file, GError **error)
{
    g_autoptr(GString) text = perform(client, "GET", path, NULL, NULL, file, error);
    return text != NULL;
}

void client_free(client *client)
{
    curl_slist_free_all(client->headers);
    curl_slist_free_all(client->json_headers);
    curl_easy_cleanup(client->curl);
    g_free(client->base);
    g_free(client);
}
