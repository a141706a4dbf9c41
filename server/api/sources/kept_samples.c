/* Keeping samples. The client sends what it is showing, since a preview's rows may be gone by then. */
#include "api/operations.h"
#include "base/error.h"
#include "store/kept.h"

enum { MOST_SAMPLE_BYTES = 32 << 20 };

static json_t *keep_sample(request *request, GError **error)
{
    const json_t *sample = json_object_get(request->options, "sample");
    if (!json_is_object(json_object_get(sample, "metrics")) || !json_is_object(json_object_get(sample, "parameters")))
        return fail_null(error, ERROR_USAGE, "A sample has \"metrics\" and \"parameters\", as a job's rows do.");
    json_t *kept = kept_add(request_store(request), request->caller.workspace, request->caller.person,
                            json_get_text(request->options, "source", ""), sample, error);
    services_announce(&request->app->services, "/api/kept");
    return kept;
}

static const option KEEP_OPTIONS[] = {
    {"source", OPTION_TEXT, "The name of the source that made it.", .max = 200, .required = true},
    {"sample", OPTION_OBJECT, "One of a job's rows, with its picture.", .required = true},
    {NULL},
};

const operation KEEP_SAMPLE = {"Keep a sample, with its content.", keep_sample, KEEP_OPTIONS, .stores = true,
                               .most_body_bytes = MOST_SAMPLE_BYTES};

static json_t *list_kept(request *request, GError **error)
{
    json_t *kept = kept_list(request_store(request), request->caller.workspace,
                             json_get_integer(request->options, "limit", 0), error);
    return kept ? json_pack("{s:o}", "kept", kept) : NULL;
}

static const option LIST_OPTIONS[] = {
    {"limit", OPTION_INTEGER, "How many samples to list.", "60", 1, 5000},
    {NULL},
};

const operation LIST_KEPT = {"List the kept samples, newest first.", list_kept, LIST_OPTIONS};

static json_t *delete_kept(request *request, GError **error)
{
    if (!kept_delete(request_store(request), request->caller.workspace, request->name, error))
        return NULL;
    services_announce(&request->app->services, "/api/kept");
    return json_object();
}

const operation DELETE_KEPT = {"Delete a kept sample.", delete_kept};
