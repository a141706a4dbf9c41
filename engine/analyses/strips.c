/* strips: the next strips of a specification's endless level. */
#include "analyses/strips.h"

#include "analyses/analysis.h"
#include "base/error.h"

static const option OPTIONS[] = {STRIP_OPTIONS, {NULL}};

static json_t *run(const study *study, GError **error)
{
    const description *about = study->sources[0]->about;
    if (!g_str_equal(json_get_text(about->json, "kind", ""), "rules"))
        return fail_null(error, ERROR_INPUT,
                         "This does not apply to %s. Only rules (an .lp file) make a level strip by strip.",
                         study->sources[0]->name);
    return study->sampler->call(study->sampler, study->sources[0],
                                &(source_request){"strips", (json_t *)study->options}, error);
}

static void print(const json_t *result, GString *text)
{
    size_t index;
    json_t *strip;
    json_array_foreach(json_object_get(result, "strips"), index, strip) {
        g_string_append_printf(text, "%4d  %s\n", (int)json_get_integer(strip, "number", 0),
                               json_get_text(strip, "glyphs", ""));
        if (json_object_get(strip, "facts"))
            g_string_append_printf(text, "%% Facts\n%s\n%% Answer\n%s\n\n", json_get_text(strip, "facts", ""),
                                   json_get_text(strip, "answer", ""));
    }
}

const analysis STRIPS_ANALYSIS = {
    .name = "strips",
    .summary = "Make the next strips of a specification's endless level.",
    .reading = "Each strip runs across the level, from the bottom or from the left, and follows from the one before.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .run = run,
    .print = print,
};
