/* What the code editor reads: a source's text, and its earlier versions. */
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/assets.h"
#include "base/error.h"
#include "store/versions.h"

enum { MOST_EDITED_FILES = 32, LARGEST_EDITED_FILE = 1 << 20 };

static json_t *read_source(request *request, GError **error)
{
    g_autoptr(named_bundle) source = reference_resolve(request, request->name, error);
    if (!source)
        return NULL;
    const bundle *files = bundle_without_additions(source->files);
    json_auto_t *texts = json_array();
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        gsize size;
        const char *bytes = g_bytes_get_data(file->bytes, &size);
        if (i >= MOST_EDITED_FILES || size > LARGEST_EDITED_FILE ||
            (size > 0 && !g_utf8_validate_len(bytes, size, NULL)))
            return fail_null(error, ERROR_INPUT,
                             "Only sources of up to %d files of UTF-8 text, each under 1 MB, can be edited here.",
                             MOST_EDITED_FILES);
        json_array_append_new(texts, json_pack("{s:s, s:s%}", "name", file->name, "text", size ? bytes : "", size));
    }
    json_t *versions = versions_list(request_store(request), request->caller.workspace, source->name, error);
    if (!versions)
        return NULL;
    return json_pack("{s:s, s:I, s:O, s:O, s:o}", "name", source->name, "version", (json_int_t)source->version, "files",
                     texts, "options", files->options, "versions", versions);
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
