/* What the code editor reads: a source's text, and its earlier versions. */
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/assets.h"
#include "base/error.h"
#include "base/names.h"
#include "model/code/c_outline.h"
#include "store/versions.h"

enum { MOST_EDITED_BYTES = 32 << 20 };

static bool is_code(const bundle_file *file)
{
    return name_is_c_code(file->name) || name_has_ending(file->name, ".lua");
}

/* Code has the first claim on the room. What does not fit, or is not text, is only named. */
static void list_files(const bundle *files, bool wants_code, size_t *room, json_t *texts, json_t *others)
{
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        gsize size;
        const char *bytes = g_bytes_get_data(file->bytes, &size);
        if (is_code(file) != wants_code)
            continue;
        if (json_array_size(texts) >= MOST_EDITED_FILES || size > MIN(*room, LARGEST_EDITED_FILE) ||
            (size > 0 && !g_utf8_validate_len(bytes, size, NULL))) {
            json_array_append_new(others, json_string(file->name));
            continue;
        }
        *room -= size;
        json_array_append_new(texts, json_pack("{s:s, s:s%}", "name", file->name, "text", size ? bytes : "", size));
    }
}

static json_t *read_source(request *request, GError **error)
{
    g_autoptr(named_bundle) source = reference_resolve(request, request->name, error);
    if (!source)
        return NULL;
    const bundle *files = bundle_without_additions(source->files);
    json_auto_t *texts = json_array();
    json_auto_t *others = json_array();
    size_t room = MOST_EDITED_BYTES;
    list_files(files, true, &room, texts, others);
    bool has_code = json_array_size(texts) > 0;
    list_files(files, false, &room, texts, others);
    if (!has_code && json_array_size(others) > 0)
        return fail_null(error, ERROR_INPUT,
                         "Only sources of up to %d files of UTF-8 text, each under 1 MB, can be edited here.",
                         MOST_EDITED_FILES);
    json_t *versions = versions_list(request_store(request), request->caller.workspace, source->name, error);
    if (!versions)
        return NULL;
    return json_pack("{s:s, s:I, s:O, s:O*, s:O, s:o}", "name", source->name, "version", (json_int_t)source->version,
                     "files", texts, "others", json_array_size(others) > 0 ? others : NULL, "options", files->options,
                     "versions", versions);
}

const operation READ_SOURCE = {"Read a source's files as text, and list its versions.", read_source};

static json_t *list_templates(request *request, GError **error)
{
    json_t *templates = json_object();
    for (const asset *each = ASSETS; each->name; each++)
        if (asset_name_in(each, "generators/templates/"))
            json_object_set_new(templates, asset_name_in(each, "generators/templates/"), json_text(each->start));
    return templates;
}

const operation LIST_TEMPLATES = {"Give the text of each file that a new source can start from.", list_templates};
