#include "model/settings.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "model/vector.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

json_t *setting_to_json(const parameter *parameter, double value)
{
    if (parameter->type == PARAMETER_BOOL)
        return json_boolean(value != 0);
    if (parameter->type == PARAMETER_CHOICE)
        return value >= 0 ? json_incref(json_array_get(parameter->choices, (size_t)value)) : NULL;
    return json_measure(value);
}

static bool choice_from_json(const parameter *parameter, const json_t *json, double *value, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(parameter->choices); i++)
        g_ptr_array_add(names, (char *)json_string_value(json_array_get(parameter->choices, i)));
    /* A name such as "10" arrives from the command line as a number. */
    number_digits digits = number_text(json_number_value(json));
    if (!json_is_string(json) && !json_is_number(json))
        return fail(error, ERROR_INPUT, "\"%s\" must be one of its choices.", parameter->name);
    *value = names_require(json_is_string(json) ? json_string_value(json) : digits.text, names, parameter->name, error);
    return *value >= 0;
}

static bool flag_from_json(const parameter *parameter, const json_t *json, double *value, GError **error)
{
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    g_autoptr(GPtrArray) words = names_from_list(WORDS);
    g_autofree char *spelled = json && !json_is_string(json) ? json_to_text(json) : g_strdup(json_string_value(json));
    int found = spelled ? names_find(spelled, words) : -1;
    *value = found % 2;
    return found >= 0 || fail(error, ERROR_INPUT, "\"%s\" must be true or false.", parameter->name);
}

bool setting_from_json(const parameter *parameter, const json_t *json, double *value, GError **error)
{
    if (parameter->type == PARAMETER_CHOICE)
        return choice_from_json(parameter, json, value, error);
    if (parameter->type == PARAMETER_BOOL)
        return flag_from_json(parameter, json, value, error);
    *value = json_number_value(json);
    bool whole = parameter->type == PARAMETER_INT;
    if (json_is_number(json) && *value >= parameter->min && *value <= parameter->max &&
        (!whole || *value == floor(*value)))
        return true;
    g_autofree char *given = json_is_number(json) ? g_strdup(number_text(*value).text) : json_to_text(json);
    return fail(error, ERROR_INPUT, "\"%s\" must be a %snumber from %s to %s, not %.100s.", parameter->name,
                whole ? "whole " : "", number_text(parameter->min).text, number_text(parameter->max).text,
                given ? given : "nothing");
}

double setting_at_share(const parameter *parameter, double share)
{
    if (parameter->sd > 0)
        return fmin(fmax(parameter->mean + parameter->sd * gsl_cdf_ugaussian_Pinv(CLAMP(share, 0, 1)), parameter->min),
                    parameter->max);
    double range = parameter->max - parameter->min;
    double value = parameter->min + (parameter->type == PARAMETER_REAL ? share * range : floor(share * (range + 1)));
    return MIN(value, parameter->max);
}

bool settings_from_json(const description *about, const json_t *given, settings *result, parameter_set *named,
                        GError **error)
{
    *result = (settings){0};
    for (size_t i = 0; i < about->parameter_count; i++)
        result->values[i] = about->parameters[i].initial;
    parameter_set found = {0};
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)given, name, value) {
        size_t count;
        int position = description_find_parameters(about, name, &count, error);
        if (position < 0)
            return false;
        const parameter *first = &about->parameters[position];
        bool is_whole_vector = first->vector && g_ascii_strcasecmp(first->vector, name) == 0;
        if (!(is_whole_vector ? vector_setting_from_json : setting_from_json)(first, value, &result->values[position],
                                                                              error))
            return false;
        while (count-- > 0)
            parameter_set_put(&found, (size_t)position + count, true);
    }
    if (named)
        *named = found;
    return true;
}

void settings_add_to_json(json_t *json, const char *name, const parameter *parameter, double value)
{
    if (parameter->vector && parameter->index == 0)
        json_object_set_new(json, name, json_array());
    if (parameter->vector)
        json_array_append_new(json_object_get(json, name), json_measure(value));
    else
        json_object_set_new(json, name, setting_to_json(parameter, value));
}

json_t *settings_to_json(const description *about, const double *values)
{
    json_t *json = json_object();
    for (size_t i = 0; i < about->parameter_count; i++)
        settings_add_to_json(json, about->parameters[i].vector ?: about->parameters[i].name, &about->parameters[i],
                             values[i]);
    return json;
}

json_t *settings_changed(const description *about, const double *values)
{
    json_t *changed = json_object();
    for (size_t i = 0; i < about->parameter_count; i++)
        if (values[i] != about->parameters[i].initial)
            json_object_set_new(changed, about->parameters[i].name, setting_to_json(&about->parameters[i], values[i]));
    return changed;
}

bool settings_free_parameters(const description *about, const parameter_set *fixed, const json_t *also,
                              parameter_set *result, GError **error)
{
    *result = (parameter_set){0};
    for (size_t i = 0; fixed && i < about->parameter_count; i++)
        parameter_set_put(result, i, !about->parameters[i].held && !parameter_set_has(fixed, i));
    for (size_t i = 0; i < json_array_size(also); i++) {
        size_t count;
        int position = description_find_parameters(about, json_string_value(json_array_get(also, i)), &count, error);
        if (position < 0)
            return false;
        while (count-- > 0)
            parameter_set_put(result, (size_t)position + count, true);
    }
    return true;
}
