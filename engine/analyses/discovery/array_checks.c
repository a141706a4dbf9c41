#include "analyses/discovery/array_checks.h"

#include "analyses/discovery/prober.h"

#include <string.h>

/* The defaults are tried for this long, which a probe takes as the warming up that it is forgiven. */
static const double TRIAL_SECONDS = 0.3;

static const char BAD_INDEX[] = "went past the end of an array";

static bool has_arrays(const bundle *files)
{
    for (guint i = 0; i < files->files->len; i++) {
        gsize size;
        const char *text = g_bytes_get_data(bundle_file_at(files, i)->bytes, &size);
        if (size > 0 && memchr(text, '[', size))
            return true;
    }
    return false;
}

const study_source *with_array_checks(sampler *sampler, const study_source *plain)
{
    if (!g_str_equal(json_get_text(plain->about->json, "kind", ""), "c") || !has_arrays(plain->files))
        return plain;
    g_autoptr(bundle) files = bundle_copy(plain->files);
    json_object_set_new(files->options, "checks_arrays", json_true());
    const study_source *checked = sampler->open(sampler, plain->name, bundle_seal(files), NULL);
    if (!checked)
        return plain;
    json_auto_t *arguments =
        json_pack("{s:i, s:i, s:f, s:b}", "seeds", STRESS_SEEDS, "slowest", 0, "warm_up", TRIAL_SECONDS, "brief", true);
    g_autoptr(GError) problem = NULL;
    json_auto_t *answer =
        sampler->call(sampler, checked, &(source_request){"probe", arguments, .fresh = true}, &problem);
    if (answer || explain_array_check(checked, problem->message) != BAD_INDEX)
        return checked;
    sampler_remark(sampler, "The generator as it stands goes past the end of an array, so bounds may do so too.");
    return plain;
}

/* A check traps with an illegal instruction on x86, and with a breakpoint on Arm. */
const char *explain_array_check(const study_source *source, const char *reason)
{
    bool has_trapped = strstr(reason, "(illegal instruction)") || g_str_has_suffix(reason, "trap)");
    return has_trapped && json_get_flag(source->files->options, "checks_arrays") ? BAD_INDEX : reason;
}
