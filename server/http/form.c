#include "http/form.h"

#include "base/error.h"
#include "base/text.h"

#include <on_demand/microhttpd.h>
#include <string.h>

/* The buffer must hold a part's longest header, which is a path. */
enum { BUFFER_BYTES = 16 << 10, MOST_MEMBER_BYTES = 1 << 20 };

struct form {
    struct MHD_PostProcessor *parser;
    bundle *files;
    json_t *members;
    size_t file_bytes, member_bytes;
    GError *error;

    /* The part that is arriving. */
    char *name;
    bool is_file;
    GByteArray *contents;
};

bool form_is_sent(struct MHD_Connection *connection)
{
    static const char TYPE[] = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    const char *type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_TYPE);
    return type && g_ascii_strncasecmp(type, TYPE, strlen(TYPE)) == 0;
}

/* Browsers and curl escape just these. */
static char *unescape_file_name(const char *sent)
{
    GString *name = g_string_new(sent);
    g_string_replace(name, "%22", "\"", 0);
    g_string_replace(name, "%0D", "\r", 0);
    g_string_replace(name, "%0A", "\n", 0);
    return g_string_free(name, false);
}

static void end_part(form *form)
{
    if (!form->contents)
        return;
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(g_steal_pointer(&form->contents));
    g_autofree char *sent = g_steal_pointer(&form->name);
    if (form->is_file) {
        g_autofree char *name = unescape_file_name(sent);
        bundle_add_file(form->files, name, bytes);
        return;
    }
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = g_strndup(size ? data : "", size);
    g_autofree char *name = g_utf8_make_valid(sent, -1);
    json_object_set_new(form->members, name, json_loads(text, JSON_DECODE_ANY, NULL) ?: json_text(text));
}

static bool check_limits(form *form)
{
    if (form->member_bytes > MOST_MEMBER_BYTES)
        return fail(&form->error, ERROR_TOO_LARGE, "A form's parts with no file name may hold at most %d MB.",
                    MOST_MEMBER_BYTES >> 20);
    return (form->file_bytes <= BUNDLE_MAX_BYTES && form->files->files->len <= BUNDLE_MAX_FILES) ||
           fail(&form->error, ERROR_TOO_LARGE, "A source may have at most %s files, and %d MB.",
                count_text(BUNDLE_MAX_FILES).text, BUNDLE_MAX_BYTES >> 20);
}

/* The library may announce a part with no bytes, and then begin it again. */
static enum MHD_Result take(void *data, enum MHD_ValueKind kind, const char *key, const char *file_name,
                            const char *type, const char *encoding, const char *bytes, uint64_t offset, size_t size)
{
    form *form = data;
    bool is_file = file_name && *file_name;
    const char *name = (is_file ? file_name : key) ?: "";
    if (!form->contents || (offset == 0 && (form->contents->len > 0 || !g_str_equal(name, form->name)))) {
        end_part(form);
        form->name = g_strdup(name);
        form->is_file = is_file;
        form->contents = g_byte_array_new();
        form->member_bytes += is_file ? 0 : strlen(name) + 1;
    }
    *(is_file ? &form->file_bytes : &form->member_bytes) += size;
    g_byte_array_append(form->contents, (const guint8 *)bytes, (guint)size);
    return check_limits(form) ? MHD_YES : MHD_NO;
}

form *form_new(struct MHD_Connection *connection, GError **error)
{
    form *created = g_new(form, 1);
    *created = (form){MHD_create_post_processor(connection, BUFFER_BYTES, take, created), bundle_new(), json_object()};
    if (created->parser)
        return created;
    form_free(created);
    return fail_null(error, ERROR_USAGE, "A form's Content-Type must give its boundary.");
}

static bool refuse(form *form, GError **error)
{
    if (!form->error)
        return fail(error, ERROR_USAGE, "The body is not a whole form of multipart/form-data.");
    g_propagate_error(error, g_steal_pointer(&form->error));
    return false;
}

bool form_add(form *form, const char *bytes, size_t size, GError **error)
{
    return MHD_post_process(form->parser, bytes, size) == MHD_YES || refuse(form, error);
}

json_t *form_finish(form *form, bundle **files, GError **error)
{
    bool is_whole = MHD_destroy_post_processor(g_steal_pointer(&form->parser)) == MHD_YES;
    end_part(form);
    if (!is_whole || !check_limits(form)) {
        refuse(form, error);
        return NULL;
    }
    *files = g_steal_pointer(&form->files);
    return json_incref(form->members);
}

void form_free(form *form)
{
    if (form->parser)
        MHD_destroy_post_processor(form->parser);
    g_clear_pointer(&form->files, bundle_unref);
    g_clear_pointer(&form->contents, g_byte_array_unref);
    g_clear_error(&form->error);
    json_decref(form->members);
    g_free(form->name);
    g_free(form);
}
