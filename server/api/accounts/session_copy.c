/* Make my copy: everything that a session's view names is copied to the caller's workspace. Runs are not, since whoever
 * can follow the session can read those. */
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/error.h"
#include "store/bundles.h"
#include "store/maps.h"
#include "store/versions.h"

/* Gives the name of the copy. One that the caller has changed is never written over. */
static json_t *copy_source(const request *request, gint64 from, const char *reference, GError **error)
{
    struct request there = *request;
    there.caller.workspace = from;
    g_autoptr(named_bundle) source = reference_resolve(&there, reference, error);
    if (!source)
        return NULL;
    for (int number = 1;; number++) {
        g_autofree char *name =
            number == 1 ? g_strdup(source->name) : g_strdup_printf("copy-%d-%s", number, source->name);
        json_auto_t *versions = versions_list(request_store(request), request->caller.workspace, name, error);
        if (!versions)
            return NULL;
        /* A bundled generator needs no copy, unless the caller has something else of its name. */
        if (source->version == 0 && number == 1 && json_array_size(versions) == 0)
            return json_string(reference);
        if (!g_str_equal(json_get_text(json_array_get(versions, 0), "hash", source->files->hash.text),
                         source->files->hash.text))
            continue;
        json_auto_t *saved = versions_save(request_store(request), request->caller.workspace, request->caller.person,
                                           name, source->files, NULL, error);
        return saved ? json_string(name) : NULL;
    }
}

/* A list in JSON, of references or of objects with one as their "source". */
static json_t *copy_sources(const request *request, gint64 from, const char *text, GError **error)
{
    json_auto_t *list = json_loads(text, 0, NULL);
    size_t index;
    json_t *item;
    json_array_foreach(list, index, item) {
        const char *reference = json_get_text(item, "source", json_string_value(item));
        json_t *copy = copy_source(request, from, reference ? reference : "", error);
        if (!copy)
            return NULL;
        if (json_is_object(item))
            json_object_set_new(item, "source", copy);
        else
            json_array_set_new(list, index, copy);
    }
    g_autofree char *changed = list ? json_to_text(list) : g_strdup(text);
    return json_string(changed);
}

static json_t *copy_map(const request *request, gint64 from, const char *id, GError **error)
{
    json_auto_t *state = maps_get(request_store(request), from, id, error);
    const char *hash = json_get_text(json_object_get(state, "file"), "hash", NULL);
    g_autoptr(bundle) files = hash ? bundles_get(request_store(request), hash, error) : NULL;
    g_autofree char *copy = random_name(ID_BYTES);
    if (!state || (hash && !files) ||
        !maps_add(request_store(request), copy, request->caller.workspace, request->caller.person, state, files, error))
        return NULL;
    services_announce(&request->app->services, "/api/maps");
    return json_string(copy);
}

/* The members of a view's query that name something in a workspace, as web/src/core/view.ts lists them. */
static const struct {
    const char *key;
    json_t *(*copy)(const request *request, gint64 from, const char *text, GError **error);
} NAMED[] = {
    {"source", copy_source}, {"on", copy_source},      {"read.with", copy_source},
    {"with", copy_sources},  {"others", copy_sources}, {"id", copy_map},
};

static json_t *copy_session(request *request, GError **error)
{
    json_auto_t *session = request_require_role(request, ROLE_MEMBER, error)
                               ? request_find_session(request, request->name, ROLE_VIEWER, error)
                               : NULL;
    if (!session)
        return NULL;
    json_t *view = json_object_get(session, "view");
    json_t *query = json_object_get(view, "query");
    gint64 from = json_get_integer(session, "workspace", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED); i++) {
        const char *text = json_get_text(query, NAMED[i].key, "");
        if (*text && json_object_set_new(query, NAMED[i].key, NAMED[i].copy(request, from, text, error)) < 0)
            return NULL;
    }
    services_announce(&request->app->services, "/api/sources");
    return json_incref(view);
}

const operation COPY_SESSION = {
    "Copy a session's sources or map into your workspace, and give the same view of the copies.", copy_session,
    .stores = true};
