#include "sources/variables.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/names.h"
#include "model/exposure.h"
#include "model/settings.h"

static bool list_variables(source *source, GError **error)
{
    if (!source->methods->variables)
        return fail(error, ERROR_INPUT, "This kind of source has no variables to look through. Choose a generator.");
    if (!source->variables)
        source->variables = source->methods->variables(source, error);
    return source->variables != NULL;
}

/* {choices, values} for all of a variable's choices, or for those in `kept`. */
static json_t *keep_choices(const json_t *variable, const json_t *kept, GError **error)
{
    const json_t *all = json_object_get(variable, "choices");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(all); i++)
        g_ptr_array_add(names, (char *)(json_string_value(json_array_get(all, i)) ?: ""));
    json_auto_t *chosen = json_pack("{s:[], s:[]}", "choices", "values");
    for (size_t i = 0; i < json_array_size(kept ? kept : all); i++) {
        int found = kept ? names_require(json_string_value(json_array_get(kept, i)), names, "choice", error) : (int)i;
        if (found < 0)
            return NULL;
        json_t *name = json_array_get(all, (size_t)found);
        json_array_append(json_object_get(chosen, "choices"), name);
        json_array_append_new(json_object_get(chosen, "values"), json_measure(exposure_value(variable, found)));
        if (exposure_value(variable, found) == json_get_number(variable, "default", 0))
            json_object_set(chosen, "default", name);
    }
    if (!json_object_get(chosen, "default"))
        return fail_null(error, ERROR_INPUT, "The choices of \"%s\" must include the one that it has now.",
                         json_get_text(variable, "name", ""));
    return json_incref(chosen);
}

/* An enum is a choice unless it is given bounds, and a number that is 0 or 1 is a flag unless it is. */
static parameter_type type_to_expose(const json_t *variable, const json_t *wanted)
{
    const char *type = json_get_text(variable, "type", "");
    double initial = json_get_number(variable, "default", 0);
    bool has_bounds = json_is_number(json_object_get(wanted, "min"));
    if (json_object_get(wanted, "kept") ||
        (g_str_equal(type, "choice") && !(has_bounds && json_object_get(variable, "values"))))
        return PARAMETER_CHOICE;
    if (g_str_equal(type, "bool") || (g_str_equal(type, "int") && !has_bounds && (initial == 0 || initial == 1)))
        return PARAMETER_BOOL;
    bool is_real = g_str_equal(type, "float") ||
                   (json_get_flag(variable, "loose") && g_str_equal(json_get_text(wanted, "type", ""), "float"));
    return is_real ? PARAMETER_REAL : PARAMETER_INT;
}

static bool expose(source *source, const json_t *wanted, GError **error)
{
    int position = exposure_require(source->variables, json_get_text(wanted, "variable", ""), error);
    if (position < 0)
        return false;
    const json_t *variable = json_array_get(source->variables, (size_t)position);
    const char *name = json_get_text(variable, "name", "");
    if (g_str_equal(json_get_text(variable, "left_out", ""), "compile_time"))
        return fail(error, ERROR_INPUT,
                    "\"%s\" cannot be a parameter, as the compiler needs its value: it sizes an array, say, or is a "
                    "case, or stands in #if.",
                    name);
    parameter exposed = {json_get_text(wanted, "name", ""), type_to_expose(variable, wanted), 0, 1,
                         json_get_number(variable, "default", 0)};
    json_auto_t *more = exposed.type == PARAMETER_CHOICE
                            ? keep_choices(variable, json_object_get(wanted, "kept"), error)
                            : json_object();
    if (!more)
        return false;
    if (exposed.type == PARAMETER_CHOICE) {
        exposed.max = (double)json_array_size(json_object_get(more, "choices")) - 1;
    } else if (exposed.type != PARAMETER_BOOL) {
        exposed.min = json_get_number(wanted, "min", NAN);
        exposed.max = json_get_number(wanted, "max", NAN);
        if (isnan(exposed.min))
            return fail(error, ERROR_INPUT, "\"%s\" is a number, so give it bounds: %s:MIN:MAX.", name, name);
        if (exposed.min < json_get_number(variable, "min", -INFINITY) ||
            exposed.max > json_get_number(variable, "max", INFINITY))
            return fail(error, ERROR_INPUT, "Those bounds are wider than the type of \"%s\" can hold.", name);
    }
    for (guint i = 0; i < source->exposed->len; i++)
        if (g_array_index(source->exposed, int, i) == position)
            return fail(error, ERROR_INPUT, "The variable \"%s\" is named twice.", name);
    description_add_parameter(source->description, &exposed);
    const json_t *parameters = json_object_get(source->description, "parameters");
    json_object_set_new(more, "variable", json_string(name));
    json_object_update(json_array_get(parameters, json_array_size(parameters) - 1), more);
    g_array_append_val(source->exposed, position);
    return true;
}

bool variables_expose(source *source, const char *text, GError **error)
{
    json_auto_t *wanted = exposure_parse(text, error);
    if (!wanted || !list_variables(source, error))
        return false;
    source->exposed = g_array_new(false, false, sizeof(int));
    for (size_t i = 0; i < json_array_size(wanted); i++)
        if (!expose(source, json_array_get(wanted, i), error))
            return false;
    return true;
}

void variables_assign(source *source, const double *settings)
{
    size_t first = source->about->parameter_count - source->exposed->len;
    for (guint i = 0; source->methods->assign && i < source->exposed->len; i++) {
        double value = settings[first + i];
        if (source->about->parameters[first + i].type == PARAMETER_CHOICE)
            value = exposure_value(source->about->parameters[first + i].json, value);
        source->methods->assign(source, (size_t)g_array_index(source->exposed, int, i), value);
    }
}

