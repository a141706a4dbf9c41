/* The cases that checks of a source have found. */
#include "store/cases.h"
#include "api/operations.h"
#include "api/sources/references.h"

static json_t *list_cases(request *request, GError **error)
{
    g_autoptr(named_bundle) source = reference_resolve(request, request->name, error);
    json_t *cases = source ? cases_list(request_store(request), request->caller.workspace, source->name, error) : NULL;
    return cases ? json_pack("{s:o}", "cases", cases) : NULL;
}

const operation LIST_CASES = {"List the cases that checks of a source have found. Each new check runs them first.",
                              list_cases};

static json_t *forget_cases(request *request, GError **error)
{
    g_autoptr(named_bundle) source = reference_resolve(request, request->name, error);
    if (!source || !cases_forget(request_store(request), request->caller.workspace, source->name, error))
        return NULL;
    services_announce(&request->app->services, "/api/sources");
    return json_object();
}

const operation FORGET_CASES = {"Forget a source's cases.", forget_cases};
