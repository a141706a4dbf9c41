/* The library: the bundled generators, and what a workspace has saved. */
#include "api/sources/sources.h"

#include "api/operations.h"
#include "api/sources/references.h"
#include "api/sources/uploads.h"
#include "base/error.h"
#include "execution/initial_check.h"
#include "library/bundled.h"
#include "library/library.h"
#include "model/mix_file.h"
#include "programs/program.h"
#include "store/bounds.h"
#include "store/versions.h"

static json_t *list_sources(request *request, GError **error)
{
    json_t *saved = versions_list_newest(request_store(request), request->caller.workspace, error);
    size_t index;
    json_t *each;
    json_array_foreach(saved, index, each) {
        bool is_running = false;
        gint64 connections =
            program_connections(request->caller.workspace, json_get_text(each, "name", ""), &is_running);
        if (connections > 0)
            json_object_update_new(
                each, json_pack("{s:I, s:b}", "connections", (json_int_t)connections, "is_running", is_running));
    }
    return saved ? json_pack("{s:o, s:o}", "bundled", bundled_list(), "saved", saved) : NULL;
}

const operation LIST_SOURCES = {"List the bundled generators and the workspace's own sources.", list_sources};

static json_t *describe_source(request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve_with(request, request->name, request->options, error);
    if (!named)
        return NULL;
    requester requester = request_as_requester(request);
    g_autoptr(bundle) files = analysis_apply_reading_options(named->files, request->options);
    g_autoptr(loaded_source) source = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    if (!source || !initial_check_run(source, &requester, error))
        return NULL;
    json_t *described = json_copy(source->about->json);
    json_object_update_new(described,
                           json_pack("{s:s, s:I, s:s, s:o, s:s?}", "name", named->name, "version",
                                     (json_int_t)named->version, "hash", files->hash.text, "cost",
                                     json_measure(source->usual_cost), "unrepeatable", source->unrepeatable));
    g_autofree char *accepted = bounds_latest(request_store(request), request->caller.workspace, named->name);
    if (accepted && *accepted && named->version > 0 &&
        !json_object_get(bundle_without_additions(files)->options, "expose"))
        json_object_set_new(described, "has_earlier_bounds", json_true());
    json_object_set_new(described, "reading", analysis_reading_of(files));
    json_copy_member(described, bundle_without_additions(files)->options, "expose");
    if (source->executor->methods->missing)
        json_object_set_new(described, "is_running", json_boolean(!executor_missing(source->executor)));
    return described;
}

const operation DESCRIBE_SOURCE = {
    "Describe a source, with its cost in seconds a sample, and whether it is repeatable.", describe_source,
    READING_OPTIONS};

bool sources_check_saving(const request *request, GError **error)
{
    const char *name = request->name;
    if (g_utf8_strlen(name, -1) > LONGEST_SOURCE_NAME ||
        g_regex_match_simple("^run:|^\\.\\.?$|@\\d+$|\\p{Cc}", name, 0, 0))
        return fail(
            error, ERROR_INPUT,
            "A source's name has at most %d characters. It may not begin with \"run:\", or end with @ and a number.",
            LONGEST_SOURCE_NAME);
    if (name[strspn(name, " ")] == '\0')
        return fail(error, ERROR_INPUT, "A source needs a name.");
    return upload_is_allowed(request, error);
}

/* A mix that came from a disk names its members by their paths there, and they were saved under their last parts. */
bundle *sources_resolve_member(const char *source, const void *request, GError **error)
{
    g_autofree char *reference = g_path_get_basename(source);
    g_autoptr(named_bundle) found = reference_resolve(request, reference, error);
    return found ? bundle_ref(found->files) : NULL;
}

