#include "model/settings.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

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
    parameter_set found = 0;
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)given, name, value) {
        int position = description_find_parameter(about, name, error);
        if (position < 0 || !setting_from_json(&about->parameters[position], value, &result->values[position], error))
            return false;
        found |= parameter_bit((size_t)position);
    }
    if (named)
        *named = found;
    return true;
}

json_t *settings_to_json(const description *about, const double *values)
{
    json_t *json = json_object();
    for (size_t i = 0; i < about->parameter_count; i++)
        json_object_set_new(json, about->parameters[i].name, setting_to_json(&about->parameters[i], values[i]));
    return json;
}

bool settings_free_parameters(const description *about, parameter_set fixed, const json_t *also, parameter_set *result,
                              GError **error)
{
    *result = 0;
    for (size_t i = 0; i < about->parameter_count; i++)
        if (!about->parameters[i].held)
            *result |= parameter_bit(i) & ~fixed;
    for (size_t i = 0; i < json_array_size(also); i++) {
        int position = description_find_parameter(about, json_string_value(json_array_get(also, i)), error);
        if (position < 0)
            return false;
        *result |= parameter_bit((size_t)position);
    }
    return true;
}
