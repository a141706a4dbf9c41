#include "api/sources/references.h"

#include "api/sources/held_uploads.h"
#include "base/error.h"
#include "library/bundled.h"
#include "library/library.h"
#include "store/bundles.h"
#include "store/versions.h"

/* From {name, version, hash}. */
static named_bundle *load(const request *request, const json_t *stored, GError **error)
{
    const char *hash = json_get_text(stored, "hash", "");
    g_autoptr(bundle) files = loaded_source_files(hash);
    if (!files)
        files = bundles_get(request_store(request), hash, error);
    return files ? named_bundle_new(json_get_text(stored, "name", ""), json_get_integer(stored, "version", 0), files)
                 : NULL;
}

static named_bundle *resolve_run(const request *request, const char *reference, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(reference, ":", 3);
    g_autoptr(job) job = request_find_job(request, parts[1], ROLE_VIEWER, error);
    if (!job)
        return NULL;
    json_auto_t *shown = job_to_json(job, true);
    const json_t *source =
        json_array_get(json_object_get(shown, "sources"), parts[2] ? g_ascii_strtoull(parts[2], NULL, 10) : 0);
    named_bundle *named =
        source ? load(request, source, error) : fail_null(error, ERROR_NOT_FOUND, "That job has no such source.");
    const run_table *run = named ? job_table(job, 0, NULL) : NULL;
    if (run && run_table_has_mixed_streams(run)) {
        g_autoptr(bundle) stored = named->files;
        named->files = bundle_with_mixed_streams(stored);
    }
    return named;
}

named_bundle *reference_resolve(const request *request, const char *reference, GError **error)
{
    if (g_str_has_prefix(reference, "run:"))
        return resolve_run(request, reference, error);
    named_bundle *upload = held_upload_resolve(request, reference);
    if (upload)
        return upload;
    const char *at = strrchr(reference, '@');
    guint64 wanted = 0;
    bool has_version = at && g_ascii_string_to_unsigned(at + 1, 10, 1, G_MAXINT, &wanted, NULL);
    g_autofree char *name = has_version ? g_strndup(reference, (gsize)(at - reference)) : g_strdup(reference);
    json_auto_t *versions = versions_list(request_store(request), request->caller.workspace, name, error);
    if (!versions)
        return NULL;
    for (size_t i = 0; i < json_array_size(versions); i++)
        if (!has_version || json_get_integer(json_array_get(versions, i), "version", 0) == (gint64)wanted)
            return load(request, json_array_get(versions, i), error);
    if (json_array_size(versions) > 0)
        return fail_null(error, ERROR_INPUT, "%s has no version %lu. Its newest is %zu.", name, wanted,
                         json_array_size(versions));
    if (g_str_has_prefix(reference, UPLOAD_PREFIX))
        return fail_null(error, ERROR_NOT_FOUND, UPLOAD_IS_GONE);
    g_autoptr(bundle) bundled = bundled_find(reference);
    if (bundled)
        return named_bundle_new(reference, 0, bundled);
    json_auto_t *saved = versions_list_newest(request_store(request), request->caller.workspace, NULL);
    library_refuse_unknown(reference, saved, "source", error);
    return NULL;
}

named_bundle *reference_resolve_with(const request *request, const char *reference, const json_t *options,
                                     GError **error)
{
    g_autoptr(named_bundle) source = reference_resolve(request, reference, error);
    const char *with = json_get_text(options, "with", NULL);
    if (source && with && !*with)
        return named_bundle_new(source->name, source->version, bundle_without_additions(source->files));
    if (source && with) {
        g_autoptr(named_bundle) script = reference_resolve(request, with, error);
        if (!script)
            return NULL;
        named_bundle_add(source, script);
    }
    return g_steal_pointer(&source);
}