static bool add_kept_files(const request *request, bundle *files, GError **error)
{
    const json_t *names = json_object_get(request->options, "kept");
    if (json_array_size(names) == 0)
        return true;
    g_autoptr(named_bundle) earlier =
        reference_resolve(request, json_get_text(request->options, "kept_from", request->name), error);
    gint64 size = 0;
    for (size_t i = 0; earlier && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i)) ?: "";
        const bundle_file *file = bundle_find(bundle_without_additions(earlier->files), name);
        if (!file)
            return fail(error, ERROR_INPUT, "%s has no file \"%s\" to keep.", earlier->name, name);
        size += (gint64)g_bytes_get_size(file->bytes);
        if (size > BUNDLE_MAX_BYTES)
            return fail(error, ERROR_TOO_LARGE, "A source may be at most %d MB.", BUNDLE_MAX_BYTES >> 20);
        bundle_add_file(files, file->name, file->bytes);
    }
    return earlier && quotas_allow_storing(request->app->services.quotas, request_store(request),
                                           request->caller.person, size, error);
}

/* What is saved need not compile: nobody should lose their work to a typo. */
static json_t *save_source(request *request, GError **error)
{
    if (!sources_check_saving(request, error))
        return NULL;
    g_autoptr(bundle) files = upload_read(request, error);
    if (!files || !add_kept_files(request, files, error))
        return NULL;
    g_autoptr(GError) unresolved = NULL;
    mix_file_resolve(files, sources_resolve_member, request, &unresolved);
    g_autoptr(bundle) bounded =
        bounds_apply(request_store(request), request->caller.workspace, request->name, bundle_seal(files));
    json_t *saved = library_save(&request->app->services, request->caller.workspace, request->caller.person,
                                 request->name, bounded, json_get_text(request->options, "based_on", NULL), error);
    if (saved && unresolved)
        json_object_set_new(saved, "problem", json_text(unresolved->message));
    return saved;
}

static const option SAVE_OPTIONS[] = {
    {"files", OPTION_LIST, "The source's files: [{name, text}] or [{name, base64}], or the files of a form.",
     .max = BUNDLE_MAX_FILES},
    {"upload", OPTION_TEXT, "In place of files: the id that POST /api/uploads gave.", .max = LONGEST_LABEL},
    {"kept", OPTION_LIST, "The names of further files, which are taken as they are from an earlier version.",
     .max = BUNDLE_MAX_FILES},
    {"kept_from", OPTION_TEXT, "That version, as NAME@VERSION. Without it, the newest.", .max = 200},
    {"options", OPTION_OBJECT, "How to read them, such as {\"solid\": \"X#\"}."},
    {"based_on", OPTION_TEXT,
     "The hash of the version that this began from, or \"\" for none. Any other is not covered.", .max = 200},
    {NULL},
};

const operation SAVE_SOURCE = {
    "Save a source, or a new version of it.", save_source,       SAVE_OPTIONS, .stores = true,
    .most_body_bytes = MAX_UPLOAD_BYTES,      .takes_form = true};

static json_t *change_reading(request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve(request, request->name, error);
    if (named && (named->version == 0 || !g_str_equal(named->name, request->name)))
        return fail_null(error, ERROR_INPUT, "Only the newest version of a saved source can be changed.");
    g_autoptr(bundle) changed = named ? analysis_apply_reading_options(named->files, request->options) : NULL;
    return changed ? library_save(&request->app->services, request->caller.workspace, request->caller.person,
                                  named->name, changed, named->files->hash.text, error)
                   : NULL;
}

static const option CHANGE_OPTIONS[] = {
    {"solid", OPTION_TEXT, "The solid tiles: their characters (X#?), or names between commas.", .max = 20000,
     .required = true},
    {NULL},
};

const operation CHANGE_READING = {"Save a new version of a source, with other solid tiles.", change_reading,
                                  CHANGE_OPTIONS, .stores = true};

static json_t *delete_source(request *request, GError **error)
{
    if (!versions_delete(request_store(request), request->caller.workspace, request->name, error))
        return NULL;
    services_announce(&request->app->services, "/api/sources");
    return json_object();
}

const operation DELETE_SOURCE = {"Delete a source and all its versions. Its runs still open.", delete_source};
