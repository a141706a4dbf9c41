#include "model/description.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "model/settings.h"
#include "model/vector.h"

#include <math.h>
#include <string.h>

static const char *const TYPE_NAMES[] = {"int", "float", "bool", "choice", NULL};

/* Every table has these columns. */
static const char *const RESERVED_NAMES[] = {"seed", "error", "failed", NULL};

json_t *description_begin(const char *content)
{
    return json_pack("{s:s, s:[], s:[], s:[]}", "content", content, "parameters", "metrics", "notes");
}

void description_add_parameter(json_t *description, const parameter *parameter)
{
    json_t *initial = setting_to_json(parameter, parameter->initial);
    json_array_append_new(json_object_get(description, "parameters"),
                          json_pack("{s:o, s:s, s:o, s:o, s:o?, s:O?, s:b}", "name", json_text(parameter->name), "type",
                                    TYPE_NAMES[parameter->type], "min", json_measure(parameter->min), "max",
                                    json_measure(parameter->max), "default", initial, "choices", parameter->choices,
                                    "held", parameter->held));
}

void description_add_metric(json_t *description, const metric *metric)
{
    json_array_append_new(json_object_get(description, "metrics"),
                          json_pack("{s:o, s:o, s:o, s:o, s:b, s:O*, s:o*}", "name", json_text(metric->name), "help",
                                    json_text(metric->help ? metric->help : ""), "min", json_measure(metric->min),
                                    "max", json_measure(metric->max), "default", metric->is_default, "choices",
                                    metric->choices, "volatile", metric->is_volatile ? json_true() : NULL));
}

void description_add_requirement(json_t *description, const char *requirement)
{
    json_object_update_missing_new(description, json_pack("{s:[]}", "requirements"));
    json_array_append_new(json_object_get(description, "requirements"), json_text(requirement));
}

void description_add_note(json_t *description, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(description, "notes"), json_text(note));
}

static bool has_named(const json_t *description, const char *list, const char *name)
{
    const json_t *named = json_object_get(description, list);
    for (size_t i = 0; i < json_array_size(named); i++)
        if (g_str_equal(json_get_text(json_array_get(named, i), "name", ""), name))
            return true;
    return false;
}

bool description_has_metric(const json_t *description, const char *name)
{
    return has_named(description, "metrics", name);
}

bool description_is_reserved(const char *name)
{
    return g_strv_contains(RESERVED_NAMES, name);
}

char *description_free_name(const json_t *description, const char *wanted)
{
    GString *name = g_string_new(wanted);
    while (g_strv_contains(RESERVED_NAMES, name->str) || has_named(description, "metrics", name->str) ||
           (name->len > strlen(wanted) && has_named(description, "parameters", name->str)))
        g_string_append(name, "_setting");
    return g_string_free(name, false);
}

void description_rename_parameters(json_t *description)
{
    const json_t *parameters = json_object_get(description, "parameters");
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const char *wanted = json_get_text(json_array_get(parameters, i), "name", "");
        g_autofree char *name = description_free_name(description, wanted);
        if (g_str_equal(name, wanted))
            continue;
        description_add_note(description, "The parameter \"%s\" is shown as \"%s\", since another column has its name.",
                             wanted, name);
        /* A wrapper shares its list with the source that it wraps. */
        json_t *renamed = json_deep_copy(parameters);
        json_object_update_missing_new(json_array_get(renamed, i), json_pack("{s:s}", "declared", wanted));
        json_object_set_new(json_array_get(renamed, i), "name", json_string(name));
        json_object_set_new(description, "parameters", renamed);
        parameters = renamed;
    }
}

static bool claim_name(GHashTable *taken, const char *name, GError **error)
{
    if (!*name || strlen(name) > MAX_NAME_BYTES)
        return fail(error, ERROR_INPUT, "A parameter or metric needs a name of 1 to %d bytes.", MAX_NAME_BYTES);
    if (g_strv_contains(RESERVED_NAMES, name))
        return fail(error, ERROR_INPUT, "Every table has a column \"%s\", so give the metric another name.", name);
    if (!g_hash_table_add(taken, (char *)name))
        return fail(error, ERROR_INPUT, "Two parameters or metrics are named \"%s\". Rename one.", name);
    return true;
}

static bool is_list_of_names(const json_t *list)
{
    bool all_text = json_array_size(list) > 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        all_text = all_text && json_is_string(json_array_get(list, i));
    return all_text;
}

static bool parse_choices(parameter *parameter, json_t *choices, GError **error)
{
    if (!is_list_of_names(choices))
        return fail(error, ERROR_INPUT, "The choice \"%s\" needs a list of names.", parameter->name);
    parameter->choices = choices;
    parameter->min = 0;
    parameter->max = (double)json_array_size(choices) - 1;
    return true;
}

static bool parse_parameter(parameter *parsed, const json_t *json, GError **error)
{
    g_autoptr(GPtrArray) types = names_from_list(TYPE_NAMES);
    int type = names_require(json_get_text(json, "type", ""), types, "type of parameter", error);
    if (type < 0)
        return false;
    *parsed = (parameter){
        .name = json_get_text(json, "name", ""),
        .type = (parameter_type)type,
        .min = type == PARAMETER_BOOL ? 0 : json_get_number(json, "min", NAN),
        .max = type == PARAMETER_BOOL ? 1 : json_get_number(json, "max", NAN),
        .held = json_get_flag(json, "held"),
        .json = json,
        .declared = json_get_text(json, "declared", json_get_text(json, "name", "")),
    };
    if (type == PARAMETER_CHOICE && !parse_choices(parsed, json_object_get(json, "choices"), error))
        return false;
    if (!(parsed->min <= parsed->max) || !isfinite(parsed->max - parsed->min))
        return fail(error, ERROR_INPUT, "The bounds of \"%s\" are %s and %s. Give two numbers, the lower first.",
                    parsed->name, number_text(parsed->min).text, number_text(parsed->max).text);
    if (type == PARAMETER_INT && (parsed->min != floor(parsed->min) || parsed->max != floor(parsed->max)))
        return fail(error, ERROR_INPUT, "\"%s\" is an integer, so its bounds must be whole numbers.", parsed->name);
    if (setting_from_json(parsed, json_object_get(json, "default"), &parsed->initial, error))
        return true;
    g_prefix_error(error, "The default of ");
    return false;
}

