#include "api/sources/uploads.h"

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
    bool is_alone = request->caller.person == OWNER && request->app->is_loopback;
    return is_alone || !confinement_gap() ||
           fail(error, ERROR_FORBIDDEN, "This server takes no uploads, because it cannot confine them: %s.",
                confinement_gap());
}

bundle *upload_read(const request *request, GError **error)
{
    const json_t *list = json_object_get(request->options, "files");
    if (json_array_size(list) == 0)
        return fail_null(error, ERROR_INPUT, "A source needs at least one file.");
    if (json_object_get(json_object_get(request->options, "options"), "program"))
        return fail_null(error, ERROR_INPUT, "A program introduces itself, at /api/programs.");
    if (!upload_is_allowed(request, error))
        return NULL;
    g_autoptr(bundle) files = bundle_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_uploaded_file(files, json_array_get(list, i), error))
            return NULL;
    json_object_update(files->options, json_object_get(request->options, "options"));
    return g_steal_pointer(&files);
}