json_t *variables_describe(source *source, GError **error)
{
    if (!list_variables(source, error))
        return NULL;
    return json_pack("{s:O, s:b}", "variables", source->variables, "in_editor",
                     json_get_flag(source->description, "in_editor"));
}

typedef struct probe {
    source *source;
    const json_t *values;
    settings settings;
    bool wants_picture, is_brief;
    GChecksum *made;
    double seconds;
    json_t *answer;
} probe;

static bool assign_values(probe *probe, GError **error)
{
    source *source = probe->source;
    settings_from_json(source->about, NULL, &probe->settings, NULL, NULL);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)probe->values, name, value) {
        int parameter = description_parameter_position(source->about, name);
        int variable = parameter < 0 ? exposure_require(source->variables, name, error) : 0;
        if (variable < 0)
            return false;
        if (parameter >= 0)
            probe->settings.values[parameter] = json_number_value(value);
        else if (source->methods->assign)
            source->methods->assign(source, (size_t)variable, json_number_value(value));
    }
    return true;
}

static int add_to_checksum(const char *bytes, size_t size, void *checksum)
{
    g_checksum_update(checksum, (const guchar *)bytes, (gssize)size);
    return 0;
}

/* Where the content itself is known, a visualiser's colours are no part of it. */
static void add_content(const probe *probe, const made_row *row, rf_sample *sample)
{
    const content_kind *kind = row->content.kind;
    if (kind->hash) {
        uint64_t hash = kind->hash(row->content.data);
        add_to_checksum((const char *)&hash, sizeof hash, probe->made);
        return;
    }
    json_auto_t *content = kind->draw ? kind->draw(sample, row->content.data) : source_draw_or_explain(row, sample);
    json_dump_callback(content, add_to_checksum, probe->made, JSON_COMPACT | JSON_SORT_KEYS);
}

static void note_moved(probe *probe, const rf_sample *sample)
{
    source *source = probe->source;
    json_t *moved = json_object_get(probe->answer, "moved");
    json_object_update(moved, json_object_get(sample->given, "moved"));
    for (size_t i = 0; source->methods->peek && i < json_array_size(source->variables); i++) {
        const json_t *variable = json_array_get(source->variables, i);
        const char *name = json_get_text(variable, "name", "");
        if (!json_object_get(probe->values, name) &&
            source->methods->peek(source, i) != json_get_number(variable, "default", 0))
            json_object_set_new(moved, name, json_true());
    }
}

static void make_sample(probe *probe, rf_sample *sample)
{
    double began = processor_seconds();
    made_row row = source_make(probe->source, sample, probe->settings.values);
    for (size_t i = 0; i < probe->source->own_metrics; i++) {
        double value = probe->source->about->metrics[i].is_volatile ? 0 : source_measure(&row, sample, i);
        add_to_checksum((const char *)&value, sizeof value, probe->made);
    }
    probe->seconds += json_get_number(sample->given, "seconds", processor_seconds() - began);
    if (probe->is_brief)
        return;
    note_moved(probe, sample);
    add_content(probe, &row, sample);
    if (probe->wants_picture && !json_object_get(probe->answer, "picture"))
        json_object_set_new(probe->answer, "picture", source_draw_or_explain(&row, sample));
}

static bool try_sample(probe *probe, rf_sample *sample)
{
    if (setjmp(sample->escape))
        return false;
    make_sample(probe, sample);
    return true;
}

json_t *variables_probe(source *source, rf_sample *sample, const json_t *arguments, const json_t *given, GError **error)
{
    g_autoptr(GChecksum) made = g_checksum_new(G_CHECKSUM_MD5);
    json_auto_t *answer = json_pack("{s:{}}", "moved");
    probe probe = {source,
                   json_object_get(arguments, "values"),
                   .wants_picture = json_get_flag(arguments, "picture"),
                   .is_brief = json_get_flag(arguments, "brief"),
                   .made = made,
                   .answer = answer};
    if (!list_variables(source, error) || !assign_values(&probe, error))
        return NULL;
    const json_t *sweep = json_object_get(arguments, "sweep");
    int swept = sweep ? exposure_require(source->variables, json_get_text(sweep, "variable", ""), error) : 0;
    if (swept < 0)
        return NULL;
    int seeds = (int)json_get_integer(arguments, "seeds", 1);
    double slowest = json_get_number(arguments, "slowest", INFINITY);
    probe.seconds = -json_get_number(arguments, "warm_up", 0);
    int failed = 0;
    int seed = 0;
    while (seed < seeds && probe.seconds <= slowest * (seed + 1)) {
        seed++;
        sample_begin(sample, &(typed_seed){json_get_integer(arguments, "first_seed", 1) + seed - 1});
        if (sweep && source->methods->assign)
            source->methods->assign(source, (size_t)swept, exposure_swept_value(sweep, seed));
        sample->given = json_array_get(given, (size_t)seed - 1);
        if (json_get_flag(sample->given, "timed_out"))
            return fail_null(error, ERROR_TIMED_OUT, "%s", json_get_text(sample->given, "error", ""));
        if (json_get_flag(sample->given, "crashed"))
            return fail_null(error, ERROR_INPUT, "%s", json_get_text(sample->given, "error", ""));
        if (try_sample(&probe, sample))
            continue;
        add_to_checksum((const char *)&seed, sizeof seed, made);
        if (failed++ == 0)
            json_object_set_new(answer, "failure", json_text(sample->failure));
    }
    json_object_update_new(answer, json_pack("{s:s, s:i, s:f}", "digest", g_checksum_get_string(made), "failed", failed,
                                             "seconds", fmax(probe.seconds, 0) / MAX(seed, 1)));
    return json_incref(answer);
}