static bool parse_parameters(description *about, const json_t *listed, GError **error)
{
    g_autoptr(GArray) parsed = g_array_new(false, true, sizeof(parameter));
    about->element_names = g_string_chunk_new(MAX_NAME_BYTES);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *each = json_array_get(listed, i);
        parameter single;
        if (vector_is_one(each) ? !vector_parse(each, parsed, about->element_names, error)
                                : !parse_parameter(&single, each, error))
            return false;
        g_array_append_vals(parsed, &single, !vector_is_one(each));
    }
    about->parameters = g_array_steal(parsed, &about->parameter_count);
    return about->parameter_count <= MAX_PARAMETERS ||
           fail(error, ERROR_TOO_LARGE, "A source's vectors may have at most %d numbers in all.", MAX_VECTOR_LENGTH);
}

description *description_parse(json_t *json, GError **error)
{
    const json_t *parameters = json_object_get(json, "parameters");
    const json_t *metrics = json_object_get(json, "metrics");
    if (json_array_size(parameters) > MAX_LISTED_PARAMETERS || json_array_size(metrics) > MAX_METRICS)
        return fail_null(error, ERROR_TOO_LARGE, "A source may have at most %d parameters and %d metrics.",
                         MAX_LISTED_PARAMETERS, MAX_METRICS);
    g_autoptr(description) about = g_atomic_rc_box_new0(description);
    about->json = json_incref(json);
    about->metric_count = json_array_size(metrics);
    about->metrics = g_new0(metric, about->metric_count);
    about->rows = (size_t)CLAMP(json_get_integer(json, "rows", 0), 0, G_MAXINT32);

    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    if (!parse_parameters(about, parameters, error))
        return NULL;
    for (size_t i = 0; i < about->parameter_count; i++) {
        const parameter *each = &about->parameters[i];
        if (!claim_name(taken, each->name, error) ||
            (each->vector && each->index == 0 && !claim_name(taken, each->vector, error)))
            return NULL;
    }
    for (size_t i = 0; i < about->metric_count; i++) {
        const json_t *each = json_array_get(metrics, i);
        json_t *choices = json_object_get(each, "choices");
        about->metrics[i] = (metric){json_get_text(each, "name", ""),   json_get_text(each, "help", ""),
                                     json_get_number(each, "min", NAN), json_get_number(each, "max", NAN),
                                     json_get_flag(each, "default"),    is_list_of_names(choices) ? choices : NULL,
                                     json_get_flag(each, "volatile")};
        if (!claim_name(taken, about->metrics[i].name, error))
            return NULL;
    }
    return g_steal_pointer(&about);
}

int description_find_parameters(const description *about, const char *name, size_t *count, GError **error)
{
    for (size_t i = 0; i < about->parameter_count; i += MAX(*count, 1)) {
        *count = about->parameters[i].length;
        if (about->parameters[i].vector && g_ascii_strcasecmp(about->parameters[i].vector, name) == 0)
            return (int)i;
    }
    *count = 1;
    return description_find_parameter(about, name, error);
}

int description_parameter_position(const description *about, const char *name)
{
    for (size_t i = 0; i < about->parameter_count; i++)
        if (g_str_equal(about->parameters[i].name, name))
            return (int)i;
    return -1;
}

int description_find_parameter(const description *about, const char *name, GError **error)
{
    int exact = description_parameter_position(about, name);
    if (exact >= 0)
        return exact;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < about->parameter_count; i++)
        g_ptr_array_add(names, (char *)about->parameters[i].name);
    for (size_t i = 0; names_find(name, names) < 0 && i < about->parameter_count; i++)
        if (!about->parameters[i].vector && g_str_equal(about->parameters[i].declared, name))
            return (int)i;
    return names_require(name, names, "parameter", error);
}

int description_find_metric(const description *about, const char *name, GError **error)
{
    const char *reason = json_get_text(json_object_get(about->json, "unavailable"), name, NULL);
    if (reason) {
        g_set_error(error, error_domain(), ERROR_INPUT, "\"%s\" cannot be measured. %s", name, reason);
        return -1;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < about->metric_count; i++)
        g_ptr_array_add(names, (char *)about->metrics[i].name);
    return names_require(name, names, "metric", error);
}

const char *description_row_name(const description *about, double seed)
{
    const json_t *items = json_object_get(about->json, "items");
    if (seed < 1 || seed > (double)about->rows || json_array_size(items) != about->rows)
        return NULL;
    return json_get_text(json_array_get(items, (size_t)seed - 1), "name", "");
}

description *description_ref(description *about)
{
    return g_atomic_rc_box_acquire(about);
}

static void clear_description(void *data)
{
    description *about = data;
    json_decref(about->json);
    g_free(about->parameters);
    g_free(about->metrics);
    g_clear_pointer(&about->element_names, g_string_chunk_free);
}

void description_unref(description *about)
{
    g_atomic_rc_box_release_full(about, clear_description);
}
