/* Accepting discovered parameters. They become part of a new version of the source, and so work wherever it does. */
#include "store/bounds.h"
#include "api/operations.h"
#include "api/sources/references.h"
#include "base/error.h"
#include "base/text.h"
#include "library/library.h"
#include "model/exposure.h"

/* The defaults get as many as in a search, which judged the bounds by how often the defaults fail. */
enum { CHECKED_SEEDS = 8, USUAL_SEEDS = 32 };

static loaded_source *open_with(const request *request, bundle *files, const char *exposed, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(bundle) changed = exposure_apply(files, exposed);
    return loaded_source_open(request->app->services.scheduler, changed, &requester, error);
}

static json_t *list_variables(request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve(request, request->name, error);
    g_autoptr(loaded_source) bare =
        named ? open_with(request, bundle_without_additions(named->files), NULL, error) : NULL;
    requester requester = request_as_requester(request);
    json_t *listed =
        bare ? loaded_source_call(bare, &(source_request){"variables", .fresh = true}, &requester, error) : NULL;
    if (!listed)
        return NULL;
    const char *accepted = json_get_text(bundle_without_additions(named->files)->options, "expose", "");
    g_autofree char *latest = bounds_latest(request_store(request), request->caller.workspace, named->name);
    json_object_set_new(listed, "accepted", exposure_parse(accepted, NULL));
    json_object_set_new(listed, "earlier", exposure_parse(latest && !*accepted ? latest : "", NULL));
    return listed;
}

const operation LIST_VARIABLES = {
    "List a generator's unannotated variables, those accepted as parameters, and those accepted before an edit.",
    list_variables};

static json_t *probe(const request *request, loaded_source *source, json_t *values, int seeds, GError **error)
{
    requester requester = request_as_requester(request);
    json_auto_t *arguments = json_pack("{s:o, s:i}", "values", values, "seeds", seeds);
    return loaded_source_call(source, &(source_request){"probe", arguments, .fresh = true}, &requester, error);
}

static bool check_bound(const request *request, loaded_source *source, const char *name, double bound, bool may_fail,
                        GError **error)
{
    json_auto_t *answer = probe(request, source, json_pack("{s:o}", name, json_measure(bound)), CHECKED_SEEDS, error);
    gint64 failed = json_get_integer(answer, "failed", 0);
    if (answer && (failed == 0 || (may_fail && failed < CHECKED_SEEDS)))
        return true;
    if (answer)
        g_set_error_literal(error, error_domain(), ERROR_INPUT, json_get_text(answer, "failure", ""));
    g_prefix_error(error, "Nothing was accepted, because the generator does not work with %s at %s: ", name,
                   number_text(bound).text);
    if (error && error_kind_of(*error) == ERROR_TIMED_OUT)
        (*error)->code = ERROR_INPUT;
    return false;
}

/* Bounds may have been edited by hand, or found in code that has changed since. */
static bool check_bounds(const request *request, loaded_source *source, GError **error)
{
    json_auto_t *usual = probe(request, source, json_object(), USUAL_SEEDS, error);
    bool may_fail = json_get_integer(usual, "failed", 0) > 0;
    for (size_t i = 0; usual && i < source->about->parameter_count; i++) {
        const parameter *each = &source->about->parameters[i];
        if (json_object_get(json_array_get(json_object_get(source->about->json, "parameters"), i), "variable") &&
            (!check_bound(request, source, each->name, each->min, may_fail, error) ||
             !check_bound(request, source, each->name, each->max, may_fail, error)))
            return false;
    }
    return usual != NULL;
}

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
    g_autoptr(loaded_source) source = exposed ? open_with(request, named->files, exposed, error) : NULL;
    if (!source || (*exposed && !check_bounds(request, source, error)) ||
        !bounds_accept(request_store(request), request->caller.workspace, named->name, named->files, exposed, error))
        return NULL;
    json_t *saved = library_save(&request->app->services, request->caller.workspace, request->caller.person,
                                 named->name, source->files, error);
    return saved;
}

static const option ACCEPT_OPTIONS[] = {
    {"parameters", OPTION_LIST, "[{variable, name, type, min, max, kept}], in place of any that were accepted before.",
     .max = MAX_PARAMETERS, .required = true},
    {NULL},
};

const operation ACCEPT_PARAMETERS = {"Make parameters of unannotated variables, once their bounds have been tried.",
                                     accept_parameters, ACCEPT_OPTIONS, .stores = true};
