#include "library/bounds.h"

#include "base/error.h"
#include "base/text.h"
#include "model/exposure.h"
#include "store/bounds.h"

/* The defaults get as many as in a search, which judged the bounds by how often the defaults fail. */
enum { CHECKED_SEEDS = 8, USUAL_SEEDS = 32 };

static json_t *probe(const requester *requester, loaded_source *source, json_t *values, int seeds, GError **error)
{
    json_auto_t *arguments = json_pack("{s:o, s:i}", "values", values, "seeds", seeds);
    return loaded_source_call(source, &(source_request){"probe", arguments, .fresh = true}, requester, error);
}

static bool check_bound(const requester *requester, loaded_source *source, const char *name, double bound,
                        bool may_fail, GError **error)
{
    json_auto_t *answer = probe(requester, source, json_pack("{s:o}", name, json_measure(bound)), CHECKED_SEEDS, error);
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
static bool check_bounds(const requester *requester, loaded_source *source, GError **error)
{
    json_auto_t *usual = probe(requester, source, json_object(), USUAL_SEEDS, error);
    bool may_fail = json_get_integer(usual, "failed", 0) > 0;
    for (size_t i = 0; usual && i < source->about->parameter_count; i++) {
        const parameter *each = &source->about->parameters[i];
        if (json_object_get(json_array_get(json_object_get(source->about->json, "parameters"), i), "variable") &&
            (!check_bound(requester, source, each->name, each->min, may_fail, error) ||
             !check_bound(requester, source, each->name, each->max, may_fail, error)))
            return false;
    }
    return usual != NULL;
}

bundle *library_accept_bounds(const services *services, const requester *requester, gint64 workspace,
                              const named_bundle *named, const char *exposed, GError **error)
{
    g_autoptr(bundle) changed = exposure_apply(named->files, exposed);
    g_autoptr(loaded_source) source = loaded_source_open(services->scheduler, changed, requester, error);
    if (!source || (*exposed && !check_bounds(requester, source, error)) ||
        !bounds_accept(services->store, workspace, named->name, named->files, exposed, error))
        return NULL;
    return bundle_ref(source->files);
}
