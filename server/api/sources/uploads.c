#include "api/sources/uploads.h"

#include "api/sources/held_uploads.h"
#include "base/error.h"
#include "worker/confine.h"

#include <string.h>

/* GLib's decoder is several times as fast as libsodium's constant-time one, but passes over what is not base64. */
GBytes *upload_decode_base64(const char *text)
{
    const char *end = text + strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/\r\n ");
    if (end[strspn(end, "=\r\n ")])
        return NULL;
    int pending = 0;
    guint saved = 0;
    g_autofree guchar *bytes = g_malloc(strlen(text) / 4 * 3 + 3);
    gsize size = g_base64_decode_step(text, strlen(text), bytes, &pending, &saved);
    return pending == 0 ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}

static bool add_uploaded_file(bundle *files, const json_t *file, GError **error)
{
    const char *name = json_get_text(file, "name", "");
    const char *text = json_get_text(file, "text", NULL);
    const char *base64 = json_get_text(file, "base64", NULL);
    g_autoptr(GBytes) bytes = NULL;
    if (text || base64)
        bytes = text ? g_bytes_new(text, strlen(text)) : upload_decode_base64(base64);
    if (!*name || !bytes)
        return fail(error, ERROR_USAGE, "Each file needs a \"name\", and either \"text\" or valid \"base64\".");
    bundle_add_file(files, name, bytes);
    return true;
}

bool upload_is_allowed(const request *request, GError **error)
{
    return request->caller.person == OWNER || !confinement_gap() ||
           fail(error, ERROR_FORBIDDEN,
                "This server takes uploads only from its owner, because it cannot confine them: %s.",
                confinement_gap());
}

/* The request was let in for the size of its own body, which is not theirs. */
static bundle *take_held(const request *request, const char *id, GError **error)
{
    g_autoptr(bundle) files = held_upload_files(request, id);
    if (!files)
        return fail_null(error, ERROR_NOT_FOUND, UPLOAD_IS_GONE);
    gint64 size = 0;
    for (guint i = 0; i < files->files->len; i++)
        size += (gint64)g_bytes_get_size(bundle_file_at(files, i)->bytes);
    return quotas_allow_storing(request->app->services.quotas, request_store(request), request->caller.person, size,
                                error)
               ? g_steal_pointer(&files)
               : NULL;
}

static bundle *files_sent(const request *request, GError **error)
{
    const char *id = json_get_text(request->options, "upload", NULL);
    const json_t *list = json_object_get(request->options, "files");
    g_autoptr(bundle) files = request->form_files ? bundle_copy(request->form_files) : bundle_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_uploaded_file(files, json_array_get(list, i), error))
            return NULL;
    if (id && files->files->len > 0)
        return fail_null(error, ERROR_USAGE, "Give either files or \"upload\".");
    if (id)
        return take_held(request, id, error);
    return files->files->len > 0
               ? g_steal_pointer(&files)
               : fail_null(error, list ? ERROR_INPUT : ERROR_USAGE, "A source needs at least one file, in \"files\".");
}

bundle *upload_read(const request *request, GError **error)
{
    if (json_object_get(json_object_get(request->options, "options"), "program"))
        return fail_null(error, ERROR_INPUT, "A program introduces itself, at /api/programs.");
    bundle *files = upload_is_allowed(request, error) ? files_sent(request, error) : NULL;
    if (files)
        json_object_update(files->options, json_object_get(request->options, "options"));
    return files;
}
