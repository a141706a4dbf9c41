/* Accepting discovered parameters. They become part of a new version of the source, and so work wherever it does. */
#include "store/bounds.h"
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/error.h"
#include "library/bounds.h"
#include "library/library.h"
#include "model/exposure.h"

static json_t *list_variables(request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve(request, request->name, error);
    g_autoptr(bundle) as_written = named ? exposure_of_everything(named->files) : NULL;
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) bare =
        named ? loaded_source_open(request->app->services.scheduler, as_written, &requester, error) : NULL;
    json_t *listed =
        bare ? loaded_source_call(bare, &(source_request){"variables", .fresh = true}, &requester, error) : NULL;
    if (!listed)
        return NULL;
    const char *accepted = json_get_text(bundle_without_additions(named->files)->options, "expose", "");
    g_autofree char *latest = bounds_latest(request_store(request), request->caller.workspace, named->name);
    json_object_set_new(listed, "accepted", exposure_parse(accepted, NULL));
    json_object_set_new(listed, "earlier", exposure_parse(latest && !*accepted ? latest : "", NULL));
    json_object_set_new(listed, "declined",
                        bounds_declined(request_store(request), request->caller.workspace, named->name));
    return listed;
}

const operation LIST_VARIABLES = {
    "List a generator's unannotated variables, those accepted as parameters, and those accepted before an edit.",
    list_variables};

static named_bundle *resolve_newest(const request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve(request, request->name, error);
    if (named && named->version == 0)
        return fail_null(error, ERROR_INPUT, "%s is not in your library. Save a copy of it first.", named->name);
    g_autoptr(named_bundle) newest = named ? reference_resolve(request, named->name, error) : NULL;
    if (newest && newest->version != named->version)
        return fail_null(error, ERROR_CONFLICT, "%s is now at version %ld. Look for its parameters again.", named->name,
                         newest->version);
    return g_steal_pointer(&newest);
}

static json_t *accept_parameters(request *request, GError **error)
{
    g_autoptr(named_bundle) named = resolve_newest(request, error);
    g_autofree char *exposed = named ? exposure_to_text(json_object_get(request->options, "parameters"), error) : NULL;
    const services *services = &request->app->services;
    requester requester = request_as_requester(request);
    g_autoptr(bundle) accepted =
        exposed ? library_accept_bounds(services, &requester, request->caller.workspace, named, exposed, error) : NULL;
    const json_t *declined = json_object_get(request->options, "declined");
    if (!accepted || !bounds_decline(request_store(request), request->caller.workspace, named->name, declined, error))
        return NULL;
    return library_save(services, request->caller.workspace, request->caller.person, named->name, accepted,
                        named->files->hash.text, error);
}

static const option ACCEPT_OPTIONS[] = {
    {"parameters", OPTION_LIST, "[{variable, name, type, min, max, kept}], in place of any that were accepted before.",
     .max = MAX_PARAMETERS, .required = true},
    {"declined", OPTION_NAMES, "The variables that were offered and turned down, to be remembered as that.",
     .max = 10000},
    {NULL},
};

const operation ACCEPT_PARAMETERS = {"Make parameters of unannotated variables, once their bounds have been tried.",
                                     accept_parameters, ACCEPT_OPTIONS, .stores = true};
